#include "geom/flat/glyph_run.h"

#include <string.h>

void vr_glyph_run_free(vr_glyph_run *glyph_run)
{
    if (!glyph_run)
        return;
    for (size_t i = 0; i < glyph_run->lines.count; i++)
        free(glyph_run->lines.items[i].utf8);
    VR_FREE(glyph_run->lines);
    VR_FREE(glyph_run->glyphs);
    free(glyph_run);
}

vr_glyph_run *vr_glyph_run_part(const vr_glyph_run *whole, size_t first, size_t count)
{
    vr_glyph_run *part = malloc(sizeof *part);
    if (!part)
        return NULL;
    *part = (vr_glyph_run){.font_family = whole->font_family,
                           .bold = whole->bold,
                           .italic = whole->italic,
                           .coarse_error = whole->coarse_error};
    if (!VR_RESIZE(part->glyphs, count)) {
        free(part);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        part->glyphs.items[i] = whole->glyphs.items[first + i];
    return part;
}

bool vr_glyph_run_add_line(vr_glyph_run *glyph_run, const char *bytes, size_t length, vr_text_line line)
{
    line.utf8 = strndup(bytes, length);
    if (line.utf8 && VR_PUSH(glyph_run->lines, line))
        return true;
    free(line.utf8);
    return false;
}

static bool add_glyph(vr_mesh *to, const vr_placed_glyph *placed, const vr_glyph *glyph,
                      const vr_mat4 *matrix)
{
    size_t first = to->positions.count, first_index = to->indices.count;
    if (!VR_RESIZE(to->positions, first + glyph->point_count) ||
        !VR_RESIZE(to->indices, first_index + glyph->index_count))
        return false;
    for (size_t i = 0; i < glyph->point_count; i++) {
        vr_vec3 point = vr_placed_glyph_point(placed, glyph->points[i]);
        to->positions.items[first + i] = matrix ? vr_mat4_point(matrix, point) : point;
    }
    uint32_t *indices = to->indices.items;
    for (size_t i = 0, count = glyph->index_count; i < count; i++)
        indices[first_index + i] = (uint32_t)first + glyph->triangles[i];
    return true;
}

bool vr_glyph_run_add_coarse(const vr_glyph_run *glyph_run, const vr_mat4 *matrix, vr_mesh *to)
{
    for (size_t i = 0; i < glyph_run->glyphs.count; i++)
        if (!add_glyph(to, &glyph_run->glyphs.items[i], glyph_run->glyphs.items[i].glyph->coarse, matrix))
            return false;
    return true;
}

bool vr_glyph_run_add_triangles(const vr_glyph_run *glyph_run, vr_mesh *to)
{
    for (size_t i = 0; i < glyph_run->glyphs.count; i++)
        if (!add_glyph(to, &glyph_run->glyphs.items[i], glyph_run->glyphs.items[i].glyph, NULL))
            return false;
    return true;
}

void vr_glyph_run_add_curves(const vr_glyph_run *glyph_run, vr_spline *to)
{
    for (size_t i = 0; i < glyph_run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &glyph_run->glyphs.items[i];
        vr_vec3 origin = vr_placed_glyph_point(placed, (vr_vec2){0, 0});
        vr_plane_map map = {
            {placed->scale.x, 0}, {placed->slant * placed->scale.x, placed->scale.y}, {origin.x, origin.y}};
        vr_spline_add_path(to, &placed->glyph->path, &map);
    }
}
