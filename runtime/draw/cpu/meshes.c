/* Projects triangles and lines onto the screen. */
#include "draw/cpu/clip.h"
#include "draw/cpu/entry.h"

#include <string.h>

/* Adding it and taking it off again rounds to 1/256 of a pixel, as the driver does. */
#define SNAP 49152.0f
/* More than any place on the screen, so that dropping a fraction rounds one way. No bit of that is lost. */
#define CELL_BIAS 65536.0f
#define WIDEST_LINE 255.0f

/* What takes a place from pixels about the centre, and depth from -1 to 1, to the display list's units. */
typedef struct screen_map {
    vr_half_lanes shift, scale, origin;
} screen_map;

static screen_map screen_map_of(const vr_recorder *self)
{
    float rows = (float)self->samples;
    return (screen_map){{self->centre.x + SNAP, self->centre.y + SNAP, 1, 0},
                        {1, rows, VR_FARTHEST_DEPTH / 2, 0},
                        {0, VR_ROW_ORIGIN, 0, 0}};
}

static vr_half_lanes on_screen(const screen_map *map, vr_half_lanes divided)
{
    return ((divided + map->shift) - (vr_half_lanes){SNAP, SNAP, 0, 0}) * map->scale + map->origin;
}

static void add_screen_triangle(vr_recorder *self, vr_screen_primitive *triangle, const vr_half_lanes *a,
                                const vr_half_lanes *b, const vr_half_lanes *c)
{
    size_t after_b = (*a)[1] > (*b)[1], after_c = (*a)[1] > (*c)[1], b_after_c = (*b)[1] > (*c)[1];
    memcpy(&triangle->corners[after_b + after_c], a, sizeof(vr_vec3));
    memcpy(&triangle->corners[1 - after_b + b_after_c], b, sizeof(vr_vec3));
    memcpy(&triangle->corners[2 - after_c - b_after_c], c, sizeof(vr_vec3));
    vr_add_to_bands(self, triangle, vr_min((*a)[1], vr_min((*b)[1], (*c)[1])),
                    vr_max((*a)[1], vr_max((*b)[1], (*c)[1])));
}

static void record_triangle(vr_recorder *self, const vr_recorded_entry *entry, const uint32_t *vertices,
                            const vr_half_lanes *a, const vr_half_lanes *b, const vr_half_lanes *c)
{
    vr_half_lanes to_b = *b - *a, to_c = *c - *a;
    double area = (double)to_b[0] * to_c[1] - (double)to_b[1] * to_c[0];
    bool is_front = (area < 0) != entry->batch->mirrored;
    vr_screen_primitive triangle = {.kind = VR_FACE_TRIANGLE};
    if (fabs(area) > 0 && !vr_is_culled_side(entry->batch, is_front) &&
        vr_color_primitive(self, entry, vertices, is_front, &triangle))
        add_screen_triangle(self, &triangle, a, b, c);
}

/* In pixels about the centre. Rounding may have taken it a little out of the frustum, or made it NaN. */
static vr_half_lanes project_clipped(const vr_recorded_entry *entry, const vr_clipped_corner *corner)
{
    vr_half_lanes at = {0};
    if (corner->vertex != VR_NONE) {
        at = vr_half_lanes_point(&entry->to_clip, entry->mesh->positions.items[corner->vertex]);
    } else {
        const float *m = entry->to_clip.m;
        for (int i = 0; i < 4; i++)
            at[i] = (float)(m[i] * corner->at[0] + m[4 + i] * corner->at[1] + m[8 + i] * corner->at[2] +
                            m[12 + i]);
    }
    at /= at[3];
    return (vr_half_lanes){vr_clamp(at[0], -VR_GUARD_BAND, VR_GUARD_BAND),
                           vr_clamp(at[1], -VR_GUARD_BAND, VR_GUARD_BAND), vr_clamp(at[2], -1, 1), 1};
}

static size_t clip_vertices(const vr_clip_volume *volume, const vr_mesh *mesh, const uint32_t *vertices,
                            size_t count, vr_clipped_corner *corners)
{
    for (size_t i = 0; i < count; i++) {
        vr_vec3 at = mesh->positions.items[vertices[i]];
        if (!isfinite(at.x + at.y + at.z))
            return 0;
        corners[i] = (vr_clipped_corner){{at.x, at.y, at.z}, vertices[i]};
    }
    return vr_clip_corners(volume, corners, count);
}

static void begin_clipping(vr_clip_volume *volume, const vr_recorder *self, const vr_recorded_entry *entry)
{
    vr_clip_volume_begin(volume, &entry->to_clip, entry->batch->clipped ? self->queue->list : NULL,
                         entry->item);
}

static void record_clipped_triangles(vr_recorder *self, const vr_recorded_entry *entry)
{
    const vr_mesh *mesh = entry->mesh;
    screen_map map = screen_map_of(self);
    vr_clip_volume volume;
    begin_clipping(&volume, self, entry);
    for (size_t i = 0; i + 2 < mesh->indices.count; i += 3) {
        vr_clipped_corner corners[VR_MOST_CLIPPED_CORNERS];
        vr_half_lanes fan[VR_MOST_CLIPPED_CORNERS];
        size_t count = clip_vertices(&volume, mesh, &mesh->indices.items[i], 3, corners);
        for (size_t k = 0; k < count; k++) {
            fan[k] = on_screen(&map, project_clipped(entry, &corners[k]));
            if (k >= 2)
                record_triangle(self, entry, &mesh->indices.items[i], &fan[0], &fan[k - 1], &fan[k]);
        }
    }
}

/* Most triangles of a large scene face away or lie between samples, in no order that a processor could
 * predict. So those are dropped with no branch. */
static size_t keep_covering(const vr_recorder *self, const vr_recorded_entry *entry, size_t first, size_t end,
                            size_t *kept)
{
    const vr_half_lanes *corners = self->corners.items;
    const vr_half_mask *cells = self->cells.items;
    const uint32_t *indices = entry->mesh->indices.items;
    float culled = vr_is_culled_side(entry->batch, entry->batch->mirrored)    ? 1
                   : vr_is_culled_side(entry->batch, !entry->batch->mirrored) ? -1
                                                                              : 0;
    bool has_columns = self->samples == 1;
    size_t count = 0;
    for (size_t i = first; i < end; i += 3) {
        vr_half_lanes a = corners[indices[i]], b = corners[indices[i + 1]], c = corners[indices[i + 2]];
        vr_half_lanes products = (b - a) * __builtin_shufflevector(c - a, a, 1, 0, 1, 0);
        vr_half_mask cell = cells[indices[i]],
                     apart = (cell ^ cells[indices[i + 1]]) | (cell ^ cells[indices[i + 2]]);
        kept[count] = i;
        count += (size_t)(((products[0] - products[1]) * culled <= 0) & (apart[1] != 0) &
                          ((apart[0] != 0) | !has_columns));
    }
    return count;
}

void vr_record_triangles(vr_recorder *self, const vr_recorded_entry *entry)
{
    enum { AT_ONCE = 256 };
    const vr_mesh *mesh = entry->mesh;
    if (!vr_is_unclipped(entry, mesh->box)) {
        record_clipped_triangles(self, entry);
        return;
    }
    if (!VR_RESIZE(self->corners, mesh->positions.count) || !VR_RESIZE(self->cells, mesh->positions.count)) {
        self->has_failed = true;
        return;
    }
    vr_half_lanes *corners = self->corners.items;
    vr_half_mask *cells = self->cells.items;
    const screen_map map = screen_map_of(self);
    const vr_mat4 to_clip = entry->to_clip;
    for (size_t i = 0, count = mesh->positions.count; i < count; i++) {
        vr_half_lanes at = vr_half_lanes_point(&to_clip, mesh->positions.items[i]);
        corners[i] = at = on_screen(&map, at / at[3]);
        cells[i] = __builtin_convertvector((vr_half_lanes){CELL_BIAS / 4 + 0.5f, CELL_BIAS, 0, 0} - at,
                                           vr_half_mask);
    }
    size_t end = mesh->indices.count / 3 * 3, step = (size_t)3 * AT_ONCE;
    for (size_t first = 0; first < end; first += step) {
        size_t kept[AT_ONCE], count = keep_covering(self, entry, first, vr_min_size(first + step, end), kept);
        for (size_t k = 0; k < count; k++) {
            const uint32_t *vertices = &mesh->indices.items[kept[k]];
            record_triangle(self, entry, vertices, &corners[vertices[0]], &corners[vertices[1]],
                            &corners[vertices[2]]);
        }
    }
}

/* A line is as deep across its width as at its middle, though the plane that it lies in may slope. */
static float line_slack(const vr_recorder *self, const vr_recorded_entry *entry, const vr_clipped_corner *end)
{
    const float steepest = 8;
    const vr_camera *camera = self->queue->camera;
    vr_mat4 to_eye = vr_mat4_of_basis(&entry->to_eye);
    vr_vec3 eye = vr_mat4_point(&to_eye, (vr_vec3){(float)end->at[0], (float)end->at[1], (float)end->at[2]});
    vr_vec3 normal = vr_unit(vr_cross(entry->to_eye.axes[0], entry->to_eye.axes[1]));
    vr_vec3 to_viewer = camera->orthographic ? (vr_vec3){0, 0, 1} : vr_unit(eye);
    float rise = hypotf(normal.x, normal.y) * fabsf(to_viewer.z), run = fabsf(vr_dot(normal, to_viewer));
    float slack = vr_render_queue_slack(self->queue, entry->writes, entry->appearance->line_width) *
                  (rise < steepest * run ? rise / run : steepest);
    return vr_clamp(camera->orthographic ? slack : slack / -eye.z, -1, 1);
}

void vr_record_lines(vr_recorder *self, const vr_recorded_entry *entry)
{
    const vr_mesh *mesh = entry->mesh;
    float half_width = vr_clamp(entry->appearance->line_width, 1, WIDEST_LINE) / 2;
    screen_map map = screen_map_of(self);
    vr_clip_volume volume;
    begin_clipping(&volume, self, entry);
    for (size_t i = 0; i + 1 < mesh->indices.count; i += 2) {
        vr_clipped_corner ends[VR_MOST_CLIPPED_CORNERS];
        vr_screen_primitive half = {.kind = VR_LINE_TRIANGLE};
        if (clip_vertices(&volume, mesh, &mesh->indices.items[i], 2, ends) < 2 ||
            !vr_color_primitive(self, entry, &mesh->indices.items[i], true, &half))
            continue;
        vr_half_lanes from = project_clipped(entry, &ends[0]), to = project_clipped(entry, &ends[1]);
        if (entry->batch->is_vob) {
            from[2] += line_slack(self, entry, &ends[0]);
            to[2] += line_slack(self, entry, &ends[1]);
        }
        float length = hypotf(to[0] - from[0], to[1] - from[1]);
        if (!(length > 1e-6f))
            continue;
        vr_half_lanes across =
            (vr_half_lanes){from[1] - to[1], to[0] - from[0], 0, 0} * (half_width / length);
        const vr_half_lanes quad[] = {on_screen(&map, from - across), on_screen(&map, from + across),
                                      on_screen(&map, to + across), on_screen(&map, to - across)};
        add_screen_triangle(self, &half, &quad[0], &quad[1], &quad[2]);
        add_screen_triangle(self, &half, &quad[0], &quad[2], &quad[3]);
    }
}
