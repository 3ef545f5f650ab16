/* It follows the rules of draw/gl/draw_calls.c and the shape program. */
#include "draw/cpu/recorder.h"

#include "base/maths/lanes.h"
#include "draw/cpu/clip.h"
#include "geom/flat/outline.h"

#include <string.h>

/* Adding it and taking it off again rounds to 1/256 of a pixel, as the driver does. */
#define SNAP 49152.0f
/* More than any place on the screen, so that dropping a fraction rounds one way. No bit of that is lost. */
#define CELL_BIAS 65536.0f
/* Rows lie at whole numbers. The rest gives a row on a shape's edge to the shape above, as the driver does.
 */
#define ROW_ORIGIN (-0.5f + 1.0f / 256)
#define WIDEST_LINE 255.0f

/* One entry, for one kind of writing. */
typedef struct recorded_entry {
    const vr_draw_item *item;
    const vr_draw_batch *batch;
    const vr_appearance *appearance;
    const vr_mesh *mesh;
    vr_write_mask writes;
    vr_basis to_eye;
    vr_mat4 to_clip;
    float opacity;
    bool is_lit;
    vr_half_lanes cofactors[3]; /* turn a normal into eye coordinates */
} recorded_entry;

static vr_half_lanes lanes_of(vr_vec3 v)
{
    return (vr_half_lanes){v.x, v.y, v.z, 0};
}

static void add_to_bands(vr_recorder *self, const vr_screen_primitive *primitive, float top, float bottom)
{
    int32_t first = vr_first_sample_from(vr_clamp(top, (float)self->rect.top, (float)self->rect.bottom));
    int32_t end = vr_first_sample_from(vr_clamp(bottom, (float)self->rect.top, (float)self->rect.bottom));
    if (first >= end)
        return;
    for (size_t band = (size_t)first / VR_BAND_ROWS; band <= (size_t)(end - 1) / VR_BAND_ROWS; band++) {
        if (self->room == 0 || !VR_PUSH(self->part->items[band], *primitive)) {
            self->has_failed = true;
            return;
        }
        self->room--;
    }
}

static void add_screen_triangle(vr_recorder *self, vr_screen_primitive *triangle, const vr_half_lanes *a,
                                const vr_half_lanes *b, const vr_half_lanes *c)
{
    size_t after_b = (*a)[1] > (*b)[1], after_c = (*a)[1] > (*c)[1], b_after_c = (*b)[1] > (*c)[1];
    memcpy(&triangle->corners[after_b + after_c], a, sizeof(vr_vec3));
    memcpy(&triangle->corners[1 - after_b + b_after_c], b, sizeof(vr_vec3));
    memcpy(&triangle->corners[2 - after_c - b_after_c], c, sizeof(vr_vec3));
    add_to_bands(self, triangle, vr_min((*a)[1], vr_min((*b)[1], (*c)[1])),
                 vr_max((*a)[1], vr_max((*b)[1], (*c)[1])));
}

static void find_eye_lights(vr_recorder *self, uint32_t lighting)
{
    const vr_draw_list *list = self->queue->list;
    vr_index_range local = list->surroundings.items[lighting].lights;
    self->lighting = lighting;
    self->light_count = local.count + list->global_lights.count;
    self->ambient = (vr_half_lanes){0};
    for (size_t i = 0; i < self->light_count; i++) {
        const vr_light *light = i < local.count ? &list->scoped_lights.items[local.first + i]
                                                : &list->global_lights.items[i - local.count];
        vr_vec3 towards = vr_mat4_direction(&self->queue->camera->from_world, vr_scale(light->direction, -1));
        self->lights[i] =
            (vr_eye_light){lanes_of(vr_unit(towards)), lanes_of(light->color) * light->intensity};
        self->ambient += lanes_of(light->color) * light->ambient;
    }
}

static float dot_of_lanes(vr_half_lanes a, vr_half_lanes b)
{
    vr_half_lanes product = a * b;
    return product[0] + product[1] + product[2];
}

static vr_half_lanes lit_color(const vr_recorder *self, const recorded_entry *entry, vr_half_lanes diffuse,
                               vr_vec3 normal)
{
    const vr_half_lanes *by = entry->cofactors;
    vr_half_lanes in_eye = by[0] * normal.x + by[1] * normal.y + by[2] * normal.z, direct = {0};
    for (size_t i = 0; i < self->light_count; i++)
        direct += self->lights[i].color * vr_max(0, dot_of_lanes(in_eye, self->lights[i].towards));
    float length = sqrtf(dot_of_lanes(in_eye, in_eye));
    const vr_material *material = &entry->appearance->material;
    return lanes_of(material->emissive) +
           diffuse * (self->ambient * material->ambient + direct / (length > 0 ? length : 1));
}

static vr_vec3 front_normal(const vr_mesh *mesh, const uint32_t *vertices)
{
    if (!vertices)
        return (vr_vec3){0, 0, 1};
    if (mesh->normals.count > 0)
        return mesh->normals.items[vertices[0]];
    const vr_vec3 *at = mesh->positions.items;
    return vr_cross(vr_sub(at[vertices[1]], at[vertices[0]]), vr_sub(at[vertices[2]], at[vertices[0]]));
}

/* `vertices` is NULL for glyphs. False if it is discarded. */
static bool color_primitive(const vr_recorder *self, const recorded_entry *entry, const uint32_t *vertices,
                            bool is_front, vr_screen_primitive *primitive)
{
    const vr_mesh *mesh = entry->mesh;
    const vr_appearance *appearance = entry->appearance;
    vr_half_lanes color =
        lanes_of(entry->is_lit ? appearance->material.diffuse : appearance->material.emissive);
    float alpha = 1 - appearance->material.transparency;
    if (vertices && mesh->colors.count > 0) {
        vr_vec4 own = mesh->colors.items[vertices[0]];
        color = (vr_half_lanes){own.x, own.y, own.z, 0};
        alpha = mesh->has_alpha ? own.w : alpha;
    }
    if (appearance->alpha_mode == VR_ALPHA_MASK && alpha < appearance->alpha_cutoff)
        return false;
    alpha = appearance->alpha_mode == VR_ALPHA_BLEND ? alpha : 1;
    primitive->writes = (uint8_t)entry->writes;
    if (entry->writes == VR_WRITES_DEPTH)
        return !(entry->batch->has_shell && mesh->has_alpha && alpha < 0.99f);
    if (entry->is_lit)
        color = lit_color(self, entry, color, vr_scale(front_normal(mesh, vertices), is_front ? 1 : -1));
    color[3] = entry->batch->blended ? alpha * entry->opacity : 1;
    primitive->color = vr_pixel_of(color);
    return true;
}

static bool is_culled_side(const vr_draw_batch *batch, bool is_front)
{
    return batch->faces == (is_front ? VR_BACK_FACES : VR_FRONT_FACES);
}

static void record_triangle(vr_recorder *self, const recorded_entry *entry, const uint32_t *vertices,
                            const vr_half_lanes *a, const vr_half_lanes *b, const vr_half_lanes *c)
{
    vr_half_lanes to_b = *b - *a, to_c = *c - *a;
    double area = (double)to_b[0] * to_c[1] - (double)to_b[1] * to_c[0];
    bool is_front = (area < 0) != entry->batch->mirrored;
    vr_screen_primitive triangle = {.kind = VR_FACE_TRIANGLE};
    if (fabs(area) > 0 && !is_culled_side(entry->batch, is_front) &&
        color_primitive(self, entry, vertices, is_front, &triangle))
        add_screen_triangle(self, &triangle, a, b, c);
}

static vr_half_lanes clip_place(const vr_mat4 *to_clip, vr_vec3 point)
{
    const vr_half_lanes *columns = (const vr_half_lanes *)to_clip->m;
    return columns[0] * point.x + columns[1] * point.y + columns[2] * point.z + columns[3];
}

/* What takes a place from pixels about the centre, and depth from -1 to 1, to the display list's units. */
typedef struct screen_map {
    vr_half_lanes shift, scale, origin;
} screen_map;

static screen_map screen_map_of(const vr_recorder *self)
{
    float rows = (float)self->samples;
    return (screen_map){{self->centre.x + SNAP, self->centre.y + SNAP, 1, 0},
                        {1, rows, VR_FARTHEST_DEPTH / 2, 0},
                        {0, ROW_ORIGIN, 0, 0}};
}

static vr_half_lanes on_screen(const screen_map *map, vr_half_lanes divided)
{
    return ((divided + map->shift) - (vr_half_lanes){SNAP, SNAP, 0, 0}) * map->scale + map->origin;
}

/* In pixels about the centre. Rounding may have taken it a little out of the frustum, or made it NaN. */
static vr_half_lanes project_clipped(const recorded_entry *entry, const vr_clipped_corner *corner)
{
    vr_half_lanes at = {0};
    if (corner->vertex != VR_NONE) {
        at = clip_place(&entry->to_clip, entry->mesh->positions.items[corner->vertex]);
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

static size_t clip_vertices(const vr_clip_volume *clipper, const vr_mesh *mesh, const uint32_t *vertices,
                            size_t count, vr_clipped_corner *corners)
{
    for (size_t i = 0; i < count; i++) {
        vr_vec3 at = mesh->positions.items[vertices[i]];
        if (!isfinite(at.x + at.y + at.z))
            return 0;
        corners[i] = (vr_clipped_corner){{at.x, at.y, at.z}, vertices[i]};
    }
    return vr_clip_corners(clipper, corners, count);
}

static void begin_clipper(vr_clip_volume *clipper, const vr_recorder *self, const recorded_entry *entry)
{
    vr_clip_volume_begin(clipper, &entry->to_clip, entry->batch->clipped ? self->queue->list : NULL,
                         entry->item);
}

static void record_clipped_triangles(vr_recorder *self, const recorded_entry *entry)
{
    const vr_mesh *mesh = entry->mesh;
    screen_map map = screen_map_of(self);
    vr_clip_volume clipper;
    begin_clipper(&clipper, self, entry);
    for (size_t i = 0; i + 2 < mesh->indices.count; i += 3) {
        vr_clipped_corner corners[VR_MOST_CLIPPED_CORNERS];
        vr_half_lanes fan[VR_MOST_CLIPPED_CORNERS];
        size_t count = clip_vertices(&clipper, mesh, &mesh->indices.items[i], 3, corners);
        for (size_t k = 0; k < count; k++) {
            fan[k] = on_screen(&map, project_clipped(entry, &corners[k]));
            if (k >= 2)
                record_triangle(self, entry, &mesh->indices.items[i], &fan[0], &fan[k - 1], &fan[k]);
        }
    }
}

static vr_half_lanes magnitudes(vr_half_lanes numbers)
{
    return (vr_half_lanes)((vr_half_mask)numbers & INT32_MAX);
}

/* Depth and w rise together, so the far plane is tested by their difference. */
static vr_half_lanes with_far_distance(vr_half_lanes place)
{
    return place - __builtin_shufflevector(place, (vr_half_lanes){0}, 4, 4, 3, 4);
}

/* Whether nothing cuts the box. */
static bool is_unclipped(const recorded_entry *entry, vr_box box)
{
    const vr_half_lanes *columns = (const vr_half_lanes *)entry->to_clip.m;
    vr_vec3 half = vr_scale(vr_sub(box.max, box.min), 0.5f);
    vr_half_lanes centre = with_far_distance(clip_place(&entry->to_clip, vr_add(box.min, half)));
    vr_half_lanes reach = magnitudes(with_far_distance(columns[0])) * half.x +
                          magnitudes(with_far_distance(columns[1])) * half.y +
                          magnitudes(with_far_distance(columns[2])) * half.z;
    vr_half_lanes least = centre - reach, most = magnitudes(centre) + reach;
    return !entry->batch->clipped && centre[2] + reach[2] <= 0 && least[2] >= -2 * least[3] &&
           vr_max(most[0], most[1]) < VR_GUARD_BAND * least[3];
}

/* Most triangles of a large scene face away or lie between samples, in no order that a processor could
 * predict. So those are dropped with no branch. */
static size_t keep_covering(const vr_recorder *self, const recorded_entry *entry, size_t first, size_t end,
                            size_t *kept)
{
    const vr_half_lanes *corners = self->corners.items;
    const vr_half_mask *cells = self->cells.items;
    const uint32_t *indices = entry->mesh->indices.items;
    float culled = is_culled_side(entry->batch, entry->batch->mirrored)    ? 1
                   : is_culled_side(entry->batch, !entry->batch->mirrored) ? -1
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

static void record_triangles(vr_recorder *self, const recorded_entry *entry)
{
    enum { AT_ONCE = 256 };
    const vr_mesh *mesh = entry->mesh;
    if (!is_unclipped(entry, mesh->box)) {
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
        vr_half_lanes at = clip_place(&to_clip, mesh->positions.items[i]);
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
static float line_slack(const vr_recorder *self, const recorded_entry *entry, const vr_clipped_corner *end)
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

static void record_lines(vr_recorder *self, const recorded_entry *entry)
{
    const vr_mesh *mesh = entry->mesh;
    float half_width = vr_clamp(entry->appearance->line_width, 1, WIDEST_LINE) / 2;
    screen_map map = screen_map_of(self);
    vr_clip_volume clipper;
    begin_clipper(&clipper, self, entry);
    for (size_t i = 0; i + 1 < mesh->indices.count; i += 2) {
        vr_clipped_corner ends[VR_MOST_CLIPPED_CORNERS];
        vr_screen_primitive half = {.kind = VR_LINE_TRIANGLE};
        if (clip_vertices(&clipper, mesh, &mesh->indices.items[i], 2, ends) < 2 ||
            !color_primitive(self, entry, &mesh->indices.items[i], true, &half))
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

/* Whether its lines run from left to right along the picture's rows, all at one depth, and its glyphs are not
 * huge. */
static bool is_upright_text(const recorded_entry *entry, const vr_glyph_run *run)
{
    const vr_vec3 *axes = entry->to_eye.axes;
    const float *m = entry->to_clip.m;
    if (!(m[0] > 0 && fabsf(axes[0].y) + fabsf(axes[0].z) + fabsf(axes[1].z) <= 1e-6f * fabsf(axes[0].x)) ||
        !is_unclipped(entry, entry->item->mesh->box))
        return false;
    for (size_t i = 0; i < run->glyphs.count; i++) {
        vr_vec2 scale = run->glyphs.items[i].scale;
        if (!(scale.x > 0 && fabsf(scale.y * m[5]) <= VR_LARGEST_SPANNED_EM * m[15]))
            return false;
    }
    return true;
}

static void record_upright_text(vr_recorder *self, const recorded_entry *entry, const vr_glyph_run *run)
{
    const float *m = entry->to_clip.m;
    bool is_front = (m[5] < 0) != entry->batch->mirrored;
    vr_screen_primitive primitive = {.kind = VR_UPRIGHT_GLYPH};
    if (is_culled_side(entry->batch, is_front) || !color_primitive(self, entry, NULL, is_front, &primitive))
        return;
    float rate = 1 / m[15], rows = (float)self->samples;
    vr_vec3 origin = {m[12] * rate + self->centre.x, (m[13] * rate + self->centre.y) * rows + ROW_ORIGIN,
                      (m[14] / m[15] + 1) * (VR_FARTHEST_DEPTH / 2)};
    vr_vec2 up = {m[4] * rate, m[5] * rate * rows};
    float right = m[0] * rate;
    bool is_label = entry->batch->mesh == &self->queue->labels;
    for (size_t i = 0; i < run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &run->glyphs.items[i];
        vr_vec3 at = vr_placed_glyph_point(placed, (vr_vec2){0, 0});
        float width = right * placed->scale.x, height = up.y * placed->scale.y;
        const vr_glyph_spans *spans =
            vr_span_cache_get(&self->glyphs, is_label ? placed->glyph->coarse : placed->glyph,
                              vr_span_level(fabsf(height) / rows));
        self->has_failed |= !spans;
        if (!spans || !(fabsf(height) > 1e-6f))
            continue;
        primitive.glyph =
            (vr_screen_glyph){spans,
                              {origin.x + at.x * right + at.y * up.x, origin.y + at.y * up.y, origin.z},
                              width,
                              height,
                              (placed->slant * width + up.x * placed->scale.y) / height};
        float top = primitive.glyph.origin.y + spans->top * height,
              bottom = primitive.glyph.origin.y + spans->bottom * height;
        add_to_bands(self, &primitive, vr_min(top, bottom), vr_max(top, bottom));
    }
}

static void record_as(vr_recorder *self, recorded_entry *entry, vr_write_mask writes)
{
    const vr_mat4 *projection = &self->projections[(writes & VR_WRITES_DEPTH) != 0];
    const vr_half_lanes *by = (const vr_half_lanes *)projection->m;
    vr_half_lanes *columns = (vr_half_lanes *)entry->to_clip.m;
    for (size_t i = 0; i < 3; i++)
        columns[i] = by[0] * entry->to_eye.axes[i].x + by[1] * entry->to_eye.axes[i].y +
                     by[2] * entry->to_eye.axes[i].z;
    columns[3] = clip_place(projection, entry->to_eye.origin);
    entry->writes = writes;
    entry->mesh = entry->batch->mesh;
    const vr_glyph_run *run = vr_mesh_glyph_run(entry->item->mesh);
    if (run && is_upright_text(entry, run)) {
        record_upright_text(self, entry, run);
        return;
    }
    if (entry->mesh == &self->queue->labels) {
        entry->mesh = &self->coarse_glyphs;
        vr_mesh_reset(&self->coarse_glyphs);
        self->has_failed |= !vr_glyph_run_add_coarse(run, NULL, &self->coarse_glyphs);
        vr_mesh_measure(&self->coarse_glyphs);
    }
    if (self->has_failed)
        return;
    if (entry->mesh->primitive == VR_LINES)
        record_lines(self, entry);
    else
        record_triangles(self, entry);
}

static void record_entry(vr_recorder *self, const vr_queue_entry *queued, vr_write_mask writes)
{
    const vr_render_queue *queue = self->queue;
    recorded_entry entry;
    entry.item = &queue->list->items.items[queued->item];
    entry.batch = &queue->batches.items[queued->batch];
    entry.appearance = vr_render_queue_appearance(queue, queued->appearance);
    entry.to_eye = vr_eye_basis(queue->camera, entry.item);
    entry.opacity = vr_opacity_in(queue->list, entry.item, &queue->slice);
    entry.is_lit = vr_is_lit(entry.appearance, entry.item->mesh);
    if (entry.is_lit && self->lighting != entry.batch->lighting)
        find_eye_lights(self, entry.batch->lighting);
    const vr_vec3 *axes = entry.to_eye.axes;
    float handedness = entry.batch->mirrored ? -1 : 1;
    entry.cofactors[0] = lanes_of(vr_cross(axes[1], axes[2])) * handedness;
    entry.cofactors[1] = lanes_of(vr_cross(axes[2], axes[0])) * handedness;
    entry.cofactors[2] = lanes_of(vr_cross(axes[0], axes[1])) * handedness;
    if (entry.batch->has_shell)
        record_as(self, &entry, VR_WRITES_DEPTH);
    record_as(self, &entry, writes);
}

void vr_record_entries(vr_recorder *self, const vr_sort_entry *order, size_t count, vr_write_mask writes)
{
    const vr_render_queue *queue = self->queue;
    vr_mat4 to_pixels =
        vr_mat4_scaling((vr_vec3){(float)queue->camera->width / 2, (float)queue->camera->height / -2, 1});
    for (size_t i = 0; i < VR_COUNT_OF(self->projections); i++) {
        vr_mat4 projection = vr_render_queue_projection(queue, i ? VR_WRITES_DEPTH : VR_WRITES_COLOR);
        self->projections[i] = vr_mat4_mul(&to_pixels, &projection);
    }
    self->lighting = VR_NONE;
    for (size_t i = 0; i < count && !self->has_failed; i++)
        record_entry(self, &queue->entries.items[order[i].index], writes);
}

void vr_recorder_free(vr_recorder *self)
{
    vr_span_cache_free(&self->glyphs);
    vr_mesh_free(&self->coarse_glyphs);
    VR_FREE(self->corners);
    VR_FREE(self->cells);
}
