/* Takes each entry by the rules of draw/gl/draw_calls.c. */
#include "draw/cpu/clip.h"
#include "draw/cpu/entry.h"
#include "geom/flat/outline.h"

/* Jobs tell each other of so many primitives at a time. */
enum { COUNTED_AT_ONCE = 4096 };

static void count_primitives(vr_recorder *self)
{
    self->has_failed |= atomic_fetch_add(self->total, self->uncounted) + self->uncounted > VR_MOST_PRIMITIVES;
    self->uncounted = 0;
}

void vr_add_to_bands(vr_recorder *self, const vr_screen_primitive *primitive, float top, float bottom)
{
    int32_t first = vr_first_sample_from(vr_clamp(top, (float)self->rect.top, (float)self->rect.bottom));
    int32_t end = vr_first_sample_from(vr_clamp(bottom, (float)self->rect.top, (float)self->rect.bottom));
    if (first >= end || self->has_failed)
        return;
    for (size_t band = (size_t)first / VR_BAND_ROWS; band <= (size_t)(end - 1) / VR_BAND_ROWS; band++) {
        self->has_failed |= !VR_PUSH(self->part->items[band], *primitive);
        self->uncounted++;
    }
    if (self->uncounted >= COUNTED_AT_ONCE)
        count_primitives(self);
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

bool vr_is_unclipped(const vr_recorded_entry *entry, vr_box box)
{
    const vr_half_lanes *columns = (const vr_half_lanes *)entry->to_clip.m;
    vr_vec3 half = vr_scale(vr_sub(box.max, box.min), 0.5f);
    vr_half_lanes centre = with_far_distance(vr_half_lanes_point(&entry->to_clip, vr_add(box.min, half)));
    vr_half_lanes reach = magnitudes(with_far_distance(columns[0])) * half.x +
                          magnitudes(with_far_distance(columns[1])) * half.y +
                          magnitudes(with_far_distance(columns[2])) * half.z;
    vr_half_lanes least = centre - reach, most = magnitudes(centre) + reach;
    return !entry->batch->clipped && centre[2] + reach[2] <= 0 && least[2] >= -2 * least[3] &&
           vr_max(most[0], most[1]) < VR_GUARD_BAND * least[3];
}

static void record_as(vr_recorder *self, vr_recorded_entry *entry, vr_write_mask writes)
{
    const vr_mat4 *projection = &self->projections[(writes & VR_WRITES_DEPTH) != 0];
    vr_half_lanes *columns = (vr_half_lanes *)entry->to_clip.m;
    for (size_t i = 0; i < 3; i++)
        columns[i] = vr_half_lanes_direction(projection, entry->to_eye.axes[i]);
    columns[3] = vr_half_lanes_point(projection, entry->to_eye.origin);
    entry->writes = writes;
    entry->mesh = entry->batch->mesh;
    const vr_glyph_run *run = vr_mesh_glyph_run(entry->item->mesh);
    if (run && vr_record_glyphs(self, entry, run))
        return;
    if (entry->mesh == &self->queue->labels) {
        entry->mesh = &self->coarse_glyphs;
        vr_mesh_reset(&self->coarse_glyphs);
        self->has_failed |= !vr_glyph_run_add_coarse(run, NULL, &self->coarse_glyphs);
        vr_mesh_measure(&self->coarse_glyphs);
    }
    if (self->has_failed)
        return;
    if (entry->mesh->primitive == VR_LINES)
        vr_record_lines(self, entry);
    else
        vr_record_triangles(self, entry);
}

static void record_entry(vr_recorder *self, const vr_queue_entry *queued, vr_write_mask writes)
{
    const vr_render_queue *queue = self->queue;
    vr_recorded_entry entry;
    entry.item = &queue->list->items.items[queued->item];
    entry.batch = &queue->batches.items[queued->batch];
    entry.appearance = vr_render_queue_appearance(queue, queued->appearance);
    entry.to_eye = vr_eye_basis(queue->camera, entry.item);
    entry.opacity = vr_opacity_in(queue->list, entry.item, &queue->slice);
    entry.is_lit = vr_is_lit(entry.appearance, entry.item->mesh);
    if (entry.is_lit)
        vr_prepare_lighting(self, &entry);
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
    count_primitives(self);
}

void vr_recorder_free(vr_recorder *self)
{
    vr_span_cache_free(&self->glyphs);
    vr_mesh_free(&self->coarse_glyphs);
    VR_FREE(self->corners);
    VR_FREE(self->cells);
}
