#include "nodes/hanim/hanim.h"

#include <inttypes.h>

/* clang-format off */
#define DISPLACER_FIELDS(F)                                        \
    VR_HANIM_NAME_FIELDS(F)                                        \
    F(INOUT, MFInt32, coordIndex,    "[]")                         \
    F(INOUT, MFVec3f, displacements, "[]", .quantity = VR_LENGTH)  \
    F(INOUT, SFFloat, weight,        "0")
/* clang-format on */

typedef struct displacer {
    VR_NODE_MEMBERS(DISPLACER_FIELDS)
    vr_dependent *dependents;
} displacer;

static void receive(vr_node *node, const void *field)
{
    displacer *self = (displacer *)node;
    vr_dependents_notify(self->dependents, field == &self->coordIndex);
}

static void dispose(vr_node *node)
{
    vr_dependents_dismiss(&((displacer *)node)->dependents);
}

VR_NODE_TYPE(HAnimDisplacer, displacer, DISPLACER_FIELDS, .component = "HAnim", .container = "displacers",
             .is_a = "X3DGeometricPropertyNode", .receive = receive, .dispose = dispose);

static void check_indices(const displacer *self, size_t point_count)
{
    for (size_t i = 0; point_count > 0 && i < self->coordIndex.count; i++) {
        int32_t index = self->coordIndex.items[i];
        if (index != -1 && (size_t)index >= point_count) {
            vr_node_warn(&self->base,
                         "coordIndex has the index %" PRId32
                         ", but the points are numbered 0 to %zu; it is ignored",
                         index, point_count - 1);
            return;
        }
    }
}

bool vr_displacers_add_dependencies(vr_MFNode displacers, vr_dependencies *dependencies, vr_node *dependent,
                                    size_t point_count)
{
    for (size_t i = 0; i < displacers.count; i++) {
        displacer *self = vr_node_as(displacers.items[i], vr_type_HAnimDisplacer());
        if (!self)
            continue;
        check_indices(self, point_count);
        if (!vr_dependencies_add(dependencies, dependent, &self->dependents))
            return false;
    }
    return true;
}

void vr_displacers_apply(vr_MFNode displacers, const vr_mat4 *matrix, vr_vec3 *points, size_t point_count)
{
    for (size_t i = 0; i < displacers.count; i++) {
        const displacer *self = vr_node_as(displacers.items[i], vr_type_HAnimDisplacer());
        if (!self || self->weight == 0)
            continue;
        for (size_t k = 0; k < vr_min_size(self->coordIndex.count, self->displacements.count); k++) {
            size_t index = (size_t)self->coordIndex.items[k];
            vr_vec3 by = vr_mat4_direction(matrix, vr_scale(self->displacements.items[k], self->weight));
            if (index < point_count)
                points[index] = vr_add(points[index], by);
        }
    }
}
