/* Bends meshes through maps that are no matrices. */
#pragma once

#include "scene/list/director.h"

/* One warp on the way to the world. */
typedef struct vr_bend {
    const vr_warp *warp;
    vr_mat4 after; /* from the warp into the next one out, or the world */
    const struct vr_bend *outer;
} vr_bend;

/* A clipping plane in the space that a bend takes its points from. */
typedef struct vr_cut {
    vr_vec4 plane;
    const vr_bend *before;
} vr_cut;

typedef struct vr_corner {
    vr_vec3 position, normal;
    vr_vec4 color;
    vr_vec2 texcoord;
} vr_corner;

typedef VR_ARRAY(vr_corner) vr_corners;

/* Keeps its memory between meshes. */
typedef struct vr_bender {
    VR_ARRAY(vr_cut) cuts;
    vr_corners corners, spare; /* of whole primitives */
    uint64_t work, most_work;  /* corners, counted at each bend; past the most, bending fails */
} vr_bender;

/* Makes `bent`, in world coordinates. `matrix` leads into the first bend. False when memory runs out, or past
 * `most_work`. */
bool vr_bend_mesh(vr_bender *bender, const vr_mesh *mesh, const vr_mat4 *matrix, const vr_bend *bend,
                  vr_mesh *bent);
void vr_bender_free(vr_bender *bender);
