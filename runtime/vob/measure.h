/* Measures the states and velocities of a frozen scene's systems. Velocities are central differences. */
#pragma once

#include "vob/scene.h"

typedef struct vr_freezing {
    float pace; /* the next transition's duration over this one's */
    /* For scenes that move by themselves, else NULL: sets their parameters to what they are `by` later than
     * now, in units of t. The last call is with 0. */
    void (*shift)(void *user, float by);
    void *user;
} vr_freezing;

/* Both are false when memory runs out. */

/* Fills in the parameters, and the maps of the systems that have nothing else. `frozen_of` is by slot. */
bool vr_measure_frozen(vr_vob_plan *plan, const uint32_t *frozen_of, const vr_freezing *how,
                       vr_vob_scene *frozen);
/* Fills in the other maps, which only a point-wise pair needs. */
bool vr_measure_other_maps(vr_vob_scene *frozen);
