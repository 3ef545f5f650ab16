/* PROTO declarations and their instances. An instance is a node of the PROTO's own type. */
#pragma once

#include "graph/scope.h"

struct vr_proto {
    vr_node_type type;
    vr_graph *graph;
    vr_place place;
    uint32_t refs;
    vr_node *defaults; /* a template instance: store the interface's values in it */
    vr_scope *body;    /* a template; empty for an EXTERNPROTO */

    /* For an EXTERNPROTO, which writers need as it was declared. */
    bool is_external;
    vr_MFString url;
    const vr_node_type *definition; /* what instances are made of: another PROTO's type, a built-in one,
                                       or NULL if none was found. See vr_proto_define. */
    uint64_t expansion;             /* nodes in one instance */
    uint32_t nesting;               /* 0 until it is finished or defined */

    /* Private to graph/: the template nodes that an instance copies, children first. */
    VR_ARRAY(vr_node *) members;
    vr_map member_places;
};

typedef struct vr_instance {
    vr_node base;
    vr_scope *body; /* NULL in a template */
} vr_instance;

/* The scope inside a PROTO instance or an Inline; NULL for any other node. */
static inline vr_scope *vr_enclosed_scope(const vr_node *node)
{
    if (node->type->proto)
        return ((const vr_instance *)node)->body;
    return node->type->inner_scope ? node->type->inner_scope(node) : NULL;
}

/* `interface` gives names, types and access. With one reference, the caller's. NULL after an error. */
vr_proto *vr_proto_create(vr_graph *graph, const char *name, const vr_field *interface, size_t count,
                          vr_place place);
/* Call when the body is whole, before making instances. Counts the expansion. */
bool vr_proto_finish(vr_proto *proto);
/* Gives an EXTERNPROTO its definition, and keeps that alive. Call it before making instances: they start from
 * the definition's defaults. A field that the definition lacks, or has with another type, leads nowhere. */
void vr_proto_define(vr_proto *external, const vr_node_type *definition);
/* The field of an EXTERNPROTO's definition that this one of its own stands for, or NULL. */
const vr_field *vr_proto_counterpart(const vr_proto *external, const vr_field *field);
void vr_proto_release(vr_proto *proto);
