/* Pairs the systems of a source scene with those of a destination. */
#pragma once

#include "base/array.h"

typedef struct vr_vob_scene vr_vob_scene;

typedef enum vr_end { VR_SOURCE, VR_DESTINATION } vr_end;

static inline vr_end vr_other_end(vr_end side)
{
    return side == VR_SOURCE ? VR_DESTINATION : VR_SOURCE;
}

typedef enum vr_pair_kind {
    VR_PAIR_KIND_PARAMETERWISE,
    VR_PAIR_KIND_POINTWISE,
    VR_PAIR_KIND_ENTERING,
    VR_PAIR_KIND_LEAVING
} vr_pair_kind;

/* All zeroes is an empty one. */
typedef struct vr_pairing {
    vr_vob_scene *scenes[2];
    VR_ARRAY(uint32_t) partners[2]; /* by side and system: its match on the other side, or VR_NONE */
    VR_ARRAY(uint32_t) overruled;   /* forced matches that share an end with an earlier one */
    VR_ARRAY(uint32_t) waiting;
} vr_pairing;

static inline void vr_pairing_join(const vr_pairing *pairing, uint32_t source, uint32_t destination)
{
    pairing->partners[VR_SOURCE].items[source] = destination;
    pairing->partners[VR_DESTINATION].items[destination] = source;
}

/* Both take finished scenes, and are false when memory runs out. The first makes the forced matches only. */
bool vr_pairing_force(vr_pairing *pairing, vr_vob_scene *source, vr_vob_scene *destination);
bool vr_pairing_make(vr_pairing *pairing, vr_vob_scene *source, vr_vob_scene *destination);
void vr_pairing_free(vr_pairing *pairing);
