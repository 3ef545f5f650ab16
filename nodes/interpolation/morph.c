/* The interpolators that send a list: `keyValue` holds one list for each key, end to end. */
#include "graph/graph.h"
#include "nodes/interpolation/blend.h"
#include "nodes/interpolation/interpolator.h"

#include <string.h>

#define COORDINATE_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFVec3f, MFVec3f, "[]", .quantity = VR_LENGTH)
#define COORDINATE_2D_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFVec2f, MFVec2f, "[]", )
#define NORMAL_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFVec3f, MFVec3f, "[]", )

/* All lists are laid out alike, so this serves the 2D node too. */
typedef struct morph {
    VR_NODE_MEMBERS(COORDINATE_FIELDS)
    vr_list spare;
    vr_key_check check;
    uint64_t memory; /* held against the quota */
} morph;

/* For the output and its spare: PROTO instances share `keyValue`, but not these. */
static bool hold_output_memory(morph *self)
{
    vr_graph *graph = self->base.graph;
    size_t count = self->key.count > 0 ? self->keyValue.count / self->key.count : 0;
    return vr_hold_memory(&graph->quotas, &self->memory, 2 * count * sizeof(vr_vec3), graph->log,
                          self->base.place);
}

static bool finish(vr_node *node)
{
    return hold_output_memory((morph *)node) && vr_interpolator_finish(node);
}

static void interpolate_list(vr_node *node, const void *field, vr_type type, vr_blend *blend)
{
    morph *self = (morph *)node;
    if (!vr_interpolator_is_asked(node, field, &self->value_changed, &self->check) || self->key.count == 0)
        return;
    size_t count = self->keyValue.count / self->key.count;
    if (count == 0 || !hold_output_memory(self) ||
        !vr_output_renew(node, type, &self->value_changed, &self->spare, count))
        return;
    vr_key_span span = vr_key_span_find(self->key.items, self->key.count, self->set_fraction);
    size_t floats = count * vr_types[type].width;
    const float *from = (const float *)self->keyValue.items + span.from * floats;
    float *output = (float *)self->value_changed.items;
    if (span.weight == 0)
        memcpy(output, from, floats * sizeof *output);
    else
        blend(output, from, from + floats, floats, span.weight);
    vr_send(node, &self->value_changed);
}

static void receive_points(vr_node *node, const void *field)
{
    interpolate_list(node, field, VR_MFVec3f, vr_blend_numbers);
}

static void receive_points_2d(vr_node *node, const void *field)
{
    interpolate_list(node, field, VR_MFVec2f, vr_blend_numbers);
}

static void receive_normals(vr_node *node, const void *field)
{
    interpolate_list(node, field, VR_MFVec3f, vr_blend_normals);
}

static void dispose(vr_node *node)
{
    vr_return_memory(&node->graph->quotas, ((morph *)node)->memory);
    vr_value_clear(VR_MFFloat, &((morph *)node)->spare);
}

#define MORPH VR_INTERPOLATOR_KIND, .finish = finish, .dispose = dispose

VR_NODE_TYPE(CoordinateInterpolator, morph, COORDINATE_FIELDS, MORPH, .receive = receive_points);
VR_NODE_TYPE(CoordinateInterpolator2D, morph, COORDINATE_2D_FIELDS, MORPH, .receive = receive_points_2d);
VR_NODE_TYPE(NormalInterpolator, morph, NORMAL_FIELDS, MORPH, .receive = receive_normals);
