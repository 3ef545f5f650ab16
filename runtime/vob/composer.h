/* The state of composing one picture. An early vob is the source's, and a late one the destination's. */
#pragma once

#include "vob/transition.h"

typedef struct vr_composer {
    vr_transition *transition;
    const vr_vob_plan *plan;
    vr_end leading;
    float fraction; /* of all pairs, if there is no stagger */
    /* By the early vob. The layers of a late vob are the early ones that it is paired with. */
    uint32_t *paired, *next_layer;
    /* By the late vob. Its twin is the layer that it is drawn as one with. */
    uint32_t *first_layer, *twin;
    uint32_t *cursors; /* by the destination's system: the ordinal after that of the vob last paired */
} vr_composer;

static inline const vr_vob *vr_composer_vob(const vr_composer *c, vr_end side, uint32_t vob)
{
    return &c->plan->scenes[side]->map.items[vob];
}

static inline uint32_t vr_composer_owner(const vr_composer *c, vr_end side, uint32_t vob)
{
    return c->plan->scenes[side]->owners.items[vr_composer_vob(c, side, vob)->system];
}

/* Fills in the pairs, which start as VR_NONE. */
void vr_pair_vobs(const vr_composer *c, vr_vob_comparer *compare, void *user);
/* Most large transitions only move things. If each vob is whole and has its twin at its own place in its
 * system, this fills in `paired` and `twin` in one pass. Otherwise it is false, and leaves them to be reset.
 */
bool vr_pair_one_to_one(const vr_composer *c, vr_vob_comparer *compare, void *user);
