/* HAnimJoint, HAnimSegment and HAnimSite. */
#include "nodes/hanim/hanim.h"

#include <string.h>

/* clang-format off */
#define SITE_FIELDS(F) VR_TRANSFORM_FIELDS(F) VR_HANIM_NAME_FIELDS(F)
#define SEGMENT_FIELDS(F)                                                                  \
    VR_GROUP_FIELDS(F)                                                                     \
    VR_HANIM_NAME_FIELDS(F)                                                                \
    F(INOUT, SFVec3f, centerOfMass,     "0 0 0", .quantity = VR_LENGTH)                    \
    F(INOUT, SFNode,  coord,            "NULL",  .accepts = "Coordinate|CoordinateDouble") \
    F(INOUT, MFNode,  displacers,       "[]",    .accepts = "HAnimDisplacer")              \
    F(INOUT, SFFloat, mass,             "0",     .range = "[0,)")                          \
    F(INOUT, MFFloat, momentsOfInertia, "[0 0 0 0 0 0 0 0 0]")
/* clang-format on */
VR_NODE_STRUCT(site, SITE_FIELDS);

typedef struct segment {
    VR_NODE_MEMBERS(SEGMENT_FIELDS)
    vr_dependencies dependencies;
    bool is_watching;
} segment;

static void receive_at_joint(vr_node *node, const void *field)
{
    vr_hanim_joint *self = (vr_hanim_joint *)node;
    bool is_pose = field == &self->rotation || field == &self->translation || field == &self->scale ||
                   field == &self->scaleOrientation || field == &self->center;
    if (!is_pose)
        vr_group_receive(node, field);
    vr_dependents_notify(self->dependents, !is_pose);
}

static void dispose_joint(vr_node *node)
{
    vr_dependents_dismiss(&((vr_hanim_joint *)node)->dependents);
}

static void initialize_segment(vr_node *node)
{
    if (((segment *)node)->displacers.count > 0)
        vr_node_request_events_processed(node);
}

static void receive_at_segment(vr_node *node, const void *field)
{
    segment *self = (segment *)node;
    vr_group_receive(node, field);
    if (field == &self->coord || field == &self->displacers) {
        self->is_watching = false;
        vr_node_request_events_processed(node);
    }
}

static void displace(vr_node *node)
{
    segment *self = (segment *)node;
    vr_deformed_vectors *deformed = vr_deformed_vectors_of(self->coord);
    vr_vectors rest;
    if (!deformed || !vr_rest_vectors(self->coord, &rest))
        return;
    if (!self->is_watching || vr_dependencies_are_stale(&self->dependencies)) {
        vr_dependencies_free(&self->dependencies);
        self->is_watching =
            vr_dependencies_add(&self->dependencies, node, &deformed->dependents) &&
            vr_displacers_add_dependencies(self->displacers, &self->dependencies, node, rest.count);
    }
    if (!self->is_watching || !VR_RESIZE(deformed->vectors, rest.count)) {
        vr_out_of_memory(node->graph->log);
        return;
    }
    if (rest.count > 0)
        memcpy(deformed->vectors.items, rest.items, rest.count * sizeof(vr_vec3));
    vr_displacers_apply(self->displacers, &VR_IDENTITY, deformed->vectors.items, rest.count);
    vr_deformed_vectors_show(self->coord);
}

static void dispose_segment(vr_node *node)
{
    vr_dependencies_free(&((segment *)node)->dependencies);
}

VR_NODE_TYPE(HAnimJoint, vr_hanim_joint, VR_HANIM_JOINT_FIELDS, .component = "HAnim",
             .is_a = "X3DChildNode|X3DBoundedObject", .receive = receive_at_joint, .dispose = dispose_joint,
             .role = &vr_transform_role);
VR_NODE_TYPE(HAnimSegment, segment, SEGMENT_FIELDS, .component = "HAnim", .is_a = VR_IS_A_GROUP,
             .initialize = initialize_segment, .receive = receive_at_segment, .events_processed = displace,
             .dispose = dispose_segment, .role = &vr_group_role);
VR_NODE_TYPE(HAnimSite, site, SITE_FIELDS, .component = "HAnim", .is_a = VR_IS_A_GROUP,
             .receive = vr_group_receive, .role = &vr_transform_role);
