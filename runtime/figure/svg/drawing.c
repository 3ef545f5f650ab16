/* librsvg draws each element alone. What comes out as plain fills and strokes stays curves, and the rest
 * becomes an image. */
#include "field/value.h"
#include "figure/svg/document.h"

/* The longer side of the page: in Cairo's units, which it rounds to 256ths, and in the pixels of images. */
#define PAGE_UNITS 2048.f
#define PAGE_PIXELS 1536.f
#define PIXELS_IN_A_UNIT 100.f
enum { MOST_PIXELS = 24 << 20 }; /* of all images together */

typedef struct traced_shape {
    vr_spline spline; /* in the figure's frame */
    vr_paint paint;
} traced_shape;

typedef struct drawing_maker {
    const vr_figure_job *job;
    const vr_drawing_request *request;
    vr_svg_document document;
    float scale; /* from the page's pixels to the figure's units */
    size_t spare_pixels;
    /* Of the element at hand. */
    VR_ARRAY(traced_shape) shapes;
    bool is_plain;
} drawing_maker;

static float longer_side(const drawing_maker *self)
{
    return vr_max(self->document.size.x, self->document.size.y);
}

/* From a page whose longer side is so long. */
static vr_plane_map page_to_figure(const drawing_maker *self, float side)
{
    vr_vec2 size = vr_scale2(self->document.size, self->scale);
    float scale = self->scale * longer_side(self) / side;
    return (vr_plane_map){{scale, 0}, {0, -scale}, {-size.x / 2, size.y / 2}};
}

static bool lies_within(vr_box inner, vr_box outer, float slack)
{
    return inner.min.x >= outer.min.x - slack && inner.min.y >= outer.min.y - slack &&
           inner.max.x <= outer.max.x + slack && inner.max.y <= outer.max.y + slack;
}

static vr_vec4 tinted(vr_vec4 color, vr_vec4 tint)
{
    return (vr_vec4){color.x * tint.x, color.y * tint.y, color.z * tint.z, color.w * tint.w};
}

/* Cairo writes a fill and its stroke as two paths, and each letter as one. */
static bool joins_last_shape(drawing_maker *self, const traced_shape *next)
{
    traced_shape *last = self->shapes.count > 0 ? &VR_LAST(self->shapes) : NULL;
    if (!last || last->paint.stroke_color.w > 0)
        return false;
    if (last->paint.family == VR_LETTER_OUTLINE && next->paint.family == VR_LETTER_OUTLINE &&
        next->paint.stroke_color.w == 0 &&
        vr_value_equal(VR_SFColorRGBA, &last->paint.fill, &next->paint.fill)) {
        vr_spline_add_spline(&last->spline, &next->spline, NULL);
        return true;
    }
    vr_box a = vr_spline_bounds(&last->spline), b = vr_spline_bounds(&next->spline);
    float slack = 1e-4f * self->scale * longer_side(self);
    if (next->paint.fill.w > 0 || last->spline.cubics.count != next->spline.cubics.count ||
        !lies_within(a, b, slack) || !lies_within(b, a, slack))
        return false;
    last->paint.stroke = next->paint.stroke;
    last->paint.stroke_color = next->paint.stroke_color;
    return true;
}

static void take_shape(const vr_svg_shape *shape, void *user)
{
    drawing_maker *self = user;
    vr_plane_map outwards = page_to_figure(self, PAGE_UNITS), map = vr_plane_map_mul(&outwards, &shape->map);
    traced_shape traced = {.paint = shape->paint};
    vr_spline_add_spline(&traced.spline, shape->spline, &map);
    float across = vr_length2(map.x), slack = self->scale * longer_side(self) / 500;
    traced.paint.stroke = vr_stroke_scaled(traced.paint.stroke, across);
    bool is_stroked = traced.paint.stroke_color.w > 0;
    bool has_round_pen =
        fabsf(vr_length2(map.y) - across) + fabsf(vr_dot2(map.x, map.y)) / across < 0.02f * across;
    vr_box box = vr_spline_bounds(&traced.spline);
    self->is_plain &=
        (!is_stroked || has_round_pen) && lies_within(box, self->job->figure->box, slack) &&
        (!isfinite(shape->clip.min.x) ||
         (!vr_box_is_empty(shape->clip) && lies_within(box, vr_box_mapped(shape->clip, &outwards), slack)));
    bool is_joined = joins_last_shape(self, &traced);
    if (is_joined || !VR_PUSH(self->shapes, traced)) {
        self->job->figure->failed |= !is_joined;
        vr_spline_free(&traced.spline);
    }
}

static vr_paint paint_of_traced(const drawing_maker *self, const traced_shape *shape)
{
    const vr_paint *own = &self->job->paint;
    vr_paint paint = shape->paint;
    paint.fill = tinted(paint.fill, own->fill);
    paint.stroke_color = tinted(paint.stroke_color, own->fill);
    if (own->stroke_color.w > 0) {
        paint.stroke = own->stroke;
        paint.stroke_color = own->stroke_color;
    } else if (paint.stroke_color.w == 0) {
        /* For drawing it on. */
        paint.stroke = (vr_stroke){.width = self->scale * longer_side(self) / 300};
    }
    paint.stroke.drawn = own->stroke.drawn;
    return paint;
}

static void add_traced(drawing_maker *self, vr_part part, const char *key)
{
    vr_box box = VR_EMPTY_BOX;
    for (size_t i = 0; i < self->shapes.count; i++)
        box = vr_box_union(box, vr_spline_bounds(&self->shapes.items[i].spline));
    part.origin = vr_box_center2(box);
    vr_plane_map to_part = vr_plane_map_of(1, vr_scale2(part.origin, -1));
    part.box = vr_box_mapped(box, &to_part);
    uint32_t index = vr_figure_add_part(self->job->figure, part, key, strlen(key));
    for (size_t i = 0; i < self->shapes.count; i++) {
        vr_spline moved = {0};
        vr_paint paint = paint_of_traced(self, &self->shapes.items[i]);
        vr_spline_add_spline(&moved, &self->shapes.items[i].spline, &to_part);
        vr_figure_add_outline(self->job, index, &moved, &paint);
        vr_spline_free(&moved);
    }
}

static vr_media_result add_image(drawing_maker *self, const char *id, vr_part part, const char *key)
{
    vr_image *image = calloc(1, sizeof *image);
    vr_box area;
    vr_media_result result =
        image ? vr_svg_document_rasterize(&self->document, id, PAGE_PIXELS / longer_side(self),
                                          self->spare_pixels / 8 + 256, &area, image)
              : VR_MEDIA_OUT_OF_MEMORY;
    if (result != VR_MEDIA_DECODED || !image->rgba) {
        free(image ? image->rgba : NULL);
        free(image);
        return result;
    }
    self->spare_pixels -= vr_min_size(self->spare_pixels, (size_t)image->width * image->height);
    vr_plane_map outwards = page_to_figure(self, PAGE_PIXELS);
    area = vr_box_mapped(area, &outwards);
    part.origin = vr_box_center2(area);
    part.box =
        (vr_box){vr_sub(area.min, vr_in_plane(part.origin)), vr_sub(area.max, vr_in_plane(part.origin))};
    uint32_t index = vr_figure_add_part(self->job->figure, part, key, strlen(key));
    vr_figure_add_mark(self->job, index,
                       (vr_mark){.form = vr_form_of_image(image, true, part.box),
                                 .color = self->job->paint.fill,
                                 .pen = VR_NO_PEN,
                                 .turn = {0, 1}});
    return result;
}

/* Shapes that have an opacity together show as one picture, which curves that are painted in turn do not. */
static bool overlap_translucently(const drawing_maker *self, const vr_svg_element *element)
{
    bool is_translucent = false;
    for (size_t i = 0; i < self->shapes.count; i++)
        is_translucent |= self->shapes.items[i].paint.fill.w > 0 && self->shapes.items[i].paint.fill.w < 1;
    return is_translucent && self->shapes.count > 1 && element->id;
}

static void add_element(drawing_maker *self, const vr_svg_element *element, vr_part part, const char *key)
{
    vr_media_result result = VR_MEDIA_DECODED;
    self->is_plain = true;
    vr_plain_svg_result reading =
        vr_svg_document_trace(&self->document, element->id, PAGE_UNITS / longer_side(self), take_shape, self);
    if (reading == VR_SVG_IS_RICH || !self->is_plain || overlap_translucently(self, element))
        result = add_image(self, element->id, part, key);
    else if (self->shapes.count > 0)
        add_traced(self, part, key);
    self->job->figure->failed |= result == VR_MEDIA_OUT_OF_MEMORY || reading == VR_SVG_OUT_OF_MEMORY;
    if (result == VR_MEDIA_DAMAGED)
        vr_figure_warn(self->job,
                       "librsvg cannot draw a <%s> of %s, so it is left out; save the file as plain SVG",
                       element->tag, self->request->name);
    while (self->shapes.count > 0)
        vr_spline_free(&self->shapes.items[--self->shapes.count].spline);
}

/* The nameless are paired within the nearest group whose name means something. */
static uint32_t scope_for_likeness(const vr_figure *figure, uint32_t part)
{
    while (part != VR_NONE && figure->parts.items[part].kind != VR_PART_BY_NAME)
        part = figure->parts.items[part].parent;
    return part;
}

/* A group's origin is the middle of what is in it. */
static void center_groups(const vr_figure *figure)
{
    for (size_t i = figure->parts.count; i-- > 0;) {
        vr_part *part = &figure->parts.items[i];
        if (part->scale == 0) {
            part->origin = vr_box_center2(part->box);
            part->box =
                vr_box_mapped(part->box, &(vr_plane_map){{1, 0}, {0, 1}, vr_scale2(part->origin, -1)});
            part->scale = 1;
        }
        vr_plane_map outwards = vr_plane_map_of(1, part->origin);
        if (part->parent != VR_NONE)
            figure->parts.items[part->parent].box =
                vr_box_union(figure->parts.items[part->parent].box, vr_box_mapped(part->box, &outwards));
    }
}

static void add_elements(drawing_maker *self, const vr_svg_elements *elements)
{
    vr_figure *figure = self->job->figure;
    uint32_t *parts = calloc(elements->items.count + 1, sizeof *parts);
    figure->failed |= !parts;
    for (size_t i = 0; parts && i < elements->items.count && !figure->failed; i++) {
        const vr_svg_element *element = &elements->items.items[i];
        const char *key = element->name > 0 ? elements->names.chars + element->name - 1 : element->tag;
        vr_part part = {.kind = element->name == 0          ? VR_PART_BY_LIKENESS
                                : element->has_made_up_name ? VR_PART_BY_NAME_OR_LIKENESS
                                                            : VR_PART_BY_NAME,
                        .parent = element->parent == VR_NONE ? VR_NONE : parts[element->parent],
                        .scale = element->is_group ? 0 : 1,
                        .box = VR_EMPTY_BOX};
        part.scope = element->name > 0 ? VR_NONE : scope_for_likeness(figure, part.parent);
        if (element->is_group)
            parts[i] = vr_figure_add_part(figure, part, key, strlen(key));
        else
            add_element(self, element, part, key);
    }
    free(parts);
    if (!figure->failed)
        center_groups(figure);
}

static float scale_to_fit(vr_vec2 page, vr_vec2 room)
{
    float scale = vr_min(room.x > 0 ? room.x / page.x : INFINITY, room.y > 0 ? room.y / page.y : INFINITY);
    return isfinite(scale) ? scale : 1 / PIXELS_IN_A_UNIT;
}

static void draw_elements(drawing_maker *self, const vr_svg_elements *elements)
{
    vr_figure *figure = self->job->figure;
    self->scale = scale_to_fit(self->document.size, self->request->size);
    vr_vec3 half = vr_in_plane(vr_scale2(self->document.size, self->scale / 2));
    figure->box = (vr_box){vr_scale(half, -1), half};
    if (elements->items.count <= VR_MOST_SVG_ELEMENTS) {
        add_elements(self, elements);
    } else {
        vr_figure_warn(self->job, "%s has more than %d elements, so it cross-fades as a whole; split it",
                       self->request->name, VR_MOST_SVG_ELEMENTS);
        add_element(self, &(vr_svg_element){.tag = "svg"},
                    (vr_part){.parent = VR_NONE, .scope = VR_NONE, .scale = 1}, "");
    }
    vr_figure_deal_turns(figure, 0, (vr_vec2){0, 1});
    VR_FREE(self->shapes);
}

bool vr_make_drawing(const vr_figure_job *job, const vr_drawing_request *request)
{
    drawing_maker self = {
        .job = job, .request = request, .document.pack = job->pack, .spare_pixels = MOST_PIXELS};
    vr_media_result result = vr_svg_document_open(&self.document, request);
    if (result == VR_MEDIA_DECODED)
        draw_elements(&self, &self.document.elements);
    else if (result == VR_MEDIA_UNKNOWN_FORMAT)
        vr_figure_warn(
            job,
            "%s is not drawn, as it is no well-formed XML at its line %d; mend that, or save it anew as SVG",
            request->name, self.document.bad_line > 0 ? self.document.bad_line : 1);
    else if (result == VR_MEDIA_DAMAGED)
        vr_figure_warn(job,
                       "%s is not drawn, as it is no SVG with a size; its root must be <svg "
                       "xmlns=\"http://www.w3.org/2000/svg\">, with a viewBox",
                       request->name);
    else if (result == VR_MEDIA_TOO_LARGE)
        vr_figure_warn(job, "%s is not drawn, as it has more than %d MB with its images; make it smaller",
                       request->name, VR_MOST_SVG_BYTES >> 20);
    else if (result == VR_MEDIA_UNSUPPORTED)
        vr_figure_warn(job, "%s is not drawn; for SVG, " VR_SVG_NEEDS, request->name);
    job->figure->failed |= result == VR_MEDIA_OUT_OF_MEMORY;
    vr_svg_document_close(&self.document);
    return result == VR_MEDIA_DECODED;
}
