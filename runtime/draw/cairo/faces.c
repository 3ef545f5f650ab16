/* Paints faces in the simplest way that is exact: as one colour, as patches of one colour each, as their
 * texture, or else as an image of their shading. */
#include "draw/cairo/painter.h"

enum { BOX_INDICES = 36, LARGEST_IMAGE = 32767, SMALLEST_SHARP_IMAGE = 64 };

static const vr_vec4 white = {1, 1, 1, 1};

static bool trace_all(vr_painter *painter)
{
    return vr_trace_curves(painter) || vr_trace_silhouette(painter->cairo, painter->projection.corners.items,
                                                           painter->projection.corners.count);
}

static vr_vec4 untextured_color(const vr_painter *painter, size_t corner)
{
    return vr_shade_texel(&painter->lighting, &painter->projection.corners.items[corner], white);
}

/* Where the triangles stop whose corners all have the colour of the first. */
static size_t end_of_patch(const vr_painter *painter, size_t first)
{
    const vr_screen_vertex *corners = painter->projection.corners.items;
    vr_vec4 color = untextured_color(painter, first);
    size_t end = first + 1;
    while (end < painter->projection.corners.count && corners[end].side == corners[first].side &&
           vr_colors_match(color, untextured_color(painter, end)))
        end++;
    return end - end % 3;
}

static bool is_one_deep(const vr_mesh *mesh)
{
    vr_vec3 size = vr_sub(mesh->box.max, mesh->box.min);
    return size.x == 0 || size.y == 0 || size.z == 0 || (mesh->solid && mesh->indices.count <= BOX_INDICES);
}

static bool is_patchwork(const vr_painter *painter)
{
    for (size_t first = 0, end; first < painter->projection.corners.count; first = end) {
        end = end_of_patch(painter, first);
        if (end == first)
            return false;
    }
    return is_one_deep(painter->projection.item->mesh);
}

/* Where two opaque patches meet, each covers only part of a pixel; a line under their edges makes up the
 * rest. The line would show through one that is not opaque. */
static bool paint_patches(vr_painter *painter, bool as_underlay)
{
    for (size_t first = 0, end; first < painter->projection.corners.count; first = end) {
        end = end_of_patch(painter, first);
        vr_vec4 color = untextured_color(painter, first);
        vr_set_color(painter->cairo, color);
        if (!vr_trace_silhouette(painter->cairo, painter->projection.corners.items + first, end - first))
            return false;
        if (!as_underlay)
            cairo_fill(painter->cairo);
        else if (color.w == 1)
            cairo_stroke(painter->cairo);
    }
    return true;
}

static bool paint_patchwork(vr_painter *painter)
{
    if (!trace_all(painter))
        return false;
    cairo_clip(painter->cairo);
    cairo_set_line_width(painter->cairo, 2);
    cairo_set_line_join(painter->cairo, CAIRO_LINE_JOIN_ROUND);
    return paint_patches(painter, true) && paint_patches(painter, false);
}

/* In the pixels of an image whose top row comes first. */
static vr_vec2 place_in_image(const vr_appearance *appearance, const vr_screen_vertex *corner)
{
    vr_vec2 place = vr_place_in_texture(appearance, corner->texcoord);
    return (vr_vec2){place.x * (float)appearance->texture.image->width,
                     (1 - place.y) * (float)appearance->texture.image->height};
}

static const vr_screen_vertex *largest_triangle(const vr_projection *projection)
{
    const vr_screen_vertex *largest = projection->corners.items;
    double most = 0;
    for (const vr_screen_vertex *at = largest; at < projection->corners.items + projection->corners.count;
         at += 3) {
        double area = fabs(vr_screen_area(at[0].screen, at[1].screen, at[2].screen));
        largest = area > most ? at : largest;
        most = fmax(most, area);
    }
    return largest;
}

static cairo_matrix_t triangle_matrix(vr_vec2 origin, vr_vec2 a, vr_vec2 b)
{
    cairo_matrix_t matrix;
    cairo_matrix_init(&matrix, a.x - origin.x, a.y - origin.y, b.x - origin.x, b.y - origin.y, origin.x,
                      origin.y);
    return matrix;
}

/* False unless one matrix takes the picture to the image, within which all corners lie, and Cairo would
 * filter it as the texture asks. */
static bool find_image_matrix(const vr_projection *projection, const vr_appearance *appearance,
                              cairo_matrix_t *matrix)
{
    const vr_screen_vertex *at = largest_triangle(projection);
    cairo_matrix_t from_screen = triangle_matrix(at[0].screen, at[1].screen, at[2].screen);
    cairo_matrix_t to_image =
        triangle_matrix(place_in_image(appearance, at), place_in_image(appearance, at + 1),
                        place_in_image(appearance, at + 2));
    if (cairo_matrix_invert(&from_screen) != CAIRO_STATUS_SUCCESS)
        return false;
    cairo_matrix_multiply(matrix, &from_screen, &to_image);
    cairo_matrix_t to_screen = *matrix;
    if (cairo_matrix_invert(&to_screen) != CAIRO_STATUS_SUCCESS)
        return false;

    const vr_image *image = appearance->texture.image;
    for (size_t i = 0; i < projection->corners.count; i++) {
        const vr_screen_vertex *corner = &projection->corners.items[i];
        vr_vec2 place = place_in_image(appearance, corner);
        double x = place.x;
        double y = place.y;
        cairo_matrix_transform_point(&to_screen, &x, &y);
        if (!(hypot(x - corner->screen.x, y - corner->screen.y) < 0.1 &&
              fabsf(corner->w / at->w - 1) < 1e-3f && place.x > -0.5f &&
              place.x < (float)image->width + 0.5f && place.y > -0.5f &&
              place.y < (float)image->height + 0.5f))
            return false;
    }
    double shrinkage = fabs(matrix->xx) + fabs(matrix->xy) + fabs(matrix->yx) + fabs(matrix->yy);
    return vr_max_size(image->width, image->height) <= LARGEST_IMAGE && shrinkage < 1000 &&
           vr_min_size(image->width, image->height) >= SMALLEST_SHARP_IMAGE;
}

static bool set_texture(vr_painter *painter, const vr_texture *texture, const cairo_matrix_t *matrix)
{
    const vr_image *image = texture->image;
    vr_bitmap bitmap;
    if (!vr_bitmap_create(&bitmap, image->width, image->height))
        return false;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++)
            vr_bitmap_set(&bitmap, x, image->height - 1 - y,
                          vr_shade_texel(&painter->lighting, painter->projection.corners.items,
                                         vr_image_texel(image, x, y)));
    vr_bitmap_set_as_source(&bitmap, painter->cairo, matrix);
    if (texture->nearest_mag)
        cairo_pattern_set_filter(cairo_get_source(painter->cairo), CAIRO_FILTER_NEAREST);
    return true;
}

static bool is_evenly_lit(const vr_painter *painter)
{
    return !painter->lighting.is_uneven && end_of_patch(painter, 0) == painter->projection.corners.count;
}

/* An outline shows one side, though rounding may turn a sliver of it over. */
static void unite_sides(const vr_projection *projection)
{
    const vr_screen_vertex largest = *largest_triangle(projection);
    for (size_t i = 0; i < projection->corners.count; i++)
        projection->corners.items[i].side = largest.side;
}

bool vr_paint_faces(vr_painter *painter)
{
    if (painter->outline)
        unite_sides(&painter->projection);
    const vr_mesh *mesh = painter->projection.item->mesh;
    const vr_appearance *appearance =
        vr_lighting_appearance(&painter->lighting, painter->projection.corners.items);
    bool is_textured = painter->lighting.front.texture.image || painter->lighting.back.texture.image;
    if (painter->texts && painter->glyph_run && painter->glyph_run->lines.count > 0)
        return vr_mark_text(painter);
    painter->is_approximate |= !mesh->solid && !is_one_deep(mesh) && untextured_color(painter, 0).w < 1;

    bool is_even = is_evenly_lit(painter);
    if (!is_even && !is_textured && !painter->lighting.is_uneven && is_patchwork(painter))
        return paint_patchwork(painter);

    bool is_plain = is_even && !appearance->texture.image;
    if (is_plain && painter->embeds_fonts && painter->glyph_run && vr_text_is_affine(painter)) {
        vr_set_color(painter->cairo, untextured_color(painter, 0));
        return vr_show_text(painter);
    }
    cairo_matrix_t matrix;
    bool ok = true;
    if (is_plain)
        vr_set_color(painter->cairo, untextured_color(painter, 0));
    else if (is_even && find_image_matrix(&painter->projection, appearance, &matrix))
        ok = set_texture(painter, &appearance->texture, &matrix);
    else
        ok = vr_set_shading(painter, &is_plain);
    if (ok && vr_stroke_curves(painter))
        return true;
    if (!ok || !trace_all(painter))
        return false;
    if (is_plain) {
        cairo_fill(painter->cairo);
    } else {
        cairo_clip(painter->cairo);
        cairo_paint(painter->cairo);
    }
    return true;
}
