/* The checks on the systems of a transition. */
#include "player/routetest/run.h"

#include <math.h>
#include <string.h>

enum { MOST_KEYS = 2048 };
/* Curves are measured by their triangles. */
#define BOUNDS_TOLERANCE 1e-3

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
    if (!read_subject(run, &system) || !vr_cli_run_read_numbers(run, local, 3))
        return false;
    if (!vr_cli_words_take(&run->words, "->"))
        return vr_cli_run_misspelt(run);
    vr_system_info info;
    if (!vr_cli_run_read_numbers(run, expected, 3) || !vr_cli_run_read_bound(run, &bound) ||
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
    if (!read_subject(run, &system) || !vr_cli_run_read_numbers(run, &expected, 1) ||
        !vr_cli_run_read_bound(run, &bound) || !look_at(run, &system, NULL, &info))
        return false;
    return vr_cli_numbers_agree(expected, info.opacity, bound) ||
           vr_cli_run_fail(run, "%s: expected opacity %.7g, got %.7g", system.label, expected, info.opacity);
}

bool vr_cli_do_expect_bounds(vr_cli_run *run)
{
    subject system;
    double expected[4] = {0};
    double bound = BOUNDS_TOLERANCE;
    float box[6];
    if (!read_subject(run, &system) || !vr_cli_run_read_numbers(run, expected, 4) ||
        !vr_cli_run_read_bound(run, &bound) ||
        !vr_cli_run_succeeded(run, vr_world_get_system_bounds(run->world, system.player,
                                                              (vr_keys){system.keys, system.count}, box)))
        return false;
    const double actual[] = {box[0], box[1], box[3], box[4]};
    for (size_t i = 0; i < 4; i++)
        if (!vr_cli_numbers_agree(expected[i], actual[i], bound))
            return vr_cli_run_fail(run, "%s: expected bounds %.5g %.5g %.5g %.5g, got %.5g %.5g %.5g %.5g",
                                   system.label, expected[0], expected[1], expected[2], expected[3],
                                   actual[0], actual[1], actual[2], actual[3]);
    return true;
}

/* A minus sign is a hyphen, since a number is drawn with the one and typed with the other. */
static char take_letter(const char **text)
{
    bool is_minus = strncmp(*text, "\xE2\x88\x92", 3) == 0;
    *text += is_minus ? 3 : 1;
    return (char)(is_minus ? '-' : (*text)[-1]);
}

bool vr_cli_do_expect_text(vr_cli_run *run)
{
    subject system;
    if (!read_subject(run, &system))
        return false;
    const char *expected = vr_cli_words_string(&run->words), *actual = "";
    if (!expected)
        return vr_cli_run_misspelt(run);
    if (!vr_cli_run_at_end(run) ||
        !vr_cli_run_succeeded(run, vr_world_get_system_text(run->world, system.player,
                                                            (vr_keys){system.keys, system.count}, &actual)))
        return false;
    for (const char *wanted = expected, *got = actual; *wanted || *got;) {
        char letter = take_letter(&got);
        if (take_letter(&wanted) != (letter == '\n' ? ' ' : letter))
            return vr_cli_run_fail(run, "%s: expected \"%s\", got \"%s\"", system.label, expected, actual);
    }
    return true;
}
