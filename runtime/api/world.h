/* What lies behind the public header. */
#pragma once

#include "api/vobroute.h"
#include "base/pack.h"
#include "graph/graph.h"

typedef struct vr_subscription {
    vr_node_id node;
    vr_listener *listener;
    void *user;
} vr_subscription;

typedef enum vr_world_phase {
    VR_WORLD_EMPTY,
    VR_WORLD_FILLED, /* it has a scene, and has not ticked yet */
    VR_WORLD_RUNNING,
    VR_WORLD_REFUSED
} vr_world_phase;

struct vr_world {
    vr_log log;
    vr_graph *graph; /* with its scene, loader, scripts and mixer */
    vr_world_options options;
    vr_world_phase phase;
    uint32_t salt;      /* mixed into generations, so that another world's handles are stale here */
    uint32_t edited_at; /* the graph's stamp when nodes were last added or removed */
    bool in_callback, is_opaque;
    bool is_composited; /* the host blends its framebuffer over something else, as a web page does */

    char error[1024];
    bool error_is_fresh; /* the call under way has set it */
    vr_buffer result;    /* what the latest call handed out */

    VR_ARRAY(vr_subscription) subscriptions;
    vr_map subscribed; /* node index and field offset, to 1 + an index into `subscriptions` */
    vr_connection_visitor *tracer;
    void *tracer_user;
    vr_buffer system_text;
    struct vr_pdf_pages *pages; /* of vr_world_add_page, or NULL */
    vr_pack pack;               /* empty unless it is being exported */
};

/* Returns from the calling function with any status but VR_OK. */
#define VR_TRY(call)              \
    do {                          \
        vr_status tried = (call); \
        if (tried != VR_OK)       \
            return tried;         \
    } while (0)

/* Keeps the message for vr_world_error, and returns the status. Takes a NULL world. */
vr_status vr_world_fail(vr_world *world, vr_status status, const char *format, ...) VR_PRINTF(3, 4);
/* Starts a call that may change the scene or log an error: VR_BAD_CALL for a NULL or refused world, or from a
 * callback. */
vr_status vr_world_begin(vr_world *world);
/* Ends a call: returns the status for the log's fault, and clears the fault. With no fault, VR_OK if `ok`. */
vr_status vr_world_end(vr_world *world, bool ok);

/* Reports a lack of memory, and ends the call. */
static inline vr_status vr_world_out_of_memory(vr_world *world)
{
    return vr_world_end(world, vr_out_of_memory(&world->log));
}

/* No node for NULL. */
vr_node_id vr_world_id_of(const vr_world *world, const vr_node *node);
/* VR_STALE for a node that is gone, VR_BAD_CALL for a NULL world or no node. Allowed in callbacks. */
vr_status vr_world_node_of(vr_world *world, vr_node_id id, vr_node **node);
/* The same, and then the field, which must have all the bits of `access`. */
vr_status vr_world_field_of(vr_world *world, vr_node_id id, const char *name, vr_access access,
                            vr_node **node, const vr_field **field);
vr_origin vr_world_origin_of(const vr_world *world, vr_place place);

/* VR_BAD_CALL if the argument is NULL. */
static inline vr_status vr_world_needs(vr_world *world, const void *argument)
{
    if (argument)
        return VR_OK;
    vr_world_fail(world, VR_BAD_CALL, "an argument is NULL");
    return VR_BAD_CALL;
}

static inline vr_content vr_content_of(vr_type type)
{
    vr_scalar scalar = vr_types[type].scalar;
    return scalar == VR_SCALAR_NODE     ? VR_HOLDS_NODES
           : scalar == VR_SCALAR_STRING ? VR_HOLDS_STRINGS
                                        : VR_HOLDS_NUMBERS;
}

/* An SF value is a list of one. */
static inline vr_list vr_items_of(vr_type type, void *value)
{
    return vr_type_is_list(type) ? *(const vr_list *)value : (vr_list){value, 1};
}

/* VR_BAD_CALL unless the field holds that. */
vr_status vr_world_expect_content(vr_world *world, const vr_node *node, const vr_field *field,
                                  vr_content content);

/* Makes `result` empty, and usable again after memory has run out. */
static inline void vr_world_clear_result(vr_world *world)
{
    if (world->result.failed)
        vr_buffer_free(&world->result);
    vr_buffer_clear(&world->result);
    world->result.failed = false;
}

/* Parses statements in the main file's name scope, and appends their nodes to `nodes`. It begins and ends a
 * call itself. */
vr_status vr_world_read_nodes(vr_world *world, const char *text, size_t length, vr_MFNode *nodes);

/* Loads the images and builds the meshes of all nodes, as showing them would. */
void vr_world_try_showing_all(vr_world *world);
