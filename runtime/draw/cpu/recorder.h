/* Projects, clips and lights the entries of a render queue, and adds them to the bands of a display list. */
#pragma once

#include "draw/cpu/display_list.h"
#include "draw/cpu/plain_frames.h"

#include <stdatomic.h>

/* Past this many, of 48 bytes each, a frame is left to OpenGL. */
enum { VR_MOST_PRIMITIVES = 8 << 20 };

/* A directional light, in eye coordinates. */
typedef struct vr_eye_light {
    vr_half_lanes towards, color;
} vr_eye_light;

/* One job's. All zeroes is a new one. */
typedef struct vr_recorder {
    /* The caller sets these. */
    const vr_render_queue *queue;
    vr_list_part *part;
    vr_sample_rect rect;
    vr_vec2 centre; /* of the viewport, in pixels */
    uint32_t samples;
    atomic_size_t *total; /* of the primitives in all parts */
    bool has_failed;      /* there are too many of those, or memory ran out */

    size_t uncounted;
    vr_span_cache glyphs;
    vr_mesh coarse_glyphs;
    VR_ARRAY(vr_half_lanes) corners; /* of a mesh, on the screen */
    VR_ARRAY(vr_half_mask) cells;    /* equal for those with no pixel centre, or no row, between them */
    vr_mat4 projections[2];          /* to pixels from the centre; [1] is for writing depth */
    uint32_t lighting;               /* the surroundings that these lights are of */
    vr_eye_light lights[VR_MOST_RASTER_LIGHTS];
    size_t light_count;
    vr_half_lanes ambient;
} vr_recorder;

void vr_record_entries(vr_recorder *self, const vr_sort_entry *order, size_t count, vr_write_mask writes);
void vr_recorder_free(vr_recorder *self);
