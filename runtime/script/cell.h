/* A cell is the C data behind a script object: a field value, or a scene.
 *
 * A list or an image that was read from a node aliases that field, until the script assigns the field again.
 * A vector, colour, rotation or matrix is a copy, whose changes are written through to its origin. All who
 * read one from a Script's own field share that copy, until the field gets another value. */
#pragma once

#include "script/engine/state.h"

#define VR_JS_SCENE VR_TYPE_COUNT /* as a cell's type */
enum { VR_JS_MOST_NUMBERS = 16 };

typedef struct vr_js_cell vr_js_cell;
struct vr_js_cell {
    vr_type type;
    uint32_t refs;
    vr_js_link link;
    vr_js_cell *parent; /* the list, matrix, image or scene that it is a part of */
    uint32_t index;     /* in the parent */
    uint32_t shuffles;  /* how often a list's items were replaced; for an item, the count when it was read */
    uint64_t key;       /* in the engine's `objects`, or 0 */
    void *object;
    size_t charged;
    union {
        double numbers[VR_JS_MOST_NUMBERS];
        vr_any value;
        struct {
            vr_scope *own;      /* a scene that the script made, or else */
            vr_node *enclosure; /* that of this PROTO instance or Inline, held weakly, or else */
            vr_scope *main;
        } scene;
    };
};

/* Vectors, colours, rotations and matrices keep doubles in `numbers`. */
static inline bool vr_js_is_tuple(vr_type type)
{
    return type != VR_JS_SCENE && !vr_type_is_list(type) && vr_types[type].width > 1;
}

/* cell.c */
duk_idx_t vr_js_push_object(duk_context *ctx, void *prototype);
/* Pushes a new object with a cell of zeroes. A NULL prototype is the type's own. */
vr_js_cell *vr_js_push_cell(duk_context *ctx, vr_type type, void *prototype);
/* NULL for any other value. */
vr_js_cell *vr_js_cell_at(duk_context *ctx, duk_idx_t index);
void vr_js_cell_set_parent(vr_js_cell *cell, vr_js_cell *parent, size_t index);
/* Counts the cell's own list against the memory quota. */
void vr_js_cell_charge(duk_context *ctx, vr_js_cell *cell, size_t count);
/* Takes it out of the cache of vr_js_remember. */
void vr_js_cell_forget(vr_script_engine *engine, vr_js_cell *cell);
void vr_js_cell_unlink(vr_script_engine *engine, vr_js_cell *cell);
/* The object is being freed. */
void vr_js_cell_leave(vr_script_engine *engine, vr_js_cell *cell, const void *object);
/* Caches the object on top of the stack under that key for as long as it lives, and keeps it alive for a
 * while. */
void vr_js_remember(duk_context *ctx, uint64_t key);
bool vr_js_push_remembered(duk_context *ctx, uint64_t key);
void vr_js_forget_recent(vr_script_engine *engine);

/* convert.c */
void vr_js_load_numbers(vr_type type, const void *value, double *numbers);
void vr_js_store_numbers(vr_type type, void *value, const double *numbers, size_t first, size_t count);
/* What a new object holds: zeroes, but for rotations and matrices. */
void vr_js_initial_numbers(vr_type type, double *numbers);
/* A copy. Returns its cell, if it has one. */
vr_js_cell *vr_js_push_value(duk_context *ctx, vr_type type, const void *value);
/* The value at `index` as a field value, or a TypeError. It borrows from `scratch` and from that slot of the
 * stack, which may be replaced. */
const void *vr_js_to_value(duk_context *ctx, duk_idx_t index, vr_type type, vr_any *scratch);
/* From and to UTF-8. */
void vr_js_push_text(duk_context *ctx, const char *text);
const char *vr_js_to_text(duk_context *ctx, duk_idx_t index, size_t *length);

/* access.c */
/* The address of the cell's list, image or node. Any call into the script may change it. */
void *vr_js_storage(vr_js_cell *cell);
void vr_js_push_field(duk_context *ctx, vr_js_link link);
void vr_js_put_field(duk_context *ctx, vr_js_link link, duk_idx_t index);
/* Call after changing the storage of a list or an image. */
void vr_js_edited(duk_context *ctx, vr_js_cell *cell);
/* Changes some of a tuple's numbers, here and where it came from. */
void vr_js_set_numbers(duk_context *ctx, vr_js_cell *cell, const double *numbers, size_t first, size_t count);
void vr_js_send_edits(vr_script_engine *engine);

/* exact.c: a Script reads back the doubles that it stored in its own fields of floats (ISO/IEC 14772-1,
 * C.6.2). */
void vr_js_keep_exact(duk_context *ctx, vr_js_link link, const double *numbers);
/* Puts the doubles in place of those of the field's numbers that they were narrowed to. */
void vr_js_restore_exact(duk_context *ctx, vr_js_link link, double *numbers);

/* lists.c: makes the list unshared, with that many items. Call vr_js_edited afterwards. */
vr_list *vr_js_resize(duk_context *ctx, vr_js_cell *cell, size_t count);
/* scene.c: the scene's scope; NULL once that is freed. */
vr_scope *vr_js_scope(const vr_js_cell *scene);
