#include "geom/glyph_run.h"

static void free_spelled(vr_wording *wording)
{
    if (wording->spelled)
        vr_mesh_free(wording->spelled);
    free(wording->spelled);
    wording->spelled = NULL;
}

void vr_wording_free(vr_wording *wording)
{
    if (!wording)
        return;
    for (size_t i = 0; i < wording->runs.count; i++)
        free(wording->runs.items[i].utf8);
    VR_FREE(wording->runs);
    VR_FREE(wording->letters);
    free_spelled(wording);
    free(wording);
}

uint64_t vr_wording_spelled_bytes(const vr_wording *wording)
{
    size_t point_size = sizeof(vr_vec3) + (wording->texture_rate > 0 ? sizeof(vr_vec2) : 0);
    uint64_t bytes = 0;
    for (size_t i = 0; i < wording->letters.count; i++) {
        const vr_glyph *glyph = wording->letters.items[i].glyph;
        bytes += glyph->point_count * point_size + glyph->index_count * sizeof(uint32_t);
    }
    return bytes;
}

static bool add_letter(vr_mesh *to, const vr_letter *letter, const vr_glyph *glyph, const vr_mat4 *matrix)
{
    size_t first = to->positions.count, first_index = to->indices.count;
    if (!VR_RESIZE(to->positions, first + glyph->point_count) ||
        !VR_RESIZE(to->indices, first_index + glyph->index_count))
        return false;
    for (size_t i = 0; i < glyph->point_count; i++) {
        vr_vec3 point = vr_letter_point(letter, glyph->points[i]);
        to->positions.items[first + i] = matrix ? vr_mat4_point(matrix, point) : point;
    }
    uint32_t *indices = to->indices.items;
    for (size_t i = 0, count = glyph->index_count; i < count; i++)
        indices[first_index + i] = (uint32_t)first + glyph->triangles[i];
    return true;
}

bool vr_wording_add_drafts(const vr_wording *wording, const vr_mat4 *matrix, vr_mesh *to)
{
    for (size_t i = 0; i < wording->letters.count; i++)
        if (!add_letter(to, &wording->letters.items[i], wording->letters.items[i].glyph->draft, matrix))
            return false;
    return true;
}

static bool spell(const vr_wording *wording, vr_mesh *to)
{
    for (size_t i = 0; i < wording->letters.count; i++)
        if (!add_letter(to, &wording->letters.items[i], wording->letters.items[i].glyph, NULL))
            return false;
    if (wording->texture_rate > 0 && !VR_RESIZE(to->texcoords, to->positions.count))
        return false;
    for (size_t i = 0; i < to->texcoords.count; i++) {
        vr_vec3 at = to->positions.items[i];
        to->texcoords.items[i] = (vr_vec2){(at.x - wording->texture_origin.x) * wording->texture_rate,
                                           (at.y - wording->texture_origin.y) * wording->texture_rate};
    }
    return true;
}

const vr_mesh *vr_mesh_spelled(const vr_mesh *mesh)
{
    vr_wording *wording = mesh->wording;
    if (!wording)
        return mesh;
    if (wording->spelled)
        return wording->spelled;
    wording->spelled = malloc(sizeof *wording->spelled);
    if (!wording->spelled)
        return NULL;
    *wording->spelled = (vr_mesh){.box = mesh->box,
                                  .solid = mesh->solid,
                                  .id = mesh->id,
                                  .revision = mesh->revision,
                                  .topology_revision = mesh->topology_revision};
    if (!spell(wording, wording->spelled))
        free_spelled(wording);
    return wording->spelled;
}
