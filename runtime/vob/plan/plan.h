/* A plan is a scene, or a matched pair of scenes, compiled for fast evaluation: steps of the same kind are
 * sorted into runs over packed arrays. Each step computes one system or pair, and its index is called that
 * system's slot. Slot 0 is the root. */
#pragma once

#include "vob/clock.h"
#include "vob/coorder.h"
#include "vob/pairing.h"
#include "vob/spacemap.h"

/* Steps are of a system's type, or of one of these. */
enum {
    VR_STEP_POINTWISE = VR_SYSTEM_TYPE_COUNT, /* its parameters are a vr_affine to the scene's frame */
    VR_STEP_DISTORTED_POINTWISE,              /* it has none */
    VR_STEP_KIND_COUNT
};

typedef struct vr_step_run {
    uint32_t first, count;
    uint32_t packed; /* where its parameters start */
    uint32_t arcs;   /* for transforms that blend */
    uint8_t kind, quads;
    bool blends;  /* else its parameters are those in `to` */
    bool at_root; /* the root is the parent of all */
    bool is_row;  /* both scenes hold its parameters in its order, so they are not packed */
} vr_step_run;

typedef struct vr_step {
    uint32_t systems[2]; /* by side; either may be VR_NONE */
} vr_step;

/* How far a system has entered, and in what way. */
typedef struct vr_presence {
    float amount;
    vr_entrance way;
    const vr_timing *timing; /* whose way that is */
    bool rides;              /* it only comes along with its parent */
    bool carries;            /* so do the unmatched systems in it that have no way of their own */
} vr_presence;

/* All zeroes is an empty one. */
typedef struct vr_vob_plan {
    vr_vob_scene *scenes[2]; /* a plan of one scene has no source */
    uint64_t revisions[2];   /* of the parameters as packed */
    VR_ARRAY(vr_step_run) runs;
    VR_ARRAY(uint32_t) slots[2]; /* by side and system */
    VR_ARRAY(vr_quad) from, to, rates;
    VR_ARRAY(vr_quad) arcs; /* the angles of a transform's two rotations, then 1 / sinc of each */
    bool has_rates, has_pointwise;
    bool has_timing; /* some system has its own */

    /* By slot. */
    VR_ARRAY(vr_step) steps;
    VR_ARRAY(uint32_t) parents;
    VR_ARRAY(uint32_t)
    basis_of;              /* with no timing, a system that only moves its origin shares its parent's basis */
    VR_ARRAY(float) turns; /* for stagger; empty until needed */
    VR_ARRAY(vr_presence) presences; /* empty unless `has_timing` */
    VR_ARRAY(vr_quad) origins;
    VR_ARRAY(const vr_distortion *) distortions; /* empty unless there is a fisheye */

    VR_ARRAY(vr_axes) bases;
    VR_ARRAY(vr_distortion) distortion_room;
    VR_ARRAY(uint32_t) leavers, buckets; /* scratch for compiling */

    vr_vob_clock clock; /* as evaluated */
    bool is_evaluated;
    bool has_non_finite; /* some result is not finite */
} vr_vob_plan;

/* These are false when memory runs out. The plan refers to the scenes, but not to the pairing. */
bool vr_vob_plan_pair(vr_vob_plan *plan, const vr_pairing *pairing);
bool vr_vob_plan_single(vr_vob_plan *plan, vr_vob_scene *scene);
/* Reads changed parameters and computes every slot, unless nothing has changed. */
bool vr_vob_plan_evaluate(vr_vob_plan *plan, const vr_vob_clock *clock);
void vr_vob_plan_free(vr_vob_plan *plan);

/* The rest read the latest evaluation. */
static inline vr_spacemap vr_vob_plan_map(const vr_vob_plan *plan, uint32_t slot)
{
    return (vr_spacemap){{plan->bases.items[plan->basis_of.items[slot]], plan->origins.items[slot]},
                         plan->distortions.count ? plan->distortions.items[slot] : NULL};
}

static inline bool vr_vob_plan_is_placed(const vr_vob_plan *plan, uint32_t slot)
{
    return vr_all_finite(vr_axes_non_finite(&plan->bases.items[plan->basis_of.items[slot]]) |
                         vr_quad_non_finite(plan->origins.items[slot]));
}

/* timing.c */
/* The destination's, if it has one. */
const vr_timing *vr_vob_plan_timing(const vr_vob_plan *plan, uint32_t slot);
float vr_vob_plan_own_fraction(const vr_vob_plan *plan, uint32_t slot);
/* Of a system that has an identity, from 0 to 1 as it enters. */
vr_presence vr_vob_plan_presence(const vr_vob_plan *plan, uint32_t slot);
/* What its `opacity` field comes to, apart from that of vr_vob_plan_outer. */
float vr_vob_plan_own_opacity(const vr_vob_plan *plan, uint32_t slot);
/* That, times those of all the slots around it. */
float vr_vob_plan_opacity(const vr_vob_plan *plan, uint32_t slot);
/* The slot that it lies in: its parent, but a connection lies beside that. */
uint32_t vr_vob_plan_outer(const vr_vob_plan *plan, uint32_t slot);

/* Whether all slots have the same fraction. */
static inline bool vr_vob_plan_is_in_step(const vr_vob_plan *plan)
{
    return plan->clock.stagger == 0 && !plan->has_timing;
}

/* The slot's own eased fraction. */
static inline float vr_vob_plan_fraction(const vr_vob_plan *plan, uint32_t slot)
{
    const vr_vob_clock *clock = &plan->clock;
    if (clock->t == 0 || clock->t == 1)
        return clock->t;
    return vr_vob_plan_is_in_step(plan) ? vr_clock_fraction(clock) : vr_vob_plan_own_fraction(plan, slot);
}

/* The side whose system tells the slot's inputs: the destination, if it has one. */
static inline vr_end vr_vob_plan_side(const vr_vob_plan *plan, uint32_t slot)
{
    return plan->steps.items[slot].systems[VR_DESTINATION] != VR_NONE ? VR_DESTINATION : VR_SOURCE;
}

/* VR_NONE if it has none. A point-wise pair does not use it. */
uint32_t vr_vob_plan_determining(const vr_vob_plan *plan, uint32_t slot);
vr_quad vr_vob_plan_size(const vr_vob_plan *plan, uint32_t slot);
/* The slot must have a system at that end. */
vr_quad vr_vob_plan_size_at(const vr_vob_plan *plan, vr_end side, uint32_t slot);
/* Not for slot 0. */
const vr_step_run *vr_vob_plan_run_of(const vr_vob_plan *plan, uint32_t slot);
/* The blended parameters of `count` steps of a run. The result may lie in `room`. */
const vr_quad *vr_vob_plan_blend(const vr_vob_plan *plan, const vr_step_run *run, uint32_t slot,
                                 uint32_t count, vr_quad *room);

/* Private to this folder. */
/* Call when the slot has been placed: works out its presence, and grows or slides it by that. */
void vr_vob_plan_enter(vr_vob_plan *plan, const vr_step_run *run, uint32_t slot);
static inline float vr_vob_plan_arc(const vr_vob_plan *plan, uint32_t slot)
{
    return plan->clock.arc + (plan->has_timing ? vr_vob_plan_timing(plan, slot)->arc : 0);
}
static inline bool vr_only_moves_origin(unsigned kind)
{
    return kind == VR_SYSTEM_IDENTITY || kind == VR_SYSTEM_TRANSLATE || kind == VR_SYSTEM_BOX ||
           kind == VR_SYSTEM_POLAR;
}
void vr_vob_plan_pack_run(vr_vob_plan *plan, vr_step_run *run);
/* The parameters of a run's steps at that end. */
const vr_quad *vr_vob_plan_parameters(const vr_vob_plan *plan, const vr_step_run *run, vr_end side);
/* Only with `has_rates`. */
const vr_quad *vr_vob_plan_rates(const vr_vob_plan *plan, const vr_step_run *run);
/* False when memory runs out. */
bool vr_vob_plan_repack(vr_vob_plan *plan);
/* What an arc adds to the middle of a move by `travel`, at fraction f. */
static inline vr_quad vr_arc_offset(vr_quad travel, float arc, float f)
{
    return (vr_quad){-travel[1], travel[0], 0, 0} * (4 * arc * f * (1 - f));
}
/* Computes a step that depends on more than its parent's matrix. Returns what is left of `room`, the storage
 * for distortions. */
vr_distortion *vr_vob_plan_place_special(vr_vob_plan *plan, const vr_step_run *run, uint32_t slot,
                                         const vr_quad *parameters, vr_distortion *room);
