/* A transition between two vob scenes: where everything is, what is drawn, and freezing that into a scene. */
#pragma once

#include "vob/measure.h"

/* One thing to draw: a vob of either scene, or one of each that are drawn as one. */
typedef struct vr_drawn {
    uint32_t vobs[2]; /* by side, or VR_NONE */
    vr_end side;      /* the side whose vob is drawn */
    uint32_t slot;
    uint32_t owner;     /* the slot of the system whose content it is */
    float share;        /* of the destination's material, from 0 to 1 */
    float progress;     /* below 1 while it is being drawn on or off */
    uint32_t ordinal;   /* which the layers of one cross-fade share */
    vr_interval weight; /* its part of a cross-fade */
    vr_interval fade;   /* that, within its system's; never empty */
} vr_drawn;

/* For those who paint one vob over another, and cannot mix pictures: in a cross-fade, the new comes in over
 * the old during the first half, and the old goes during the second. */
static inline float vr_drawn_opacity(const vr_drawn *drawn)
{
    return vr_min(1, 2 * drawn->weight.length) * (drawn->fade.length / drawn->weight.length);
}

/* All zeroes is an empty one. */
typedef struct vr_transition {
    vr_pairing pairing;
    vr_vob_plan plan;
    uint64_t generations[2];
    bool is_matched;
    uint64_t matchings; /* grows when the slots change */

    bool lists_all;                    /* the picture also gets the vobs that do not show now */
    VR_ARRAY(vr_drawn) picture;        /* bottom first */
    bool is_one_to_one;                /* each vob of it is a whole pair of twins */
    bool takes_plain_paths;            /* for tests: it is never taken to be that */
    VR_ARRAY(uint32_t) frozen_of_slot; /* after freezing: the new scene's system, or VR_NONE */
    VR_ARRAY(uint32_t) scratch;
    VR_ARRAY(float) pivots; /* scratch for composing */
} vr_transition;

/* All that return a bool are false when memory runs out. */

/* Matches the scenes anew if they are others or were finished again, and evaluates at that clock. */
bool vr_transition_seek(vr_transition *transition, vr_vob_scene *source, vr_vob_scene *destination,
                        const vr_vob_clock *clock);
void vr_transition_free(vr_transition *transition);

/* The rest need a seek that succeeded, and scenes that are unchanged since. */

/* The destination's system with that key path, else the source's, else VR_NONE. */
uint32_t vr_transition_find(const vr_transition *transition, const char *const *keys, size_t count);
vr_pair_kind vr_transition_pair_kind(const vr_transition *transition, uint32_t slot);
/* The opacity that a presence gives. */
float vr_transition_fade(const vr_transition *transition, vr_presence presence);
/* Of a keyed system: that, times the `opacity` of it and of the systems around it. */
float vr_transition_opacity(const vr_transition *transition, uint32_t slot);
static inline bool vr_transition_has_opacities(const vr_transition *transition)
{
    return transition->plan.scenes[VR_SOURCE]->opacities.count +
               transition->plan.scenes[VR_DESTINATION]->opacities.count >
           0;
}
/* Where an interval of that length lies for the system. What enters is at the start of the whole and what
 * leaves at the end, so the two are mixed. */
vr_interval vr_transition_interval(const vr_transition *transition, uint32_t slot, float length);
/* The side whose order, sensors and lights count now. */
static inline vr_end vr_transition_side(const vr_transition *transition)
{
    return vr_clock_fraction(&transition->plan.clock) < 0.5f ? VR_SOURCE : VR_DESTINATION;
}

/* Two vobs that are the same, or differ only in what can be blended, can be drawn as one. */
typedef enum vr_likeness { VR_UNLIKE, VR_BLENDABLE, VR_SAME } vr_likeness;
typedef vr_likeness vr_vob_comparer(uint32_t source, uint32_t destination, void *user);

/* Fills `picture`. */
bool vr_transition_compose(vr_transition *transition, vr_vob_comparer *compare, void *user);

enum { VR_MOST_CLIPS = 32 };

/* After composing: the slots of the boxes that clip a system now, innermost first. Returns their count. */
size_t vr_transition_clips(const vr_transition *transition, vr_end side, uint32_t system,
                           uint32_t boxes[VR_MOST_CLIPS]);

/* After composing: makes a source scene with the transition's present positions and velocities. Its vobs are
 * those of `picture`, in order. */
bool vr_transition_freeze(vr_transition *transition, const vr_freezing *how, vr_vob_scene *frozen);

/* After composing: whether the source is frozen already, and freezing would give it again but for its
 * parameters. So it is in a stream of interruptions, which is where their cost counts. */
bool vr_transition_can_refreeze(const vr_transition *transition);
/* Then this gives the source the present positions and velocities. `spare` is another frozen scene, or an
 * empty one, whose memory it trades with. */
bool vr_transition_refreeze(vr_transition *transition, const vr_freezing *how, vr_vob_scene *spare);
