/* `vobroute render`: one picture, numbered pictures, a video or its sound. */
#include "api/unpublished.h"
#include "player/capture.h"
#include "player/commands/pages.h"
#include "player/events/timed_events.h"
#include "player/flags.h"
#include "player/overwrite.h"
#include "player/png_files.h"
#include "player/print.h"
#include "player/routetest/filming.h"
#include "player/session.h"
#include "player/soundtrack.h"
#include "player/video.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

typedef enum format { PNG, SVG, PDF, GIF, MP4, WEBM, WAV } format;
static const char *const extensions[] = {"png", "svg", "pdf", "gif", "mp4", "webm", "wav", NULL};

enum { TICKS_A_SECOND = 60, USUAL_SECONDS = 5, SECONDS_AFTER_INPUT = 1, GIF_RATE = 25, BAR_WIDTH = 30 };

/* Frame n shows the time n / rate, whatever the range. */
typedef struct job {
    vr_cli_call *call;
    vr_cli_source source;
    format format;
    bool is_range, has_alpha;
    double rate;
    uint64_t first, end; /* frames */
    vr_cli_clock clock;
    vr_cli_capture capture;
    vr_cli_png_queue pngs;
    vr_cli_soundtrack sound;
    vr_cli_inputs inputs;
    vr_cli_timed_events events;
    vr_cli_filmed_test test;
    vr_cli_pages pages;
    vr_scene_bounds bounds; /* for --view-all */
    bool has_shown_something;
} job;

static uint64_t first_frame_from(double time, double rate)
{
    return (uint64_t)fmax(0, ceil((time - VR_CLI_INSTANT) * rate));
}

static vr_cli_exit choose_output(job *work)
{
    const vr_cli_call *call = work->call;
    size_t chosen;
    if (!vr_cli_choose_format(call, extensions, &chosen))
        return VR_CLI_WRONG_CALL;
    work->format = (format)chosen;
    work->is_range =
        work->format >= GIF || call->text[VR_FLAG_FROM] || call->text[VR_FLAG_TO] || call->text[VR_FLAG_FPS];
    if (work->is_range && call->text[VR_FLAG_AT])
        return vr_cli_wrong_call(call->command,
                                 "--at is for one picture; for a video or a range give --from and --to");
    if (call->text[VR_FLAG_HOLD] && !call->text[VR_FLAG_PAGES])
        return vr_cli_wrong_call(call->command, "--hold is the rest on each page; add --pages");
    if (call->text[VR_FLAG_PAGES] && call->text[VR_FLAG_AT])
        return vr_cli_wrong_call(
            call->command, "--at is for one picture; with --pages, --hold says how long each has stood");
    return VR_CLI_DONE;
}

/* A scene that ends gets a last frame that shows its end, and input is followed by a moment to take effect.
 */
static vr_cli_exit choose_frames(job *work)
{
    const vr_cli_call *call = work->call;
    /* A GIF counts time in hundredths of a second. */
    work->rate =
        vr_cli_number_or(call, VR_FLAG_FPS, work->format == GIF ? GIF_RATE : call->number[VR_FLAG_FPS]);
    double from = call->number[VR_FLAG_FROM];
    double last_input = fmax(work->events.end, work->test.end);
    double end = work->pages.count > 0      ? vr_cli_page_end(&work->pages, work->pages.count - 1)
                 : work->source.seconds > 0 ? work->source.seconds + 1 / work->rate
                 : last_input > from        ? last_input + SECONDS_AFTER_INPUT
                                            : from + USUAL_SECONDS;
    double to = vr_cli_number_or(call, VR_FLAG_TO, end);
    work->rate = work->format == WAV ? VR_SOUND_RATE : work->rate;
    work->first = first_frame_from(from, work->rate);
    work->end = first_frame_from(to, work->rate);
    if (work->end <= work->first)
        return vr_cli_wrong_call(call->command,
                                 "there is no frame from %g s up to %g s at %g a second; raise --to or --fps",
                                 from, to, work->rate);
    return VR_CLI_DONE;
}

/* The number takes the place of a %d or %04d, or else goes before the extension. False if it is too long. */
static bool number_path(char numbered[PATH_MAX], const char *path, unsigned long long frame)
{
    for (const char *mark = strchr(path, '%'); mark; mark = strchr(mark + 1, '%')) {
        size_t digits = strspn(mark + 1, "0123456789");
        /* The %20 of a url is a space. */
        if ((digits <= 1 || (digits == 2 && mark[1] == '0')) && mark[1 + digits] == 'd')
            return snprintf(numbered, PATH_MAX, "%.*s%0*llu%s", (int)(mark - path), path,
                            digits > 0 ? mark[digits] - '0' : 1, frame, mark + digits + 2) < PATH_MAX;
    }
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        dot = path + strlen(path);
    return snprintf(numbered, PATH_MAX, "%.*s-%04llu%s", (int)(dot - path), path, frame, dot) < PATH_MAX;
}

/* Runs to that time, and aims the camera. A picture by itself is framed by itself. */
static bool stage_picture(job *work, double time)
{
    vr_world *world = work->clock.world;
    if (!vr_cli_run_to(&work->clock, time))
        return false;
    vr_scene_bounds bounds = work->bounds;
    if (work->call->text[VR_FLAG_VIEW_ALL] &&
        !(vr_cli_succeeded(world, work->is_range ? VR_OK : vr_world_add_to_bounds(world, &bounds)) &&
          vr_cli_succeeded(world, vr_world_frame_bounds(world, &bounds))))
        return false;
    work->has_shown_something = work->has_shown_something || !vr_world_is_out_of_view(world);
    return true;
}

/* `rgba` is NULL for a picture that repeats the last. */
static bool capture_picture(job *work, const uint8_t **rgba)
{
    vr_cli_capture *capture = &work->capture;
    bool has_changed = true;
    if (!(work->is_range && !work->call->text[VR_FLAG_INPUT]
              ? vr_cli_capture_if_changed(capture, &has_changed)
              : vr_cli_capture_frame(capture)))
        return false;
    vr_cli_filmed_test_draw_pointer(&work->test, capture, work->clock.time);
    *rgba = has_changed ? capture->rgba : NULL;
    return true;
}

static bool save_picture(job *work, const char *path)
{
    const uint8_t *rgba;
    if (work->format == PNG)
        return capture_picture(work, &rgba) && vr_cli_png_queue_add(&work->pngs, path, rgba);
    vr_world *world = work->clock.world;
    const void *bytes;
    size_t size;
    vr_file_format file = work->format == SVG ? VR_FILE_SVG : VR_FILE_PDF;
    return vr_cli_succeeded(world, vr_world_write(world, file, NULL, &bytes, &size)) &&
           vr_cli_spares_scenes_and_inputs(&work->inputs, path) && vr_cli_save(path, bytes, size);
}

static bool save_frame(job *work, uint64_t frame)
{
    const char *path = work->call->text[VR_FLAG_OUTPUT];
    char numbered[PATH_MAX];
    if (vr_cli_is_stream(path))
        return save_picture(work, path);
    if (number_path(numbered, path, frame))
        return save_picture(work, numbered);
    vr_cli_fail("the output's name is too long");
    return false;
}

/* It leaves the cursor at the start of its line, so that a message takes its place. */
static void show_progress(uint64_t done, uint64_t total)
{
    if (!isatty(STDERR_FILENO))
        return;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', done * BAR_WIDTH / total);
    fprintf(stderr, "[%s] %llu/%llu frames%c", bar, (unsigned long long)done, (unsigned long long)total,
            done == total ? '\n' : '\r');
    fflush(stderr);
}

static bool render_frames(job *work, vr_cli_video *video)
{
    const uint8_t *rgba;
    for (uint64_t frame = work->first; frame < work->end; frame++) {
        show_progress(frame - work->first, work->end - work->first);
        if (!stage_picture(work, (double)frame / work->rate))
            return false;
        if (video ? !capture_picture(work, &rgba) || !vr_cli_video_add(video, rgba)
                  : !save_frame(work, frame))
            return false;
    }
    show_progress(work->end - work->first, work->end - work->first);
    return true;
}

static bool begin_sound(job *work, const vr_cli_output *output)
{
    return vr_cli_soundtrack_begin(&work->sound, &work->clock, (double)work->first / work->rate,
                                   (double)work->end / work->rate, output);
}

static bool render_sound(job *work)
{
    const char *path = work->call->text[VR_FLAG_OUTPUT];
    vr_cli_output output;
    work->has_shown_something = true;
    return vr_cli_spares_scenes_and_inputs(&work->inputs, path) && vr_cli_output_open(&output, path) &&
           vr_cli_output_close(&output, vr_cli_output_takes_binary(&output) && begin_sound(work, &output) &&
                                            vr_cli_soundtrack_finish(&work->sound) &&
                                            vr_cli_spares_inputs(&work->inputs, path));
}

static bool render_range(job *work)
{
    bool takes_sound = work->format > GIF;
    if (takes_sound && !begin_sound(work, NULL))
        return false;
    /* The frames before the range get their ticks too, so that a Script sees the same ones in any range. */
    for (uint64_t frame = 0; frame < work->first; frame++)
        if (!vr_cli_run_to(&work->clock, (double)frame / work->rate))
            return false;
    if (work->format < GIF)
        return render_frames(work, NULL);
    vr_cli_video video;
    vr_cli_video_format kind = work->format == GIF   ? VR_CLI_GIF
                               : work->format == MP4 ? VR_CLI_MP4
                                                     : VR_CLI_WEBM;
    /* The scene may read more files as it plays, so the output is checked again at the end. */
    const char *path = work->call->text[VR_FLAG_OUTPUT];
    vr_cli_video_options options = {kind, work->rate, work->has_alpha,
                                    takes_sound && vr_world_may_sound(work->clock.world)};
    if (!vr_cli_spares_scenes_and_inputs(&work->inputs, path) ||
        !vr_cli_video_open(&video, work->call, options))
        return false;
    bool whole = render_frames(work, &video) && (!takes_sound || vr_cli_soundtrack_finish(&work->sound)) &&
                 vr_cli_spares_inputs(&work->inputs, path);
    return vr_cli_video_close(&video, whole, work->sound.file);
}

static bool render_pages(job *work)
{
    vr_world *world = work->clock.world;
    for (size_t page = 0; page < work->pages.count; page++)
        if (!stage_picture(work, vr_cli_page_end(&work->pages, page)) ||
            !(work->format == PDF ? vr_cli_succeeded(world, vr_world_add_page(world))
                                  : save_frame(work, page)))
            return false;
    const char *path = work->call->text[VR_FLAG_OUTPUT];
    const void *bytes;
    size_t size;
    return work->format != PDF ||
           (vr_cli_succeeded(world, vr_world_write_pages(world, &bytes, &size)) &&
            vr_cli_spares_scenes_and_inputs(&work->inputs, path) && vr_cli_save(path, bytes, size));
}

static bool is_background(vr_world *world, vr_node_id node)
{
    vr_node_info info;
    return vr_world_describe_node(world, node, &info) == VR_OK &&
           (strcmp(info.type, "Background") == 0 || strcmp(info.type, "TextureBackground") == 0);
}

static void note_fading_sky(vr_world *world, const vr_connection *route, void *user)
{
    *(bool *)user |= strstr(route->input, "transparency") && is_background(world, route->to);
}

/* An alpha channel costs the encoder time, so only a scene that can use one gets it. */
static bool sky_may_be_clear(vr_world *world)
{
    bool may = false;
    for (vr_node_id node = {0}; !may && vr_world_next_node(world, &node);)
        may = is_background(world, node) && vr_cli_number_in(world, node, "transparency") > 0;
    vr_world_visit_routes(world, note_fading_sky, &may);
    return may;
}

static bool render_all(job *work)
{
    const vr_cli_call *call = work->call;
    bool needs_camera = work->format != SVG && work->format != PDF && work->format != WAV;
    vr_world *world = work->clock.world;
    if (!vr_cli_run_to_first_picture(&work->clock) ||
        (needs_camera && !vr_cli_capture_open(&work->capture, call, world, 0)))
        return false;
    /* Images are loaded now, so that a LoadSensor answers at one time, whichever frame is drawn first. */
    if (!vr_cli_succeeded(world, vr_world_prepare_picture(world)))
        return false;
    if (work->format == WAV)
        return render_sound(work);
    work->has_alpha = work->format == WEBM && sky_may_be_clear(world);
    vr_world_set_opaque(world, work->format > GIF && !work->has_alpha);
    if (work->is_range)
        return render_range(work);
    if (work->pages.count > 0)
        return render_pages(work);
    /* One picture of a test shows where it ends. */
    return stage_picture(work, vr_cli_number_or(call, VR_FLAG_AT, work->test.end)) &&
           save_picture(work, call->text[VR_FLAG_OUTPUT]);
}

/* Loads the scene, in place of any that the job has, with all its input at the start. */
static bool load_job(job *work, vr_reporter *report)
{
    const vr_cli_call *call = work->call;
    vr_world_free(work->clock.world);
    work->clock = (vr_cli_clock){.world = vr_cli_open(call, work->source, report, NULL),
                                 .rate = TICKS_A_SECOND,
                                 .shift = call->text[VR_FLAG_INPUT] ? work->test.run.epoch - VR_EPOCH : 0,
                                 .cues = {call->text[VR_FLAG_PAGES] ? &work->pages.cues : NULL,
                                          call->text[VR_FLAG_EVENTS] ? &work->events.cues : NULL,
                                          call->text[VR_FLAG_INPUT] ? &work->test.cues : NULL}};
    work->inputs = (vr_cli_inputs){.call = call, .world = work->clock.world};
    if (!work->clock.world ||
        (call->text[VR_FLAG_PAGES] &&
         !vr_cli_pages_begin(&work->pages, work->clock.world, call->number[VR_FLAG_HOLD])))
        return false;
    for (size_t i = 0; i < VR_CLI_COUNT_OF(work->clock.cues); i++)
        if (work->clock.cues[i])
            work->clock.cues[i]->send(work->clock.cues[i], NULL, 0);
    return true;
}

/* A film's camera stands still, so a first run finds all that is ever drawn. */
static bool measure_film(job *work)
{
    enum { MOST_SAMPLES = 240 };
    uint64_t stride = (work->end - work->first) / MOST_SAMPLES + 1;
    bool ok = vr_cli_run_to_first_picture(&work->clock);
    for (uint64_t frame = work->first; ok && frame < work->end; frame++)
        if ((work->end - 1 - frame) % stride == 0 || frame == work->first)
            ok =
                vr_cli_run_to(&work->clock, (double)frame / work->rate) &&
                vr_cli_succeeded(work->clock.world, vr_world_add_to_bounds(work->clock.world, &work->bounds));
    return ok && load_job(work, NULL);
}

static vr_cli_exit run_job(job *work)
{
    vr_cli_call *call = work->call;
    bool is_measured = work->is_range && work->format != WAV && call->text[VR_FLAG_VIEW_ALL];
    if ((call->text[VR_FLAG_EVENTS] &&
         !vr_cli_timed_events_read(&work->events, call->text[VR_FLAG_EVENTS])) ||
        (call->text[VR_FLAG_INPUT] && !vr_cli_filmed_test_read(&work->test, call)) ||
        !load_job(work, is_measured ? vr_cli_report_errors : NULL))
        return VR_CLI_FAILED;
    if (work->is_range && choose_frames(work) != VR_CLI_DONE)
        return VR_CLI_WRONG_CALL;
    if ((is_measured && !measure_film(work)) || !render_all(work))
        return VR_CLI_FAILED;
    if (!work->has_shown_something)
        vr_cli_report(
            &(vr_diagnostic){VR_NOTE,
                             {"", 0, 0},
                             "nothing of the scene is in view; try --view-all, or give it a Viewpoint"},
            NULL);
    return VR_CLI_DONE;
}

vr_cli_exit vr_cli_render(const vr_cli_call *call, vr_cli_source source)
{
    vr_cli_call own = *call;
    job work = {.call = &own, .source = source, .pngs = {.call = &own, .inputs = &work.inputs}};
    if (choose_output(&work) != VR_CLI_DONE)
        return VR_CLI_WRONG_CALL;
    vr_cli_exit status = run_job(&work);
    if (!vr_cli_png_queue_close(&work.pngs))
        status = VR_CLI_FAILED;
    vr_cli_capture_close(&work.capture);
    vr_cli_soundtrack_free(&work.sound);
    vr_cli_inputs_free(&work.inputs);
    vr_cli_timed_events_free(&work.events);
    vr_cli_filmed_test_free(&work.test);
    vr_world_free(work.clock.world);
    return status;
}

static vr_cli_exit run(const vr_cli_call *call)
{
    return vr_cli_render(call, (vr_cli_source){.name = call->files[0]});
}

const vr_cli_command vr_cli_render_command = {
    .name = "render",
    .operands = "FILE -o OUT",
    .summary = "make pictures or a video, with no display",
    .details = "Draws the scene to OUT: .png, .svg or .pdf, or through ffmpeg .gif, .mp4 or\n"
               ".webm. The size is 640x480 and the time 0 unless told. MP4 and WebM get the\n"
               "scene's sound, and .wav gets it alone.\n\n"
               "--from, --to and --fps give the frames from --from up to, but not including,\n"
               "--to: by default 5 s at 30 a second (25 in a GIF). Frame n shows the time\n"
               "n / fps in any range. Pictures are numbered: out.png gives out-0000.png and so\n"
               "on, and a %d or %04d in the name puts the number there.\n\n"
               "--pages gives one PDF, numbered pictures, or a film that steps through a deck.\n"
               "A film of --input or --events ends a second after their last line.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_OUTPUT, VR_FLAG_FORMAT, VR_FLAG_AT, VR_FLAG_FROM, VR_FLAG_TO, VR_FLAG_FPS, VR_FLAG_SIZE,
              VR_FLAG_RENDERER, VR_FLAG_JOBS, VR_FLAG_VIEW_ALL, VR_FLAG_PAGES, VR_FLAG_HOLD, VR_FLAG_SET,
              VR_FLAG_EVENTS, VR_FLAG_INPUT},
    .run = run,
};
