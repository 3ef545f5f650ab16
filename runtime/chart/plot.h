/* The state while a chart's figure is made. */
#pragma once

#include "chart/chart.h"
#include "chart/moment.h"
#include "figure/lettering.h"

/* A linear scale from data to the plot. */
typedef struct vr_axis {
    const vr_column *column; /* or NULL */
    const char *format;      /* the author's, or "" */
    vr_span range;
    float length;
    bool is_vertical;
    bool runs; /* its range changes with the time */
} vr_axis;

typedef struct vr_claimed_room {
    vr_box box;
    float opacity;
} vr_claimed_room;

typedef struct vr_plot {
    const vr_figure_job *job;
    const vr_chart_data *data;
    const vr_chart_look *look;
    vr_chart_moment moment;
    vr_axis along, value;
    vr_vec2 half;
    float em;  /* the usual size of a label */
    float top; /* of all that has been drawn above the plot */
    vr_vec4 ink;
    vr_font_choice font;
    bool has_font;
    bool needs_legend;
    VR_ARRAY(vr_vec4) colors; /* by level of `colored` */
    const vr_levels *colored;
    vr_span ramp; /* empty unless the colours stand for numbers */
    vr_form *square, *circle;
    VR_ARRAY(vr_claimed_room) claimed;
    VR_ARRAY(uint32_t) band_parts; /* the part that is each band's, or VR_NONE */
    vr_buffer key, text, value_format;
    vr_set_glyphs glyphs;
} vr_plot;

static inline void vr_plot_needs(const vr_plot *plot, bool memory)
{
    plot->job->figure->failed |= !memory;
}

static inline bool vr_plot_has_failed(const vr_plot *plot)
{
    return plot->job->figure->failed;
}

static inline vr_vec4 vr_faded(vr_vec4 color, float opacity)
{
    return (vr_vec4){color.x, color.y, color.z, color.w * opacity};
}

static inline vr_vec2 vr_plot_point(const vr_plot *plot, float along, float value)
{
    return plot->data->is_horizontal ? (vr_vec2){value, along} : (vr_vec2){along, value};
}

static inline float vr_band_step(const vr_plot *plot)
{
    return plot->along.length / (float)vr_max_size(plot->data->shown_count, 1);
}

/* Of the middle of a band. They run from the left or from the top. */
static inline float vr_band_position(const vr_plot *plot, float place)
{
    float from_start = vr_band_step(plot) * (place + 0.5f) - plot->along.length / 2;
    return plot->data->is_horizontal ? -from_start : from_start;
}

/* Where a part lies in the figure and in its key tree; VR_NONE is the figure. */
typedef struct vr_part_place {
    uint32_t parent, scope;
    const char *key;
} vr_part_place;

#define VR_TOP_PART(name) ((vr_part_place){VR_NONE, VR_NONE, name})

/* parts.c */
uint32_t vr_plot_add_part(const vr_plot *plot, vr_part_place place, vr_plane_map frame);
/* The frame that takes the square from -1 -1 to 1 1 to a box. */
vr_plane_map vr_frame_of_box(vr_vec2 from, vr_vec2 to);
/* Adds a part in which a form that lies within that square is filled. */
uint32_t vr_plot_add_shape(const vr_plot *plot, vr_part_place place, vr_plane_map frame, vr_form *form,
                           vr_vec4 color);
/* Says that the part is a mark of the data, whose forms start there, and draws the author's stroke around it.
 */
void vr_plot_end_mark(const vr_plot *plot, uint32_t part, size_t first, float opacity);
const char *vr_plot_key_of(vr_plot *plot, const vr_chart_item *item);

/* labels.c */
typedef struct vr_chart_label {
    vr_part_place place;
    vr_vec2 at, anchor; /* as a VobText's */
    float size, angle, opacity;
    float most_width; /* past which it is cut short, unless that is 0 */
    bool is_bold;
} vr_chart_label;

/* In ems. */
float vr_plot_text_width(vr_plot *plot, const char *text, bool is_bold);
void vr_plot_add_text(vr_plot *plot, const vr_chart_label *label, const char *text);
/* Text that is its own key within its place, so that another does not print over it in a transition. */
void vr_plot_add_caption(vr_plot *plot, vr_chart_label label, const char *text);
/* A value that counts in transitions. */
void vr_plot_add_value(vr_plot *plot, const vr_chart_label *label, double value);
float vr_plot_value_width(vr_plot *plot, double value);
/* Returns the opacity that a label there may have: it gives way to those that have claimed their room before.
 */
float vr_plot_claim_room(vr_plot *plot, vr_vec2 at, vr_vec2 anchor, vr_vec2 size, float opacity);
/* Writes a format of d3's for a column's numbers. `suffix` may be "". */
void vr_write_number_format(vr_buffer *out, const vr_column *column, int decimals, const char *suffix);

/* colors.c */
void vr_plot_choose_colors(vr_plot *plot);
/* Its level of `colored`. */
uint32_t vr_plot_level_of(const vr_plot *plot, const vr_chart_item *item);
vr_vec4 vr_plot_color_of(const vr_plot *plot, const vr_chart_item *item);
/* For the whole of a split band, whose items start there. It shows only while they are coming or going. */
vr_vec4 vr_plot_color_under(const vr_plot *plot, size_t first);
vr_vec4 vr_plot_ramp_color(const vr_plot *plot, float share);

/* axis.c */
/* `given` is the author's range. */
void vr_axis_set_range(vr_axis *axis, vr_span given, vr_span data, float em);
float vr_axis_position(const vr_axis *axis, double value);
bool vr_axis_holds(const vr_axis *axis, double value);
void vr_plot_add_axis(vr_plot *plot, const vr_axis *axis);
void vr_plot_add_axis_title(vr_plot *plot, const vr_axis *axis);

/* Each has a file. */
void vr_plot_add_band_names(vr_plot *plot);
void vr_plot_add_bars(vr_plot *plot);
void vr_plot_add_series(vr_plot *plot);
void vr_plot_add_points(vr_plot *plot);
void vr_plot_add_pie(vr_plot *plot);
/* The legend, the title and the time. */
void vr_plot_add_heading(vr_plot *plot);
