/* `vobroute export`: a scene as a web page. */
#include "api/unpublished.h"
#include "player/capture.h"
#include "player/data_folder.h"
#include "player/events/timed_events.h"
#include "player/output.h"
#include "player/overwrite.h"
#include "player/print.h"
#include "player/whole_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The scene is played for so long, to meet the texts and files that its Scripts and timers bring. */
enum { REHEARSAL_SECONDS = 30, REHEARSAL_RATE = 10, MOST_WEB_FILE_BYTES = 64 << 20 };

typedef enum web_file_kind { MODULE, SCRIPT, DECLARATIONS, WEB_FILE_COUNT } web_file_kind;

static const char *const web_file_names[WEB_FILE_COUNT] = {"vobroute.wasm", "vobroute.js", "vobroute.d.ts"};

typedef struct web_file {
    char *bytes;
    size_t size;
} web_file;

typedef struct export_job {
    const vr_cli_call *call;
    vr_world *world;
    web_file files[WEB_FILE_COUNT];
    char stem[NAME_MAX + 1]; /* the scene's name, without its folder and ending */
} export_job;

static bool read_web_files(export_job *job)
{
    for (web_file_kind kind = 0; kind < WEB_FILE_COUNT; kind++) {
        char path[PATH_MAX];
        vr_cli_find_web_file(web_file_names[kind], path);
        if (access(path, F_OK) != 0) {
            vr_cli_fail(
                "this vobroute was built without its WebAssembly module; run \"./quickstart build\", or "
                "install clang, lld, wasi-libc, libclang-rt-dev-wasm32 and npm, run \"npm ci\", and "
                "configure "
                "and build again");
            return false;
        }
        web_file *file = &job->files[kind];
        file->bytes = vr_cli_read_whole(path, MOST_WEB_FILE_BYTES, "build vobroute again", &file->size);
        if (!file->bytes)
            return false;
    }
    return true;
}

static void name_page(export_job *job)
{
    const char *path = job->call->piped_scene ? "scene" : job->call->files[0], *slash = strrchr(path, '/');
    snprintf(job->stem, sizeof job->stem - strlen(".vobpack"), "%s", slash ? slash + 1 : path);
    for (bool was_zipped = true; was_zipped;) {
        char *dot = strrchr(job->stem + 1, '.');
        was_zipped = dot && strcmp(dot, ".gz") == 0;
        if (dot)
            *dot = '\0';
    }
}

/* What Scripts print belongs to the page. */
static void report_all_but_notes(const vr_diagnostic *diagnostic, void *user)
{
    if (diagnostic->severity != VR_NOTE)
        vr_cli_report(diagnostic, user);
}

static bool take_poster(const export_job *job)
{
    vr_cli_capture capture;
    bool ok = vr_cli_capture_open(&capture, job->call, job->world, 0) && vr_cli_capture_frame(&capture);
    if (ok)
        vr_world_pack_poster(job->world, capture.rgba, capture.width, capture.height);
    vr_cli_capture_close(&capture);
    return ok;
}

/* Each event gets a picture of its own, so that all that it brings is made. */
static bool rehearse(const export_job *job)
{
    vr_cli_timed_events events = {0};
    const char *path = job->call->text[VR_FLAG_EVENTS];
    vr_cli_clock clock = {.world = job->world, .rate = REHEARSAL_RATE};
    bool ok = (!path || vr_cli_timed_events_read(&events, path)) && vr_cli_run_to_first_picture(&clock) &&
              take_poster(job);
    clock.cues[0] = path ? &events.cues : NULL;
    for (double end = events.end + REHEARSAL_SECONDS; ok && clock.time < end;) {
        double cue = path ? fmax(events.cues.next(&events.cues), clock.time + 2 * VR_CLI_INSTANT) : INFINITY;
        double next = fmin(cue, fmax(clock.time + 1, vr_world_next_tick(job->world) - VR_EPOCH));
        if (next > end)
            break;
        ok =
            vr_cli_run_to(&clock, next) && vr_cli_succeeded(job->world, vr_world_prepare_picture(job->world));
    }
    vr_cli_timed_events_free(&events);
    return ok;
}

static bool save_in_folder(const export_job *job, const char *name, const char *ending, const void *bytes,
                           size_t size)
{
    const char *folder = job->call->text[VR_FLAG_OUTPUT];
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%.*s%s%s%s", PATH_MAX, folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
             name, ending);
    return vr_cli_may_overwrite(job->call, job->world, path) && vr_cli_save(path, bytes, size);
}

static bool write_folder(const export_job *job, const void *pack, size_t pack_size)
{
    const char *folder = job->call->text[VR_FLAG_OUTPUT];
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        vr_cli_fail("cannot make the folder %s: %s", folder, strerror(errno));
        return false;
    }
    bool ok = save_in_folder(job, job->stem, ".vobpack", pack, pack_size);
    for (web_file_kind kind = 0; ok && kind < WEB_FILE_COUNT; kind++)
        ok = save_in_folder(job, web_file_names[kind], "", job->files[kind].bytes, job->files[kind].size);

    /* A page of that name may be the user's own by now. */
    char pack_file[sizeof job->stem + 8], page[PATH_MAX + sizeof pack_file];
    snprintf(pack_file, sizeof pack_file, "%s.vobpack", job->stem);
    snprintf(page, sizeof page, "%.*s/%s.html", PATH_MAX, folder, job->stem);
    if (!ok || access(page, F_OK) == 0)
        return ok;
    const void *html;
    size_t size;
    vr_html_parts parts = {.name = job->stem, .pack_file = pack_file, .script_file = web_file_names[SCRIPT]};
    return vr_cli_succeeded(job->world, vr_world_write_html(job->world, &parts, &html, &size)) &&
           save_in_folder(job, job->stem, ".html", html, size);
}

static bool write_one_file(const export_job *job)
{
    const char *path = job->call->text[VR_FLAG_OUTPUT];
    const void *html;
    size_t size;
    vr_html_parts parts = {.name = job->stem,
                           .script = job->files[SCRIPT].bytes,
                           .module = job->files[MODULE].bytes,
                           .module_size = job->files[MODULE].size};
    return vr_cli_succeeded(job->world, vr_world_write_html(job->world, &parts, &html, &size)) &&
           vr_cli_may_overwrite(job->call, job->world, path) && vr_cli_save(path, html, size);
}

static void list_packed_files(const export_job *job)
{
    FILE *out = vr_cli_is_standard_output(job->call->text[VR_FLAG_OUTPUT]) ? stderr : stdout;
    for (size_t i = 0; vr_world_file_at(job->world, i); i++)
        vr_cli_print(out, "packed %s", vr_world_file_at(job->world, i));
}

static bool names_folder(const char *path)
{
    struct stat status;
    return path && *path &&
           (path[strlen(path) - 1] == '/' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)));
}

static vr_cli_exit run(const vr_cli_call *call)
{
    static const char *const extensions[] = {"html", "htm", NULL};
    bool is_folder = names_folder(call->text[VR_FLAG_OUTPUT]);
    if (!is_folder && !vr_cli_choose_format(call, extensions, &(size_t){0}))
        return VR_CLI_WRONG_CALL;
    export_job job = {.call = call};
    name_page(&job);
    if (read_web_files(&job))
        job.world = vr_cli_open(call, (vr_cli_source){.name = call->files[0], .is_exported = true},
                                report_all_but_notes, NULL);
    const void *pack;
    size_t size;
    bool ok = job.world && rehearse(&job) &&
              vr_cli_succeeded(job.world, vr_world_end_pack(job.world, &pack, &size)) &&
              (is_folder ? write_folder(&job, pack, size) : write_one_file(&job));
    if (ok)
        list_packed_files(&job);
    vr_world_free(job.world);
    for (web_file_kind kind = 0; kind < WEB_FILE_COUNT; kind++)
        free(job.files[kind].bytes);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}

const vr_cli_command vr_cli_export_command = {
    .name = "export",
    .operands = "FILE -o OUT",
    .summary = "write a scene as a web page",
    .details = "Writes one .html file that plays the scene in a web browser, with no server and\n"
               "no network. If OUT is a folder, or ends in a slash, it gets the scene apart from\n"
               "the player, for a <vob-route> element in a page of your own.\n\n"
               "It lists the files that it packs: those that the scene names, and those that it\n"
               "asks for within 30 seconds or through --events. The events are only tried out,\n"
               "and do not play in the page. --size and --renderer are for the still picture\n"
               "that a browser without WebGL 2 shows.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_OUTPUT, VR_FLAG_FORMAT, VR_FLAG_SET, VR_FLAG_EVENTS, VR_FLAG_SIZE, VR_FLAG_RENDERER},
    .run = run,
};
