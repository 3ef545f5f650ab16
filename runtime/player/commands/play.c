/* `vobroute play` and `present`: the library's window, with the command line's files and pipes. */
#include "api/unpublished.h"
#include "player/events/live_events.h"
#include "player/flags.h"
#include "player/print.h"
#include "player/routetest/recorder.h"
#include "player/session.h"

#include <math.h>
#include <string.h>

typedef struct player_host {
    vr_window_host host;
    const vr_cli_call *call;
    vr_cli_source source;
    bool has_loaded, has_failed;
    vr_cli_live_events events;
    vr_cli_recorder recorder;
} player_host;

static void print_heard(vr_world *world, vr_node_id node, const char *output, void *user)
{
    player_host *self = user;
    self->has_failed |=
        !vr_cli_print_event(world, &(vr_connection){.from = node, .output = output}, self->host.time);
    fflush(stdout);
}

static bool listen_to_fields(player_host *self, vr_world *world)
{
    bool ok = true;
    for (size_t i = 0; i < self->call->field_count; i++) {
        vr_node_id node;
        const char *field;
        ok &= vr_cli_succeeded(world, vr_cli_find_field(world, self->call->fields[i], &node, &field)) &&
              vr_cli_succeeded(world, vr_world_listen(world, node, field, print_heard, self));
    }
    return ok;
}

/* A scene that is loaded again is listened to only once it has caught up, so that no event is printed twice.
 */
static vr_world *open_scene(vr_window_host *host, const char *path, vr_reporter *report, void *user)
{
    player_host *self = (player_host *)host;
    vr_cli_call call = *self->call;
    call.setting_count = path ? 0 : call.setting_count;
    vr_world *world = vr_cli_open(&call, path ? (vr_cli_source){.name = path} : self->source, report, user);
    if (world && !path)
        vr_cli_live_events_repeat(&self->events, world);
    if (!world || self->has_loaded)
        return world;
    self->has_loaded = true;
    if (host->presents && vr_world_first_player(world, false).index == 0)
        vr_cli_report(
            &(vr_diagnostic){VR_NOTE,
                             {self->source.name, 0, 0},
                             "there is no VobSwitch to step; put each slide in a VobScene inside one"},
            NULL);
    if (listen_to_fields(self, world) &&
        (!call.text[VR_FLAG_RECORD] || vr_cli_recorder_begin(&self->recorder, self->call, host, world)))
        return world;
    vr_world_free(world);
    return NULL;
}

static void resume_scene(vr_window_host *host, vr_world *world)
{
    listen_to_fields((player_host *)host, world);
}

static void print_report(vr_window_host *host, const vr_diagnostic *diagnostic)
{
    (void)host;
    vr_cli_report(diagnostic, NULL);
}

static bool has_events(vr_window_host *host, double time)
{
    return vr_cli_live_events_are_due(&((player_host *)host)->events, time);
}

static vr_feed_outcome feed_events(vr_window_host *host, vr_world *world, double time)
{
    return vr_cli_live_events_send(&((player_host *)host)->events, world, host->epoch, time) ? VR_FED_EVENTS
                                                                                             : VR_FED_NOTHING;
}

static vr_cli_exit check_recording(const vr_cli_call *call)
{
    const char *ending = strrchr(call->text[VR_FLAG_RECORD], '.');
    if (!ending || strcmp(ending, ".routetest") != 0)
        return vr_cli_wrong_call(call->command, "--record writes a route test; end its name in .routetest");
    if (call->text[VR_FLAG_EVENTS] || call->text[VR_FLAG_SET] || call->piped_scene)
        return vr_cli_wrong_call(
            call->command,
            "a route test loads its scene from a file, as it is; leave out --events, --set and -");
    return VR_CLI_DONE;
}

vr_cli_exit vr_cli_play(const vr_cli_call *call, vr_cli_source source)
{
    const char *events = call->text[VR_FLAG_EVENTS];
    if (call->text[VR_FLAG_RECORD] && check_recording(call) != VR_CLI_DONE)
        return VR_CLI_WRONG_CALL;
    player_host self = {.host = {.name = call->piped_scene ? "(standard input)" : source.name,
                                 .width = call->text[VR_FLAG_SIZE] ? call->width : 0,
                                 .height = call->text[VR_FLAG_SIZE] ? call->height : 0,
                                 .lifetime = vr_cli_number_or(call, VR_FLAG_EXIT_AFTER, INFINITY),
                                 .presents = call->command == &vr_cli_present_command,
                                 .open = open_scene,
                                 .resume = resume_scene,
                                 .report = print_report,
                                 .has_input = events ? has_events : NULL,
                                 .feed = events ? feed_events : NULL},
                        .call = call,
                        .source = source,
                        .events = {.descriptor = -1}};
    bool ok = (!events || vr_cli_live_events_open(&self.events, events)) && vr_run_window(&self.host) &&
              !self.has_failed;
    ok &= vr_cli_recorder_end(&self.recorder);
    vr_cli_live_events_close(&self.events);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}

static vr_cli_exit play_file(const vr_cli_call *call)
{
    return vr_cli_play(call, (vr_cli_source){.name = call->files[0]});
}

const vr_cli_command vr_cli_play_command = {
    .name = "play",
    .operands = "FILE",
    .summary = "play a scene in a window",
    .details = "Plays the scene in a window, and loads it again whenever it is saved.\n"
               "Drag to turn it, and use the wheel to zoom. Space pauses, the arrow keys go\n"
               "back and forth in time, and H lists all the keys. A scene that takes keys\n"
               "gets them first; hold Ctrl to reach the player's.\n\n"
               "Each line of --events is sent at the next tick:\n"
               "{\"send\": \"DECK.whichChoice\", \"value\": 2}",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_SIZE, VR_FLAG_EXIT_AFTER, VR_FLAG_SET, VR_FLAG_EVENTS, VR_FLAG_LISTEN, VR_FLAG_RECORD},
    .run = play_file,
};

const vr_cli_command vr_cli_present_command = {
    .name = "present",
    .operands = "FILE",
    .summary = "show a deck on the full screen",
    .details = "Shows the scene on the full screen, with no time bar and no camera keys. The\n"
               "arrow keys, Space, PageUp, PageDown and a click step the first VobSwitch.\n"
               "Escape leaves the full screen, and Q quits. --size gives the shape that the\n"
               "deck was made for, all of which is then in view on any screen.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_SIZE, VR_FLAG_EXIT_AFTER, VR_FLAG_SET, VR_FLAG_EVENTS, VR_FLAG_LISTEN},
    .run = play_file,
};
