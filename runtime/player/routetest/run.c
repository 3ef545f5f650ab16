/* Goes through a test's lines, and hands each to its command. */
#include "player/routetest/run.h"

#include "player/guess.h"
#include "player/session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name, *usage;
    bool (*run)(vr_cli_run *run);
    bool needs_scene, is_check;
} command;

/* clang-format off */
static const command commands[] = {
    {"clock",              "clock SECONDS",                                    vr_cli_do_clock,              false, false},
    {"viewport",           "viewport W H",                                     vr_cli_do_viewport,           false, false},
    {"load",               "load FILE",                                        vr_cli_do_load,               false, false},
    {"load-fails",         "load-fails FILE \"TEXT\"",                         vr_cli_do_load_fails,         false, true},
    {"at",                 "at T",                                             vr_cli_do_at,                 true,  false},
    {"run",                "run T HZ",                                         vr_cli_do_run,                true,  false},
    {"send",               "send NODE.field VALUE",                            vr_cli_do_send,               true,  false},
    {"pointer",            "pointer move|press|release X Y, or pointer leave", vr_cli_do_pointer,            true,  false},
    {"key",                "key press|release K",                              vr_cli_do_key,                true,  false},
    {"camera",             "camera orbit|look|pan X Y, or another motion",     vr_cli_do_camera,             true,  false},
    {"expect",             "expect NODE.field VALUE [within E]",               vr_cli_do_expect,             true,  true},
    {"expect-events",      "expect-events NODE.field N",                       vr_cli_do_expect_events,      true,  true},
    {"expect-warning",     "expect-warning \"TEXT\"",                          vr_cli_do_expect_warning,     true,  true},
    {"expect-no-warnings", "expect-no-warnings",                               vr_cli_do_expect_no_warnings, true,  true},
    {"expect-pixel",       "expect-pixel X Y R G B [within E]",                vr_cli_do_expect_pixel,       true,  true},
    {"expect-match",       "expect-match NODE PATH parameterwise|pointwise|entering|leaving",
                                                                               vr_cli_do_expect_match,       true,  true},
    {"expect-point",       "expect-point NODE PATH x y z -> X Y Z [within E]", vr_cli_do_expect_point,       true,  true},
    {"expect-opacity",     "expect-opacity NODE PATH A [within E]",            vr_cli_do_expect_opacity,     true,  true},
    {"expect-text",        "expect-text NODE PATH \"TEXT\"",                   vr_cli_do_expect_text,        true,  true},
    {"expect-bounds",      "expect-bounds NODE PATH x0 y0 x1 y1 [within E]",   vr_cli_do_expect_bounds,      true,  true},
    {"expect-picture",     "expect-picture FILE [within E]",                   vr_cli_do_expect_picture,     true,  true},
};
/* clang-format on */

bool vr_cli_run_fail(vr_cli_run *run, const char *format, ...)
{
    FILE *out = run->suite->out;
    if (run->suite->failed_lines) {
        run->suite->failed_lines[run->line] = true;
        return false;
    }
    fputs(run->suite->margin, out);
    vr_cli_put_plain(out, run->path);
    fprintf(out, ":%zu: ", run->line);
    va_list arguments;
    va_start(arguments, format);
    vr_cli_vprint(out, format, arguments);
    va_end(arguments);
    run->failures++;
    return false;
}

bool vr_cli_run_misspelt(vr_cli_run *run)
{
    const char *rest = vr_cli_words_rest(&run->words);
    if (*rest)
        return vr_cli_run_fail(run, "cannot use \"%.40s\" here; write: %s", rest, run->usage);
    return vr_cli_run_fail(run, "something is missing; write: %s", run->usage);
}

bool vr_cli_run_succeeded(vr_cli_run *run, vr_status status)
{
    if (status == VR_OK)
        return true;
    return vr_cli_run_fail(run, "%s", status == VR_NO_MEMORY ? "out of memory" : vr_world_error(run->world));
}

bool vr_cli_run_at_end(vr_cli_run *run)
{
    return !*vr_cli_words_rest(&run->words) || vr_cli_run_misspelt(run);
}

bool vr_cli_run_read_numbers(vr_cli_run *run, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!vr_cli_words_number(&run->words, &numbers[i]))
            return vr_cli_run_misspelt(run);
    return true;
}

bool vr_cli_run_read_bound(vr_cli_run *run, double *bound)
{
    if (vr_cli_words_take(&run->words, "within") && !(vr_cli_words_number(&run->words, bound) && *bound >= 0))
        return vr_cli_run_fail(run, "\"within\" takes a number that is not negative");
    return vr_cli_run_at_end(run);
}

bool vr_cli_run_read_field(vr_cli_run *run, const char *path, vr_node_id *node, vr_field_info *field)
{
    if (!path)
        return vr_cli_run_misspelt(run);
    if (!strchr(path, '.'))
        return vr_cli_run_fail(run, "\"%s\" is no NODE.field; write: %s", path, run->usage);
    const char *name;
    return vr_cli_run_succeeded(run, vr_cli_find_field(run->world, path, node, &name)) &&
           vr_cli_run_succeeded(run, vr_world_describe_field(run->world, *node, name, field));
}

bool vr_cli_numbers_agree(double expected, double actual, double bound)
{
    return fabs(expected - actual) <= bound * fmax(1, fabs(expected));
}

char *vr_cli_copy_line(const char **at, const char *end)
{
    const char *start = *at;
    const char *line_end = start;
    while (line_end < end && *line_end != '\n' && *line_end != '\r')
        line_end++;
    bool is_pair = end - line_end >= 2 && memcmp(line_end, "\r\n", 2) == 0;
    *at = line_end < end ? line_end + 1 + is_pair : end;
    return strndup(start, (size_t)(line_end - start));
}

static bool run_test_command(vr_cli_run *run, const command *found)
{
    run->usage = found->usage;
    run->checks += found->is_check;
    if (!found->needs_scene || (run->world && !run->is_skipping))
        return found->run(run);
    if (run->is_skipping)
        return false;
    run->is_skipping = true;
    return vr_cli_run_fail(run, "no scene is loaded; put \"load FILE\" before this line");
}

bool vr_cli_run_line(vr_cli_run *run, char *line)
{
    if (!vr_cli_words_start(&run->words, line))
        return vr_cli_run_fail(run, "a string is not closed; add its quotation mark");
    const char *name = vr_cli_words_name(&run->words);
    if (!name)
        return true;
    vr_cli_guess guess = {.typed = name};
    for (size_t i = 0; i < VR_CLI_COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return run_test_command(run, &commands[i]);
        vr_cli_guess_offer(&guess, commands[i].name);
    }
    if (guess.meant)
        return vr_cli_run_fail(run, "unknown command \"%.80s\"; try \"%s\"", name, guess.meant);
    return vr_cli_run_fail(run, "unknown command \"%.80s\"; \"vobroute test --help\" lists them", name);
}

const char *vr_cli_route_test_trouble(const char *text, size_t size)
{
    static const char *const scene_starts[] = {"#VRML V", "#X3D V", "<"};
    for (size_t i = 0; i < VR_CLI_COUNT_OF(scene_starts); i++)
        if (size >= strlen(scene_starts[i]) && memcmp(text, scene_starts[i], strlen(scene_starts[i])) == 0)
            return "this is a scene and no route test; use \"vobroute check\", or load it from a .routetest "
                   "file";
    return memchr(text, '\0', size) ? "this is no UTF-8 text; save it as that" : NULL;
}

bool vr_cli_run_route_test(vr_cli_suite *suite, const char *path, const char *text, size_t size)
{
    vr_cli_run run = {.suite = suite,
                      .path = path,
                      .unread = text,
                      .end = text + size,
                      .call = *suite->call,
                      .next_epoch = VR_EPOCH};
    run.messages_end = &run.messages;
    const char *trouble = vr_cli_route_test_trouble(text, size);
    if (trouble) {
        run.line = 1;
        return vr_cli_run_fail(&run, "%s", trouble);
    }
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        run.unread += 3;

    while (run.unread < run.end) {
        run.line++;
        char *line = vr_cli_copy_line(&run.unread, run.end);
        if (line)
            vr_cli_run_line(&run, line);
        else
            vr_cli_run_fail(&run, "out of memory");
        free(line);
    }
    run.line = run.setting_line > 0 ? run.setting_line : 1;
    if (run.setting_line > 0)
        vr_cli_run_fail(&run, "this has no effect; put it before \"load\"");
    else if (run.checks == 0 && run.failures == 0)
        vr_cli_run_fail(&run, "there is no check in this file; add a line with \"expect\"");
    vr_cli_run_close_scene(&run);
    return run.failures == 0;
}
