/* Orders what lies inside glass. By their centres alone, it could be drawn after the glass's near side. */
#pragma once

#include "draw/queue/render_queue.h"

typedef struct vr_nested_box {
    vr_basis box;
    float near_depth, far_depth; /* by which its near and its far side are sorted */
    bool is_glass;
} vr_nested_box;

/* Moves the depths of the largest glass boxes apart, until they enclose those of the boxes inside them. */
void vr_enclose_depths(vr_nested_box *boxes, size_t count);
