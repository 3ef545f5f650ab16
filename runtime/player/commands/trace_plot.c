#include "player/commands/trace.h"

#include "player/commands/plot.h"
#include "player/output.h"
#include "player/overwrite.h"
#include "player/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 200000 };

static void name_curve(char *legend, size_t size, const vr_field_info *field, size_t curve)
{
    static const char *const axes[] = {"x", "y", "z", "w"};
    static const char *const turns[] = {"x", "y", "z", "angle"};
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    const char *const *parts = strstr(field->type, "Color")      ? channels
                               : strstr(field->type, "Rotation") ? turns
                                                                 : axes;
    size_t width = field->width;
    if (width == 0 || width > VR_CLI_COUNT_OF(axes))
        snprintf(legend, size, "%u", (unsigned)curve);
    else if (field->is_list)
        snprintf(legend, size, "[%u] %s", (unsigned)(curve / width), width > 1 ? parts[curve % width] : "");
    else
        snprintf(legend, size, "%s", width > 1 ? parts[curve % width] : "");
}

static void sample_field(vr_world *world, const vr_cli_watched *watched, vr_cli_panel *panel, size_t index)
{
    double *values = panel->values + index * VR_CLI_MOST_CURVES;
    size_t count = 0;
    vr_world_get_numbers(world, watched->node, watched->field.name, values, VR_CLI_MOST_CURVES, &count);
    for (size_t curve = 0; curve < VR_CLI_MOST_CURVES; curve++) {
        if (curve >= count) {
            values[curve] = NAN;
            continue;
        }
        /* A date counts from the load, as the time axis does. */
        if (strstr(watched->field.type, "Time") && values[curve] > VR_EPOCH / 2)
            values[curve] -= VR_EPOCH;
        if (curve >= panel->curve_count)
            name_curve(panel->legend[panel->curve_count++], sizeof panel->legend[0], &watched->field, curve);
    }
}

static bool take_samples(vr_cli_trace *trace, vr_cli_plot *plot, size_t room)
{
    for (size_t tick = 0; plot->sample_count < room; tick++) {
        double time = trace->from + (double)tick / trace->clock.rate;
        bool is_last = time > trace->to - VR_CLI_INSTANT;
        if (!vr_cli_run_to(&trace->clock, is_last ? trace->to : time))
            return false;
        for (size_t i = 0; i < plot->panel_count; i++)
            sample_field(trace->clock.world, &trace->watched[i], &plot->panels[i], plot->sample_count);
        plot->times[plot->sample_count++] = trace->clock.time;
        if (is_last)
            break;
    }
    return true;
}

vr_cli_exit vr_cli_plot_trace(vr_cli_trace *trace)
{
    const vr_cli_call *call = trace->call;
    size_t room = (size_t)((trace->to - trace->from) * trace->clock.rate) + 2;
    if (room > MOST_SAMPLES)
        return vr_cli_wrong_call(call->command, "a plot holds %d ticks at most; lower --to or --fps",
                                 MOST_SAMPLES);
    for (size_t i = 0; i < call->field_count; i++)
        if (trace->watched[i].field.holds != VR_HOLDS_NUMBERS)
            return vr_cli_fail("%s is an %s, which holds no numbers to plot", call->fields[i],
                               trace->watched[i].field.type);

    vr_cli_panel panels[VR_CLI_MOST_FIELDS];
    vr_cli_plot plot = {.panels = panels, .panel_count = call->field_count};
    plot.times = calloc(room * (1 + plot.panel_count * VR_CLI_MOST_CURVES), sizeof(double));
    if (!plot.times)
        return vr_cli_fail("out of memory; lower --to or --fps");
    for (size_t i = 0; i < plot.panel_count; i++) {
        const char *type = trace->watched[i].field.type;
        panels[i] = (vr_cli_panel){.title = call->fields[i],
                                   .is_stepped = strstr(type, "Bool") || strstr(type, "Int32"),
                                   .values = plot.times + room * (1 + i * VR_CLI_MOST_CURVES)};
    }
    vr_cli_memory_stream svg;
    bool ok = take_samples(trace, &plot, room) &&
              vr_cli_may_overwrite(call, trace->clock.world, call->text[VR_FLAG_PLOT]) &&
              vr_cli_memory_stream_open(&svg);
    if (ok) {
        vr_cli_put_plot(svg.stream, &plot);
        ok = vr_cli_memory_stream_finish(&svg, true, call->text[VR_FLAG_PLOT]);
    }
    free(plot.times);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}
