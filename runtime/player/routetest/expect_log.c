/* Records a scene's messages and events since its load, for `expect-warning` and `expect-events`. */
#include "player/routetest/run.h"

#include "player/session.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NOTES = 200 };

void vr_cli_run_record(const vr_diagnostic *diagnostic, void *user)
{
    vr_cli_run *run = user;
    if (diagnostic->severity == VR_NOTE && run->notes++ >= MOST_NOTES)
        return;
    vr_origin origin = diagnostic->origin;
    char place[64] = "";
    if (origin.line > 0)
        snprintf(place, sizeof place, ":%u:%u", origin.line, origin.column);
    size_t size = strlen(origin.file) + sizeof place + strlen(diagnostic->message);
    vr_cli_message *message = malloc(sizeof *message + size);
    if (!message) {
        vr_cli_run_fail(run, "out of memory");
        return;
    }
    int length = snprintf(message->line, size, "%s%s: %s: %s", *origin.file ? origin.file : "vobroute", place,
                          vr_cli_severity_name(diagnostic->severity), diagnostic->message);
    message->next = NULL;
    message->severity = diagnostic->severity;
    message->text_start = (size_t)length - strlen(diagnostic->message);
    *run->messages_end = message;
    run->messages_end = &message->next;
}

void vr_cli_run_close_scene(vr_cli_run *run)
{
    vr_renderer_free(run->renderer);
    vr_world_free(run->world);
    free(run->pixels);
    run->renderer = NULL;
    run->world = NULL;
    run->pixels = NULL;
    while (run->messages) {
        vr_cli_message *message = run->messages;
        if (run->failures > 0)
            vr_cli_print(run->suite->out, "%s  %s", run->suite->margin, message->line);
        run->messages = message->next;
        free(message);
    }
    run->messages_end = &run->messages;
    run->notes = 0;
    while (run->counters) {
        vr_cli_counter *counter = run->counters;
        run->counters = counter->next;
        free(counter);
    }
}

static bool names_a_line(const char *text)
{
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':'))
        if (isdigit((unsigned char)colon[1]))
            return true;
    return false;
}

bool vr_cli_run_was_told(const vr_cli_run *run, vr_severity severity, const char *text)
{
    /* The place counts only for "door.x3d:12", or a file named for its mistake would pass by its name alone.
     */
    bool with_place = names_a_line(text);
    size_t length = strlen(text);
    for (const vr_cli_message *message = run->messages; message; message = message->next) {
        if (message->severity != severity)
            continue;
        for (const char *at = message->line + (with_place ? 0 : message->text_start); *at; at++)
            if (strncasecmp(at, text, length) == 0)
                return true;
    }
    return false;
}

static size_t count_warnings(const vr_cli_run *run)
{
    size_t count = 0;
    for (const vr_cli_message *message = run->messages; message; message = message->next)
        count += message->severity == VR_WARNING;
    return count;
}

/* Some mistakes, such as bad indices, only show when the picture is prepared. */
static bool look_for_mistakes(vr_cli_run *run)
{
    return vr_cli_run_at_end(run) && vr_cli_run_succeeded(run, vr_world_prepare_picture(run->world));
}

bool vr_cli_do_expect_warning(vr_cli_run *run)
{
    const char *text = vr_cli_words_string(&run->words);
    if (!text)
        return vr_cli_run_misspelt(run);
    if (!look_for_mistakes(run))
        return false;
    return vr_cli_run_was_told(run, VR_WARNING, text) ||
           vr_cli_run_fail(run, "expected a warning that contains \"%s\", got %s", text,
                           count_warnings(run) > 0 ? "only others" : "none");
}

bool vr_cli_do_expect_no_warnings(vr_cli_run *run)
{
    if (!look_for_mistakes(run))
        return false;
    size_t count = count_warnings(run);
    return count == 0 || vr_cli_run_fail(run, "expected no warnings, got %zu", count);
}

static bool plan_counter(vr_cli_run *run, const char *path)
{
    for (const vr_cli_counter *counter = run->counters; counter; counter = counter->next)
        if (strcmp(counter->path, path) == 0)
            return true;
    size_t size = strlen(path) + 1;
    vr_cli_counter *counter = calloc(1, sizeof *counter + size);
    if (!counter)
        return false;
    memcpy(counter->path, path, size);
    counter->next = run->counters;
    run->counters = counter;
    return true;
}

bool vr_cli_run_plan_counters(vr_cli_run *run)
{
    bool ok = true;
    bool is_next_load = false;
    for (const char *at = run->unread; ok && !is_next_load && at < run->end;) {
        char *line = vr_cli_copy_line(&at, run->end);
        vr_cli_words words;
        ok = line != NULL;
        if (line && vr_cli_words_start(&words, line)) {
            is_next_load = vr_cli_words_take(&words, "load");
            const char *path = vr_cli_words_take(&words, "expect-events") ? vr_cli_words_name(&words) : NULL;
            ok = !path || plan_counter(run, path);
        }
        free(line);
    }
    return ok || vr_cli_run_fail(run, "out of memory");
}

static vr_cli_counter *find_counter(const vr_cli_run *run, vr_node_id node, const char *output)
{
    for (vr_cli_counter *counter = run->counters; counter; counter = counter->next)
        if (counter->output && vr_cli_same_node(counter->node, node) && counter->output == output)
            return counter;
    return NULL;
}

static void count_event(vr_world *world, vr_node_id node, const char *output, void *user)
{
    (void)world, (void)node, (void)output;
    ((vr_cli_counter *)user)->events++;
}

void vr_cli_run_start_counters(vr_cli_run *run)
{
    for (vr_cli_counter *counter = run->counters; counter; counter = counter->next) {
        vr_node_id node;
        const char *name;
        vr_field_info field;
        if (counter->output || vr_cli_find_field(run->world, counter->path, &node, &name) != VR_OK ||
            vr_world_describe_field(run->world, node, name, &field) != VR_OK ||
            find_counter(run, node, field.name) ||
            vr_world_listen(run->world, node, field.name, count_event, counter) != VR_OK)
            continue;
        counter->node = node;
        counter->output = field.name;
    }
}

bool vr_cli_do_expect_events(vr_cli_run *run)
{
    const char *path = vr_cli_words_name(&run->words);
    vr_node_id node;
    vr_field_info field;
    double expected;
    if (!vr_cli_run_read_field(run, path, &node, &field))
        return false;
    if (!vr_cli_words_number(&run->words, &expected))
        return vr_cli_run_misspelt(run);
    if (!vr_cli_run_at_end(run))
        return false;
    if (!field.is_output)
        return vr_cli_run_fail(run, "%s is no output, so it sends no events", path);
    const vr_cli_counter *counter = find_counter(run, node, field.name);
    if (!counter)
        return vr_cli_run_fail(run, "the events of %s were not counted, as its node came after the load",
                               path);
    return (double)counter->events == expected ||
           vr_cli_run_fail(run, "%s: expected %.15g events, got %llu", path, expected,
                           (unsigned long long)counter->events);
}
