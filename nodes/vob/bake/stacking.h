/* X3D has no drawing order. So each flat shape that lies on others is lifted off them, by too little to see.
 */
#pragma once

#include "nodes/vob/bake/clip.h"

/* The parts of a segment in which the lifts stay the same. The order changes at the half. */
typedef enum vr_bake_phase {
    VR_AT_START,
    VR_FIRST_HALF,
    VR_SECOND_HALF,
    VR_AT_END,
    VR_PHASE_COUNT
} vr_bake_phase;

typedef struct vr_stacked_shape {
    vr_box face;                  /* its front, in its own frame; empty unless it is flat */
    bool is_nested;               /* a player, whose content may lie anywhere in its plane */
    vr_box swept[VR_PHASE_COUNT]; /* by its face, in the animator's frame */
    float lifts[VR_PHASE_COUNT];
} vr_stacked_shape;

vr_stacked_shape vr_stacked_shape_of(const vr_vob_view *view, uint32_t vob);
/* The lift from one shape to the next, for the size of the clip's scenes. */
float vr_stacking_step(const vr_bake_clip *clip);
/* Sets the lifts of the shapes, which are given bottom first. */
void vr_stack_shapes(vr_stacked_shape *const *shapes, size_t count, vr_bake_phase phase, float step);
