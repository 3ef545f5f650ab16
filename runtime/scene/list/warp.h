/* Subdivides meshes and maps them through warps. */
#pragma once

#include "scene/list/director.h"

/* A chain of warps, from the innermost out to the world. */
typedef struct vr_warp_chain {
    const vr_warp *warp;
    vr_mat4 after; /* from the warp into the next one out, or the world */
    const struct vr_warp_chain *outer;
} vr_warp_chain;

/* A clipping plane that is applied just before that warp of the chain. */
typedef struct vr_cut {
    vr_vec4 plane;
    const vr_warp_chain *before;
} vr_cut;

typedef VR_ARRAY(vr_vertex) vr_warp_vertices;

/* Scratch space, which is kept from mesh to mesh. */
typedef struct vr_warper {
    VR_ARRAY(vr_cut) cuts;
    vr_warp_vertices corners, spare; /* of whole primitives */
    uint64_t work, most_work; /* vertices processed, summed over the warps; past `most_work`, warping fails */
} vr_warper;

/* Makes the warped mesh, in world coordinates. `matrix` takes the mesh into the first warp. False when memory
 * runs out, or past `most_work`. */
bool vr_warp_mesh(vr_warper *warper, const vr_mesh *mesh, const vr_mat4 *matrix, const vr_warp_chain *warps,
                  vr_mesh *warped);
void vr_warper_free(vr_warper *warper);
