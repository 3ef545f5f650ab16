/* The Browser object and print(). */
#include "script/classes.h"

#include <string.h>

typedef enum fact { NAME, VERSION, FRAME_RATE, SPEED, WORLD_URL } fact;

static duk_ret_t print(duk_context *ctx)
{
    duk_push_literal(ctx, " ");
    duk_insert(ctx, 0);
    duk_join(ctx, duk_get_top(ctx) - 1);
    size_t length;
    const char *text = vr_js_to_text(ctx, -1, &length);
    vr_log *log = vr_js_engine(ctx)->graph->log;
    vr_place place = vr_js_place(ctx);
    /* A note is one line. */
    for (size_t span; *text; text += span + (text[span] == '\n')) {
        span = strcspn(text, "\n");
        if (span > 0)
            vr_note(log, place, "%.*s", (int)vr_min_size(span, 1 << 16), text);
    }
    return 0;
}

/* Over the time since a script last asked. */
static double viewer_speed(vr_script_engine *engine)
{
    double now = engine->graph->now;
    vr_vec3 position = engine->running->host->viewer_position(engine->graph);
    if (now > engine->position_time) {
        if (engine->position_time > 0)
            engine->speed = vr_length(vr_sub(position, engine->position)) / (now - engine->position_time);
        engine->position = position;
        engine->position_time = now;
    }
    return engine->speed;
}

static duk_ret_t get_fact(duk_context *ctx)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    switch ((fact)duk_get_current_magic(ctx)) {
    case NAME:
        duk_push_literal(ctx, "vobroute");
        break;
    case VERSION:
        duk_push_string(ctx, PACKAGE_VERSION);
        break;
    case FRAME_RATE:
        duk_push_number(ctx, engine->frame_rate);
        break;
    case SPEED:
        duk_push_number(ctx, viewer_speed(engine));
        break;
    case WORLD_URL:
        duk_push_string(ctx, vr_log_file(engine->graph->log, (vr_place){.file = 1, .line = 1}));
        break;
    }
    return 1;
}

static duk_ret_t set_description(duk_context *ctx)
{
    duk_push_this(ctx);
    duk_to_string(ctx, 0);
    duk_dup(ctx, 0);
    duk_put_prop_literal(ctx, -2, "description");
    return 0;
}

static duk_ret_t create_scene_from_string(duk_context *ctx)
{
    vr_js_push_parsed(ctx, 0);
    return 1;
}

static duk_ret_t create_nodes_from_string(duk_context *ctx)
{
    vr_js_push_value(ctx, VR_MFNode, &vr_js_push_parsed(ctx, 0)->roots);
    return 1;
}

static duk_ret_t create_scene(duk_context *ctx)
{
    vr_js_push_new_scene(ctx);
    return 1;
}

/* Gives the scene and, if a node and an input are named, sends its root nodes there. */
static duk_ret_t create_from_url(duk_context *ctx)
{
    vr_js_link link = {0};
    if (!duk_is_undefined(ctx, 1)) {
        link.node = vr_js_node_at(ctx, 1);
        link.field = vr_node_type_input(link.node->type, duk_to_string(ctx, 2));
        if (!link.field || link.field->type != VR_MFNode)
            vr_js_throw(ctx, TYPE_ERROR, "%s has no MFNode input \"%s\"", vr_node_label(link.node).chars,
                        duk_get_string(ctx, 2));
    }
    if (!vr_js_push_loaded(ctx, 0))
        duk_push_null(ctx);
    else if (link.node)
        vr_js_put_field(ctx, link, -1);
    return 1;
}

static duk_ret_t load_url(duk_context *ctx)
{
    const vr_script *script = vr_js_engine(ctx)->running;
    vr_any scratch;
    script->host->open(script->node, vr_js_to_value(ctx, 0, VR_MFString, &scratch));
    return 0;
}

static duk_ret_t replace_world(duk_context *ctx)
{
    const vr_script_engine *engine = vr_js_engine(ctx);
    vr_any scratch;
    const void *nodes = vr_js_to_value(ctx, 0, VR_MFNode, &scratch);
    vr_value_assign(VR_MFNode, &engine->graph->root->roots, nodes);
    engine->running->host->world_replaced(engine->graph);
    return 0;
}

/* The standard lets a browser support none of the options and properties. */
static duk_ret_t get_option(duk_context *ctx)
{
    (void)ctx;
    return 0;
}

static duk_ret_t set_option(duk_context *ctx)
{
    vr_js_warn(ctx, "the browser option \"%s\" is not supported, so it has no effect", duk_to_string(ctx, 0));
    duk_push_false(ctx);
    return 1;
}

void vr_js_define_browser(duk_context *ctx)
{
    static const vr_js_method methods[] = {
        {"getName", get_fact, 0, NAME},
        {"getVersion", get_fact, 0, VERSION},
        {"getCurrentFrameRate", get_fact, 0, FRAME_RATE},
        {"getCurrentSpeed", get_fact, 0, SPEED},
        {"getWorldURL", get_fact, 0, WORLD_URL},
        {"setDescription", set_description, 1, 0},
        {"createVrmlFromString", create_nodes_from_string, 1, 0},
        {"createX3DFromString", create_scene_from_string, 1, 0},
        {"createVrmlFromURL", create_from_url, 3, 0},
        {"createX3DFromURL", create_from_url, 3, 0},
        {"createScene", create_scene, 0, 0},
        {"loadURL", load_url, 1, 0},
        {"replaceWorld", replace_world, 1, 0},
        {"addRoute", vr_js_add_route, 4, 0},
        {"deleteRoute", vr_js_delete_route, 4, 0},
        {"getBrowserOption", get_option, 0, 0},
        {"getBrowserProperty", get_option, 0, 0},
        {"getRenderingProperty", get_option, 0, 0},
        {"setBrowserOption", set_option, 2, 0},
        {"print", print, DUK_VARARGS, 0},
        {"println", print, DUK_VARARGS, 0},
        {0},
    };
    static const vr_js_property properties[] = {
        {"name", get_fact, NULL, NAME},
        {"version", get_fact, NULL, VERSION},
        {"currentFrameRate", get_fact, NULL, FRAME_RATE},
        {"currentSpeed", get_fact, NULL, SPEED},
        {"currentScene", vr_js_push_current_scene, NULL, 0},
    };
    static const vr_js_method printers[] = {
        {"print", print, DUK_VARARGS, 0}, {"trace", print, DUK_VARARGS, 0}, {0}};
    static const vr_js_method console[] = {{"log", print, DUK_VARARGS, 0},
                                           {"warn", print, DUK_VARARGS, 0},
                                           {"error", print, DUK_VARARGS, 0},
                                           {0}};

    duk_push_object(ctx);
    vr_js_add_methods(ctx, methods);
    for (size_t i = 0; i < VR_COUNT_OF(properties); i++)
        vr_js_add_property(ctx, properties[i]);
    duk_push_literal(ctx, "");
    duk_put_prop_literal(ctx, -2, "description");
    duk_put_global_literal(ctx, "Browser");

    duk_push_object(ctx);
    vr_js_add_methods(ctx, console);
    duk_put_global_literal(ctx, "console");
    duk_push_global_object(ctx);
    vr_js_add_methods(ctx, printers);
    duk_pop(ctx);
}
