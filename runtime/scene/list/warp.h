/* Bends meshes through maps that are no matrices. */
#pragma once

#include "scene/list/director.h"

/* One warp on the way to the world. */
typedef struct vr_warp_chain {
    const vr_warp *warp;
    vr_mat4 after; /* from the warp into the next one out, or the world */
    const struct vr_warp_chain *outer;
} vr_warp_chain;

/* A clipping plane in the space that a bend takes its points from. */
typedef struct vr_cut {
    vr_vec4 plane;
    const vr_warp_chain *before;
} vr_cut;

typedef struct vr_warp_vertex {
    vr_vec3 position, normal;
    vr_vec4 color;
    vr_vec2 texcoord;
} vr_warp_vertex;

typedef VR_ARRAY(vr_warp_vertex) vr_warp_vertices;

/* Keeps its memory between meshes. */
typedef struct vr_warper {
    VR_ARRAY(vr_cut) cuts;
    vr_warp_vertices corners, spare; /* of whole primitives */
    uint64_t work, most_work;        /* corners, counted at each bend; past the most, bending fails */
} vr_warper;

/* Makes `bent`, in world coordinates. `matrix` leads into the first bend. False when memory runs out, or past
 * `most_work`. */
bool vr_warp_mesh(vr_warper *warper, const vr_mesh *mesh, const vr_mat4 *matrix, const vr_warp_chain *bend,
                  vr_mesh *bent);
void vr_warper_free(vr_warper *warper);
