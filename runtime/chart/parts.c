/* Adds a chart's parts and plain shapes. Bars and points share two forms, and get their sizes from frames. */
#include "chart/plot.h"

#include <string.h>

uint32_t vr_plot_add_part(const vr_plot *plot, vr_part_place place, vr_plane_map frame)
{
    vr_part part = {.kind = VR_PART_BY_NAME,
                    .parent = place.parent,
                    .scope = place.scope,
                    .has_frame = true,
                    .frame = frame,
                    .box = VR_EMPTY_BOX};
    return vr_figure_add_part(plot->job->figure, part, place.key, strlen(place.key));
}

/* A frame with no height would have no inverse. */
vr_plane_map vr_frame_of_box(vr_vec2 from, vr_vec2 to)
{
    vr_vec2 half = {fabsf(to.x - from.x) / 2, fabsf(to.y - from.y) / 2};
    float least = 1e-6f * (half.x + half.y);
    return (vr_plane_map){{vr_max(half.x, least), 0}, {0, vr_max(half.y, least)}, vr_lerp2(from, to, 0.5f)};
}

uint32_t vr_plot_add_shape(const vr_plot *plot, vr_part_place place, vr_plane_map frame, vr_form *form,
                           vr_vec4 color)
{
    uint32_t part = vr_plot_add_part(plot, place, frame);
    vr_figure_add_mark(
        plot->job, part,
        (vr_mark){.form = vr_form_retain(form), .color = color, .pen = VR_NO_PEN, .turn = {0, 1}});
    if (!vr_plot_has_failed(plot))
        plot->job->figure->parts.items[part].box = form->box;
    return part;
}

/* The stroke has a part of its own, whose frame does not stretch it. */
static void add_border(const vr_plot *plot, uint32_t part, const vr_form *filled, float opacity)
{
    const vr_part *parts = plot->job->figure->parts.items;
    vr_plane_map frame = parts[part].frame;
    if (parts[part].parent != VR_NONE)
        frame = vr_plane_map_mul(&parts[parts[part].parent].frame, &frame);
    vr_vec2 origin = frame.origin;
    frame.origin = (vr_vec2){0, 0};
    vr_spline spline = {0};
    vr_spline_add_spline(&spline, &filled->spline, &frame);
    vr_paint paint = plot->job->paint;
    paint.fill.w = 0;
    paint.stroke_color.w *= opacity;
    paint.family = filled->family == VR_BOX_OUTLINE ? VR_BOX_OUTLINE : VR_ANY_OUTLINE;
    vr_figure_add_outline(
        plot->job,
        vr_plot_add_part(plot, (vr_part_place){VR_NONE, part, "stroke"}, vr_plane_map_of(1, origin)), &spline,
        &paint);
    vr_plot_needs(plot, !spline.failed);
    vr_spline_free(&spline);
}

void vr_plot_end_mark(const vr_plot *plot, uint32_t part, size_t first, float opacity)
{
    const vr_figure *figure = plot->job->figure;
    if (figure->failed)
        return;
    for (size_t i = first; i < figure->marks.count; i++)
        figure->marks.items[i].mark.is_pickable = true;
    if (plot->job->paint.stroke_color.w > 0 && !vr_is_series_mark(plot->data->mark))
        add_border(plot, part, figure->marks.items[first].mark.form, opacity);
}

const char *vr_plot_key_of(vr_plot *plot, const vr_chart_item *item)
{
    vr_buffer_clear(&plot->key);
    vr_chart_add_key(plot->data, item, &plot->key);
    return vr_buffer_chars(&plot->key);
}
