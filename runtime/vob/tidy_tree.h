/* Reingold and Tilford's tidy trees, for nodes of any size. */
#pragma once

#include "base/maths/plane.h"

#include <stdint.h>

typedef struct vr_tree_node {
    uint32_t parent; /* or VR_NONE. A cycle is cut above its first node. */
    vr_vec2 size;
    vr_vec2 center; /* the result: levels run down from 0 */
} vr_tree_node;

/* Siblings, and the roots, keep their order from left to right. False when memory runs out. */
bool vr_tidy_tree(vr_tree_node *nodes, uint32_t count, vr_vec2 gap);
