#include "figure/figure.h"

#include <stdarg.h>
#include <stdio.h>

bool vr_figure_begin(vr_figure_job *job, vr_quotas *quotas)
{
    job->figure = malloc(sizeof *job->figure);
    if (job->figure)
        *job->figure = (vr_figure){.refs = 1, .box = VR_EMPTY_BOX, .quotas = quotas};
    return job->figure || vr_out_of_memory(job->log);
}

static void measure_parents(const vr_figure *figure)
{
    for (size_t i = figure->parts.count; i-- > 0;) {
        const vr_part *part = &figure->parts.items[i];
        if (part->parent == VR_NONE)
            continue;
        vr_part *parent = &figure->parts.items[part->parent];
        vr_plane_map outwards = vr_part_frame(figure, part);
        parent->box = vr_box_union(parent->box, vr_box_mapped(part->box, &outwards));
    }
}

vr_figure *vr_figure_end(const vr_figure_job *job)
{
    vr_figure *figure = job->figure;
    if (!figure->failed && !figure->keys.failed && !figure->text.failed) {
        measure_parents(figure);
        for (size_t i = 0; i < figure->marks.count; i++) {
            vr_figure_mark *at = &figure->marks.items[i];
            if (at->part != VR_NONE && figure->parts.items[at->part].kind == VR_PART_BY_DIFF)
                at->mark.word_width = vr_box_size2(figure->parts.items[at->part].box).x;
        }
        return figure;
    }
    if (job->log->fault == VR_FAULT_NONE)
        vr_out_of_memory(job->log);
    vr_figure_release(figure);
    return NULL;
}

void vr_figure_release(vr_figure *figure)
{
    if (!figure || --figure->refs > 0)
        return;
    for (size_t i = 0; i < figure->marks.count; i++)
        vr_form_release(figure->marks.items[i].mark.form);
    vr_return_memory(figure->quotas, figure->memory);
    VR_FREE(figure->marks);
    VR_FREE(figure->parts);
    vr_buffer_free(&figure->keys);
    vr_buffer_free(&figure->text);
    vr_contours_free(&figure->border);
    free(figure);
}

void vr_figure_warn(const vr_figure_job *job, const char *format, ...)
{
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vr_warn(job->log, job->place, "%s: %s", job->label, message);
}

void vr_warn_of_number_format(const vr_figure_job *job, const char *format)
{
    vr_figure_warn(job,
                   "the format \"%.100s\" is no d3-format specifier, so it is not used; try \",.0f\", "
                   "\".1%%\" or \"{.2f} km\"",
                   format);
}

uint32_t vr_figure_add_part(vr_figure *figure, vr_part part, const char *key, size_t length)
{
    part.key = (uint32_t)figure->keys.length;
    vr_buffer_add_bytes(&figure->keys, key, length);
    vr_buffer_add_bytes(&figure->keys, "", 1);
    figure->failed = figure->failed || figure->keys.failed || !VR_PUSH(figure->parts, part);
    return (uint32_t)figure->parts.count - 1;
}

void vr_figure_add_mark(const vr_figure_job *job, uint32_t part, vr_mark mark)
{
    vr_figure *figure = job->figure;
    uint64_t bytes = sizeof(vr_figure_mark) + sizeof(vr_part) +
                     (mark.form && mark.form->refs == 1 ? vr_form_bytes(mark.form) : 0);
    figure->failed =
        figure->failed || !mark.form ||
        !vr_hold_memory(figure->quotas, &figure->memory, figure->memory + bytes, job->log, job->place) ||
        !VR_PUSH(figure->marks, (vr_figure_mark){mark, part});
    if (figure->failed)
        vr_form_release(mark.form);
}

static vr_form *form_of_outline(vr_form_kind kind, const vr_spline *spline, const vr_paint *paint)
{
    vr_form *form = vr_form_create(kind);
    if (!form)
        return NULL;
    float alpha = (kind == VR_FORM_FILL ? paint->fill : paint->stroke_color).w;
    form->is_translucent = alpha > 0 && alpha < 1;
    form->is_even_odd = paint->is_even_odd;
    form->family = paint->family;
    form->keeps_start = paint->stroke.drawn < 1 || paint->stroke.dash_count > 0;
    if (kind == VR_FORM_STROKE)
        form->stroke = paint->stroke;
    vr_spline_add_spline(&form->spline, spline, NULL);
    return vr_form_finish(form);
}

vr_box vr_figure_add_outline(const vr_figure_job *job, uint32_t part, const vr_spline *spline,
                             const vr_paint *paint)
{
    vr_vec3 pen = paint->fill.w > 0 ? (vr_vec3){paint->fill.x, paint->fill.y, paint->fill.z} : VR_NO_PEN;
    vr_figure_add_mark(job, part,
                       (vr_mark){.form = form_of_outline(VR_FORM_FILL, spline, paint),
                                 .color = paint->fill,
                                 .pen = pen,
                                 .turn = paint->turn});
    vr_figure_add_mark(job, part,
                       (vr_mark){.form = form_of_outline(VR_FORM_STROKE, spline, paint),
                                 .color = paint->stroke_color,
                                 .pen = pen,
                                 .turn = paint->turn});
    const vr_figure *figure = job->figure;
    return figure->failed ? VR_EMPTY_BOX
                          : figure->marks.items[figure->marks.count - (paint->stroke_color.w > 0 ? 1 : 2)]
                                .mark.form->box;
}

void vr_figure_deal_turns(vr_figure *figure, size_t first, vr_vec2 turn)
{
    enum { AT_ONCE = 3 };
    size_t parts = 0, dealt = 0;
    vr_figure_mark *marks = figure->marks.items;
    for (size_t i = first + 1; i < figure->marks.count; i++)
        parts += marks[i].part != marks[i - 1].part;
    float step = (turn.y - turn.x) / (float)(parts + AT_ONCE);
    for (size_t i = first; i < figure->marks.count; i++) {
        dealt += i > first && marks[i].part != marks[i - 1].part;
        marks[i].mark.turn =
            (vr_vec2){turn.x + step * (float)dealt, vr_min(turn.y, turn.x + step * (float)(dealt + AT_ONCE))};
    }
}

void vr_figure_anchor(vr_figure *figure, vr_vec2 anchor)
{
    vr_vec2 size = vr_box_size2(figure->box);
    vr_vec2 point =
        vr_add2(vr_box_center2(figure->box), (vr_vec2){anchor.x * size.x / 2, anchor.y * size.y / 2});
    for (size_t i = 0; i < figure->parts.count; i++)
        figure->parts.items[i].origin = vr_sub2(figure->parts.items[i].origin, point);
    figure->box =
        (vr_box){vr_sub(figure->box.min, vr_in_plane(point)), vr_sub(figure->box.max, vr_in_plane(point))};
}
