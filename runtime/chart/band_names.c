/* The names of bands. Where room is short they shrink, then turn, and then only some are shown. */
#include "chart/plot.h"

#include <string.h>

enum { MOST_MEASURED = 400 };

static const char *name_of_band(vr_plot *plot, size_t band)
{
    const vr_levels *bands = &plot->data->bands;
    if (bands->column)
        return vr_name_in(bands->column, bands->rows.items[band]);
    vr_buffer_clear(&plot->key);
    vr_buffer_format(&plot->key, "%zu", band + 1);
    return vr_buffer_chars(&plot->key);
}

/* A race measures all, so that its labels keep their size. */
static float widest_name(vr_plot *plot)
{
    float widest = 0;
    size_t longest = 0, measured = 0;
    for (size_t i = 0; i < plot->data->group_count && measured < MOST_MEASURED; i++) {
        const char *name =
            plot->data->is_timed || plot->moment.groups.items[i].opacity > 0 ? name_of_band(plot, i) : "";
        if (!*name || 4 * strlen(name) < 3 * longest)
            continue;
        measured++;
        longest = vr_max_size(longest, strlen(name));
        widest = vr_max(widest, vr_plot_text_width(plot, name, false));
    }
    return widest;
}

/* Returns the room that each needs along the axis. */
static float fit_names(vr_plot *plot, vr_chart_label *label)
{
    const float least_size = 0.7f, margin = 6.2f, spacing = 1.3f;
    float em = plot->em, step = vr_band_step(plot), widest = widest_name(plot);
    const vr_column *column = plot->data->bands.column;
    label->size = em * vr_clamp(vr_min(margin / widest, step / (spacing * em)), least_size, 1);
    label->anchor = (vr_vec2){1, 0};
    label->most_width = margin * em;
    if (plot->data->is_horizontal) {
        label->most_width = plot->look->label_size > 0 ? 0 : 2 * margin * em;
        label->size =
            plot->look->label_size > 0 ? em * vr_clamp(step / (spacing * em), least_size, 1) : label->size;
        return label->size;
    }
    float level = step / (widest + 0.6f);
    if (level >= least_size * em || !column || column->values) {
        *label = (vr_chart_label){.anchor = {0, 1},
                                  .size = level >= least_size * em ? vr_min(level, em) : 0.92f * em};
        return (widest + 0.25f) * label->size;
    }
    bool is_slanted = step >= 1.42f * spacing * least_size * em;
    label->size = is_slanted ? vr_min(label->size, step / (1.42f * spacing)) : label->size;
    label->angle = is_slanted ? VR_PI_F / 4 : VR_PI_F / 2;
    label->most_width *= is_slanted ? 1.42f : 1;
    return (is_slanted ? 1.42f : 1) * label->size;
}

void vr_plot_add_band_names(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    vr_chart_label label = {0};
    float room = fit_names(plot, &label);
    float step = vr_band_step(plot),
          across = -plot->value.length / 2 - (data->is_horizontal ? 0.45f : 0.3f) * plot->em;
    uint32_t every = (uint32_t)vr_clamp(ceilf((room + 0.25f * label.size) / step - 1e-3f), 1, 1e9f);
    every = every > 2 && every < 1000000 ? (every + 4) / 5 * 5 : every;
    uint32_t axis = vr_plot_add_part(plot, VR_TOP_PART(data->is_horizontal ? "(y)" : "(x)"),
                                     vr_plane_map_of(1, (vr_vec2){0, 0}));
    plot->claimed.count = 0;
    for (size_t i = 0; i < data->group_count && !vr_plot_has_failed(plot); i++) {
        const vr_group_state *group = &plot->moment.groups.items[i];
        if (group->opacity == 0 || (vr_chart_races(data) ? i : group->ranks[0]) % every != 0)
            continue;
        const char *name = name_of_band(plot, i);
        uint32_t own = plot->band_parts.items[i];
        label.place =
            own != VR_NONE ? (vr_part_place){VR_NONE, own, "name"} : (vr_part_place){VR_NONE, axis, name};
        label.at = vr_plot_point(plot, vr_band_position(plot, group->place), across);
        label.opacity = vr_chart_races(data)
                            ? vr_plot_claim_room(plot, label.at, (vr_vec2){0, 0},
                                                 vr_plot_point(plot, room, label.size), group->opacity)
                            : group->opacity;
        vr_plot_add_text(plot, &label, name);
    }
}
