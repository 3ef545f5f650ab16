#include "player/events/timed_events.h"

#include "player/print.h"
#include "player/whole_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 256 << 20, LATEST_SECOND = 86400 };

static double next_event(const vr_cli_cues *cues)
{
    const vr_cli_timed_events *self = (const vr_cli_timed_events *)cues;
    return self->sent < self->count ? self->events[self->sent].time : INFINITY;
}

/* A line is parsed again, since its text takes far less room than its tree. One that has failed is dropped,
 * so that a second run does not warn again. */
static void send_events(vr_cli_cues *cues, vr_world *world, double time)
{
    vr_cli_timed_events *self = (vr_cli_timed_events *)cues;
    self->sent = world ? self->sent : 0;
    while (world && next_event(cues) <= time + VR_CLI_INSTANT) {
        vr_cli_timed_event *due = &self->events[self->sent++];
        json_t *event = vr_cli_parse_event(&self->source, due->line, self->text + due->start, due->length);
        if (event && !vr_cli_send_event(&self->source, due->line, world, event, VR_EPOCH + time, NULL))
            due->length = 0;
        json_decref(event);
    }
}

static int compare_events(const void *first, const void *second)
{
    const vr_cli_timed_event *a = first, *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->line > b->line) - (a->line < b->line);
}

bool vr_cli_timed_events_parse(vr_cli_timed_events *events, const char *name, char *text, size_t size)
{
    const size_t shortest = strlen("{\"send\":\".\",\"value\":0}");
    *events = (vr_cli_timed_events){.cues = {next_event, send_events}, .source = {name, 0}, .text = text};
    events->events = malloc((size / shortest + 1) * sizeof *events->events);
    vr_cli_timed_event line = {0};
    for (; events->events && line.start < size; line.start += line.length + 1) {
        const char *end = memchr(text + line.start, '\n', size - line.start);
        line.length = (end ? (size_t)(end - text) : size) - line.start;
        json_t *event = vr_cli_parse_event(&events->source, ++line.line, text + line.start, line.length);
        if (event && vr_cli_event_time(event, 0) > LATEST_SECOND) {
            vr_cli_warn_of_line(&events->source, line.line,
                                "line ignored: \"at\" counts seconds from the load, up to %d", LATEST_SECOND);
        } else if (event) {
            line.time = vr_cli_event_time(event, line.time);
            events->events[events->count++] = line;
            events->end = fmax(events->end, line.time);
        }
        json_decref(event);
    }
    if (events->events)
        qsort(events->events, events->count, sizeof *events->events, compare_events);
    return events->events != NULL;
}

bool vr_cli_timed_events_read(vr_cli_timed_events *events, const char *path)
{
    size_t size;
    char *text = vr_cli_read_whole(path, MOST_BYTES, "split it, or play it with \"play --events\"", &size);
    if (text &&
        !vr_cli_timed_events_parse(events, strcmp(path, "-") == 0 ? "(standard input)" : path, text, size))
        vr_cli_fail("out of memory");
    return events->events != NULL;
}

void vr_cli_timed_events_free(vr_cli_timed_events *events)
{
    free(events->text);
    free(events->events);
}
