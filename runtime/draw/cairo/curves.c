/* Hands an outline's curves to Cairo as curves. That is exact only under an affine map. */
#include "draw/cairo/painter.h"

/* In pixels. Cairo's coordinates are fixed-point numbers, which overflow far outside the picture. */
#define MOST_STRAY 0.05f
#define FARTHEST 1e5f

static bool is_invertible(cairo_matrix_t matrix)
{
    return cairo_matrix_invert(&matrix) == CAIRO_STATUS_SUCCESS;
}

/* From the item's plane to the picture. A projection that keeps a square a parallelogram is affine. */
static bool find_affine_map(const vr_projection *projection, vr_box box, cairo_matrix_t *matrix)
{
    float side = vr_max(box.max.x - box.min.x, box.max.y - box.min.y);
    vr_vec2 at[4];
    for (unsigned i = 0; i < VR_COUNT_OF(at); i++)
        if (!vr_projection_find_on_screen(projection, box.min.x + (i & 1U ? side : 0),
                                          box.min.y + (i & 2U ? side : 0), &at[i]) ||
            fabsf(at[i].x) + fabsf(at[i].y) > FARTHEST)
            return false;
    cairo_matrix_init(matrix, at[1].x - at[0].x, at[1].y - at[0].y, at[2].x - at[0].x, at[2].y - at[0].y,
                      at[0].x, at[0].y);
    float stray = hypotf(at[1].x + at[2].x - at[0].x - at[3].x, at[1].y + at[2].y - at[0].y - at[3].y);
    cairo_matrix_scale(matrix, 1.0 / side, 1.0 / side);
    cairo_matrix_translate(matrix, -box.min.x, -box.min.y);
    return stray < MOST_STRAY && is_invertible(*matrix);
}

static void trace_segment(cairo_t *cairo, const vr_path_segment *segment)
{
    const vr_vec2 *p = segment->points;
    const vr_path_arc *arc = &segment->arc;
    switch (segment->verb) {
    case VR_PATH_MOVE:
        cairo_move_to(cairo, p[0].x, p[0].y);
        break;
    case VR_PATH_LINE:
        cairo_line_to(cairo, p[0].x, p[0].y);
        break;
    case VR_PATH_CUBIC:
        cairo_curve_to(cairo, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
        break;
    case VR_PATH_ARC:
        (arc->sweep < 0 ? cairo_arc_negative : cairo_arc)(cairo, arc->center.x, arc->center.y, arc->radius,
                                                          arc->start, arc->start + arc->sweep);
        break;
    case VR_PATH_CLOSE:
        cairo_close_path(cairo);
        cairo_new_sub_path(cairo);
        break;
    }
}

/* A matrix with no inverse would put Cairo into an error, and what it flattens has no area. */
static void trace_path(cairo_t *cairo, const vr_path *path, const cairo_matrix_t *matrix)
{
    if (!is_invertible(*matrix))
        return;
    cairo_save(cairo);
    cairo_transform(cairo, matrix);
    for (size_t i = 0; i < path->count; i++)
        trace_segment(cairo, &path->items[i]);
    cairo_restore(cairo);
}

static cairo_matrix_t placement_of(const vr_placed_glyph *placed)
{
    vr_vec3 origin = vr_placed_glyph_point(placed, (vr_vec2){0, 0});
    cairo_matrix_t matrix;
    cairo_matrix_init(&matrix, placed->scale.x, 0, placed->slant * placed->scale.x, placed->scale.y, origin.x,
                      origin.y);
    return matrix;
}

static bool trace_outline(const vr_painter *painter, cairo_matrix_t *to_picture)
{
    vr_box box = painter->item.mesh->box;
    if (vr_projection_cuts(&painter->projection, box) ||
        !find_affine_map(&painter->projection, box, to_picture))
        return false;

    cairo_new_path(painter->cairo);
    trace_path(painter->cairo, &painter->outline->path, to_picture);
    for (size_t i = 0; painter->glyph_run && i < painter->glyph_run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &painter->glyph_run->glyphs.items[i];
        cairo_matrix_t matrix = placement_of(placed);
        cairo_matrix_multiply(&matrix, &matrix, to_picture);
        trace_path(painter->cairo, &placed->glyph->path, &matrix);
    }
    return true;
}

bool vr_trace_curves(const vr_painter *painter)
{
    cairo_matrix_t to_picture;
    if (!painter->outline || painter->outline->stroke.width > 0 || !trace_outline(painter, &to_picture))
        return false;
    if (painter->outline->is_even_odd)
        cairo_set_fill_rule(painter->cairo, CAIRO_FILL_RULE_EVEN_ODD);
    return true;
}

bool vr_stroke_curves(const vr_painter *painter)
{
    static const cairo_line_join_t joins[] = {[VR_JOIN_ROUND] = CAIRO_LINE_JOIN_ROUND,
                                              [VR_JOIN_MITER] = CAIRO_LINE_JOIN_MITER,
                                              [VR_JOIN_BEVEL] = CAIRO_LINE_JOIN_BEVEL};
    static const cairo_line_cap_t caps[] = {[VR_CAP_ROUND] = CAIRO_LINE_CAP_ROUND,
                                            [VR_CAP_BUTT] = CAIRO_LINE_CAP_BUTT,
                                            [VR_CAP_SQUARE] = CAIRO_LINE_CAP_SQUARE};
    cairo_matrix_t to_picture;
    if (!painter->outline || !(painter->outline->stroke.width > 0) || painter->outline->widths.count > 0 ||
        !trace_outline(painter, &to_picture))
        return false;
    /* Cairo writes a document's strokes with six decimals, so they are given at about the picture's scale. */
    const vr_stroke *stroke = &painter->outline->stroke;
    double scale = sqrt(fabs(to_picture.xx * to_picture.yy - to_picture.xy * to_picture.yx));
    cairo_matrix_scale(&to_picture, 1 / scale, 1 / scale);
    if (!is_invertible(to_picture))
        return false;
    cairo_transform(painter->cairo, &to_picture);
    cairo_set_line_width(painter->cairo, stroke->width * scale);
    cairo_set_line_join(painter->cairo, joins[stroke->join]);
    cairo_set_line_cap(painter->cairo, caps[stroke->cap]);
    cairo_set_miter_limit(painter->cairo, vr_clamp(stroke->miter_limit, 1, 1000));
    cairo_stroke(painter->cairo);
    return true;
}
