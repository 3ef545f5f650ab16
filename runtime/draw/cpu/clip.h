/* Cuts triangles and lines to what can be seen. It works in a mesh's own frame. */
#pragma once

#include "draw/cpu/plain_frames.h"

/* Corners are kept within this many pixels of the viewport's centre. */
#define VR_GUARD_BAND 8000.0f

enum {
    VR_MOST_CLIPPING_PLANES = 6 + VR_MOST_RASTER_PLANES,
    VR_MOST_CLIPPED_CORNERS = 3 + VR_MOST_CLIPPING_PLANES
};

typedef struct vr_clip_volume {
    double planes[VR_MOST_CLIPPING_PLANES][4];
    size_t count;
} vr_clip_volume;

typedef struct vr_clipped_corner {
    double at[3];
    uint32_t vertex; /* VR_NONE if a plane made it */
} vr_clipped_corner;

/* `to_clip` gives pixels from the centre, times w. With a list, the item's clip planes count too. */
void vr_clip_volume_begin(vr_clip_volume *self, const vr_mat4 *to_clip, const vr_draw_list *list,
                          const vr_draw_item *item);
/* Takes two corners or three, and returns how many are left. */
size_t vr_clip_corners(const vr_clip_volume *self, vr_clipped_corner corners[VR_MOST_CLIPPED_CORNERS],
                       size_t count);
