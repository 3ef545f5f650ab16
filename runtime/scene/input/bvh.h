/* A bounding-volume tree over the triangles of one mesh. All zeroes is an empty one. */
#pragma once

#include "geom/mesh.h"

typedef struct vr_tree_branch {
    vr_box box;
    uint32_t first; /* a leaf's place in `triangles`, or the first of two branches */
    uint32_t count; /* of triangles; 0 unless it is a leaf */
} vr_tree_branch;

typedef struct vr_triangle_tree {
    VR_ARRAY(vr_tree_branch) branches; /* the root is first */
    VR_ARRAY(uint32_t) triangles;
} vr_triangle_tree;

enum { VR_TREE_DEPTH = 72 }; /* more than any tree has */

/* False, and empty, when memory runs out. */
bool vr_triangle_tree_build(vr_triangle_tree *tree, const vr_mesh *mesh);
void vr_triangle_tree_free(vr_triangle_tree *tree);
