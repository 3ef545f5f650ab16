/* A bounding volume hierarchy over the triangles of one mesh. All zeroes is an empty one. */
#pragma once

#include "geom/mesh.h"

typedef struct vr_bvh_node {
    vr_box box;
    uint32_t first; /* a leaf's place in `triangles`, or the first of two branches */
    uint32_t count; /* of triangles; 0 unless it is a leaf */
} vr_bvh_node;

typedef struct vr_bvh {
    VR_ARRAY(vr_bvh_node) branches; /* the root is first */
    VR_ARRAY(uint32_t) triangles;
} vr_bvh;

enum { VR_BVH_DEPTH = 72 }; /* more than any tree has */

/* False, and empty, when memory runs out. */
bool vr_bvh_build(vr_bvh *tree, const vr_mesh *mesh);
void vr_bvh_free(vr_bvh *tree);
