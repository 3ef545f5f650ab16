/* Batches against the plain cascade. */
#include "field/print.h"
#include "graph/curve.h"
#include "tests/unit/bare_world.h"
#include "tests/unit/seeded.h"

#include <stdio.h>

enum { SCENES = 300, TICKS = 40, CURVES = 40, TARGETS = 12, SCRIPTS = 3 };

/* The first four are SFFloat, SFVec2f, SFVec3f and SFRotation; the rest are PROTOs. */
static const struct kind {
    const char *type;
    int width;
} kinds[] = {{"ScalarInterpolator", 1},
             {"PositionInterpolator2D", 2},
             {"PositionInterpolator", 3},
             {"OrientationInterpolator", 4},
             {"Path", 3},
             {"Wrapped", 3},
             {"Twins", 1}};

static const char protos[] =
    "#X3D V4.0 utf8\n"
    "PROTO Path [ inputOnly SFFloat set_fraction inputOutput MFFloat key [] inputOutput MFVec3f keyValue []\n"
    "  outputOnly SFVec3f value_changed ] { DEF T Transform {}\n"
    "  DEF I PositionInterpolator { set_fraction IS set_fraction key IS key keyValue IS keyValue\n"
    "    value_changed IS value_changed } ROUTE I.value_changed TO T.translation }\n"
    "PROTO Wrapped [ inputOnly SFFloat set_fraction inputOutput MFFloat key [] inputOutput MFVec3f keyValue "
    "[]\n"
    "  outputOnly SFVec3f value_changed ] {\n"
    "  Path { set_fraction IS set_fraction key IS key keyValue IS keyValue value_changed IS value_changed } "
    "}\n"
    "PROTO Twins [ inputOnly SFFloat set_fraction inputOnly SFFloat other inputOutput MFFloat key []\n"
    "  inputOutput MFFloat keyValue [] outputOnly SFFloat value_changed ] {\n"
    "  ScalarInterpolator { set_fraction IS set_fraction key IS key keyValue IS keyValue\n"
    "    value_changed IS value_changed }\n"
    "  ScalarInterpolator { set_fraction IS other key [0 1] keyValue [5 6] value_changed IS value_changed } "
    "}\n"
    "DEF Clock0 TimeSensor { cycleInterval 2 loop TRUE } DEF Clock1 TimeSensor { cycleInterval 3 loop TRUE "
    "}\n";

/* What a Script does with the curve and the Transform that it holds. Each also reads what batches write. */
static const char *const deeds[] = {
    "",
    "curve.set_fraction = 1 - f;",
    "if (n % 9 == 0) curve.key = new MFFloat(0, f, 1);",
    "if (n % 7 == 0) Browser[n % 2 ? 'addRoute' : 'deleteRoute'](self, 'out', curve, 'set_fraction');",
    "target.translation = new SFVec3f(f, n, 0);",
    "if (n % 3 == 0) print(curve.value_changed);",
};

static void write_curve(vr_buffer *out, seeded *dice, int index, const struct kind *kind)
{
    uint32_t keys = seeded_below(dice, 30) ? 2 + seeded_below(dice, 4) : seeded_below(dice, 2);
    vr_buffer_format(out, "DEF C%d %s { key [", index, kind->type);
    for (uint32_t i = 0, sixteenths = 0; i < keys; i++) {
        sixteenths = seeded_below(dice, 100) ? sixteenths + seeded_below(dice, 7) : 0;
        vr_buffer_format(out, " %ue-4", sixteenths * 625);
    }
    vr_buffer_add(out, " ] keyValue [");
    for (uint32_t i = 0; i < keys * (uint32_t)kind->width; i++)
        vr_buffer_format(out, " %de-1", seeded_below(dice, 4) ? (int)seeded_below(dice, 80) - 30 : 0);
    vr_buffer_add(out, " ] }\n");
}

static void write_fraction_source(vr_buffer *out, seeded *dice, const struct kind *const curves[CURVES])
{
    uint32_t curve = seeded_below(dice, CURVES);
    if (curves[curve]->width == 1)
        vr_buffer_format(out, "ROUTE C%u.value_changed", curve);
    else if (curve % 3 == 0)
        vr_buffer_format(out, "ROUTE S%u.out", seeded_below(dice, SCRIPTS));
    else if (curve % 3 == 1)
        vr_buffer_format(out, "ROUTE Clock%u.fraction_changed", seeded_below(dice, 2));
    else
        vr_buffer_format(out, "ROUTE M%u.transparency", seeded_below(dice, TARGETS));
}

static void write_routes(vr_buffer *out, seeded *dice, const struct kind *const curves[CURVES])
{
    static const char *const sinks[] = {"", "M.transparency", "X.translation", "T.translation", "T.rotation"};
    for (int i = 0; i < CURVES; i++) {
        if (seeded_below(dice, 25) == 0)
            vr_buffer_format(out, "ROUTE Clock0.fraction_changed TO S%u.take\n", seeded_below(dice, SCRIPTS));
        vr_buffer_format(out, "ROUTE Clock%d.fraction_changed TO C%d.set_fraction\n", i >= CURVES * 2 / 3, i);
        for (uint32_t routes = seeded_below(dice, 3); routes > 0; routes--) {
            const char *sink = sinks[curves[i]->width];
            vr_buffer_format(out, "ROUTE C%d.value_changed TO %c%u%s\n", i, sink[0],
                             seeded_below(dice, TARGETS), sink + 1);
        }
    }
    /* Fan-in, and loops. */
    for (uint32_t routes = seeded_below(dice, 10); routes > 0; routes--) {
        write_fraction_source(out, dice, curves);
        uint32_t curve = seeded_below(dice, CURVES);
        if (routes % 3 == 0)
            vr_buffer_format(out, " TO S%u.take\n", curve % SCRIPTS);
        else
            vr_buffer_format(out, " TO C%u.%s\n", curve,
                             curves[curve]->type[0] == 'T' ? "other" : "set_fraction");
    }
    uint32_t target = seeded_below(dice, TARGETS);
    vr_buffer_format(out, "ROUTE T%u.translation TO T%u.center\n", target, TARGETS - 1 - target);
}

static void write_scene(vr_buffer *out, seeded *dice)
{
    const struct kind *curves[CURVES];
    vr_buffer_add(out, protos);
    for (int i = 0; i < CURVES; i++) {
        curves[i] = &kinds[seeded_below(dice, VR_COUNT_OF(kinds))];
        write_curve(out, dice, i, curves[i]);
    }
    for (int i = 0; i < TARGETS; i++)
        vr_buffer_format(
            out,
            "DEF T%d Transform { children Shape { appearance Appearance { material DEF M%d Material {}\n"
            "  textureTransform DEF X%d TextureTransform {} } } }\n",
            i, i, i);
    for (int i = 0; i < SCRIPTS; i++) {
        uint32_t curve = seeded_below(dice, CURVES);
        uint32_t target = seeded_below(dice, TARGETS);
        vr_buffer_format(
            out,
            "DEF S%d Script { directOutput TRUE inputOnly SFFloat take outputOnly SFFloat out\n"
            "  initializeOnly SFNode self USE S%d initializeOnly SFNode curve USE C%u\n"
            "  initializeOnly SFNode target USE T%u url \"ecmascript: var n = 0;\n"
            "  function take(f) { n++; %s\n"
            "    out = (f + Math.abs(target.translation.x + target.rotation.angle)) %% 1; }\" }\n",
            i, i, curve, target, deeds[seeded_below(dice, VR_COUNT_OF(deeds))]);
    }
    write_routes(out, dice, curves);
}

static void note_event(bare_world *world, const char *what, const vr_node *node, const vr_field *field)
{
    vr_buffer_format(&world->told, "%s %u.%s ", what, node->index, field->name);
    vr_value_print(&world->told, field->type, vr_node_value(node, field), VR_SYNTAX_CLASSIC);
}

static void traced(vr_graph *graph, const vr_route_info *route)
{
    bare_world *world = graph->user;
    note_event(world, route->is_link ? "link" : "route", route->from, route->output);
    vr_buffer_format(&world->told, " to %u.%s\n", route->to->index, route->input->name);
}

static void heard(vr_graph *graph, vr_node *node, const vr_field *output)
{
    note_event(graph->user, "heard", node, output);
}

static void check_same_changes(const vr_graph *plain, vr_graph *fast)
{
    assert_int_equal(plain->edits, fast->edits);
    while (fast->changed_sets)
        vr_change_set_dissolve(vr_graph_take_change_set(fast));
    assert_int_equal(plain->changed.count, fast->changed.count);
    for (size_t i = 0; i < plain->changed.count; i++)
        assert_true(fast->nodes.items[plain->changed.items[i]->index]->flags & VR_NODE_CHANGED);
}

static void check_same_fields(const vr_graph *plain, const vr_graph *fast)
{
    for (size_t i = 0; i < plain->nodes.count; i++) {
        const vr_node *a = plain->nodes.items[i];
        const vr_node *b = fast->nodes.items[i];
        if (b)
            vr_node_write_back(b);
        for (size_t k = 0; a && k < a->type->field_count; k++) {
            const vr_field *field = &a->type->fields[k];
            if (vr_type_is_plain(field->type) &&
                memcmp(vr_node_value(a, field), vr_node_value(b, field), vr_types[field->type].size) != 0)
                fail_msg("%s.%s differs in tick %u", vr_node_label(a).chars, field->name, plain->stamp);
        }
        assert_true(!a || a->type->keeps_no_revision || a->revision == b->revision);
    }
}

/* What a program that embeds the world might do between ticks. */
static void meddle(bare_world *world, seeded dice)
{
    char name[8];
    snprintf(name, sizeof name, "C%u", seeded_below(&dice, CURVES));
    vr_node *curve = bare_world_node(world, name);
    uint32_t deed = seeded_below(&dice, 60);
    float fraction = deed == 1 ? NAN : seeded_between(&dice, -0.5f, 1.5f);
    if (deed == 0)
        assert_true(vr_node_listen(curve, vr_node_type_output(curve->type, "value")));
    else if (deed < 10)
        assert_true(vr_post(curve, vr_node_type_input(curve->type, "fraction"), &fraction));
    world->graph->quotas.most[VR_QUOTA_EVENTS] = deed == 10 ? 20 + seeded_below(&dice, 150) : 100000;
}

static uint64_t compare_on_scene(uint64_t seed)
{
    seeded dice = {seed};
    vr_buffer scene = {0};
    write_scene(&scene, &dice);
    bare_world worlds[2];
    for (int i = 0; i < 2; i++) {
        bare_world_open(&worlds[i]);
        vr_graph *graph = worlds[i].graph;
        graph->plain_cascade = i == 0;
        graph->user = &worlds[i];
        graph->heard = heard;
        graph->traced = seed % 2 ? traced : NULL;
        assert_true(bare_world_load(&worlds[i], vr_buffer_chars(&scene)));
        assert_null(strstr(vr_buffer_chars(&worlds[i].told), "ignored"));
    }
    double now = 1000;
    for (int tick = 0; tick < TICKS; tick++) {
        now += seeded_below(&dice, 2) ? 0.125 : 1.0 / 32 * (1 + seeded_below(&dice, 20));
        seeded deed = {seeded_bits(&dice)};
        for (int i = 0; i < 2; i++) {
            vr_buffer_clear(&worlds[i].told);
            vr_graph_forget_changes(worlds[i].graph);
            meddle(&worlds[i], deed);
            vr_tick_begin(worlds[i].graph, now);
            vr_tick_end(worlds[i].graph);
        }
        assert_null(strstr(vr_buffer_chars(&worlds[0].told), "Error"));
        assert_string_equal(vr_buffer_chars(&worlds[0].told), vr_buffer_chars(&worlds[1].told));
        check_same_changes(worlds[0].graph, worlds[1].graph);
        /* Not each time, since reading makes the batches write their values back. */
        if (seeded_below(&dice, 3) == 0)
            check_same_fields(worlds[0].graph, worlds[1].graph);
    }
    assert_int_equal(worlds[0].graph->batched_events, 0);
    uint64_t batched = worlds[1].graph->batched_events;
    bare_world_close(&worlds[0]);
    bare_world_close(&worlds[1]);
    vr_buffer_free(&scene);
    return batched;
}

static void batches_give_every_event_of_the_plain_cascade_in_its_order(void **state)
{
    (void)state;
    uint64_t batched = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++)
        batched += compare_on_scene(seed);
    /* Or the comparison would prove nothing. */
    assert_in_range(batched, SCENES * TICKS * CURVES / 5, SCENES * TICKS * CURVES);
}

static vr_quat random_quat(seeded *dice)
{
    vr_vec3 axis = {seeded_between(dice, -1, 1), seeded_between(dice, -1, 1), seeded_between(dice, -1, 1)};
    return vr_quat_of((vr_rotation){axis, seeded_between(dice, 0, 2 * VR_PI_F)});
}

static void an_arc_is_right_to_a_few_last_places(void **state)
{
    (void)state;
    seeded dice = {5};
    for (int round = 0; round < 20000; round++) {
        vr_quat a = random_quat(&dice);
        vr_curve_piece piece = {.shape = VR_PIECE_ARC,
                                .high = 1,
                                .from = {a.x, a.y, a.z, a.w},
                                .to = {a.w, a.z, -a.y, -a.x},
                                .angle = seeded_between(&dice, 0, VR_PI_F / 2)};
        float fraction = round % 2 ? 1 : seeded_between(&dice, 0, 1);
        vr_quat got = vr_quat_of(vr_arc_value(&piece, fraction));
        const float parts[] = {got.x, got.y, got.z, got.w};
        double turned = (double)fraction * piece.angle;
        for (int i = 0; i < 4; i++)
            assert_true(fabs(parts[i] - (piece.from[i] * cos(turned) + piece.to[i] * sin(turned))) < 7e-7);
    }
}

TEST_GROUP(batch, cmocka_unit_test(batches_give_every_event_of_the_plain_cascade_in_its_order),
           cmocka_unit_test(an_arc_is_right_to_a_few_last_places));
