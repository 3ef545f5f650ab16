/* `vobroute trace`: prints events as they go along routes. */
#include "player/commands/trace.h"

#include "player/events/timed_events.h"
#include "player/flags.h"
#include "player/json.h"
#include "player/print.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { LIST_SECONDS = 1, LIST_RATE = 10, PLOT_SECONDS = 5, PLOT_RATE = 60, MOST_ON_A_TERMINAL = 200 };

typedef struct listing {
    vr_cli_trace *trace;
    bool is_json, is_terminal, failed;
    bool is_routed[VR_CLI_MOST_FIELDS];
    size_t events;
    double stamped_time;
    char stamp[32]; /* that time as text */
} listing;

static bool is_field(const vr_cli_watched *watched, vr_node_id node, const char *name)
{
    return vr_cli_same_node(watched->node, node) && strcmp(watched->field.name, name) == 0;
}

static void put_end(vr_world *world, vr_node_id node, const char *field)
{
    vr_cli_put_plain(stdout, vr_cli_name_of(world, node).chars);
    putchar('.');
    vr_cli_put_plain(stdout, field);
}

static void print_in_words(const listing *list, vr_world *world, const vr_connection *event)
{
    fputs(list->stamp, stdout);
    put_end(world, event->from, event->output);
    if (event->input) {
        fputs(event->is_link ? " IS " : " -> ", stdout);
        put_end(world, event->to, event->input);
    }
    const char *value = "";
    vr_world_get_text(world, event->from, event->output, &value);
    fputs("  ", stdout);
    if (list->is_terminal && strlen(value) > MOST_ON_A_TERMINAL) {
        vr_cli_print(stdout, "%.*s ...", MOST_ON_A_TERMINAL, value);
        return;
    }
    vr_cli_put_plain(stdout, value);
    putchar('\n');
}

/* An event with no `input` went along no route. */
static void print_event(vr_world *world, const vr_connection *event, void *user)
{
    listing *list = user;
    const vr_cli_trace *trace = list->trace;
    bool is_wanted = trace->call->field_count == 0;
    for (size_t i = 0; i < trace->call->field_count; i++)
        is_wanted |= is_field(&trace->watched[i], event->from, event->output) ||
                     (event->input && is_field(&trace->watched[i], event->to, event->input));
    if (!is_wanted || trace->clock.time < trace->from - VR_CLI_INSTANT)
        return;
    if (list->events++ == 0 || list->stamped_time != trace->clock.time) {
        list->stamped_time = trace->clock.time;
        snprintf(list->stamp, sizeof list->stamp, "%.4f  ", list->stamped_time);
    }
    if (list->is_json)
        list->failed = list->failed || !vr_cli_print_event(world, event, list->stamped_time);
    else
        print_in_words(list, world, event);
}

static void print_unrouted(vr_world *world, vr_node_id node, const char *output, void *user)
{
    print_event(world, &(vr_connection){.from = node, .output = output}, user);
}

static void note_route(vr_world *world, const vr_connection *route, void *user)
{
    (void)world;
    listing *list = user;
    for (size_t i = 0; i < list->trace->call->field_count; i++) {
        const vr_cli_watched *watched = &list->trace->watched[i];
        list->is_routed[i] |=
            is_field(watched, route->from, route->output) || is_field(watched, route->to, route->input);
    }
}

static bool list_events(vr_cli_trace *trace)
{
    const vr_cli_call *call = trace->call;
    vr_world *world = trace->clock.world;
    listing list = {
        .trace = trace, .is_json = call->text[VR_FLAG_JSON], .is_terminal = isatty(STDOUT_FILENO)};
    vr_status status = vr_world_visit_routes(world, note_route, &list);
    for (size_t i = 0; i < call->field_count && status == VR_OK; i++) {
        const vr_cli_watched *watched = &trace->watched[i];
        if (!list.is_routed[i] && watched->field.is_output)
            status = vr_world_listen(world, watched->node, watched->field.name, print_unrouted, &list);
    }
    bool ok = vr_cli_succeeded(world, status) &&
              vr_cli_succeeded(world, vr_world_trace(world, print_event, &list)) &&
              vr_cli_run_to(&trace->clock, trace->to) && !list.failed;
    if (ok && list.events == 0 && !list.is_json)
        fprintf(stderr,
                "vobroute: note: no event from %g s to %g s; --to looks further, and a route test can "
                "send events and click\n",
                trace->from, trace->to);
    vr_world_trace(world, NULL, NULL);
    return ok;
}

static bool find_fields(vr_cli_trace *trace)
{
    vr_world *world = trace->clock.world;
    for (size_t i = 0; i < trace->call->field_count; i++) {
        vr_cli_watched *watched = &trace->watched[i];
        const char *name;
        if (!vr_cli_succeeded(world,
                              vr_cli_find_field(world, trace->call->fields[i], &watched->node, &name)) ||
            !vr_cli_succeeded(world, vr_world_describe_field(world, watched->node, name, &watched->field)))
            return false;
    }
    return true;
}

static vr_cli_exit check_trace_flags(const vr_cli_trace *trace)
{
    const vr_cli_call *call = trace->call;
    if (call->text[VR_FLAG_PLOT] && call->field_count == 0)
        return vr_cli_wrong_call(call->command, "say what to plot, as in --field NODE.field");
    if (call->text[VR_FLAG_PLOT] && call->text[VR_FLAG_JSON])
        return vr_cli_wrong_call(call->command,
                                 "--plot writes a picture and prints nothing; leave out --json");
    if (trace->to < trace->from)
        return vr_cli_wrong_call(call->command, "--to must not lie before --from");
    return VR_CLI_DONE;
}

static vr_cli_exit run(const vr_cli_call *call)
{
    bool plots = call->text[VR_FLAG_PLOT];
    vr_cli_trace trace = {.call = call, .from = call->number[VR_FLAG_FROM]};
    trace.to = vr_cli_number_or(call, VR_FLAG_TO, trace.from + (plots ? PLOT_SECONDS : LIST_SECONDS));
    trace.clock.rate = vr_cli_number_or(call, VR_FLAG_FPS, plots ? PLOT_RATE : LIST_RATE);
    if (check_trace_flags(&trace) != VR_CLI_DONE)
        return VR_CLI_WRONG_CALL;
    trace.clock.world = vr_cli_open(call, (vr_cli_source){.name = call->files[0]}, NULL, NULL);
    vr_cli_exit status = VR_CLI_FAILED;
    vr_cli_timed_events events = {0};
    trace.clock.cues[0] = call->text[VR_FLAG_EVENTS] ? &events.cues : NULL;
    bool is_ready = trace.clock.world && find_fields(&trace) &&
                    (!trace.clock.cues[0] || vr_cli_timed_events_read(&events, call->text[VR_FLAG_EVENTS]));
    if (!call->text[VR_FLAG_TO])
        trace.to = fmax(trace.to, events.end + LIST_SECONDS);
    if (is_ready)
        status = plots ? vr_cli_plot_trace(&trace) : list_events(&trace) ? VR_CLI_DONE : VR_CLI_FAILED;
    /* As in the window, the author hears of bad indices and missing images too. */
    if (status == VR_CLI_DONE &&
        !vr_cli_succeeded(trace.clock.world, vr_world_prepare_picture(trace.clock.world)))
        status = VR_CLI_FAILED;
    vr_cli_timed_events_free(&events);
    vr_world_free(trace.clock.world);
    return status;
}

const vr_cli_command vr_cli_trace_command = {
    .name = "trace",
    .operands = "FILE",
    .summary = "print every event, or plot fields over time",
    .details = "Runs the scene on a virtual clock and prints each event that goes along a route:\n"
               "time, source, destination and value. With --json each is a line of JSON. By\n"
               "default it runs for 1 s at 10 ticks a second; for a --plot, 5 s at 60.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_FROM, VR_FLAG_TO, VR_FLAG_FPS, VR_FLAG_JSON, VR_FLAG_FIELD, VR_FLAG_PLOT, VR_FLAG_SET,
              VR_FLAG_EVENTS},
    .run = run,
};
