/* Places the glyphs of upright text on the screen, to be painted from their spans. */
#include "draw/cpu/entry.h"

/* Whether its lines run from left to right along the picture's rows, all at one depth, and its glyphs are not
 * huge. */
static bool is_upright_text(const vr_recorded_entry *entry, const vr_glyph_run *run)
{
    const vr_vec3 *axes = entry->to_eye.axes;
    const float *m = entry->to_clip.m;
    if (!(m[0] > 0 && fabsf(axes[0].y) + fabsf(axes[0].z) + fabsf(axes[1].z) <= 1e-6f * fabsf(axes[0].x)) ||
        !vr_is_unclipped(entry, entry->item->mesh->box))
        return false;
    for (size_t i = 0; i < run->glyphs.count; i++) {
        vr_vec2 scale = run->glyphs.items[i].scale;
        if (!(scale.x > 0 && fabsf(scale.y * m[5]) <= VR_LARGEST_SPANNED_EM * m[15]))
            return false;
    }
    return true;
}

bool vr_record_glyphs(vr_recorder *self, const vr_recorded_entry *entry, const vr_glyph_run *run)
{
    if (!is_upright_text(entry, run))
        return false;
    const float *m = entry->to_clip.m;
    bool is_front = (m[5] < 0) != entry->batch->mirrored;
    vr_screen_primitive primitive = {.kind = VR_UPRIGHT_GLYPH};
    if (vr_is_culled_side(entry->batch, is_front) ||
        !vr_color_primitive(self, entry, NULL, is_front, &primitive))
        return true;
    float rate = 1 / m[15], rows = (float)self->samples;
    vr_vec3 origin = {m[12] * rate + self->centre.x, (m[13] * rate + self->centre.y) * rows + VR_ROW_ORIGIN,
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
        vr_add_to_bands(self, &primitive, vr_min(top, bottom), vr_max(top, bottom));
    }
    return true;
}
