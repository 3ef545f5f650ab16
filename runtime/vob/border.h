/* Where a connection aims at a figure, and where it stops. */
#pragma once

#include "base/arena.h"
#include "base/maths/plane.h"
#include "vob/plan/plan.h"

/* In its system's frame. All zeroes leaves it to the system's size. */
typedef struct vr_border {
    bool is_set;
    uint32_t count;
    const vr_vec2 *points; /* a polygon; without one, the rectangle counts */
    vr_vec2 center, size;
} vr_border;

vr_vec2 vr_border_center(const vr_vob_plan *plan, uint32_t slot);
/* Zeroes if it has none. */
vr_vec2 vr_border_size(const vr_vob_plan *plan, uint32_t slot);
/* The share of a line from that centre, given in the slot's frame, that lies inside. It may be above 1. */
float vr_border_share_inside(const vr_vob_plan *plan, uint32_t slot, vr_vec2 line);
/* The slot's border as it is now, with its points in the arena. False when memory runs out. */
bool vr_border_freeze(const vr_vob_plan *plan, uint32_t slot, vr_arena *arena, vr_border *frozen);
