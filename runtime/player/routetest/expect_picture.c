/* The checks on what is shown: pixels, and the systems of a transition. */
#include "player/routetest/run.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_KEYS = 2048, PIXEL_TOLERANCE = 3 };

static bool read_numbers(vr_cli_run *run, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!vr_cli_words_number(&run->words, &numbers[i]))
            return vr_cli_run_misspelt(run);
    return true;
}

static bool render_pixels(vr_cli_run *run)
{
    vr_cli_suite *suite = run->suite;
    const char *why = "";
    if (!suite->offscreen)
        suite->offscreen = vr_offscreen_create(&why);
    if (!suite->offscreen)
        return vr_cli_run_fail(run, "cannot check a pixel: %s", why);
    vr_renderer_options options = {.offscreen = suite->offscreen};
    if (!run->renderer &&
        !vr_cli_run_succeeded(run, vr_renderer_create(run->world, &options, &run->renderer)))
        return false;
    size_t size = 4 * (size_t)run->width * run->height;
    if (!run->pixels)
        run->pixels = malloc(size);
    run->pixels_are_current = vr_cli_run_succeeded(
        run, run->pixels ? vr_renderer_read(run->renderer, run->pixels, size) : VR_NO_MEMORY);
    return run->pixels_are_current;
}

bool vr_cli_do_expect_pixel(vr_cli_run *run)
{
    double at[2] = {0};
    double expected[3] = {0};
    double bound = PIXEL_TOLERANCE;
    if (!read_numbers(run, at, 2) || !read_numbers(run, expected, 3) || !vr_cli_run_read_bound(run, &bound))
        return false;
    if (at[0] < 0 || at[0] >= run->width || at[1] < 0 || at[1] >= run->height)
        return vr_cli_run_fail(run, "pixel %g %g lies outside the viewport of %u by %u", at[0], at[1],
                               run->width, run->height);
    if (!run->pixels_are_current && !render_pixels(run))
        return false;
    const uint8_t *actual = run->pixels + 4 * ((size_t)at[1] * run->width + (size_t)at[0]);
    for (size_t i = 0; i < 3; i++)
        if (fabs(actual[i] - expected[i]) > bound)
            return vr_cli_run_fail(run, "pixel %g %g: expected %g %g %g, got %d %d %d", at[0], at[1],
                                   expected[0], expected[1], expected[2], actual[0], actual[1], actual[2]);
    return true;
}

typedef struct subject {
    vr_node_id player;
    const char *keys[MOST_KEYS];
    size_t count;
    char label[200]; /* for messages */
} subject;

static bool read_subject(vr_cli_run *run, subject *system)
{
    const char *name = vr_cli_words_name(&run->words);
    if (!name)
        return vr_cli_run_misspelt(run);
    if (!vr_cli_run_succeeded(run, vr_world_find(run->world, name, &system->player)))
        return false;
    bool is_list = vr_cli_words_take(&run->words, "[");
    for (system->count = 0; system->count < (is_list ? MOST_KEYS : 1); system->count++) {
        system->keys[system->count] = vr_cli_words_string(&run->words);
        if (!system->keys[system->count])
            break;
    }
    if (is_list ? !vr_cli_words_take(&run->words, "]") : system->count == 0)
        return vr_cli_run_fail(run, "a key path is written \"A\" or [\"list\" \"row3\"]; write: %s",
                               run->usage);
    snprintf(system->label, sizeof system->label, "%s \"%s\"", name,
             system->count > 0 ? system->keys[system->count - 1] : "");
    return true;
}

static bool look_at(vr_cli_run *run, const subject *system, const float *local, vr_system_info *info)
{
    vr_keys path = {system->keys, system->count};
    return vr_cli_run_succeeded(run, vr_world_describe_system(run->world, system->player, path, local, info));
}

bool vr_cli_do_expect_match(vr_cli_run *run)
{
    subject system;
    if (!read_subject(run, &system))
        return false;
    vr_match_kind expected = VR_MATCH_PARAMETERWISE;
    while (vr_match_kind_name(expected) && !vr_cli_words_take(&run->words, vr_match_kind_name(expected)))
        expected++;
    if (!vr_match_kind_name(expected))
        return vr_cli_run_misspelt(run);
    vr_system_info info;
    if (!vr_cli_run_at_end(run) || !look_at(run, &system, NULL, &info))
        return false;
    return info.kind == expected ||
           vr_cli_run_fail(run, "%s: expected %s, got %s; \"vobroute explain\" tells why", system.label,
                           vr_match_kind_name(expected), vr_match_kind_name(info.kind));
}

bool vr_cli_do_expect_point(vr_cli_run *run)
{
    subject system;
    double local[3] = {0};
    double expected[3] = {0};
    double bound = VR_CLI_TOLERANCE;
    if (!read_subject(run, &system) || !read_numbers(run, local, 3))
        return false;
    if (!vr_cli_words_take(&run->words, "->"))
        return vr_cli_run_misspelt(run);
    vr_system_info info;
    if (!read_numbers(run, expected, 3) || !vr_cli_run_read_bound(run, &bound) ||
        !look_at(run, &system, (float[]){(float)local[0], (float)local[1], (float)local[2]}, &info))
        return false;
    if (!info.is_placed)
        return vr_cli_run_fail(run,
                               "%s: expected %.7g %.7g %.7g, but it is not drawn, as its place is not finite",
                               system.label, expected[0], expected[1], expected[2]);
    for (size_t i = 0; i < 3; i++)
        if (!vr_cli_numbers_agree(expected[i], info.point[i], bound))
            return vr_cli_run_fail(run, "%s: expected %.7g %.7g %.7g, got %.7g %.7g %.7g", system.label,
                                   expected[0], expected[1], expected[2], info.point[0], info.point[1],
                                   info.point[2]);
    return true;
}

bool vr_cli_do_expect_opacity(vr_cli_run *run)
{
    subject system;
    double expected = 0;
    double bound = VR_CLI_TOLERANCE;
    vr_system_info info;
    if (!read_subject(run, &system) || !read_numbers(run, &expected, 1) ||
        !vr_cli_run_read_bound(run, &bound) || !look_at(run, &system, NULL, &info))
        return false;
    return vr_cli_numbers_agree(expected, info.opacity, bound) ||
           vr_cli_run_fail(run, "%s: expected opacity %.7g, got %.7g", system.label, expected, info.opacity);
}
