/* The nodes of one world, and what they share. */
#pragma once

#include "base/names.h"
#include "base/quota.h"
#include "graph/route.h"
#include "graph/scope.h"

/* Ten times the X3D version, so that they compare. */
typedef enum vr_version { VR_VRML97 = 20, VR_X3D_3_0 = 30, VR_X3D_3_3 = 33, VR_X3D_4_0 = 40 } vr_version;

/* Nodes whose fields a batch changes together in each tick, none of which reshapes. The scene handles them as
 * one. */
typedef struct vr_change_set {
    VR_ARRAY(vr_node *) nodes;
    uint32_t only_field; /* the offset of the field that changes, if that is the same in all; else 0 */
    struct vr_change_digest *digest; /* the scene's cache for this set; NULL at first, and given to free() */
    struct vr_change_set *next;
    bool is_listed;
} vr_change_set;

struct vr_graph {
    vr_log *log;
    vr_quotas quotas;
    vr_node_list builtins;
    vr_names names;
    vr_scope *root;     /* never NULL: the main file's statements go here */
    vr_version version; /* of the main file; 0 if there is none */
    double now;         /* seconds since 1970 */
    double load_time;   /* of the first tick */
    uint32_t stamp;     /* counts ticks */
    bool ticking;
    bool is_watched;     /* it plays by a real clock, so a simulation falls behind rather than stall a tick */
    bool before_sensors; /* the event being delivered was caused by one that preceded this tick's sensors */
    uint64_t edits; /* grows when an inputOutput field of a built-in node changes, and with vr_node_touch */

    VR_ARRAY(vr_node *) nodes;      /* by index, with NULL in free slots */
    VR_ARRAY(uint32_t) generations; /* by index: grows when a node dies */
    VR_ARRAY(vr_node *) changed;    /* nodes with a role whose fields changed; none is freed while here */
    vr_change_set *changed_sets;    /* more changed nodes, as sets */

    /* Switches batches off, so that tests can compare them with the plain cascade. Set it before the first
     * tick. */
    bool plain_cascade;
    uint64_t batched_events;

    /* Callbacks, which may be NULL. `heard` is for vr_node_listen. `traced` sees every event along every
     * route, in order, and may read only the route's source field. */
    void (*heard)(vr_graph *graph, vr_node *node, const vr_field *output);
    void (*traced)(vr_graph *graph, const vr_route_info *route);
    void *user;

    /* The layers above, for nodes to reach. The world makes them, and frees them after vr_graph_clear. */
    struct vr_scene *scene;
    struct vr_loader *loader;
    struct vr_script_engine *scripts;
    struct vr_mixer *mixer;
    struct vr_pack *pack; /* that an export writes; else NULL */

    struct vr_graph_state *state; /* private to graph/ */
};

/* The log must outlive it. NULL when memory runs out. */
vr_graph *vr_graph_create(vr_log *log, const vr_quotas *quotas, vr_node_list builtins);
/* Disposes of every node, cycles too. Their structs stay until vr_graph_free, so releasing them is safe. */
void vr_graph_clear(vr_graph *graph);
void vr_graph_free(vr_graph *graph);

/* Adds to this tick's count for VR_QUOTA_VALUES. False, after an error, past that limit. */
bool vr_node_spend_values(const vr_node *node, uint64_t count);

/* Exactly as spelt. NULL if there is none. */
const vr_node_type *vr_graph_find_type(const vr_graph *graph, const char *name);
const char *vr_graph_nearest_type(const vr_graph *graph, const char *name);

/* A node follows the rules of the version of the file that it stands in; X3D 4.0 unless told. */
bool vr_graph_set_version(vr_graph *graph, uint16_t file, vr_version version);
vr_version vr_node_version(const vr_node *node);
