/* The classes of ISO/IEC 19777-1 and of VRML97's annex C, and helpers for defining them. */
#pragma once

#include "script/cell.h"

/* Where the numbers of field types and of node types start in X3DConstants. */
enum { VR_JS_FIRST_TYPE = 100, VR_JS_FIRST_NODE_TYPE = 1000 };

/* Lists of these end in one with no name. */
typedef struct vr_js_method {
    const char *name;
    duk_c_function function;
    duk_idx_t arguments;
    duk_int_t magic;
} vr_js_method;

typedef struct vr_js_property {
    const char *name;
    duk_c_function get, set;
    duk_int_t magic;
} vr_js_property;

/* Pops an object, and keeps it for as long as the heap lasts. */
void *vr_js_keep(duk_context *ctx);
/* These two add to the object on top of the stack. */
void vr_js_add_methods(duk_context *ctx, const vr_js_method *methods);
void vr_js_add_property(duk_context *ctx, vr_js_property property);
/* Defines a global constructor, whose magic is the type, and pushes its prototype. */
void vr_js_push_class(duk_context *ctx, const char *name, duk_c_function construct, vr_type type,
                      void *parent);
/* The same for a field type's own class. */
void vr_js_push_field_class(duk_context *ctx, vr_type type, duk_c_function construct, void *parent);

/* `this`, which must have a cell of that type. */
vr_js_cell *vr_js_this(duk_context *ctx, vr_type type);
vr_js_cell *vr_js_this_field(duk_context *ctx);
/* `this`, which must be a tuple of `least` to `most` numbers. */
vr_js_cell *vr_js_this_tuple(duk_context *ctx, size_t least, size_t most);
/* An argument's numbers, or a TypeError. */
void vr_js_tuple_at(duk_context *ctx, duk_idx_t index, vr_type type, double *numbers);
/* Pushes a new tuple; of the class of `this` if its type is that of `like`, which may be NULL. */
duk_ret_t vr_js_return_tuple(duk_context *ctx, vr_type type, const double *numbers, const vr_js_cell *like);
/* From as many numbers as the type has, or from a tuple to copy. */
void vr_js_tuple_from_arguments(duk_context *ctx, vr_type type, double *numbers);
/* Adds a tuple's numbers to the prototype on top of the stack, by index and by the names, if any. */
void vr_js_add_components(duk_context *ctx, size_t count, const char *const *names);
/* A key that is an array index. */
bool vr_js_index_at(duk_context *ctx, duk_idx_t key, size_t *index);
/* A node that is not null, or a TypeError. */
vr_node *vr_js_node_at(duk_context *ctx, duk_idx_t index);
void vr_js_push_field_definitions(duk_context *ctx, const vr_node_type *type);
/* Pushes the engine's scratch text. */
duk_ret_t vr_js_return_text(duk_context *ctx);

/* scene.c */
duk_ret_t vr_js_push_current_scene(duk_context *ctx);
vr_scope *vr_js_push_new_scene(duk_context *ctx);
duk_ret_t vr_js_return_source(duk_context *ctx, const vr_scope *scope, vr_script_format format);
/* These two push a scene; after a message the second gives NULL, where the first throws. */
vr_scope *vr_js_push_parsed(duk_context *ctx, duk_idx_t text);
vr_scope *vr_js_push_loaded(duk_context *ctx, duk_idx_t url);
duk_ret_t vr_js_add_route(duk_context *ctx);
duk_ret_t vr_js_delete_route(duk_context *ctx);

/* toString, equals, copy and the like, for the prototype on top of the stack. */
void vr_js_add_field_methods(duk_context *ctx);

void vr_js_define_fields(duk_context *ctx);
void vr_js_define_vectors(duk_context *ctx);
void vr_js_define_rotation(duk_context *ctx);
void vr_js_define_matrices(duk_context *ctx);
void vr_js_define_image(duk_context *ctx);
void vr_js_define_lists(duk_context *ctx);
void vr_js_define_node(duk_context *ctx);
void vr_js_define_scene(duk_context *ctx);
void vr_js_define_browser(duk_context *ctx);

static inline vr_vec3 vr_js_vec3(const double *numbers)
{
    return (vr_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
}

static inline vr_rotation vr_js_rotation(const double *numbers)
{
    return (vr_rotation){vr_js_vec3(numbers), (float)numbers[3]};
}
