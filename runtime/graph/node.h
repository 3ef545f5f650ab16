/* Nodes: making them, keeping them alive, and changing their fields outside the cascade. */
#pragma once

#include "base/log.h"
#include "graph/node_type.h"

typedef enum vr_node_flag {
    VR_NODE_TEMPLATE = 1 << 0, /* part of a PROTO declaration, which is only copied and never runs */
    VR_NODE_FINISHED = 1 << 1,
    VR_NODE_CHANGED = 1 << 2,  /* it is in the graph's list of changes */
    VR_NODE_RESHAPED = 1 << 3, /* one of the changed fields reshapes: see vr_field */
    VR_NODE_AWAKE = 1 << 4,
    VR_NODE_DEAD = 1 << 5, /* disposed; only weak references are left */
    VR_NODE_AFTER_CASCADE = 1 << 6,
    VR_NODE_ON_PATH = 1 << 7,           /* for a walk that looks for cycles, which clears it again */
    VR_NODE_WALKED = 1 << 8,            /* the scene is flattening its children now */
    VR_NODE_WRITEBACK_PENDING = 1 << 9, /* see vr_node_write_back */
    VR_NODE_REMOVED =
        1 << 10,             /* it has left the world, and only a name or a ROUTE keeps it: see liveness.c */
    VR_NODE_IN_SET = 1 << 11 /* it is in a batch's vr_change_set */
} vr_node_flag;

/* The first member of every node's struct. */
struct vr_node {
    /* What a tick reads comes first, to share a cache line. */
    const vr_node_type *type;
    uint32_t flags;
    uint32_t revision;         /* grows with every change of a field after it was finished */
    uint32_t first_dependency; /* the head of the scene's list of stages that hold it; 0 for none */
    uint32_t index;            /* in the graph's table; reused once the node is freed */
    struct vr_port *ports;
    vr_graph *graph;
    const char *name; /* its DEF name, or NULL; see vr_node_set_name */
    vr_node *metadata;
    vr_place place;
    uint32_t refs, weak_refs;
    uint32_t statement_refs; /* those of `refs` that do not keep it live */
    uint32_t holders_before; /* the other references, before the first change that liveness.c has not seen */
};

/* With default values and one reference, the caller's. NULL after an error. */
vr_node *vr_node_create(vr_graph *graph, const vr_node_type *type, vr_place place, bool is_template);
/* Makes a type for one node, such as a Script: `base` plus the `declared` fields, of which names, types and
 * access count. It lives as long as its nodes and the caller's reference. NULL after an error. */
vr_node_type *vr_node_type_extend(vr_graph *graph, const vr_node_type *base, const vr_field *declared,
                                  size_t count);
void vr_node_type_release(const vr_node_type *type);
/* Call once the initial values are stored. Expands a PROTO instance. False after an error. */
bool vr_node_finish(vr_node *node);

/* The name is interned, or NULL. */
void vr_node_set_name(vr_node *node, const char *name);

/* The reference of a DEF name, a ROUTE, an IMPORT or an EXPORT. It keeps the node's fields, but does not keep
 * the node live. Both take NULL. */
void vr_node_retain_for_statement(vr_node *node);
void vr_node_release_for_statement(vr_node *node);

/* A weak reference keeps the struct readable, so that VR_NODE_DEAD can be seen. */
void vr_node_retain_weak(vr_node *node);
void vr_node_release_weak(vr_node *node);

static inline bool vr_node_is_live(const vr_node *node)
{
    return !(node->flags & (VR_NODE_DEAD | VR_NODE_REMOVED));
}

/* Live, and no part of a PROTO's declaration. Takes NULL, as a free slot of the graph's list is. */
static inline bool vr_node_takes_part(const vr_node *node)
{
    return node && vr_node_is_live(node) && !(node->flags & VR_NODE_TEMPLATE);
}

static inline void *vr_node_value(const vr_node *node, const vr_field *field)
{
    return (char *)node + field->offset;
}

/* The row of the field that is stored at that address. */
const vr_field *vr_node_field_at(const vr_node *node, const void *value);
/* What a new node of the type holds in the field. NULL when memory runs out. */
const void *vr_field_default(vr_graph *graph, const vr_node_type *type, const vr_field *field);
/* What a declared field holds when nothing is given. */
const void *vr_type_default(vr_type type);
/* Call after writing to a field directly, with no event. */
void vr_node_touch(vr_node *node, const void *value);
/* Call when what the node shows has changed though no field did, as when an Inline loads. */
void vr_node_reshape(vr_node *node);

/* Whether it has a `visible` field that is FALSE. */
bool vr_node_is_hidden(const vr_node *node);

/* Follows PROTO instances to the built-in node that they stand for. NULL for NULL or an empty body. */
vr_node *vr_node_resolve(const vr_node *node);
/* Resolves, and gives NULL unless the result is of that type. */
void *vr_node_as(const vr_node *node, const vr_node_type *type);
/* For code that knows a type only by its name. A PROTO of that name does not count. */
bool vr_node_is_built_in(const vr_node *node, const char *type);
/* NULL for no node, or no such field. */
void *vr_node_value_named(const vr_node *node, const char *name);

/* By type and field values, through child nodes; metadata and DEF names do not count. Both take NULL. */
bool vr_node_equal(const vr_node *a, const vr_node *b);
uint64_t vr_node_hash(const vr_node *node);

/* For messages: `TimeSensor "Clock"`, or `TimeSensor`. Use as vr_node_label(node).chars. */
typedef struct vr_label {
    char chars[128];
} vr_label;
vr_label vr_node_label(const vr_node *node);
/* `; try "nearest"`, or nothing for NULL. */
vr_label vr_hint(const char *nearest);

/* A warning at the node's place that starts with its label and a colon. */
void vr_node_warn(const vr_node *node, const char *format, ...) VR_PRINTF(2, 3);
