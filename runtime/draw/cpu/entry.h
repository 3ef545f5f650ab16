/* What the files that record an entry share. */
#pragma once

#include "draw/cpu/recorder.h"

/* Rows lie at whole numbers. The rest gives a row on a shape's edge to the shape above, as the driver does.
 */
#define VR_ROW_ORIGIN (-0.5f + 1.0f / 256)

/* One entry, for one kind of writing. */
typedef struct vr_recorded_entry {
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
} vr_recorded_entry;

static inline vr_half_lanes vr_half_lanes_of(vr_vec3 v)
{
    return (vr_half_lanes){v.x, v.y, v.z, 0};
}

static inline bool vr_is_culled_side(const vr_draw_batch *batch, bool is_front)
{
    return batch->faces == (is_front ? VR_BACK_FACES : VR_FRONT_FACES);
}

/* recorder.c */
/* Adds it to each band that has a row from `top` to `bottom`. */
void vr_add_to_bands(vr_recorder *self, const vr_screen_primitive *primitive, float top, float bottom);
/* Whether nothing cuts that box of the entry's mesh. */
bool vr_is_unclipped(const vr_recorded_entry *entry, vr_box box);

/* colors.c */
/* Call for a lit entry, once `to_eye` is set. */
void vr_prepare_lighting(vr_recorder *self, vr_recorded_entry *entry);
/* Sets the colour and the writing of a face with those vertices, which are NULL for glyphs. False if it is
 * discarded. */
bool vr_color_primitive(const vr_recorder *self, const vr_recorded_entry *entry, const uint32_t *vertices,
                        bool is_front, vr_screen_primitive *primitive);

/* meshes.c */
void vr_record_triangles(vr_recorder *self, const vr_recorded_entry *entry);
void vr_record_lines(vr_recorder *self, const vr_recorded_entry *entry);

/* text.c: false, having done nothing, if the glyphs must be drawn as triangles. */
bool vr_record_glyphs(vr_recorder *self, const vr_recorded_entry *entry, const vr_glyph_run *run);
