/* ffmpeg runs without a shell and sees no name that the user or a scene chose: its output is our descriptor.
 * Whether a scene makes a sound is known only at its end, so a second run adds that to the finished film. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for F_SETPIPE_SZ */
#include "player/video.h"

#include "player/flags.h"
#include "player/print.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 48, MOST_COMPLAINTS = 6 };

/* Players take an untagged picture's colours by guess. */
#define BT709 \
    "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv"

/* Shapes that slide over one another are found again in earlier frames, and coloured text needs its chroma.
 * This wins back what veryfast loses, in little more time. More frames would take 1080p past level 4, which
 * every player has. */
#define X264_TUNING "ref=4:mixed-refs=1:rc-lookahead=20:chroma-qp-offset=-2"

/* clang-format off */
static const char *const encoders[][20] = {
    [VR_CLI_GIF]  = {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=5",
                     "-loop", "0", "-f", "gif"},
    [VR_CLI_MP4]  = {BT709, "-preset", "veryfast", "-crf", "17.5", "-x264-params", X264_TUNING, "-f", "mp4"},
    [VR_CLI_WEBM] = {BT709, "-crf", "24", "-b:v", "0", "-f", "webm"},
};
/* clang-format on */

static int spawn(vr_cli_video *video, const char *const *arguments, int input, int output)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) != 0)
        return ENOMEM;
    int error = posix_spawnattr_init(&attributes);
    if (!error) {
        bool is_ready =
            posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO) == 0 &&
            posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO) == 0 &&
            posix_spawn_file_actions_adddup2(&files, fileno(video->complaints), STDERR_FILENO) == 0 &&
            posix_spawnattr_setsigmask(&attributes, &video->output.mask_before) == 0 &&
            posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK) == 0;
        error = is_ready ? posix_spawnp(&video->ffmpeg, "ffmpeg", &files, &attributes,
                                        (char *const *)arguments, environ)
                         : ENOMEM;
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* As a file it can go back to write the index; an MP4 in a pipe has to come in fragments. Its two tracks
 * are in step only if the head waits for the first of those. */
static void end_arguments(const char **arguments, vr_cli_video_format format, bool is_file, bool has_sound)
{
    if (format == VR_CLI_MP4) {
        *arguments++ = "-movflags";
        *arguments++ = is_file     ? "+faststart"
                       : has_sound ? "+frag_keyframe+delay_moov"
                                   : "+frag_keyframe+empty_moov";
    }
    *arguments = is_file ? "file:/dev/stdout" : "pipe:1";
}

/* 0, or the error's number. */
static int start_ffmpeg(vr_cli_video *video, const vr_cli_call *call, vr_cli_video_options options)
{
    char size[32];
    char frame_rate[32];
    bool is_gif = options.format == VR_CLI_GIF;
    const char *pixels = is_gif ? "rgba" : options.has_alpha ? "yuva420p" : "yuv420p";
    snprintf(size, sizeof size, "%zux%zu", is_gif ? call->width : vr_yuv_side(call->width),
             is_gif ? call->height : vr_yuv_side(call->height));
    snprintf(frame_rate, sizeof frame_rate, "%.9g", options.rate);
    const char *arguments[MOST_ARGUMENTS] = {
        "ffmpeg", "-v",          "error", "-xerror",    "-y",       "-f", "rawvideo", "-pixel_format",
        pixels,   "-video_size", size,    "-framerate", frame_rate, "-i", "pipe:0"};
    size_t count = 0;
    while (arguments[count])
        count++;
    for (const char *const *word = encoders[options.format]; *word; word++)
        arguments[count++] = *word;
    /* Players take a GIF's frame of a hundredth of a second for one of a tenth. */
    if (is_gif && options.rate > 50) {
        arguments[count++] = "-r";
        arguments[count++] = "50";
    }
    end_arguments(arguments + count, options.format, video->pictures || video->output.temporary, false);

    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    video->frames = ends[1];
#ifdef F_SETPIPE_SZ
    /* With the usual 64 KB, we and ffmpeg would take turns twenty times for each frame. */
    fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
#endif
    int output = video->pictures ? fileno(video->pictures) : video->output.descriptor;
    int error = fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 ? spawn(video, arguments, ends[0], output) : errno;
    close(ends[0]);
    if (error)
        close(ends[1]);
    return error;
}

bool vr_cli_video_open(vr_cli_video *video, const vr_cli_call *call, vr_cli_video_options options)
{
    *video = (vr_cli_video){.format = options.format,
                            .layout = {call->width, call->height, options.has_alpha},
                            .jobs = vr_cli_job_count(call)};
    video->frame_size =
        options.format == VR_CLI_GIF ? 4 * (size_t)call->width * call->height : vr_yuv_size(video->layout);
    if (!vr_cli_output_open(&video->output, call->text[VR_FLAG_OUTPUT]))
        return false;
    if (!vr_cli_output_takes_binary(&video->output))
        return vr_cli_output_close(&video->output, false);
    video->complaints = tmpfile();
    bool is_held = options.may_sound && !video->output.temporary;
    video->pictures = is_held && video->complaints ? tmpfile() : NULL;
    video->frame = malloc(video->frame_size);
    int error = !video->frame                                        ? ENOMEM
                : video->complaints && (video->pictures || !is_held) ? start_ffmpeg(video, call, options)
                                                                     : errno;
    if (!error) {
        signal(SIGPIPE, SIG_IGN);
        return true;
    }
    if (video->complaints && error == ENOENT)
        vr_cli_fail("a video needs ffmpeg, which is not installed; run \"sudo apt install ffmpeg\", or write "
                    "numbered pictures with -o NAME.png");
    else
        vr_cli_fail("cannot start ffmpeg: %s", strerror(error));
    if (video->complaints)
        fclose(video->complaints);
    if (video->pictures)
        fclose(video->pictures);
    free(video->frame);
    return vr_cli_output_close(&video->output, false);
}

bool vr_cli_video_add(vr_cli_video *video, const uint8_t *rgba)
{
    if (vr_cli_output_is_interrupted(&video->output))
        return false;
    if (rgba && video->format == VR_CLI_GIF)
        memcpy(video->frame, rgba, video->frame_size);
    else if (rgba)
        vr_yuv_convert(video->layout, rgba, video->frame, video->jobs);
    video->was_cut_off = !vr_cli_write_all(video->frames, video->frame, video->frame_size);
    return !video->was_cut_off;
}

/* Whether it ended well. It is stopped if we are interrupted meanwhile. */
static bool wait_for_ffmpeg(const vr_cli_video *video, bool is_wanted)
{
    int status = 0;
    pid_t ended = 0;
    while (ended == 0 || (ended < 0 && errno == EINTR)) {
        bool goes_on = is_wanted && !vr_cli_output_is_interrupted(&video->output);
        if (!goes_on)
            kill(video->ffmpeg, SIGKILL);
        ended = waitpid(video->ffmpeg, &status, goes_on ? WNOHANG : 0);
        if (ended == 0)
            nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

/* Some versions of ffmpeg tell of a full disk and still end with status 0. */
static bool tells_of_failed_write(const vr_cli_video *video)
{
    static const int errors[] = {ENOSPC, EDQUOT, EFBIG, EIO, EPIPE};
    char line[1024];
    fseek(video->complaints, 0, SEEK_SET);
    while (fgets(line, sizeof line, video->complaints)) {
        for (size_t i = 0; i < VR_CLI_COUNT_OF(errors); i++)
            if (strstr(line, strerror(errors[i])))
                return true;
        if (strstr(line, "Error writing") || strstr(line, "Error closing file"))
            return true;
    }
    return false;
}

static void pass_on_complaints(const vr_cli_video *video, bool encoded)
{
    char lines[MOST_COMPLAINTS][256];
    size_t count = 0;
    fseek(video->complaints, 0, SEEK_SET);
    for (; count < MOST_COMPLAINTS && fgets(lines[count], sizeof lines[count], video->complaints); count++) {
        if (!video->output.temporary && strstr(lines[count], strerror(EPIPE)))
            raise(SIGPIPE); /* our reader has gone */
        lines[count][strcspn(lines[count], "\n")] = '\0';
    }
    if (!encoded)
        vr_cli_fail("ffmpeg could not write %s", video->output.path);
    else if (count > 0)
        vr_cli_print(stderr, "vobroute: warning: ffmpeg wrote %s, and said:", video->output.path);
    for (size_t i = 0; i < count; i++)
        vr_cli_print(stderr, "  %s", lines[i]);
}

static bool copy_file(int from, int to)
{
    char bytes[1 << 16];
    ssize_t size = 0;
    for (off_t at = 0; (size = pread(from, bytes, sizeof bytes, at)) > 0; at += size)
        if (!vr_cli_write_all(to, bytes, (size_t)size))
            return false;
    return size == 0;
}

static bool set_pictures_aside(vr_cli_video *video)
{
    video->pictures = tmpfile();
    return video->pictures && copy_file(video->output.descriptor, fileno(video->pictures)) &&
           ftruncate(video->output.descriptor, 0) == 0;
}

/* The pictures are copied, and not encoded again. 0, or the error's number. */
static int start_adding_sound(vr_cli_video *video, FILE *sound)
{
    if ((!video->pictures && !set_pictures_aside(video)) || lseek(fileno(sound), 0, SEEK_SET) != 0)
        return errno;
    char pictures[32];
    snprintf(pictures, sizeof pictures, "file:/dev/fd/%d", fileno(video->pictures));
    bool is_mp4 = video->format == VR_CLI_MP4;
    const char *container = is_mp4 ? "mp4" : "webm";
    const char *arguments[MOST_ARGUMENTS] = {"ffmpeg",
                                             "-v",
                                             "error",
                                             "-xerror",
                                             "-y",
                                             "-f",
                                             container,
                                             "-i",
                                             pictures,
                                             "-f",
                                             "wav",
                                             "-i",
                                             "pipe:0",
                                             "-c:v",
                                             "copy",
                                             "-c:a",
                                             is_mp4 ? "aac" : "libopus",
                                             "-b:a",
                                             is_mp4 ? "192k" : "128k",
                                             "-f",
                                             container};
    size_t count = 0;
    while (arguments[count])
        count++;
    end_arguments(arguments + count, video->format, video->output.temporary != NULL, true);
    return spawn(video, arguments, fileno(sound), video->output.descriptor);
}

bool vr_cli_video_close(vr_cli_video *video, bool whole, FILE *sound)
{
    close(video->frames);
    free(video->frame);
    signal(SIGPIPE, SIG_DFL);
    bool is_wanted = whole || video->was_cut_off;
    bool encoded = wait_for_ffmpeg(video, is_wanted) && !video->was_cut_off && !tells_of_failed_write(video);
    int error = 0;
    if (whole && encoded && sound && (video->pictures || video->output.temporary)) {
        error = start_adding_sound(video, sound);
        encoded = error || (wait_for_ffmpeg(video, true) && !tells_of_failed_write(video));
    } else if (whole && encoded && sound) {
        vr_cli_print(stderr, "vobroute: warning: the film is silent, as the scene got its sound too late for "
                             "a pipe; write it to a file");
    } else if (whole && encoded && video->pictures &&
               !copy_file(fileno(video->pictures), video->output.descriptor)) {
        error = errno;
    }
    if (error)
        vr_cli_fail("cannot write %s: %s", video->output.path, strerror(error));
    if (is_wanted && !vr_cli_output_is_interrupted(&video->output))
        pass_on_complaints(video, encoded);
    fclose(video->complaints);
    if (video->pictures)
        fclose(video->pictures);
    return vr_cli_output_close(&video->output, whole && encoded && !error);
}
