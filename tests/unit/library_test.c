/* The public header, used as a program would. */
#include "tests/unit/unit.h"

#include "api/vobroute.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define OK(call) assert_int_equal(call, VR_OK)
#define TOP ((vr_node_id){0})

static const char moving[] = "#VRML V2.0 utf8\n"
                             "DEF CLOCK TimeSensor { cycleInterval 4 loop TRUE }\n"
                             "DEF MOVE PositionInterpolator { key [0 1] keyValue [0 0 0, 8 0 0] }\n"
                             "DEF BOX Transform { children DEF INNER Group {} }\n"
                             "DEF NAV NavigationInfo {}\n"
                             "Shape { appearance Appearance { texture DEF DOTS PixelTexture {} } }\n"
                             "ROUTE CLOCK.fraction_changed TO MOVE.set_fraction\n"
                             "ROUTE MOVE.value_changed TO BOX.set_translation\n";

static vr_world *world_of(const char *text)
{
    vr_world *world = vr_world_create(NULL);
    assert_non_null(world);
    OK(vr_world_load_memory(world, text, strlen(text), "scene.wrl"));
    return world;
}

static vr_node_id named(vr_world *world, const char *name)
{
    vr_node_id node;
    OK(vr_world_find(world, name, &node));
    return node;
}

static void tick(vr_world *world, double time)
{
    OK(vr_world_tick(world, VR_EPOCH + time));
}

static const char *text_of(vr_world *world, const char *name, const char *field)
{
    const char *text;
    OK(vr_world_get_text(world, named(world, name), field, &text));
    return text;
}

static void assert_error_has(const vr_world *world, const char *text)
{
    if (!strstr(vr_world_error(world), text))
        fail_msg("\"%s\" is not in \"%s\"", text, vr_world_error(world));
}

static void fields_are_read_as_numbers_and_as_text(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    tick(world, 1);
    assert_string_equal(text_of(world, "BOX", "translation_changed"), "2 0 0");
    assert_string_equal(text_of(world, "BOX", "children"), "[USE INNER]");

    double numbers[5] = {-1, -1, -1, -1, -1};
    size_t count;
    OK(vr_world_get_numbers(world, named(world, "MOVE"), "keyValue", numbers, 4, &count));
    assert_int_equal(count, 6);
    assert_true(numbers[3] == 8 && numbers[4] == -1);

    vr_field_info field;
    OK(vr_world_describe_field(world, named(world, "MOVE"), "set_keyValue", &field));
    assert_string_equal(field.name, "keyValue");
    assert_string_equal(field.type, "MFVec3f");
    assert_true(field.is_list && field.is_input && field.is_output && field.count == 2 && field.width == 3);

    vr_node_id child;
    vr_node_info node;
    OK(vr_world_get_node(world, named(world, "BOX"), "children", 0, &child));
    OK(vr_world_describe_node(world, child, &node));
    assert_string_equal(node.type, "Group");
    assert_string_equal(node.origin.file, "scene.wrl");
    assert_int_equal(node.origin.line, 4);
    OK(vr_world_field_at(world, child, node.field_count - 1, &field));
    assert_int_equal(vr_world_field_at(world, child, node.field_count, &field), VR_NOT_FOUND);
    vr_world_free(world);
}

static void what_is_set_arrives_in_the_next_tick(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    vr_node_id inner = named(world, "INNER");
    vr_node_id clock = named(world, "CLOCK");
    OK(vr_world_set_numbers(world, named(world, "BOX"), "scale", (double[]){1, 2, 3}, 3));
    OK(vr_world_set_numbers(world, named(world, "DOTS"), "image", (double[]){1, 1, 4, 0xFF0000FF}, 4));
    OK(vr_world_set_text(world, clock, "loop", "FALSE"));
    OK(vr_world_set_strings(world, named(world, "NAV"), "type", (const char *[]){"FLY", "ANY"}, 2));
    OK(vr_world_set_nodes(world, inner, "children", &clock, 1));
    assert_string_equal(text_of(world, "BOX", "scale"), "1 1 1");
    tick(world, 0);

    const char *string;
    double image[4];
    assert_string_equal(text_of(world, "BOX", "scale"), "1 2 3");
    assert_string_equal(text_of(world, "CLOCK", "loop"), "FALSE");
    assert_string_equal(text_of(world, "INNER", "children"), "[USE CLOCK]");
    OK(vr_world_get_string(world, named(world, "NAV"), "type", 1, &string));
    assert_string_equal(string, "ANY");
    OK(vr_world_get_numbers(world, named(world, "DOTS"), "image", image, 4, NULL));
    assert_true(image[3] == 0xFF0000FF);
    vr_world_free(world);
}

static void a_bad_value_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    vr_node_id box = named(world, "BOX");
    assert_int_equal(vr_world_set_numbers(world, box, "scale", (double[]){1, 2}, 2), VR_BAD_CALL);
    assert_int_equal(vr_world_set_numbers(world, box, "scale", (double[]){1, 2, NAN}, 3), VR_BAD_CALL);
    assert_int_equal(vr_world_set_numbers(world, box, "scale", (double[]){1, 2, 1e300}, 3), VR_BAD_CALL);
    assert_int_equal(vr_world_set_numbers(world, box, "scale", NULL, 3), VR_BAD_CALL);
    assert_int_equal(vr_world_set_numbers(world, named(world, "DOTS"), "image", (double[]){9, 9, 1, 0}, 4),
                     VR_BAD_CALL);
    assert_int_equal(vr_world_set_strings(world, box, "scale", (const char *[]){"1"}, 1), VR_BAD_CALL);
    assert_int_equal(vr_world_set_text(world, box, "scale", "2 2"), VR_BAD_INPUT);
    assert_int_equal(vr_world_set_text(world, box, "scale", "2 2 2 2"), VR_BAD_INPUT);
    assert_int_equal(vr_world_set_text(world, box, "children", "[Group {"), VR_BAD_INPUT);
    assert_int_equal(vr_world_set_text(world, box, "bboxSize", "2 2 2"), VR_BAD_CALL);
    assert_error_has(world, "initializeOnly");
    assert_int_equal(vr_world_set_text(world, box, "scael", "2 2 2"), VR_NOT_FOUND);
    assert_error_has(world, "try \"scale\"");
    tick(world, 0);
    assert_string_equal(text_of(world, "BOX", "scale"), "1 1 1");
    vr_world_free(world);
}

static void calls_out_of_order_or_with_null_are_bad_calls(void **state)
{
    (void)state;
    vr_node_id node;
    const char *text;
    assert_int_equal(vr_world_tick(NULL, 0), VR_BAD_CALL);
    assert_int_equal(vr_world_find(NULL, "A", &node), VR_BAD_CALL);
    assert_int_equal(vr_world_set_text(NULL, TOP, "a", "1"), VR_BAD_CALL);
    assert_int_equal(vr_renderer_draw(NULL), VR_BAD_CALL);
    vr_world_free(NULL);

    vr_world *world = world_of(moving);
    assert_int_equal(vr_world_load_memory(world, moving, sizeof moving - 1, NULL), VR_BAD_CALL);
    assert_int_equal(vr_world_set_limit(world, "max-nodes", 5), VR_BAD_CALL);
    assert_int_equal(vr_world_prepare_picture(world), VR_BAD_CALL);
    assert_int_equal(vr_world_get_text(world, TOP, "scale", &text), VR_BAD_CALL);
    assert_int_equal(vr_world_get_text(world, named(world, "BOX"), NULL, &text), VR_BAD_CALL);
    assert_int_equal(vr_world_get_text(world, named(world, "BOX"), "scale", NULL), VR_BAD_CALL);
    assert_int_equal(vr_world_tick(world, NAN), VR_BAD_CALL);
    tick(world, 1);
    assert_int_equal(vr_world_tick(world, VR_EPOCH + 1), VR_BAD_CALL);
    assert_int_equal(vr_world_bake(world), VR_BAD_CALL);
    assert_int_equal(vr_world_rasterize(world, (uint8_t[4]){0}, 4), VR_BAD_CALL);
    tick(world, 2);
    vr_world_free(world);
}

static void keep_diagnostic(const vr_diagnostic *diagnostic, void *user)
{
    snprintf(user, 256, "%d %s:%u %s", diagnostic->severity, diagnostic->origin.file, diagnostic->origin.line,
             diagnostic->message);
}

static void a_scene_past_a_limit_is_reported_and_refused(void **state)
{
    (void)state;
    char told[256] = "";
    vr_world *world = vr_world_create(&(vr_world_options){.report = keep_diagnostic, .user = told});
    assert_int_equal(vr_world_set_limit(world, "max-noodles", 2), VR_NOT_FOUND);
    OK(vr_world_set_limit(world, "max-nodes", 2));
    assert_int_equal(vr_world_load_memory(world, moving, sizeof moving - 1, "a.wrl"), VR_OVER_LIMIT);
    assert_non_null(strstr(told, "2 a.wrl:4 "));
    assert_error_has(world, "max-nodes");
    assert_int_equal(vr_world_tick(world, VR_EPOCH), VR_BAD_CALL);
    vr_world_free(world);
}

static void two_worlds_share_neither_values_nor_handles(void **state)
{
    (void)state;
    vr_world *one = world_of(moving);
    vr_world *other = world_of(moving);
    tick(one, 1);
    tick(other, 3);
    const char *text;
    assert_int_equal(vr_world_get_text(other, named(one, "BOX"), "translation", &text), VR_STALE);
    assert_string_equal(text_of(one, "BOX", "translation"), "2 0 0");
    vr_world_free(one);
    assert_string_equal(text_of(other, "BOX", "translation"), "6 0 0");
    vr_world_free(other);
}

static size_t count_nodes(const vr_world *world)
{
    size_t count = 0;
    for (vr_node_id node = {0}; vr_world_next_node(world, &node);)
        count++;
    return count;
}

static void a_removed_node_is_stale_even_when_its_place_is_taken(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    vr_node_id box = named(world, "BOX");
    vr_node_id inner = named(world, "INNER");
    size_t before = count_nodes(world);
    assert_int_equal(vr_world_remove(world, TOP, inner), VR_NOT_FOUND);
    OK(vr_world_remove(world, TOP, box));
    tick(world, 0);
    tick(world, 1);
    assert_int_equal(count_nodes(world), before - 2);
    OK(vr_world_add(world, TOP, "Transform {} Transform {}", NULL));

    vr_node_info info;
    assert_int_equal(vr_world_describe_node(world, box, &info), VR_STALE);
    assert_int_equal(vr_world_set_text(world, inner, "visible", "FALSE"), VR_STALE);
    assert_int_equal(vr_world_describe_node(world, (vr_node_id){1000000, 0}, &info), VR_STALE);
    assert_int_equal(vr_world_find(world, "INNER", &inner), VR_NOT_FOUND);
    vr_world_free(world);
}

static void a_node_that_is_used_elsewhere_keeps_its_name(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    vr_node_id holder;
    OK(vr_world_add(world, TOP, "Group { children USE INNER }", &holder));
    OK(vr_world_remove(world, named(world, "BOX"), named(world, "INNER")));
    tick(world, 0);
    assert_string_equal(text_of(world, "BOX", "children"), "[]");
    OK(vr_world_remove(world, holder, named(world, "INNER")));
    assert_int_equal(vr_world_find(world, "INNER", &holder), VR_NOT_FOUND);
    vr_world_free(world);
}

static void added_text_shares_the_names_of_the_scene(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    vr_node_id added;
    tick(world, 0);
    OK(vr_world_add(world, named(world, "INNER"),
                    "DEF NEW Transform {} ROUTE MOVE.value_changed TO NEW.center", &added));
    OK(vr_world_add(world, added, "<Transform DEF='XML' scale='2 2 2'/>", NULL));
    assert_int_equal(vr_world_add(world, TOP, "Group {} Group { children [", &added), VR_BAD_INPUT);
    assert_int_equal(added.index, 0);
    tick(world, 1);
    assert_string_equal(text_of(world, "INNER", "children"), "[USE NEW]");
    assert_string_equal(text_of(world, "NEW", "children"), "[USE XML]");
    assert_string_equal(text_of(world, "NEW", "center"), "2 0 0");
    vr_world_free(world);
}

static void routes_come_and_go_and_are_written(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    vr_node_id move = named(world, "MOVE");
    vr_node_id box = named(world, "BOX");
    assert_int_equal(vr_world_add_route(world, move, "value_changed", box, "rotation"), VR_BAD_CALL);
    assert_error_has(world, "SFRotation");
    OK(vr_world_add_route(world, move, "value_changed", box, "center"));
    OK(vr_world_remove_route(world, move, "value_changed", box, "translation"));

    const void *bytes;
    size_t size;
    OK(vr_world_write(world, VR_FILE_X3D, NULL, &bytes, &size));
    vr_world *copy = vr_world_create(NULL);
    OK(vr_world_load_memory(copy, bytes, size, NULL));
    for (vr_world **each = (vr_world *[]){world, copy, NULL}; *each; each++) {
        tick(*each, 1);
        assert_string_equal(text_of(*each, "BOX", "center"), "2 0 0");
        assert_string_equal(text_of(*each, "BOX", "translation"), "0 0 0");
        vr_world_free(*each);
    }
}

typedef struct hearing {
    size_t events;
    double latest;
    vr_status nested_tick, nested_set;
} hearing;

static void hear(vr_world *world, vr_node_id node, const char *output, void *user)
{
    hearing *heard = user;
    heard->events++;
    vr_world_get_numbers(world, node, output, &heard->latest, 1, NULL);
    heard->nested_tick = vr_world_tick(world, VR_EPOCH + 100);
    heard->nested_set = vr_world_set_text(world, node, "keyValue", "[0 0 0, 16 0 0]");
}

static void a_listener_hears_each_event_and_may_set_but_not_tick(void **state)
{
    (void)state;
    vr_world *world = world_of(moving);
    hearing heard = {0};
    OK(vr_world_listen(world, named(world, "MOVE"), "value_changed", hear, &heard));
    tick(world, 1);
    assert_true(heard.events == 1 && heard.latest == 2);
    assert_int_equal(heard.nested_tick, VR_BAD_CALL);
    OK(heard.nested_set);
    tick(world, 2);
    assert_true(heard.events == 2 && heard.latest == 8);
    OK(vr_world_listen(world, named(world, "MOVE"), "value_changed", NULL, NULL));
    tick(world, 3);
    assert_int_equal(heard.events, 2);
    vr_world_free(world);
}

static void a_world_at_rest_asks_for_a_tick_only_after_a_change(void **state)
{
    (void)state;
    vr_world *world = world_of("DEF G Group {}");
    tick(world, 0);
    tick(world, 1);
    assert_true(isinf(vr_world_next_tick(world)));
    OK(vr_world_set_text(world, named(world, "G"), "visible", "FALSE"));
    assert_true(vr_world_next_tick(world) <= VR_EPOCH + 1);
    tick(world, 2);
    assert_true(isinf(vr_world_next_tick(world)));
    OK(vr_world_add(world, TOP, "Group {}", NULL));
    assert_true(vr_world_next_tick(world) <= VR_EPOCH + 2);
    vr_world_free(world);
}

static void two_worlds_draw_their_own_pictures_in_one_context(void **state)
{
    (void)state;
    vr_offscreen *offscreen = vr_offscreen_create(NULL);
    assert_non_null(offscreen);
    vr_world *worlds[] = {world_of("Shape { geometry Box { size 20 20 1 } }"),
                          world_of("Background { skyColor 0 0 1 } Shape { geometry Box { size 1 1 1 } }")};
    vr_renderer *renderers[2];
    for (size_t i = 0; i < 2; i++) {
        OK(vr_world_set_viewport(worlds[i], 4, 4));
        tick(worlds[i], 0);
        OK(vr_renderer_create(worlds[i], &(vr_renderer_options){.offscreen = offscreen}, &renderers[i]));
    }
    uint8_t rgba[4 * 4 * 4];
    for (size_t i = 0; i < 4; i++) {
        OK(vr_renderer_read(renderers[i % 2], rgba, sizeof rgba));
        assert_memory_equal(rgba, i % 2 == 0 ? "\xff\xff\xff\xff" : "\0\0\xff\xff", 4);
    }
    assert_int_equal(vr_renderer_read(renderers[0], rgba, sizeof rgba - 1), VR_BAD_CALL);
    for (size_t i = 0; i < 2; i++) {
        vr_renderer_free(renderers[i]);
        vr_world_free(worlds[i]);
    }
    vr_offscreen_free(offscreen);
}

static void a_handle_from_a_freed_world_is_stale_in_the_next(void **state)
{
    (void)state;
    static const char text[] = "DEF A Group {}";
    vr_node_id before = {0};
    for (int round = 0; round < 20; round++) {
        vr_world *world = vr_world_create(NULL);
        vr_node_info info;
        assert_int_equal(vr_world_load_memory(world, text, sizeof text - 1, NULL), VR_OK);
        assert_int_equal(vr_world_describe_node(world, before, &info), round > 0 ? VR_STALE : VR_BAD_CALL);
        assert_int_equal(vr_world_find(world, "A", &before), VR_OK);
        vr_world_free(world);
    }
}

TEST_GROUP(library, cmocka_unit_test(a_handle_from_a_freed_world_is_stale_in_the_next),
           cmocka_unit_test(fields_are_read_as_numbers_and_as_text),
           cmocka_unit_test(what_is_set_arrives_in_the_next_tick),
           cmocka_unit_test(a_bad_value_is_refused_and_changes_nothing),
           cmocka_unit_test(calls_out_of_order_or_with_null_are_bad_calls),
           cmocka_unit_test(a_scene_past_a_limit_is_reported_and_refused),
           cmocka_unit_test(two_worlds_share_neither_values_nor_handles),
           cmocka_unit_test(a_removed_node_is_stale_even_when_its_place_is_taken),
           cmocka_unit_test(a_node_that_is_used_elsewhere_keeps_its_name),
           cmocka_unit_test(added_text_shares_the_names_of_the_scene),
           cmocka_unit_test(routes_come_and_go_and_are_written),
           cmocka_unit_test(a_listener_hears_each_event_and_may_set_but_not_tick),
           cmocka_unit_test(a_world_at_rest_asks_for_a_tick_only_after_a_change),
           cmocka_unit_test(two_worlds_draw_their_own_pictures_in_one_context));
