/* The picture of a scene that batches move, against that of the plain cascade. */
#include "tests/unit/unit.h"

#include "api/world.h"
#include "scene/scene.h"
#include "tests/unit/seeded.h"

#include <stdio.h>

enum { SCENES = 40, TICKS = 30, MOVERS = 150, SWITCHES = 4, CROWD = 1000 };

static void write_mover(vr_buffer *out, seeded *dice, uint32_t *made, int depth)
{
    vr_buffer_format(out, "DEF T%u Transform { children [ USE Dot ", (*made)++);
    while (depth < 4 && *made < MOVERS && seeded_below(dice, 3) == 0)
        write_mover(out, dice, made, depth + 1);
    vr_buffer_add(out, "] }\n");
}

/* Some movers are in several stages, and some in none until a Switch turns. */
static void write_places(vr_buffer *out, seeded *dice)
{
    static const char *const around[] = {"Group {", "VobScene {", "Billboard {", "LOD { range 11",
                                         "VobSwitch { whichChoice 0"};
    vr_buffer_add(out, "DEF Dot Shape { geometry Box {} }\n");
    uint32_t made = 0;
    for (int i = 0; i < SWITCHES; i++) {
        vr_buffer_format(out, "DEF W%d Switch { whichChoice %d children [", i, i % 2 - 1);
        write_mover(out, dice, &made, 0);
        write_mover(out, dice, &made, 0);
        vr_buffer_add(out, "] }\n");
    }
    while (made < MOVERS)
        write_mover(out, dice, &made, 0);
    for (size_t i = 0; i < VR_COUNT_OF(around); i++)
        vr_buffer_format(out, "%s children [ USE T%u USE T%u ] }\n", around[i], seeded_below(dice, MOVERS),
                         seeded_below(dice, MOVERS));
    /* In a crowd, a Switch that turns gets a stage of its own. */
    for (int i = seeded_below(dice, 2) ? CROWD : 0; i > 0; i--)
        vr_buffer_add(out, "USE Dot ");
}

/* Batches that only slide things have a path of their own. */
static void write_routes(vr_buffer *out, seeded *dice, bool only_slides)
{
    static const char *const fields[] = {"translation", "translation", "scale", "center"};
    vr_buffer_add(out, "DEF Clock TimeSensor { cycleInterval 2 loop TRUE }\n");
    for (uint32_t i = 0; i < 2 * MOVERS; i++) {
        bool turns = !only_slides && seeded_below(dice, 3) == 0;
        vr_buffer_format(out, "DEF C%u %sInterpolator { key [0 1] keyValue [1 1 2 %s %u 1 1 %s] }\n", i,
                         turns ? "Orientation" : "Position", turns ? "0" : "", 1 + seeded_below(dice, 3),
                         turns ? "2" : "");
        vr_buffer_format(
            out, "ROUTE Clock.fraction_changed TO C%u.set_fraction ROUTE C%u.value_changed TO T%u.%s\n", i, i,
            seeded_below(dice, MOVERS), turns ? "rotation" : fields[seeded_below(dice, only_slides ? 1 : 4)]);
    }
}

static vr_node_id find(vr_world *world, const char *prefix, uint32_t number)
{
    char name[16];
    snprintf(name, sizeof name, "%s%u", prefix, number);
    vr_node_id node;
    assert_int_equal(vr_world_find(world, name, &node), VR_OK);
    return node;
}

static void meddle(vr_world *world, seeded dice)
{
    uint32_t deed = seeded_below(&dice, 12);
    if (deed < 3)
        assert_int_equal(vr_world_set_numbers(world, find(world, "W", seeded_below(&dice, SWITCHES)),
                                              "whichChoice", &(double){deed - 1.0}, 1),
                         VR_OK);
    else if (deed == 3)
        assert_int_equal(vr_world_add(world, find(world, "T", seeded_below(&dice, MOVERS)),
                                      "Transform { children Shape { geometry Cone {} } }", NULL),
                         VR_OK);
    for (int i = 0; deed > 8 && i < 20; i++)
        assert_int_equal(vr_world_set_text(world, find(world, "T", seeded_below(&dice, MOVERS)),
                                           i % 2 ? "center" : "rotation", i % 2 ? "1 2 0" : "0 1 1 0.5"),
                         VR_OK);
}

static void check_same_picture(vr_world *const worlds[2])
{
    const vr_draw_list *plain = vr_scene_draw_list(worlds[0]->graph->scene);
    const vr_draw_list *fast = vr_scene_draw_list(worlds[1]->graph->scene);
    assert_true(plain->items.count > MOVERS / 2);
    assert_int_equal(plain->items.count, fast->items.count);
    for (size_t i = 0; i < plain->items.count; i++)
        assert_memory_equal(&plain->items.items[i].matrix, &fast->items.items[i].matrix, sizeof(vr_mat4));
}

static void check_same_output(vr_world *const worlds[2], uint32_t curve)
{
    const char *texts[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(
            vr_world_get_text(worlds[i], find(worlds[i], "C", curve), "value_changed", &texts[i]), VR_OK);
    assert_string_equal(texts[0], texts[1]);
}

static void compare_on_scene(uint64_t seed)
{
    seeded dice = {seed};
    vr_buffer scene = {0};
    vr_buffer_add(&scene, "#X3D V4.0 utf8\n");
    write_places(&scene, &dice);
    write_routes(&scene, &dice, seed % 2 == 0);
    vr_world *worlds[2] = {vr_world_create(NULL), vr_world_create(NULL)};
    worlds[0]->graph->plain_cascade = true;
    for (int i = 0; i < 2; i++)
        assert_int_equal(vr_world_load_memory(worlds[i], scene.chars, scene.length, NULL), VR_OK);
    for (int tick = 0; tick < TICKS; tick++) {
        seeded deed = {seeded_bits(&dice)};
        for (int i = 0; i < 2; i++) {
            meddle(worlds[i], deed);
            assert_int_equal(vr_world_tick(worlds[i], 1000 + tick * 0.11), VR_OK);
        }
        check_same_picture(worlds);
        if (seeded_below(&dice, 4) == 0)
            check_same_output(worlds, seeded_below(&dice, 2 * MOVERS));
    }
    assert_true(worlds[1]->graph->batched_events > TICKS * MOVERS);
    vr_world_free(worlds[0]);
    vr_world_free(worlds[1]);
    vr_buffer_free(&scene);
}

static void batches_move_every_shape_as_the_plain_cascade_does(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SCENES; seed++)
        compare_on_scene(seed);
}

TEST_GROUP(batch_scene, cmocka_unit_test(batches_move_every_shape_as_the_plain_cascade_does));
