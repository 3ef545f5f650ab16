/* The nodes of the Layering component that only hold their fields. */
#include "nodes/grouping/fallback.h"

#define NOT_IMPLEMENTED .component = "Layering", .not_implemented = true

/* clang-format off */
VR_NODE_STRUCT(layer, VR_LAYER_FIELDS);

static vr_node_span layer_children(const vr_node *node, uint32_t part)
{
    (void)part;
    const layer *self = (const layer *)node;
    return self->visible ? VR_SPAN(self->children) : VR_NO_NODES;
}

const vr_role vr_layer_role = {.children = layer_children};

VR_NODE_TYPE(Layer, layer, VR_LAYER_FIELDS, NOT_IMPLEMENTED, .container = "layers", .is_a = "X3DLayerNode",
             VR_SHOWN_AS_LAYER);

#define LAYER_SET_FIELDS(F) \
    F(INOUT, SFInt32, activeLayer, "0", .range = "[0,)") \
    F(INOUT, MFNode, layers, "[]", .accepts = "X3DLayerNode") \
    F(INOUT, MFInt32, order, "[0]", .range = "[0,)")
VR_NODE_STRUCT(layer_set, LAYER_SET_FIELDS);

static vr_node_span all_layers(const vr_node *node, uint32_t part)
{
    (void)part;
    return VR_SPAN(((const layer_set *)node)->layers);
}

static const vr_role layer_set_role = {.children = all_layers};

VR_NODE_TYPE(LayerSet, layer_set, LAYER_SET_FIELDS, NOT_IMPLEMENTED, .is_a = "X3DNode",
             .role = &layer_set_role);

#define VIEWPORT_FIELDS(F) \
    VR_GROUP_FIELDS(F) \
    F(INOUT, MFFloat, clipBoundary, "[0 1 0 1]", .range = "[0,1]")
VR_NODE_STRUCT(viewport, VIEWPORT_FIELDS);
VR_NODE_TYPE(Viewport, viewport, VIEWPORT_FIELDS, NOT_IMPLEMENTED, .container = "viewport",
             .is_a = "X3DViewportNode|X3DGroupingNode|X3DChildNode", VR_SHOWN_AS_GROUP);
/* clang-format on */
