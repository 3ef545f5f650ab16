#include "field/parse.h"
#include "tests/unit/bare_world.h"

static int set_up(void **state)
{
    *state = malloc(sizeof(bare_world));
    bare_world_open(*state);
    return 0;
}

static int tear_down(void **state)
{
    bare_world_close(*state);
    free(*state);
    return 0;
}

static const vr_field *field_of(const vr_node *node, const char *name)
{
    const vr_field *field = vr_node_type_field(node->type, name);
    assert_non_null(field);
    return field;
}

static void *value_of(const vr_node *node, const char *name)
{
    return vr_node_value(node, field_of(node, name));
}

static size_t count_nodes(const vr_graph *graph)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        count += graph->nodes.items[i] != NULL;
    return count;
}

static vr_node *make(bare_world *world, const char *type)
{
    vr_node *node =
        vr_node_create(world->graph, vr_graph_find_type(world->graph, type), (vr_place){0}, false);
    assert_true(node && vr_node_finish(node));
    return node;
}

static void count_route(const vr_route_info *route, void *count)
{
    *(size_t *)count += !route->is_link;
}

static void every_default_in_every_table_parses(void **state)
{
    const vr_graph *graph = ((bare_world *)*state)->graph;
    for (size_t i = 0; i < graph->builtins.count; i++) {
        const vr_node_type *type = graph->builtins.types[i]();
        for (const vr_field *field = type->fields; field < type->fields + type->field_count; field++) {
            vr_any value = VR_ZERO_VALUE;
            vr_parse_result result = vr_value_parse(field->type, &value, field->initial, VR_SYNTAX_CLASSIC);
            if (!result.ok || result.ragged || field->initial[result.end] != '\0')
                fail_msg("%s.%s: %s", type->name, field->name, field->initial);
            vr_value_clear(field->type, &value);
        }
    }
}

static void routes_to_nodes_that_come_and_go_leave_nothing_behind(void **state)
{
    bare_world *world = *state;
    world->graph->quotas.most[VR_QUOTA_ROUTES] = 50;
    assert_true(bare_world_load(world, "DEF Clock TimeSensor { loop TRUE } DEF Idle TimeSensor {}"));
    for (int tick = 0; tick < 2000; tick++) {
        vr_node *curve = make(world, "ScalarInterpolator");
        vr_node *clock = bare_world_node(world, tick % 2 ? "Clock" : "Idle");
        assert_true(
            vr_route_add(clock, field_of(clock, "fraction_changed"), curve, field_of(curve, "set_fraction")));
        vr_node_release(curve);
        bare_world_tick(world, 100 + tick);
    }
    assert_int_equal(world->graph->nodes.count, 3);
    assert_int_equal(count_nodes(world->graph), 2);
}

static void a_wide_fan_holds_each_route_once_through_removals(void **state)
{
    bare_world *world = *state;
    vr_node *nodes[100];
    for (size_t i = 0; i < VR_COUNT_OF(nodes); i++)
        nodes[i] = make(world, "BooleanToggle");
    const vr_field *toggle = field_of(nodes[0], "toggle");
    for (size_t round = 0; round < 2; round++)
        for (size_t i = 1; i < VR_COUNT_OF(nodes); i++)
            assert_true(vr_route_add(nodes[0], toggle, nodes[i], toggle));
    for (size_t i = 1; i < VR_COUNT_OF(nodes); i++)
        if (i % 10 != 0)
            assert_true(vr_route_remove(nodes[0], toggle, nodes[i], toggle));
    assert_false(vr_route_remove(nodes[0], toggle, nodes[1], toggle));
    size_t routes = 0;
    vr_graph_visit_routes(world->graph, count_route, &routes);
    assert_int_equal(routes, 9);

    assert_true(vr_post(nodes[0], toggle, &(bool){true}));
    bare_world_tick(world, 1);
    for (size_t i = 0; i < VR_COUNT_OF(nodes); i++)
        assert_int_equal(*(bool *)vr_node_value(nodes[i], toggle), i % 10 == 0);
}

static void a_very_deep_tree_is_freed_without_recursion(void **state)
{
    bare_world *world = *state;
    vr_node *top = NULL;
    for (int depth = 0; depth < 100000; depth++) {
        vr_node *parent = make(world, "WorldInfo");
        parent->metadata = top;
        top = parent;
    }
    vr_node_release(top);
    bare_world_tick(world, 1);
    assert_int_equal(count_nodes(world->graph), 0);
}

static void an_idle_sensor_asks_for_no_tick_until_its_start(void **state)
{
    bare_world *world = *state;
    assert_true(bare_world_load(world, "DEF Clock TimeSensor { startTime 50 cycleInterval 2 }"));
    bare_world_tick(world, 10);
    assert_true(vr_tick_next(world->graph) == 50);
    bare_world_tick(world, 51);
    assert_true(vr_tick_next(world->graph) == 51);
    bare_world_tick(world, 53);
    assert_true(vr_tick_next(world->graph) == INFINITY);
}

static void each_instance_has_its_own_copy_of_a_default_node(void **state)
{
    bare_world *world = *state;
    assert_true(
        bare_world_load(world, "PROTO Holder [ field MFNode held Group {} ] { Group { children IS held } }"
                               "PROTO Pair [] { Group { children [ Holder {} Holder {} ] } } DEF P Pair {}"));
    const vr_MFNode *holders = value_of(vr_node_resolve(bare_world_node(world, "P")), "children");
    const vr_node *held[2];
    for (size_t i = 0; i < 2; i++) {
        held[i] = ((vr_MFNode *)value_of(vr_node_resolve(holders->items[i]), "children"))->items[0];
        assert_ptr_equal(held[i], ((vr_MFNode *)value_of(holders->items[i], "held"))->items[0]);
        assert_false(held[i]->flags & VR_NODE_TEMPLATE);
    }
    assert_ptr_not_equal(held[0], held[1]);
    assert_true(vr_node_equal(held[0], held[1]));
    assert_int_equal(vr_node_hash(held[0]), vr_node_hash(held[1]));
}

static void an_expansion_is_counted_before_it_is_made(void **state)
{
    bare_world *world = *state;
    vr_buffer scene = {0};
    vr_buffer_add(&scene, "PROTO P0 [] { Group {} }\n");
    for (int i = 0; i < 30; i++)
        vr_buffer_format(&scene, "PROTO P%d [] { Group { children [ P%d {} P%d {} ] } }\n", i + 1, i, i);
    vr_buffer_add(&scene, "P30 {}");
    assert_false(bare_world_load(world, vr_buffer_chars(&scene)));
    assert_non_null(strstr(vr_buffer_chars(&world->told), "--max-nodes"));
    assert_in_range(world->graph->nodes.count, 1, 200);
    vr_buffer_free(&scene);
}

static void a_tick_stops_at_its_limit_of_events_and_the_next_goes_on(void **state)
{
    bare_world *world = *state;
    assert_true(bare_world_load(world, "DEF A BooleanToggle {} DEF B BooleanToggle {} DEF C BooleanToggle {}"
                                       "ROUTE A.toggle TO B.toggle ROUTE B.toggle TO C.toggle"));
    vr_node *first = bare_world_node(world, "A");
    for (uint64_t most = 2; most <= 3; most++) {
        world->graph->quotas.most[VR_QUOTA_EVENTS] = most;
        assert_true(vr_post(first, field_of(first, "toggle"), &(bool){true}));
        bare_world_tick(world, (double)most);
        assert_int_equal(*(bool *)value_of(bare_world_node(world, "C"), "toggle"), most == 3);
    }
    assert_non_null(strstr(vr_buffer_chars(&world->told), "--max-events"));
}

static void send_everywhere(bare_world *world, vr_node *node, double number, double *now)
{
    for (const vr_field *field = node->type->fields; field < node->type->fields + node->type->field_count;
         field++) {
        vr_any value = VR_ZERO_VALUE;
        const vr_type_info *info = &vr_types[field->type];
        if (!(field->access & VR_IN) || info->scalar > VR_SCALAR_DOUBLE)
            continue;
        if (vr_type_is_list(field->type))
            assert_true(vr_list_edit(field->type, &value, 3));
        vr_list list = vr_value_items(field->type, &value);
        for (size_t i = 0; i < list.count * info->width; i++) {
            if (info->scalar == VR_SCALAR_FLOAT)
                ((float *)list.items)[i] = i % 3 == 1 ? 1 : (float)number;
            else if (info->scalar == VR_SCALAR_DOUBLE)
                ((double *)list.items)[i] = number;
            else if (info->scalar == VR_SCALAR_BOOL)
                ((bool *)list.items)[i] = true;
        }
        assert_true(vr_post(node, field, &value));
        vr_value_clear(field->type, &value);
        bare_world_tick(world, *now += 0.25);
    }
}

static void wild_numbers_harm_no_time_or_animation_node(void **state)
{
    bare_world *world = *state;
    const double numbers[] = {0, 0.5, NAN, 2, INFINITY, -INFINITY, 1e-40, -1, 3e38, 0.25};
    double now = 10;
    size_t tried = 0;
    for (size_t i = 0; i < world->graph->builtins.count; i++) {
        const vr_node_type *type = world->graph->builtins.types[i]();
        if (!strstr("Time Interpolation EventUtilities Followers", type->component))
            continue;
        vr_node *node = make(world, type->name);
        for (size_t k = 0; k < VR_COUNT_OF(numbers); k++)
            send_everywhere(world, node, numbers[k], &now);
        vr_node_release(node);
        tried++;
    }
    bare_world_tick(world, now + 1);
    assert_int_equal(tried, 36);
    assert_int_equal(count_nodes(world->graph), 0);
    assert_int_equal(world->log.fault, VR_FAULT_NONE);
}

static void a_type_begins_with_a_base_only_if_names_types_and_offsets_agree(void **state)
{
    const vr_graph *graph = ((bare_world *)*state)->graph;
    const vr_node_type *group = vr_graph_find_type(graph, "Group");
    const vr_node_type *transform = vr_graph_find_type(graph, "Transform");
    assert_true(vr_node_type_begins_with(transform, group->fields, group->field_count));
    assert_false(vr_node_type_begins_with(group, transform->fields, transform->field_count));

    vr_field rows[][2] = {{group->fields[0], group->fields[1]},
                          {group->fields[0], group->fields[1]},
                          {group->fields[0], group->fields[1]}};
    rows[0][1].name = "other";
    rows[1][1].type = VR_SFImage;
    rows[2][1].offset += 8;
    for (size_t i = 0; i < VR_COUNT_OF(rows); i++)
        assert_false(vr_node_type_begins_with(group, rows[i], 2));
}

#define IN_A_WORLD(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

TEST_GROUP(graph, IN_A_WORLD(every_default_in_every_table_parses),
           IN_A_WORLD(a_type_begins_with_a_base_only_if_names_types_and_offsets_agree),
           IN_A_WORLD(routes_to_nodes_that_come_and_go_leave_nothing_behind),
           IN_A_WORLD(a_wide_fan_holds_each_route_once_through_removals),
           IN_A_WORLD(a_very_deep_tree_is_freed_without_recursion),
           IN_A_WORLD(an_idle_sensor_asks_for_no_tick_until_its_start),
           IN_A_WORLD(each_instance_has_its_own_copy_of_a_default_node),
           IN_A_WORLD(an_expansion_is_counted_before_it_is_made),
           IN_A_WORLD(a_tick_stops_at_its_limit_of_events_and_the_next_goes_on),
           IN_A_WORLD(wild_numbers_harm_no_time_or_animation_node));
