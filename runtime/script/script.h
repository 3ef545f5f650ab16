/* The running program of one Script node. Its errors are warnings: the scene plays on. */
#pragma once

#include "graph/proto.h"
#include "script/engine/engine.h"

typedef struct vr_script vr_script;

typedef enum vr_script_format { VR_SCRIPT_XML, VR_SCRIPT_CLASSIC } vr_script_format;

/* What a program needs of the layers above this one. `node` is its Script. */
typedef struct vr_script_host {
    /* These two give a new scope, the caller's, or NULL after a message. */
    vr_scope *(*parse)(vr_node *node, const char *text, size_t length);
    vr_scope *(*load)(const vr_node *node, const vr_MFString *url);
    bool (*write)(vr_buffer *out, const vr_scope *scope, vr_script_format format);
    /* Asks for the world to be replaced by a local scene. */
    void (*open)(const vr_node *node, const vr_MFString *url);
    /* Whether messages may quote the program that starts there: a file of another kind may be private. */
    bool (*may_quote)(const vr_node *node, vr_place origin);
    /* The root nodes of a scope that may be shown have changed. */
    void (*reshape)(vr_graph *graph);
    /* The main scene's root nodes are those of another world now. */
    void (*world_replaced)(vr_graph *graph);
    /* The PROTO instance or Inline in whose scope the Script stands; NULL for the main file. */
    vr_node *(*enclosure)(vr_node *node);
    vr_vec3 (*viewer_position)(const vr_graph *graph);
} vr_script_host;

/* `origin` is where the source's first line stands. NULL when memory runs out. */
vr_script *vr_script_create(vr_node *node, const vr_script_host *host, vr_string source, vr_place origin);
/* Runs the program and its initialize(), at once or as soon as the running script returns. */
void vr_script_start(vr_script *script);
/* Calls shutdown(). Not while the engine is busy. Takes NULL. */
void vr_script_free(vr_script *script);
/* Whether a script is running, so that the caller was reached from it. */
bool vr_script_engine_is_busy(const vr_script_engine *engine);

/* The node's hooks of the same names. `input` is a declared field that holds the event. */
void vr_script_receive(vr_script *script, const vr_field *input);
void vr_script_prepare(vr_script *script);
void vr_script_events_processed(vr_script *script);
