#include "player/events/live_events.h"

#include "player/print.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, BYTES_IN_A_FRAME = 1 << 18 };

bool vr_cli_live_events_open(vr_cli_live_events *events, const char *path)
{
    bool is_piped = strcmp(path, "-") == 0;
    *events = (vr_cli_live_events){.source = {is_piped ? "(standard input)" : path, 0},
                                   .descriptor = is_piped ? dup(STDIN_FILENO)
                                                          : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY)};
    struct stat status;
    if (events->descriptor < 0 || fstat(events->descriptor, &status) != 0 || S_ISDIR(status.st_mode)) {
        vr_cli_fail("cannot read %s: %s", path, strerror(events->descriptor < 0 ? errno : EISDIR));
        return false;
    }
    fcntl(events->descriptor, F_SETFD, FD_CLOEXEC);
    events->is_named_pipe = !is_piped && S_ISFIFO(status.st_mode);
    events->latest = json_object();
    return true;
}

static void stop_reading(vr_cli_live_events *events)
{
    if (events->descriptor >= 0)
        close(events->descriptor);
    events->descriptor = -1;
}

static bool make_room(vr_cli_live_events *events)
{
    if (events->start > 0)
        memmove(events->bytes, events->bytes + events->start, events->end - events->start);
    events->end -= events->start;
    events->searched -= events->start;
    events->start = 0;
    if (events->room >= events->end + BLOCK)
        return true;
    char *bytes = realloc(events->bytes, 2 * events->end + BLOCK);
    if (!bytes) {
        vr_cli_fail("out of memory, so no more events are read");
        stop_reading(events);
        return false;
    }
    events->bytes = bytes;
    events->room = 2 * events->end + BLOCK;
    return true;
}

/* Returns how many bytes came. A writer that goes ends its last line; a named pipe then waits for the next.
 */
static size_t read_block(vr_cli_live_events *events)
{
    struct pollfd ready = {.fd = events->descriptor, .events = POLLIN};
    if (events->descriptor < 0 || poll(&ready, 1, 0) <= 0 || !make_room(events))
        return 0;
    ssize_t count = read(events->descriptor, events->bytes + events->end, BLOCK);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    if (count < 0)
        vr_cli_warn_of_line(&events->source, events->line + 1, "no more can be read: %s", strerror(errno));
    if (count < 0 || (count == 0 && !events->is_named_pipe))
        stop_reading(events);
    if (count <= 0 && (events->end > 0 || events->skips_line)) {
        events->bytes[events->end] = '\n';
        count = 1;
    }
    events->end += count > 0 ? (size_t)count : 0;
    return count > 0 ? (size_t)count : 0;
}

/* Takes the next line out of the bytes, if it is whole. */
static bool take_line(vr_cli_live_events *events, size_t *spent)
{
    const char *end = events->searched < events->end
                          ? memchr(events->bytes + events->searched, '\n', events->end - events->searched)
                          : NULL;
    size_t length = (end ? (size_t)(end - events->bytes) : events->end) - events->start;
    events->searched = events->start + length + (end != NULL);
    if (!end && length <= VR_CLI_MOST_EVENT_BYTES)
        return false;
    if (!events->skips_line)
        events->waiting =
            vr_cli_parse_event(&events->source, ++events->line, events->bytes + events->start, length);
    events->skips_line = !end;
    events->start = events->searched;
    *spent += length + 1;
    return true;
}

static bool find_due_event(vr_cli_live_events *events, double time, size_t *spent)
{
    for (size_t read = 0; !events->waiting && *spent < BYTES_IN_A_FRAME && read <= VR_CLI_MOST_EVENT_BYTES;) {
        if (take_line(events, spent))
            continue;
        size_t count = read_block(events);
        if (count == 0)
            break;
        read += count;
    }
    return events->waiting && vr_cli_event_time(events->waiting, 0) <= time;
}

bool vr_cli_live_events_are_due(vr_cli_live_events *events, double time)
{
    return find_due_event(events, time, &(size_t){0});
}

bool vr_cli_live_events_send(vr_cli_live_events *events, vr_world *world, double epoch, double time)
{
    bool has_sent = false;
    for (size_t spent = 0; find_due_event(events, time, &spent);) {
        vr_field_info field;
        if (vr_cli_send_event(&events->source, events->line, world, events->waiting, epoch + time, &field)) {
            has_sent = true;
            const char *path = json_string_value(json_object_get(events->waiting, "send"));
            if (field.is_output && json_object_set_new(events->waiting, "at", json_real(epoch + time)) == 0)
                json_object_set(events->latest, path, events->waiting);
        }
        json_decref(events->waiting);
        events->waiting = NULL;
    }
    return has_sent;
}

void vr_cli_live_events_repeat(const vr_cli_live_events *events, vr_world *world)
{
    vr_cli_event_source source = {events->source.name, 0};
    for (void *at = json_object_iter(events->latest); at; at = json_object_iter_next(events->latest, at))
        vr_cli_send_event(&source, 0, world, json_object_iter_value(at),
                          vr_cli_event_time(json_object_iter_value(at), 0), NULL);
}

void vr_cli_live_events_close(vr_cli_live_events *events)
{
    stop_reading(events);
    free(events->bytes);
    json_decref(events->waiting);
    json_decref(events->latest);
}
