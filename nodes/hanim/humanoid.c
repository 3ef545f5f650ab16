/* HAnimHumanoid. It deforms its skin and plays its motions at the end of the cascade. */
#include "geom/skin.h"
#include "nodes/hanim/motion.h"

#include <inttypes.h>
#include <string.h>

/* clang-format off */
#define POINTS "Coordinate|CoordinateDouble"
#define HUMANOID_FIELDS(F)                                                                                   \
    VR_BOUNDED_FIELDS(F)                                                                                     \
    VR_POSE_FIELDS(F)                                                                                        \
    VR_HANIM_NAME_FIELDS(F)                                                                                  \
    F(INOUT, MFString,   info,                  "[]")                                                        \
    F(INOUT, SFString,   version,               "\"2.0\"")                                                   \
    F(INOUT, SFInt32,    loa,                   "-1",   .range = "[-1,4]")                                   \
    F(INOUT, SFString,   skeletalConfiguration, "\"BASIC\"")                                                 \
    F(INOUT, MFNode,     skeleton,              "[]",   .accepts = "HAnimJoint|HAnimSite", .alias = "humanoidBody") \
    F(INOUT, SFNode,     skinCoord,             "NULL", .accepts = POINTS)                                   \
    F(INOUT, SFNode,     skinNormal,            "NULL", .accepts = "X3DNormalNode")                          \
    F(INOUT, SFNode,     skinBindingCoords,     "NULL", .accepts = POINTS, .alias = "skinBindingCoord")      \
    F(INOUT, SFNode,     skinBindingNormals,    "NULL", .accepts = "X3DNormalNode", .alias = "skinBindingNormal") \
    F(INOUT, MFNode,     skin,                  "[]",   .accepts = "X3DChildNode|IndexedFaceSet")            \
    F(INOUT, MFNode,     joints,                "[]",   .accepts = "HAnimJoint")                             \
    F(INOUT, MFNode,     segments,              "[]",   .accepts = "HAnimSegment")                           \
    F(INOUT, MFNode,     sites,                 "[]",   .accepts = "HAnimSite")                              \
    F(INOUT, MFNode,     viewpoints,            "[]",   .accepts = "HAnimSite|X3DViewpointNode")             \
    F(INOUT, MFNode,     motions,               "[]",   .accepts = "HAnimMotion")                            \
    F(INOUT, MFBool,     motionsEnabled,        "[]")                                                        \
    F(INOUT, MFVec3f,    jointBindingPositions, "[]",   .quantity = VR_LENGTH)                               \
    F(INOUT, MFRotation, jointBindingRotations, "[]")                                                        \
    F(INOUT, MFVec3f,    jointBindingScales,    "[]")
/* clang-format on */

/* Bone 0 is the humanoid itself. Parents come before their children. */
typedef struct bone {
    vr_hanim_joint *joint;
    uint32_t parent;
    vr_mat4 binding; /* takes the skin into the joint's frame */
    vr_mat4 matrix;  /* and that to the humanoid's */
} bone;

typedef struct humanoid {
    VR_NODE_MEMBERS(HUMANOID_FIELDS)
    bool is_rigged;
    vr_dependencies dependencies;
    VR_ARRAY(bone) bones;
    VR_ARRAY(vr_mat4) skin_matrices; /* by bone */
    VR_ARRAY(vr_motion_binding) bindings;
    vr_skin weights;
} humanoid;

static void unrig(vr_node *node)
{
    humanoid *self = (humanoid *)node;
    self->is_rigged = false;
    vr_dependencies_free(&self->dependencies);
    for (size_t i = 0; i < self->bindings.count; i++)
        VR_FREE(self->bindings.items[i].tracks);
    VR_FREE(self->bindings);
    VR_FREE(self->bones);
    VR_FREE(self->skin_matrices);
    vr_skin_free(&self->weights);
}

/* `numbers` has the bone of each joint, so one that is used again, or inside itself, counts once. */
static bool list_bones(humanoid *self, vr_map *numbers)
{
    if (!VR_PUSH(self->bones, (bone){.binding = VR_IDENTITY, .matrix = VR_IDENTITY}))
        return false;
    for (uint32_t parent = 0; parent < self->bones.count; parent++) {
        vr_MFNode children = parent == 0 ? self->skeleton : self->bones.items[parent].joint->children;
        for (size_t i = 0; i < children.count; i++) {
            vr_hanim_joint *joint = vr_node_as(children.items[i], vr_type_HAnimJoint());
            if (!joint || vr_map_find(numbers, vr_key(joint)))
                continue;
            vr_map_slot *slot = vr_map_add(numbers, vr_key(joint));
            if (!slot ||
                !VR_PUSH(self->bones, (bone){.joint = joint, .parent = parent, .binding = VR_IDENTITY}) ||
                !vr_dependencies_add(&self->dependencies, &self->base, &joint->dependents))
                return false;
            slot->number = self->bones.count - 1;
        }
    }
    return VR_RESIZE(self->skin_matrices, self->bones.count);
}

/* A short list goes on with its last value. */
static void read_bindings(humanoid *self, const vr_map *numbers)
{
    for (size_t i = 0; i < self->joints.count; i++) {
        const vr_node *joint = vr_node_resolve(self->joints.items[i]);
        const vr_map_slot *slot = joint ? vr_map_find(numbers, vr_key(joint)) : NULL;
        vr_pose pose = {.scale = {1, 1, 1}};
        if (self->jointBindingPositions.count > 0)
            pose.translation =
                self->jointBindingPositions.items[vr_min_size(i, self->jointBindingPositions.count - 1)];
        if (self->jointBindingRotations.count > 0)
            pose.rotation =
                self->jointBindingRotations.items[vr_min_size(i, self->jointBindingRotations.count - 1)];
        if (self->jointBindingScales.count > 0)
            pose.scale = self->jointBindingScales.items[vr_min_size(i, self->jointBindingScales.count - 1)];
        if (slot)
            self->bones.items[slot->number].binding = vr_mat4_of_pose(&pose);
    }
}

typedef VR_ARRAY(vr_bone_weight) weight_list;

static bool add_weights(weight_list *weights, const vr_hanim_joint *joint, uint32_t number,
                        size_t point_count)
{
    bool has_warned = false;
    for (size_t i = 0; i < joint->skinCoordIndex.count; i++) {
        int32_t index = joint->skinCoordIndex.items[i];
        float weight = i < joint->skinCoordWeight.count ? joint->skinCoordWeight.items[i] : 1;
        if ((size_t)index < point_count) {
            if (weight > 0 && !VR_PUSH(*weights, (vr_bone_weight){(uint32_t)index, number, weight}))
                return false;
        } else if (index != -1 && !has_warned) {
            has_warned = true;
            vr_node_warn(&joint->base,
                         "skinCoordIndex has the index %" PRId32
                         ", but the skin's points are numbered 0 to %zu; it is ignored",
                         index, point_count - 1);
        }
    }
    return true;
}

static bool bind_skin(humanoid *self, size_t point_count)
{
    const vr_node *sources[] = {self->skinCoord, self->skinNormal, self->skinBindingCoords,
                                self->skinBindingNormals};
    bool ok = true;
    for (size_t i = 0; ok && i < VR_COUNT_OF(sources); i++) {
        vr_deformed_vectors *deformed = vr_deformed_vectors_of(sources[i]);
        ok = vr_dependencies_add(&self->dependencies, &self->base, deformed ? &deformed->dependents : NULL);
    }
    weight_list weights = {0};
    for (uint32_t i = 1; ok && point_count > 0 && i < self->bones.count; i++) {
        const vr_hanim_joint *joint = self->bones.items[i].joint;
        ok = add_weights(&weights, joint, i, point_count) &&
             vr_displacers_add_dependencies(joint->displacers, &self->dependencies, &self->base, point_count);
    }
    ok = ok && vr_skin_bind(&self->weights, weights.items, weights.count, point_count);
    VR_FREE(weights);
    return ok;
}

static bool bind_motions(humanoid *self)
{
    vr_map by_name = {0};
    bool ok = true;
    for (size_t i = 1; ok && self->motions.count > 0 && i < self->bones.count; i++) {
        const char *name = vr_chars(self->bones.items[i].joint->name);
        vr_map_slot *slot = vr_map_add(&by_name, vr_hanim_joint_key(name, strlen(name)));
        ok = slot != NULL;
        if (slot)
            slot->pointer = self->bones.items[i].joint;
    }
    for (size_t i = 0; ok && i < self->motions.count; i++) {
        if (i < self->motionsEnabled.count && !self->motionsEnabled.items[i])
            continue;
        ok = VR_PUSH(self->bindings, (vr_motion_binding){0}) &&
             vr_motion_bind(&VR_LAST(self->bindings), self->motions.items[i], &by_name, &self->dependencies,
                            &self->base);
    }
    vr_map_free(&by_name);
    return ok;
}

static bool rig(humanoid *self, size_t point_count)
{
    unrig(&self->base);
    vr_map numbers = {0};
    self->is_rigged = list_bones(self, &numbers) && bind_skin(self, point_count) && bind_motions(self);
    if (self->is_rigged)
        read_bindings(self, &numbers);
    vr_map_free(&numbers);
    return self->is_rigged || vr_out_of_memory(self->base.graph->log);
}

static void pose_bones(humanoid *self)
{
    self->skin_matrices.items[0] = VR_IDENTITY;
    for (size_t i = 1; i < self->bones.count; i++) {
        bone *own = &self->bones.items[i];
        vr_mat4 local;
        vr_transform_matrix(&own->joint->base, &local);
        own->matrix = vr_mat4_mul(&self->bones.items[own->parent].matrix, &local);
        self->skin_matrices.items[i] = vr_mat4_mul(&own->matrix, &own->binding);
    }
}

static bool read_rest(const vr_node *binding, const vr_node *shown, vr_vectors *rest)
{
    return vr_rest_vectors(binding, rest) && (rest->count > 0 || vr_rest_vectors(shown, rest));
}

static void deform_skin(humanoid *self, const vr_node *target, vr_vectors rest, bool are_normals)
{
    vr_deformed_vectors *deformed = vr_deformed_vectors_of(target);
    if (!deformed || rest.count != self->weights.point_count)
        return;
    if (!VR_RESIZE(deformed->vectors, rest.count)) {
        vr_out_of_memory(self->base.graph->log);
        return;
    }
    vr_skin_deform(&self->weights, (vr_skin_pose){self->skin_matrices.items, rest.items,
                                                  deformed->vectors.items, are_normals});
    for (size_t i = 1; !are_normals && i < self->bones.count; i++) {
        const bone *own = &self->bones.items[i];
        vr_displacers_apply(own->joint->displacers, &own->matrix, deformed->vectors.items, rest.count);
    }
    vr_deformed_vectors_show(target);
}

static void events_processed(vr_node *node)
{
    humanoid *self = (humanoid *)node;
    vr_vectors points;
    if (!read_rest(self->skinBindingCoords, self->skinCoord, &points))
        return;
    bool is_current = self->is_rigged && points.count == self->weights.point_count &&
                      !vr_dependencies_are_stale(&self->dependencies);
    if (!is_current && !rig(self, points.count))
        return;
    for (size_t i = 0; i < self->bindings.count; i++)
        vr_motion_pose_joints(&self->bindings.items[i]);
    /* If a motion has moved a joint, this runs again when the joint's own routes have had their turn. */
    if (points.count == 0 || (node->flags & VR_NODE_AFTER_CASCADE))
        return;

    pose_bones(self);
    deform_skin(self, self->skinCoord, points, false);
    vr_vectors normals;
    if (read_rest(self->skinBindingNormals, self->skinNormal, &normals))
        deform_skin(self, self->skinNormal, normals, true);
}

static void receive(vr_node *node, const void *field)
{
    humanoid *self = (humanoid *)node;
    /* The fields before this one leave the skin as it is. */
    if ((const char *)field < (const char *)&self->skeleton)
        return;
    self->is_rigged = false;
    vr_node_request_events_processed(node);
}

static vr_node_span children(const vr_node *node, uint32_t part)
{
    const humanoid *self = (const humanoid *)node;
    const vr_node_span parts[] = {VR_SPAN(self->skeleton), VR_SPAN(self->skin), VR_SPAN(self->viewpoints)};
    return parts[part];
}

static void joint_matrix(const vr_node *node, vr_mat4 *matrix)
{
    const humanoid *self = (const humanoid *)node;
    *matrix = vr_mat4_of_pose(
        &(vr_pose){self->translation, self->rotation, self->scale, self->scaleOrientation, self->center});
}

static const vr_role role = {
    .children = children, .more_parts = 2, .shows_geometry = true, .matrix = joint_matrix};

VR_NODE_TYPE(HAnimHumanoid, humanoid, HUMANOID_FIELDS, .component = "HAnim",
             .is_a = "X3DChildNode|X3DBoundedObject", .initialize = vr_node_request_events_processed,
             .receive = receive, .events_processed = events_processed, .dispose = unrig, .role = &role);
