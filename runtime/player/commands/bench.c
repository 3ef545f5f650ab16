/* `vobroute bench`: times a scene. Loads and ticks count CPU time, frames the wall clock. */
#include "player/capture.h"
#include "player/json.h"
#include "player/print.h"
#include "player/session.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { TICKS_A_SECOND = 60, DIGITS = 6 };

typedef struct figures {
    size_t ticks;
    double *tick_ms, *frame_ms, *antialiased_ms; /* tick 0 first */
    double load_ms, peak_mb, checksum;
    size_t lit_pixels;
} figures;

static double milliseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* getrusage also counts what the parent held when it forked, so it comes second. */
static long peak_kilobytes(void)
{
    static const char label[] = "VmHWM:";
    long peak = 0;
    char line[128];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && peak == 0 && fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            peak = strtol(line + strlen(label), NULL, 10);
    if (status)
        fclose(status);
    struct rusage usage;
    return peak == 0 && getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss : peak;
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

typedef struct destination {
    vr_node_id node;
    const char *input;
} destination;

typedef struct destinations {
    destination *items; /* NULL while they are only counted */
    size_t count;
} destinations;

static void gather_destinations(vr_world *world, const vr_connection *route, void *user)
{
    (void)world;
    destinations *all = user;
    if (route->is_link || strcmp(route->input, "set_fraction") == 0 || strcmp(route->input, "fraction") == 0)
        return;
    if (all->items)
        all->items[all->count] = (destination){route->to, route->input};
    all->count++;
}

static int compare_destinations(const void *a, const void *b)
{
    const destination *first = a;
    const destination *second = b;
    if (first->node.index != second->node.index)
        return first->node.index < second->node.index ? -1 : 1;
    return strcmp(first->input, second->input);
}

/* A rotation counts as its angle. False when memory runs out. */
static bool add_numbers(vr_world *world, destination field, double *sum)
{
    vr_field_info info;
    size_t count;
    if (vr_world_describe_field(world, field.node, field.input, &info) != VR_OK ||
        vr_world_get_numbers(world, field.node, field.input, NULL, 0, &count) != VR_OK)
        return true;
    double *numbers = calloc(count + 1, sizeof *numbers);
    if (!numbers)
        return false;
    vr_world_get_numbers(world, field.node, field.input, numbers, count, NULL);
    size_t step = strstr(info.type, "Rotation") ? 4 : 1;
    for (size_t i = step - 1; i < count; i += step)
        *sum += numbers[i];
    free(numbers);
    return true;
}

/* Each field counts once, however many routes end in it. */
static bool take_checksum(vr_world *world, double *sum)
{
    destinations all = {0};
    vr_world_visit_routes(world, gather_destinations, &all);
    all = (destinations){.items = calloc(all.count + 1, sizeof *all.items)};
    bool ok = all.items && vr_world_visit_routes(world, gather_destinations, &all) == VR_OK;
    if (ok)
        qsort(all.items, all.count, sizeof *all.items, compare_destinations);
    for (size_t i = 0; ok && i < all.count; i++)
        if (i == 0 || compare_destinations(&all.items[i - 1], &all.items[i]) != 0)
            ok = add_numbers(world, all.items[i], sum);
    free(all.items);
    if (!ok)
        vr_cli_fail("out of memory");
    return ok;
}

/* `capture` is NULL for no frames. */
static bool time_tick(vr_world *world, vr_cli_capture *capture, size_t tick, double *tick_ms,
                      double *frame_ms)
{
    double wall = milliseconds(CLOCK_MONOTONIC);
    double start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    vr_status status = vr_world_tick(world, VR_EPOCH + (double)tick / TICKS_A_SECOND);
    *tick_ms = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    if (!vr_cli_succeeded(world, status) || (capture && !vr_cli_capture_frame(capture)))
        return false;
    if (capture)
        *frame_ms = milliseconds(CLOCK_MONOTONIC) - wall;
    return true;
}

static bool time_ticks(vr_world *world, vr_cli_capture *capture, figures *taken)
{
    for (size_t tick = 0; tick <= taken->ticks; tick++)
        if (!time_tick(world, capture, tick, &taken->tick_ms[tick], &taken->frame_ms[tick]))
            return false;
    for (size_t i = 0; capture && i < capture->size; i += 4)
        taken->lit_pixels += capture->rgba[i] != 0;
    taken->peak_mb = (double)peak_kilobytes() / 1024;
    return true;
}

/* The same ticks once more, with the frames that `render` would make. */
static bool time_antialiased(const vr_cli_call *call, figures *taken)
{
    vr_world *world = vr_cli_open(call, (vr_cli_source){.name = call->files[0]}, vr_cli_report_errors, NULL);
    vr_cli_capture capture = {0};
    bool ok = world && vr_cli_capture_open(&capture, call, world, 0);
    double tick_ms;
    for (size_t tick = 0; ok && tick <= taken->ticks; tick++)
        ok = time_tick(world, &capture, tick, &tick_ms, &taken->antialiased_ms[tick]);
    vr_cli_capture_close(&capture);
    vr_world_free(world);
    return ok;
}

static bool print_figures(figures *taken, bool with_frames)
{
    json_t *json = json_pack("{so so so so}", "load_ms", vr_cli_json_number(taken->load_ms, DIGITS),
                             "first_tick_ms", vr_cli_json_number(taken->tick_ms[0], DIGITS), "tick_us",
                             vr_cli_json_number(1e3 * median(taken->tick_ms + 1, taken->ticks), DIGITS),
                             "peak_mb", vr_cli_json_number(taken->peak_mb, DIGITS));
    if (with_frames) {
        json_t *plain = vr_cli_json_number(median(taken->frame_ms + 1, taken->ticks), DIGITS);
        json_t *antialiased = vr_cli_json_number(median(taken->antialiased_ms + 1, taken->ticks), DIGITS);
        json = vr_cli_json_join(json, json_pack("{so so sI}", "frame_ms", plain, "antialiased_frame_ms",
                                                antialiased, "lit_pixels", (json_int_t)taken->lit_pixels));
    }
    char checksum[32];
    snprintf(checksum, sizeof checksum, "%.*g", DIGITS, taken->checksum);
    return vr_cli_print_json(vr_cli_json_join(json, json_pack("{ss}", "checksum", checksum)));
}

static bool time_scene(const vr_cli_call *call, figures *taken)
{
    double start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    vr_world *world = vr_cli_open(call, (vr_cli_source){.name = call->files[0]}, NULL, NULL);
    taken->load_ms = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;

    bool with_frames = call->text[VR_FLAG_RENDER] != NULL;
    vr_cli_capture capture = {0};
    bool ok = world && (!with_frames || vr_cli_capture_open(&capture, call, world, 1)) &&
              time_ticks(world, with_frames ? &capture : NULL, taken) &&
              take_checksum(world, &taken->checksum);
    vr_cli_capture_close(&capture);
    vr_world_free(world);
    return ok && (!with_frames || time_antialiased(call, taken)) && print_figures(taken, with_frames);
}

static vr_cli_exit run(const vr_cli_call *call)
{
    size_t ticks = (size_t)call->number[VR_FLAG_TICKS];
    double *times = calloc(3 * (ticks + 1), sizeof *times);
    if (!times)
        return vr_cli_fail("out of memory; try fewer --ticks");
    bool ok = time_scene(call, &(figures){.ticks = ticks,
                                          .tick_ms = times,
                                          .frame_ms = times + ticks + 1,
                                          .antialiased_ms = times + 2 * (ticks + 1)});
    free(times);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}

const vr_cli_command vr_cli_bench_command = {
    .name = "bench",
    .operands = "FILE",
    .summary = "time a scene's load, ticks and frames",
    .details = "Prints one line of JSON: load_ms, first_tick_ms, the median tick_us of the later\n"
               "ticks of 1/60 s, peak_mb, and a checksum of the routes' destinations. --render\n"
               "adds lit_pixels and the median frame_ms: a tick, a picture without antialiasing,\n"
               "and reading it back. antialiased_frame_ms is the same as \"render\" draws it.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_TICKS, VR_FLAG_RENDER, VR_FLAG_SIZE, VR_FLAG_RENDERER, VR_FLAG_JOBS},
    .run = run,
};
