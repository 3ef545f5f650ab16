/* The private state of the script engine and of each script. */
#pragma once

#include "script/script.h"

#include <duktape.h>
#include <setjmp.h>

typedef enum vr_js_halt { VR_JS_RUNNING, VR_JS_TOO_SLOW, VR_JS_TOO_BIG, VR_JS_NO_MEMORY } vr_js_halt;

/* The head of each block that Duktape allocates. An object's block may own a cell. */
typedef struct __attribute__((aligned(16))) vr_js_block {
    struct vr_js_block *previous, *next;
    size_t size;
    struct vr_js_cell *cell;
} vr_js_block;

typedef struct vr_js_heap {
    vr_js_block *blocks;
    size_t bytes;      /* in blocks and cells */
    size_t made_bytes; /* of strings, lists and nodes that this call has handed to the scene */
    size_t collected_bytes, made_since; /* `bytes` after the last collection, and `made_bytes` summed since */
    size_t refused_size;
    uint32_t refusals, allocations, late_allocations;
    uint32_t futile_stops; /* stops for memory, in a row, that freed too little */
} vr_js_heap;

/* The memory that scripts have left in the scene, measured as the growth of its lists, strings and names. */
typedef struct vr_js_scene_memory {
    uint64_t bytes;
    uint64_t scene_bytes; /* their total size at the last count */
    uint64_t made, made_at_count;
} vr_js_scene_memory;

/* The processor time that scripts have taken, in seconds. */
typedef struct vr_js_time_limit {
    uintptr_t stack_base;
    double allowance, spent;
    double sampled_at, cpu_at; /* negative until the tick has a sample */
    bool is_long;              /* the last sample was taken in this call */
    double wasted;             /* taken by scripts that were stopped; it decays with scene time */
    double spent_in_tick, tick_time;
} vr_js_time_limit;

typedef enum vr_js_task {
    VR_JS_START,
    VR_JS_EVENT,
    VR_JS_PREPARE,
    VR_JS_EVENTS_PROCESSED,
    VR_JS_SHUT_DOWN
} vr_js_task;

/* A call into a script. One that is asked for while another runs is queued. */
typedef struct vr_js_job {
    vr_script *script;
    vr_js_task task;
    const vr_field *input;
    vr_type type;
    vr_any value;
} vr_js_job;

typedef struct vr_js_link {
    vr_node *node;
    const vr_field *field;
    bool is_variable; /* a Script's own field, as its program sees it; the node is then held weakly */
} vr_js_link;

/* A write to another node's inputOnly field, which waits in case the same call writes it again. */
typedef struct vr_js_write {
    vr_js_link link;
    vr_any value;
} vr_js_write;

enum { VR_JS_MOST_EXACT = 4 };

/* The numbers last assigned to a variable of floats, before they were narrowed. */
typedef struct vr_js_exact {
    double numbers[VR_JS_MOST_EXACT];
} vr_js_exact;

enum { VR_JS_RECENT = 16 };

/* Heap pointers, which the stash keeps alive. */
typedef struct vr_js_classes {
    void *field, *prototypes[VR_TYPE_COUNT];
    void *matrix3_rows, *matrix4_rows, *scene;
    void *list_traps, *node_traps;
    void *global, *threads, *accessors, *recent;
} vr_js_classes;

struct vr_script_engine {
    vr_graph *graph;
    duk_context *context; /* NULL until the first script starts */
    jmp_buf *escape;      /* for errors that Duktape cannot recover from */
    bool is_closed;       /* no script runs any more */
    vr_js_heap heap;
    vr_js_scene_memory scene_memory;
    vr_js_time_limit limit;
    vr_js_halt halt;
    vr_js_classes classes;

    VR_ARRAY(vr_script *) scripts; /* by slot, with NULL in free ones */
    VR_ARRAY(uint32_t) free_slots;
    uint64_t started;
    uint32_t compiled; /* programs in the cache */

    vr_script *running;
    VR_ARRAY(vr_js_job) waiting;
    VR_ARRAY(vr_js_link) edits; /* lists and images that were changed in place, and are still to be sent */
    vr_map edited;              /* the keys of those */
    VR_ARRAY(vr_js_write) writes;
    vr_map written; /* a field's key to its index in `writes`, and the key of each node among them */
    vr_map objects; /* the one object for a node, or for a list in a node, while there is one */
    uint32_t recent_count;
    uint32_t thrown_line;
    vr_buffer text; /* scratch space that an error cannot leak */

    double frame_rate, speed, seen_time, position_time;
    uint32_t seen_stamp;
    vr_vec3 position;
};

struct vr_script {
    vr_script_engine *engine;
    vr_node *node;
    const vr_script_host *host;
    vr_string source;
    vr_place origin;
    /* With its own global object. Its stack holds the function for each field, then
     * prepareEvents and eventsProcessed. NULL before the start and after a stop. */
    duk_context *thread;
    uint32_t slot;
    uint64_t random;
    bool has_prepare, has_events_processed, had_events;
    bool is_initializing, has_late_outputs;
    uint32_t start_stamp, processed_stamp, processed_calls;
    vr_js_exact *exact; /* for each field; NULL until one is needed */
    uint8_t marks[];    /* a vr_js_mark for each field */
};

/* The events of initialize() count as earlier than the first tick's, so an output that it used may have
 * another event to send after that tick. */
typedef enum vr_js_mark { VR_JS_UNUSED, VR_JS_SENT_EARLY, VR_JS_LATE } vr_js_mark;

static inline vr_script_engine *vr_js_engine(duk_context *ctx)
{
    duk_memory_functions memory;
    duk_get_memory_functions(ctx, &memory);
    return memory.udata;
}

/* The index of the first field that the scene declared. */
static inline size_t vr_js_first_declared(const vr_node *node)
{
    return (node->type->extends ? node->type->extends : node->type)->field_count;
}

/* heap.c */
duk_context *vr_js_heap_create(vr_script_engine *engine);
/* Frees every block, whatever state Duktape is in. */
void vr_js_heap_free(vr_script_engine *engine);
/* Between calls: collects cycles of garbage, if enough may have gathered. */
void vr_js_heap_tidy(vr_script_engine *engine);
/* After a script was stopped for its memory. False once that has freed too little, too often. */
bool vr_js_heap_recover(vr_script_engine *engine);
/* Counts memory outside the heap against the quota, until the call ends. Halts the script past it. */
void vr_js_spend(duk_context *ctx, size_t count, size_t size);
/* The same for a copy that may only take the place of what it was made from. */
void vr_js_spend_on_copy(duk_context *ctx, size_t bytes);
/* Halts the script if an allocation failed. */
void vr_js_need(duk_context *ctx, bool allocated);

static inline vr_js_block *vr_js_block_of(void *memory)
{
    return (vr_js_block *)memory - 1;
}

/* memory_accounting.c: goes through every node. */
void vr_js_count_scene_memory(vr_js_scene_memory *scene_memory, const vr_graph *graph);

/* time_limit.c */
void vr_js_time_limit_begin(vr_script_engine *engine);
/* False once so much time is lost that no script should run again. */
bool vr_js_time_limit_end(vr_script_engine *engine);

/* errors.c */
#define VR_JS_FILE_NAME "Script"
#define vr_js_throw(ctx, code, ...) duk_error_raw(ctx, DUK_ERR_##code, NULL, 0, __VA_ARGS__)
/* Where the running script is now. */
vr_place vr_js_place(duk_context *ctx);
void vr_js_warn(duk_context *ctx, const char *format, ...) VR_PRINTF(2, 3);
void vr_js_hook_throws(duk_context *ctx);
/* Tells of the error on top of the stack, or of the halt. */
void vr_js_report(duk_context *ctx, vr_js_halt halt, bool is_stopped);

/* program.c: these run protected. `user` is the script, or for the last the job. */
duk_ret_t vr_js_set_up(duk_context *ctx, void *engine);
duk_ret_t vr_js_make_thread(duk_context *ctx, void *user);
duk_ret_t vr_js_drop_thread(duk_context *ctx, void *user);
duk_ret_t vr_js_run_program(duk_context *ctx, void *user);
duk_ret_t vr_js_call(duk_context *ctx, void *user);
/* How many values vr_js_run_program leaves. */
duk_idx_t vr_js_function_count(const vr_script *script);
