/* Lines and points. Their sizes are in pixels. */
#include "draw/cairo/painter.h"

enum { DASH_BITS = 16, PIXELS_PER_BIT = 2 };
#define LARGEST 1024.0f

/* Cairo's list starts with a dash, and may have dashes of no length. */
static void set_dashes(cairo_t *cairo, unsigned gaps, double along)
{
    double lengths[DASH_BITS + 2] = {0};
    int last = 0;
    for (unsigned bit = 0; bit < DASH_BITS; bit++) {
        last += (int)(gaps >> bit & 1U) != last % 2;
        lengths[last] += PIXELS_PER_BIT;
    }
    cairo_set_dash(cairo, lengths, gaps == 0 ? 0 : last + 2 - last % 2, along);
}

static void stroke_gradient(cairo_t *cairo, const vr_screen_vertex *ends, const vr_vec4 *colors)
{
    cairo_pattern_t *ramp =
        cairo_pattern_create_linear(ends[0].screen.x, ends[0].screen.y, ends[1].screen.x, ends[1].screen.y);
    for (int i = 0; i < 2; i++) {
        cairo_pattern_add_color_stop_rgba(ramp, i, colors[i].x, colors[i].y, colors[i].z, colors[i].w);
        cairo_line_to(cairo, ends[i].screen.x, ends[i].screen.y);
    }
    cairo_set_source(cairo, ramp);
    cairo_pattern_destroy(ramp);
    cairo_stroke(cairo);
}

static bool same_place(const vr_screen_vertex *a, const vr_screen_vertex *b)
{
    return a->screen.x == b->screen.x && a->screen.y == b->screen.y;
}

static bool has_one_color(const vr_painter *painter)
{
    const vr_screen_vertex *corners = painter->projection.corners.items;
    vr_vec4 first = vr_shade(&painter->lighting, corners);
    for (size_t i = 1; i < painter->projection.corners.count; i++)
        if (!vr_colors_match(first, vr_shade(&painter->lighting, &corners[i])))
            return false;
    return true;
}

/* Lines of one colour are one path, and those that follow on are joined. */
void vr_paint_lines(vr_painter *painter)
{
    cairo_t *cairo = painter->cairo;
    cairo_set_line_width(cairo, vr_clamp(painter->lighting.front.line_width, 1, LARGEST));
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    set_dashes(cairo, painter->lighting.front.dashes, 0);

    if (painter->outline && has_one_color(painter) && vr_trace_curves(painter)) {
        vr_set_color(cairo, vr_shade(&painter->lighting, painter->projection.corners.items));
        cairo_stroke(cairo);
        return;
    }

    const vr_screen_vertex *start = NULL; /* of the polyline being traced */
    vr_vec4 ink = {0};
    double along = 0, offset = 0; /* in pixels: how far the polyline has come, and where the path starts */
    for (size_t i = 0; i < painter->projection.corners.count; i += 2) {
        const vr_screen_vertex *ends = painter->projection.corners.items + i;
        const vr_vec4 colors[2] = {vr_shade(&painter->lighting, ends),
                                   vr_shade(&painter->lighting, ends + 1)};
        bool is_plain = vr_colors_match(colors[0], colors[1]);
        along = i > 0 && same_place(ends - 1, ends) ? along : 0;
        if (!is_plain || !vr_colors_match(ink, colors[0]) || (!start && i > 0) ||
            (along == 0 && offset > 0)) {
            cairo_stroke(cairo);
            offset = painter->lighting.front.dashes ? along : 0;
            set_dashes(cairo, painter->lighting.front.dashes, offset);
            start = NULL;
            ink = colors[0];
        }
        along += hypotf(ends[1].screen.x - ends[0].screen.x, ends[1].screen.y - ends[0].screen.y);
        if (!is_plain) {
            stroke_gradient(cairo, ends, colors);
            continue;
        }
        vr_set_color(cairo, ink);
        if (!start || !same_place(ends - 1, ends)) {
            cairo_move_to(cairo, ends[0].screen.x, ends[0].screen.y);
            start = ends;
        }
        if (start != ends && same_place(start, ends + 1))
            cairo_close_path(cairo);
        else
            cairo_line_to(cairo, ends[1].screen.x, ends[1].screen.y);
    }
    cairo_stroke(cairo);
}

static float size_of_point(const vr_appearance *appearance, const vr_screen_vertex *point)
{
    const vr_point_scaling *scaling = appearance->point_scaling;
    float size = appearance->point_size;
    if (scaling) {
        float d = vr_length(point->eye);
        size /= vr_max(1e-12f, vr_dot(scaling->attenuation, (vr_vec3){1, d, d * d}));
        size = vr_max(scaling->least, vr_min(size, scaling->most));
    }
    return vr_clamp(size, 1, LARGEST);
}

/* The texture as it looks on this point, in the unit square. NULL when memory runs out. */
static cairo_pattern_t *make_sprite(vr_painter *painter, vr_screen_vertex point)
{
    enum { SIDE = 64 };
    vr_bitmap bitmap;
    if (!vr_bitmap_create(&bitmap, SIDE, SIDE))
        return NULL;
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++) {
            point.texcoord = (vr_vec2){((float)x + 0.5f) / SIDE, 1 - ((float)y + 0.5f) / SIDE};
            vr_bitmap_set(&bitmap, x, y, vr_shade(&painter->lighting, &point));
        }
    }
    cairo_matrix_t matrix;
    cairo_matrix_init_scale(&matrix, SIDE, SIDE);
    vr_bitmap_set_as_source(&bitmap, painter->cairo, &matrix);
    return cairo_pattern_reference(cairo_get_source(painter->cairo));
}

bool vr_paint_points(vr_painter *painter)
{
    cairo_t *cairo = painter->cairo;
    cairo_pattern_t *sprite = NULL;
    vr_vec4 ink = {0};
    for (size_t i = 0; i < painter->projection.corners.count; i++) {
        const vr_screen_vertex *point = &painter->projection.corners.items[i];
        vr_vec4 color = vr_shade_texel(&painter->lighting, point, (vr_vec4){1, 1, 1, 1});
        if (painter->lighting.front.texture.image && !(sprite && vr_colors_match(ink, color))) {
            cairo_pattern_destroy(sprite);
            sprite = make_sprite(painter, *point);
            ink = color;
            if (!sprite)
                return false;
        }
        float size = size_of_point(&painter->lighting.front, point);
        cairo_save(cairo);
        cairo_translate(cairo, point->screen.x - size / 2, point->screen.y - size / 2);
        cairo_scale(cairo, size, size);
        if (sprite)
            cairo_set_source(cairo, sprite);
        else
            vr_set_color(cairo, color);
        cairo_rectangle(cairo, 0, 0, 1, 1);
        cairo_fill(cairo);
        cairo_restore(cairo);
    }
    cairo_pattern_destroy(sprite);
    return true;
}
