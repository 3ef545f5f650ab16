/* One script's variables and functions. Each has a thread with a global object of its own, which inherits
 * the built-in objects from the heap's. */
#include "graph/cascade.h"
#include "script/classes.h"

#include <string.h>

typedef enum hook { HOOK_PREPARE, HOOK_EVENTS_PROCESSED, HOOK_COUNT } hook;
enum { MOST_COMPILED = 64, MOST_FIELDS = INT16_MAX };

duk_idx_t vr_js_function_count(const vr_script *script)
{
    return (duk_idx_t)script->node->type->field_count + HOOK_COUNT;
}

static void *keep_array(duk_context *ctx)
{
    duk_push_bare_array(ctx);
    return vr_js_keep(ctx);
}

static bool is_regexp(duk_context *ctx, duk_idx_t index)
{
    enum { REGEXP_CLASS = 11 }; /* DUK_HOBJECT_CLASS_REGEXP, which no header gives */
    if (!duk_is_object(ctx, index))
        return false;
    duk_inspect_value(ctx, index);
    duk_get_prop_literal(ctx, -1, "class");
    bool is = duk_get_int(ctx, -1) == REGEXP_CLASS;
    duk_pop_2(ctx);
    return is;
}

/* Duktape compares at every place and cannot be stopped meanwhile, so the worst case is weighed first. */
static duk_ret_t search_text(duk_context *ctx)
{
    const double bytes_in_a_millisecond = 1e7;
    vr_script_engine *engine = vr_js_engine(ctx);
    duk_idx_t count = duk_get_top(ctx);
    duk_push_current_function(ctx);
    duk_get_prop_literal(ctx, -1, DUK_HIDDEN_SYMBOL("plain"));
    duk_remove(ctx, -2);
    duk_insert(ctx, 0);
    duk_push_this(ctx);
    duk_insert(ctx, 1);
    bool is_pattern = count > 0 && duk_get_current_magic(ctx) && is_regexp(ctx, 2);
    if (count > 0 && !is_pattern && !duk_is_undefined(ctx, 2) && !duk_is_null_or_undefined(ctx, 1)) {
        duk_size_t all = 0;
        duk_size_t wanted = 0;
        duk_to_lstring(ctx, 1, &all);
        duk_to_lstring(ctx, 2, &wanted);
        if (((double)all - (double)wanted) * (double)wanted >
            bytes_in_a_millisecond * (double)engine->graph->quotas.most[VR_QUOTA_SCRIPT_MS])
            vr_js_throw(ctx, RANGE_ERROR,
                        "the search could take too long; if that is meant, raise --max-script-ms");
    }
    duk_call_method(ctx, count);
    return 1;
}

static void guard_text_searches(duk_context *ctx)
{
    static const struct {
        const char *name;
        bool takes_pattern;
    } searches[] = {
        {"indexOf", false}, {"lastIndexOf", false}, {"includes", true}, {"split", true}, {"replace", true}};
    duk_get_global_literal(ctx, "String");
    duk_get_prop_literal(ctx, -1, "prototype");
    for (size_t i = 0; i < VR_COUNT_OF(searches); i++) {
        duk_push_c_function(ctx, search_text, DUK_VARARGS);
        duk_set_magic(ctx, -1, searches[i].takes_pattern);
        duk_get_prop_string(ctx, -2, searches[i].name);
        duk_put_prop_literal(ctx, -2, DUK_HIDDEN_SYMBOL("plain"));
        duk_put_prop_string(ctx, -2, searches[i].name);
    }
    duk_pop_2(ctx);
}

duk_ret_t vr_js_set_up(duk_context *ctx, void *engine)
{
    vr_js_classes *classes = &((vr_script_engine *)engine)->classes;
    classes->threads = keep_array(ctx);
    classes->accessors = keep_array(ctx);
    classes->recent = keep_array(ctx);
    vr_js_hook_throws(ctx);
    duk_push_global_object(ctx);
    /* It would hand out finalizers, threads and addresses. */
    duk_del_prop_literal(ctx, -1, "Duktape");
    classes->global = vr_js_keep(ctx);

    guard_text_searches(ctx);
    vr_js_define_fields(ctx);
    vr_js_define_vectors(ctx);
    vr_js_define_rotation(ctx);
    vr_js_define_matrices(ctx);
    vr_js_define_image(ctx);
    vr_js_define_lists(ctx);
    vr_js_define_node(ctx);
    vr_js_define_scene(ctx);
    vr_js_define_browser(ctx);
    return 0;
}

static const vr_field *accessed_field(duk_context *ctx, vr_node **node)
{
    *node = vr_js_engine(ctx)->running->node;
    size_t index = (size_t)duk_get_current_magic(ctx);
    if (index >= (*node)->type->field_count)
        vr_js_throw(ctx, REFERENCE_ERROR, "the field belongs to another Script");
    return &(*node)->type->fields[index];
}

static duk_ret_t get_variable(duk_context *ctx)
{
    vr_node *node;
    const vr_field *field = accessed_field(ctx, &node);
    vr_js_push_field(ctx, (vr_js_link){node, field, true});
    return 1;
}

static duk_ret_t set_variable(duk_context *ctx)
{
    vr_node *node;
    const vr_field *field = accessed_field(ctx, &node);
    vr_js_put_field(ctx, (vr_js_link){node, field, true}, 0);
    return 0;
}

/* All scripts share the accessors for a field's index. */
static void push_accessor(duk_context *ctx, size_t index, bool is_setter)
{
    duk_uarridx_t slot = (duk_uarridx_t)(2 * index + is_setter);
    duk_push_heapptr(ctx, vr_js_engine(ctx)->classes.accessors);
    if (!duk_get_prop_index(ctx, -1, slot)) {
        duk_pop(ctx);
        duk_push_c_function(ctx, is_setter ? set_variable : get_variable, is_setter);
        duk_set_magic(ctx, -1, (duk_int_t)index);
        duk_dup_top(ctx);
        duk_put_prop_index(ctx, -3, slot);
    }
    duk_remove(ctx, -2);
}

/* Takes the name from the top of the stack. */
static void define_variable(duk_context *ctx, duk_idx_t global, size_t index)
{
    push_accessor(ctx, index, false);
    push_accessor(ctx, index, true);
    duk_def_prop(ctx, global,
                 DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER | DUK_DEFPROP_SET_CONFIGURABLE |
                     DUK_DEFPROP_SET_ENUMERABLE | DUK_DEFPROP_FORCE);
}

duk_ret_t vr_js_make_thread(duk_context *ctx, void *user)
{
    vr_script *script = user;
    if (script->node->type->field_count > MOST_FIELDS)
        vr_js_throw(ctx, RANGE_ERROR, "a Script can have %d fields", MOST_FIELDS);
    duk_push_heapptr(ctx, script->engine->classes.threads);
    duk_push_thread(ctx);
    duk_context *thread = duk_get_context(ctx, -1);
    duk_put_prop_index(ctx, -2, script->slot);
    script->thread = thread;
    /* An error must be thrown in the protected thread, so this only asks. */
    vr_js_need(ctx, duk_check_stack(thread, vr_js_function_count(script) + 1));
    return 0;
}

duk_ret_t vr_js_drop_thread(duk_context *ctx, void *user)
{
    const vr_script *script = user;
    duk_push_heapptr(ctx, script->engine->classes.threads);
    duk_push_undefined(ctx);
    duk_put_prop_index(ctx, -2, script->slot);
    return 0;
}

static duk_idx_t push_new_global(duk_context *ctx, const vr_node *node)
{
    duk_idx_t global = vr_js_push_object(ctx, vr_js_engine(ctx)->classes.global);
    duk_dup_top(ctx);
    duk_set_global_object(ctx);
    duk_dup_top(ctx);
    duk_put_prop_literal(ctx, global, "globalThis");
    for (size_t i = vr_js_first_declared(node); i < node->type->field_count; i++) {
        const vr_field *field = &node->type->fields[i];
        if (field->access == VR_INOUT) {
            const char *alias = duk_push_sprintf(ctx, "%s_changed", field->name);
            if (vr_node_type_field(node->type, alias))
                duk_pop(ctx);
            else
                define_variable(ctx, global, i);
        }
        if (field->access != VR_IN) {
            duk_push_string(ctx, field->name);
            define_variable(ctx, global, i);
        }
    }
    return global;
}

/* The instances of a PROTO share one source, which is compiled once. */
static void push_compiled(duk_context *ctx, vr_script_engine *engine, const char *source)
{
    duk_idx_t stash = duk_get_top(ctx);
    duk_push_heap_stash(ctx);
    if (engine->compiled % MOST_COMPILED == 0) {
        duk_push_bare_object(ctx);
        duk_put_prop_literal(ctx, stash, "compiled");
        engine->compiled = 1;
    }
    duk_get_prop_literal(ctx, stash, "compiled");
    if (duk_get_prop_string(ctx, stash + 1, source)) {
        duk_load_function(ctx);
    } else {
        duk_push_literal(ctx, VR_JS_FILE_NAME);
        duk_compile_string_filename(ctx, 0, source);
        duk_dup_top(ctx);
        duk_dump_function(ctx);
        duk_put_prop_string(ctx, stash + 1, source);
        engine->compiled++;
    }
    duk_replace(ctx, stash);
    duk_set_top(ctx, stash + 1);
}

/* Replaces the name on top of the stack by the script's own function of that name, or by undefined. */
static bool find_function(duk_context *ctx)
{
    duk_idx_t name = duk_get_top_index(ctx);
    duk_push_global_object(ctx);
    duk_dup(ctx, name);
    duk_get_prop_desc(ctx, -2, 0);
    if (duk_is_object(ctx, -1))
        duk_get_prop_literal(ctx, -1, "value");
    bool found = duk_is_callable(ctx, -1);
    if (!found)
        duk_push_undefined(ctx);
    duk_replace(ctx, name);
    duk_set_top(ctx, name + 1);
    return found;
}

static bool push_script_function(duk_context *ctx, const char *prefix, const char *name)
{
    duk_push_sprintf(ctx, "%s%s", prefix, name);
    return find_function(ctx);
}

static bool push_handler(duk_context *ctx, const vr_field *field)
{
    if (field->access == VR_INOUT) {
        if (push_script_function(ctx, "set_", field->name))
            return true;
        duk_pop(ctx);
    }
    return push_script_function(ctx, "", field->name);
}

duk_ret_t vr_js_run_program(duk_context *ctx, void *user)
{
    vr_script *script = user;
    const vr_node_type *type = script->node->type;
    duk_idx_t global = push_new_global(ctx, script->node);
    push_compiled(ctx, script->engine, vr_chars(script->source));
    duk_call(ctx, 0);

    duk_require_stack(ctx, vr_js_function_count(script) + 8);
    for (size_t i = 0; i < type->field_count; i++) {
        const vr_field *field = &type->fields[i];
        if (i < vr_js_first_declared(script->node) || !(field->access & VR_IN)) {
            duk_push_undefined(ctx);
        } else if (push_handler(ctx, field) && field->access == VR_INOUT) {
            /* A function with the field's own name has displaced the variable. */
            duk_push_string(ctx, field->name);
            define_variable(ctx, global, i);
        }
    }
    script->has_prepare = push_script_function(ctx, "", "prepareEvents");
    script->has_events_processed = push_script_function(ctx, "", "eventsProcessed");
    if (script->has_prepare)
        vr_node_set_awake(script->node, true);
    return vr_js_function_count(script);
}

static void call_handler(duk_context *ctx, const vr_js_job *job)
{
    vr_script *script = job->script;
    if (script->has_events_processed && !script->had_events) {
        script->had_events = true;
        vr_node_request_events_processed(script->node);
    }
    duk_dup(ctx, (duk_idx_t)(job->input - script->node->type->fields));
    /* It may have been assigned since the start. */
    if (duk_is_undefined(ctx, -1) && !(job->input->access == VR_IN && push_handler(ctx, job->input))) {
        if (job->input->access == VR_IN && !script->has_events_processed)
            vr_node_warn(script->node, "an event was ignored; write function %s(value, time) to receive it",
                         job->input->name);
        return;
    }
    vr_js_push_value(ctx, job->type, &job->value);
    duk_push_number(ctx, script->node->graph->now);
    duk_call(ctx, 2);
}

duk_ret_t vr_js_call(duk_context *ctx, void *user)
{
    const vr_js_job *job = user;
    duk_idx_t hooks = (duk_idx_t)job->script->node->type->field_count;
    duk_require_stack(ctx, 32);
    if (job->task == VR_JS_EVENT) {
        call_handler(ctx, job);
        return 0;
    }
    if (job->task == VR_JS_PREPARE || job->task == VR_JS_EVENTS_PROCESSED)
        duk_dup(ctx, hooks + (job->task == VR_JS_PREPARE ? HOOK_PREPARE : HOOK_EVENTS_PROCESSED));
    else if (!push_script_function(ctx, "", job->task == VR_JS_START ? "initialize" : "shutdown"))
        return 0;
    duk_push_number(ctx, job->script->node->graph->now);
    duk_call(ctx, 1);
    return 0;
}
