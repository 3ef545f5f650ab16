#include "geom/glyph_run.h"

static void free_triangulated(vr_glyph_run *glyph_run)
{
    if (glyph_run->triangulated)
        vr_mesh_free(glyph_run->triangulated);
    free(glyph_run->triangulated);
    glyph_run->triangulated = NULL;
}

void vr_glyph_run_free(vr_glyph_run *glyph_run)
{
    if (!glyph_run)
        return;
    for (size_t i = 0; i < glyph_run->runs.count; i++)
        free(glyph_run->runs.items[i].utf8);
    VR_FREE(glyph_run->runs);
    VR_FREE(glyph_run->glyphs);
    free_triangulated(glyph_run);
    free(glyph_run);
}

uint64_t vr_glyph_run_triangulated_bytes(const vr_glyph_run *glyph_run)
{
    size_t point_size = sizeof(vr_vec3) + (glyph_run->texture_rate > 0 ? sizeof(vr_vec2) : 0);
    uint64_t bytes = 0;
    for (size_t i = 0; i < glyph_run->glyphs.count; i++) {
        const vr_glyph *glyph = glyph_run->glyphs.items[i].glyph;
        bytes += glyph->point_count * point_size + glyph->index_count * sizeof(uint32_t);
    }
    return bytes;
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

static bool triangulate(const vr_glyph_run *glyph_run, vr_mesh *to)
{
    for (size_t i = 0; i < glyph_run->glyphs.count; i++)
        if (!add_glyph(to, &glyph_run->glyphs.items[i], glyph_run->glyphs.items[i].glyph, NULL))
            return false;
    if (glyph_run->texture_rate > 0 && !VR_RESIZE(to->texcoords, to->positions.count))
        return false;
    for (size_t i = 0; i < to->texcoords.count; i++) {
        vr_vec3 at = to->positions.items[i];
        to->texcoords.items[i] = (vr_vec2){(at.x - glyph_run->texture_origin.x) * glyph_run->texture_rate,
                                           (at.y - glyph_run->texture_origin.y) * glyph_run->texture_rate};
    }
    return true;
}

const vr_mesh *vr_mesh_triangulated(const vr_mesh *mesh)
{
    vr_glyph_run *glyph_run = mesh->glyph_run;
    if (!glyph_run)
        return mesh;
    if (glyph_run->triangulated)
        return glyph_run->triangulated;
    glyph_run->triangulated = malloc(sizeof *glyph_run->triangulated);
    if (!glyph_run->triangulated)
        return NULL;
    *glyph_run->triangulated = (vr_mesh){.box = mesh->box,
                                         .solid = mesh->solid,
                                         .id = mesh->id,
                                         .revision = mesh->revision,
                                         .topology_revision = mesh->topology_revision};
    if (!triangulate(glyph_run, glyph_run->triangulated))
        free_triangulated(glyph_run);
    return glyph_run->triangulated;
}
