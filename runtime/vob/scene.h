/* A vob scene: a coorder, a matcher, and the map of which vobs lie in which system. Here a vob is only its
 * index in the map; how it is drawn is the caller's business. */
#pragma once

#include "base/maths/interval.h"
#include "vob/border.h"
#include "vob/matcher.h"
#include "vob/morph/parts.h"
#include "vob/plan/plan.h"

typedef struct vr_vob {
    uint32_t system;
    uint32_t
        ordinal; /* among its owner's vobs. In a frozen scene, the vobs of one cross-fade share an ordinal. */
    vr_interval weight; /* its part of a cross-fade; else the whole */
} vr_vob;

/* A box that clips, and the next one out or VR_NONE. */
typedef struct vr_clipper {
    uint32_t box, outer;
} vr_clipper;

/* A frozen system's map, and its derivative by the next transition's t. */
typedef struct vr_frozen_map {
    vr_spacemap map, rate;
} vr_frozen_map;

/* All zeroes is an unfinished one without even a root. */
struct vr_vob_scene {
    vr_coorder coorder;
    vr_matcher matcher;
    VR_ARRAY(vr_vob) map; /* in drawing order */
    uint64_t generation;  /* grows each time it is finished, or a key is renamed */
    bool has_connections;
    VR_ARRAY(vr_loose_part) loose_parts;

    /* By system. Each is empty if no system needs it. */
    VR_ARRAY(vr_timing) timings;
    VR_ARRAY(float) opacities;
    VR_ARRAY(vr_border) borders;

    /* Set by vr_vob_scene_index; by system, unless noted. */
    bool is_indexed;
    VR_ARRAY(uint32_t) owners;      /* the nearest at or above it that has an identity */
    VR_ARRAY(uint32_t) owned;       /* the vobs, by owner and ordinal */
    VR_ARRAY(uint32_t) first_owned; /* into those, with one more at the end */
    VR_ARRAY(vr_clipper) clippers;
    VR_ARRAY(uint32_t) clipper_of; /* the innermost, or VR_NONE; empty if there are none */

    vr_vob_plan alone;
    bool is_planned;

    bool is_frozen;
    uint32_t first_leaver;           /* this and the later systems were leaving when it froze */
    VR_ARRAY(vr_interval) presences; /* by system; empty if all are whole, as in any other scene */
    VR_ARRAY(vr_frozen_map) maps;    /* by system; until it is evaluated, only for a VR_SYSTEM_FROZEN */
    VR_ARRAY(vr_quad) rates;         /* of the coorder's parameters */
    vr_arena distortions;            /* and the points of borders */
};

static inline vr_interval vr_vob_scene_presence(const vr_vob_scene *scene, uint32_t system)
{
    return scene->presences.count > 0 ? scene->presences.items[system] : VR_WHOLE_INTERVAL;
}

static inline uint32_t vr_vob_scene_size(const vr_vob_scene *scene)
{
    return (uint32_t)scene->coorder.systems.count;
}

/* The system that it lies in: its parent. But a connection starts at its parent's edge, so it lies beside
 * that. */
static inline uint32_t vr_vob_scene_outer(const vr_vob_scene *scene, uint32_t system)
{
    const vr_system *systems = scene->coorder.systems.items;
    uint32_t parent = systems[system].parent;
    return systems[system].type == VR_SYSTEM_CONNECTION ? systems[parent].parent : parent;
}

/* All that return a bool are false when memory runs out. */

/* Leaves only the root. */
bool vr_vob_scene_reset(vr_vob_scene *scene);
/* Leaves only the root, and finishes it. */
bool vr_vob_scene_make_empty(vr_vob_scene *scene);
/* Adds a system with no key to the coorder and the matcher. Its index is the size before. */
bool vr_vob_scene_add(vr_vob_scene *scene, vr_system_type type, uint32_t parent);
bool vr_vob_scene_put(vr_vob_scene *scene, uint32_t system);
/* Call after any change but of parameters, once the matcher is finished and determining systems are set. */
bool vr_vob_scene_finish(vr_vob_scene *scene);
/* Builds the indices that only drawing needs. */
bool vr_vob_scene_index(vr_vob_scene *scene);
/* Evaluates the scene on its own, for vr_vob_scene_map and vr_vob_scene_is_distorted. */
bool vr_vob_scene_evaluate(vr_vob_scene *scene);
/* Frees what it holds. */
void vr_vob_scene_dispose(vr_vob_scene *scene);

static inline vr_spacemap vr_vob_scene_map(const vr_vob_scene *scene, uint32_t system)
{
    if (scene->is_frozen)
        return scene->maps.items[system].map;
    return vr_vob_plan_map(&scene->alone, scene->alone.slots[VR_DESTINATION].items[system]);
}

static inline bool vr_vob_scene_is_distorted(const vr_vob_scene *scene, uint32_t system)
{
    if (scene->is_frozen)
        return scene->maps.items[system].map.distortion || scene->maps.items[system].rate.distortion;
    return scene->alone.distortions.count && vr_vob_scene_map(scene, system).distortion;
}

/* What keeps a matched pair from going parameter-wise. */
typedef enum vr_obstacle {
    VR_OBSTACLE_NONE,
    VR_OBSTACLE_TYPE,
    VR_OBSTACLE_PARENT,
    VR_OBSTACLE_DETERMINING
} vr_obstacle;

static inline bool vr_is_translation(unsigned type)
{
    return type == VR_SYSTEM_TRANSLATE || type == VR_SYSTEM_BOX;
}

/* `partners` are the destination's. */
static inline vr_obstacle vr_obstacle_between(const vr_system *from, const vr_system *to,
                                              const uint32_t *partners)
{
    if (from->type != to->type && !(vr_is_translation(from->type) && vr_is_translation(to->type)))
        return VR_OBSTACLE_TYPE;
    if (partners[to->parent] != from->parent)
        return VR_OBSTACLE_PARENT;
    if (to->determining == VR_NONE || from->determining == VR_NONE)
        return to->determining == from->determining ? VR_OBSTACLE_NONE : VR_OBSTACLE_DETERMINING;
    return partners[to->determining] == from->determining ? VR_OBSTACLE_NONE : VR_OBSTACLE_DETERMINING;
}

static inline vr_obstacle vr_pairing_obstacle(const vr_pairing *pairing, uint32_t destination)
{
    const uint32_t *partners = pairing->partners[VR_DESTINATION].items;
    return vr_obstacle_between(&pairing->scenes[VR_SOURCE]->coorder.systems.items[partners[destination]],
                               &pairing->scenes[VR_DESTINATION]->coorder.systems.items[destination],
                               partners);
}
