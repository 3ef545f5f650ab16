/* The names of bands. Where room is short they shrink, wrap or turn, and then only some are shown. */
#include "chart/plot.h"

#include <string.h>

enum { MOST_MEASURED = 400 };

/* In ems. */
#define LEAST_SIZE 0.7f
#define MARGIN 6.2f
#define SPACING 1.3f

/* Dates are written only as finely as they differ. */
static const char *name_of_band(vr_plot *plot, size_t band)
{
    const vr_column *column = plot->data->bands.column;
    uint32_t row = column ? plot->data->bands.rows.items[band] : 0;
    vr_buffer_clear(&plot->key);
    if (!column)
        vr_buffer_format(&plot->key, "%zu", band + 1);
    else if (column->kind == VR_COLUMN_OF_DATES && !isnan(column->values[row]))
        vr_write_iso_date(&plot->key, column->values[row], column->grain);
    else
        return vr_name_in(column, row);
    return vr_buffer_chars(&plot->key);
}

/* The space that is nearest to the middle, or NULL. */
static const char *find_break(const char *name)
{
    const char *best = NULL, *middle = name + strlen(name) / 2;
    for (const char *at = strchr(name, ' '); at; at = strchr(at + 1, ' '))
        best = !best || labs(at - middle) < labs(best - middle) ? at : best;
    return best;
}

static const char *first_line(vr_plot *plot, const char *name, const char *space)
{
    vr_buffer_clear(&plot->text);
    vr_buffer_add_bytes(&plot->text, name, (size_t)(space - name));
    return vr_buffer_chars(&plot->text);
}

static float width_of_name(vr_plot *plot, const char *name, bool wraps)
{
    const char *space = wraps ? find_break(name) : NULL;
    return space ? vr_max(vr_plot_text_width(plot, first_line(plot, name, space), false),
                          vr_plot_text_width(plot, space + 1, false))
                 : vr_plot_text_width(plot, name, false);
}

/* A race measures all, so that its labels keep their size. */
static float widest_name(vr_plot *plot, bool wraps)
{
    float widest = 0;
    size_t longest = 0, measured = 0;
    for (size_t i = 0; i < plot->data->group_count && measured < MOST_MEASURED; i++) {
        const char *name =
            plot->data->is_timed || plot->moment.groups.items[i].opacity > 0 ? name_of_band(plot, i) : "";
        if (!*name || 3 * strlen(name) < (wraps ? 1 : 2) * longest)
            continue;
        measured++;
        longest = vr_max_size(longest, strlen(name));
        widest = vr_max(widest, width_of_name(plot, name, wraps));
    }
    return widest;
}

typedef struct name_layout {
    vr_chart_label label;
    float room;       /* that each needs along the axis */
    float wrap_width; /* past which a name takes two lines; 0 if none may */
} name_layout;

/* The margin is what a default view shows beside a default plot. A labelSize lets names run past it. */
static name_layout fit_beside(vr_plot *plot)
{
    float em = plot->em, step = vr_band_step(plot), margin = (plot->look->label_size > 0 ? 100 : MARGIN) * em;
    float size = vr_min(vr_min(em, step / SPACING), margin / widest_name(plot, false));
    float wrapped = vr_min(vr_min(em, step / (SPACING + 1.15f)), margin / widest_name(plot, true));
    bool wraps = wrapped > size && size < 0.9f * em;
    size = vr_max(wraps ? wrapped : size, LEAST_SIZE * em);
    return (name_layout){{.anchor = {1, 0}, .size = size, .most_width = margin},
                         size,
                         wraps && step >= 2.2f * size ? margin : 0};
}

static name_layout fit_below(vr_plot *plot)
{
    float em = plot->em, step = vr_band_step(plot), widest = widest_name(plot, false);
    const vr_column *column = plot->data->bands.column;
    float level = vr_min(step / (widest + 0.6f), em);
    bool is_text = column && !column->values;
    float wrapped = is_text && level < 0.9f * em ? vr_min(step / (widest_name(plot, true) + 0.6f), em) : 0;
    if (wrapped > level && wrapped >= LEAST_SIZE * em)
        return (name_layout){
            {.anchor = {0, 1}, .size = wrapped}, step - 0.35f * wrapped, step - 0.6f * wrapped};
    if (level >= LEAST_SIZE * em || !is_text) {
        float size = level >= LEAST_SIZE * em ? level : 0.92f * em;
        return (name_layout){{.anchor = {0, 1}, .size = size}, (widest + 0.25f) * size, 0};
    }
    float slant = step >= 1.42f * SPACING * LEAST_SIZE * em ? 1.42f : 1;
    float size =
        vr_clamp(vr_min(slant * MARGIN * em / widest, step / (slant * SPACING)), LEAST_SIZE * em, em);
    return (name_layout){{.anchor = {1, 0},
                          .size = size,
                          .angle = VR_PI_F / (slant > 1 ? 4 : 2),
                          .most_width = slant * MARGIN * em},
                         slant * size,
                         0};
}

static void add_name(vr_plot *plot, const name_layout *layout, vr_chart_label label, const char *name)
{
    bool is_horizontal = plot->data->is_horizontal;
    const char *space = layout->wrap_width > 0 && vr_plot_text_width(plot, name, false) * label.size >
                                                      1.001f * layout->wrap_width
                            ? find_break(name)
                            : NULL;
    float room = layout->room + (space && is_horizontal ? label.size : 0);
    if (vr_chart_races(plot->data))
        label.opacity = vr_plot_claim_room(plot, label.at, (vr_vec2){0, 0},
                                           vr_plot_point(plot, room, label.size), label.opacity);
    if (!space) {
        vr_plot_add_text(plot, &label, name);
        return;
    }
    label.at.y += is_horizontal ? 0.53f * label.size : 0;
    vr_plot_add_text(plot, &label, first_line(plot, name, space));
    label.at.y -= 1.06f * label.size;
    vr_plot_add_text(plot, &label, space + 1);
}

void vr_plot_add_band_names(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    name_layout layout = data->is_horizontal ? fit_beside(plot) : fit_below(plot);
    vr_chart_label label = layout.label;
    float step = vr_band_step(plot),
          across = -plot->value.length / 2 - (data->is_horizontal ? 0.45f : 0.3f) * plot->em;
    uint32_t every = (uint32_t)vr_clamp(ceilf((layout.room + 0.25f * label.size) / step - 1e-3f), 1, 1e9f);
    every = every > 2 && every < 1000000 ? (every + 4) / 5 * 5 : every;
    uint32_t axis = vr_plot_add_part(plot, VR_TOP_PART(data->is_horizontal ? "(y)" : "(x)"),
                                     vr_plane_map_of(1, (vr_vec2){0, 0}));
    plot->claimed.count = 0;
    /* Where two bars cross, the later is on top, so its name must win. */
    for (size_t i = data->group_count; i-- > 0 && !vr_plot_has_failed(plot);) {
        const vr_group_state *group = &plot->moment.groups.items[i];
        if (group->opacity == 0 || (vr_chart_races(data) ? i : group->ranks[0]) % every != 0)
            continue;
        const char *name = name_of_band(plot, i);
        uint32_t own = plot->band_parts.items[i];
        label.place =
            own != VR_NONE ? (vr_part_place){VR_NONE, own, "name"} : (vr_part_place){VR_NONE, axis, name};
        label.at = vr_plot_point(plot, vr_band_position(plot, group->place), across);
        label.opacity = group->opacity;
        add_name(plot, &layout, label, name);
    }
}
