/* Transitions that only move things are composed and frozen by paths of their own. They must give the picture
 * of the plain ones. */
#include "tests/unit/unit.h"

#include "api/world.h"
#include "nodes/vob/animator/animator.h"
#include "scene/scene.h"
#include "tests/unit/seeded.h"

enum { SEEDS = 60, SCENES = 3, KEYS = 40, TICKS = 25 };

/* With `rarity` above 0, so few systems are of another type, hold other things, or are in this scene alone.
 */
static void write_scene(vr_buffer *out, seeded *dice, uint32_t rarity, bool blends)
{
    static const char *const contents[] = {"USE A USE B", "USE B", "USE Red", "USE B USE A",
                                           "VobScale { children USE A }"};
    uint32_t shift = seeded_below(dice, 2) * seeded_below(dice, KEYS);
    vr_buffer_add(out, "VobScene { children [\n");
    for (uint32_t i = 0; i < KEYS; i++) {
        uint32_t key = (i + shift) % KEYS, odd = rarity > 0 ? seeded_below(dice, 3 * (uint64_t)rarity) : 3;
        uint32_t content = odd == 0                 ? seeded_below(dice, VR_COUNT_OF(contents))
                           : key % 3 == 2 && blends ? 1 + seeded_below(dice, 2)
                                                    : key % 3;
        vr_buffer_format(out, "%s { key \"k%u\" translation %u %u 0 children [ %s ] }\n",
                         (odd == 1) != (key % 7 == 0) ? "VobTransform" : "VobTranslate",
                         odd == 2 ? key + KEYS : key, seeded_below(dice, 9), seeded_below(dice, 9),
                         contents[content]);
    }
    vr_buffer_add(out, "] }\n");
}

/* Any arc keeps translations off their direct paths. */
static vr_world *load(uint64_t seed, bool is_plain)
{
    seeded dice = {seed};
    vr_buffer text = {0};
    vr_buffer_format(
        &text,
        "#X3D V4.0 utf8\nPROFILE Full\nSwitch { children [ DEF A Shape { geometry Cone {} }\n"
        "DEF B Shape { appearance Appearance { material Material {} } geometry Box {} }\n"
        "DEF Red Shape { appearance Appearance { material Material { diffuseColor 1 0 0 } } geometry Box {} "
        "} ] }\n"
        "DEF Switch VobSwitch { whichChoice 0 duration 1 easing \"%s\" stagger %s arc %s children [\n",
        seed % 3 ? "ease" : "linear", seed % 5 ? "0" : "0.5", is_plain ? "1e-30" : "0");
    for (int i = 0; i < SCENES; i++)
        write_scene(&text, &dice, seed % 2 ? KEYS : 0, seed % 4 > 1);
    vr_buffer_add(&text, "] }\n");
    vr_world *world = vr_world_create(NULL);
    assert_int_equal(vr_world_load_memory(world, text.chars, text.length, NULL), VR_OK);
    assert_int_equal(vr_world_tick(world, 0), VR_OK);
    vr_buffer_free(&text);
    return world;
}

static vr_transition *transition_of(const vr_world *world)
{
    return &vr_animator_of(vr_scope_find(world->graph->root, "Switch"))->transition;
}

static void assert_same_items(vr_world *const worlds[2])
{
    const vr_draw_list *plain = vr_scene_draw_list(worlds[0]->graph->scene),
                       *fast = vr_scene_draw_list(worlds[1]->graph->scene);
    assert_int_equal(plain->items.count, fast->items.count);
    for (size_t i = 0; i < plain->items.count; i++) {
        const vr_draw_item *a = &plain->items.items[i], *b = &fast->items.items[i];
        assert_int_equal(a->mesh->indices.count, b->mesh->indices.count);
        assert_true(a->opacity == b->opacity && a->fade_start == b->fade_start);
        assert_true(vr_same_material(&plain->appearances.items[a->appearance].material,
                                     &fast->appearances.items[b->appearance].material));
        assert_true(vr_length(vr_sub(vr_mat4_origin(&a->matrix), vr_mat4_origin(&b->matrix))) < 1e-3f);
    }
}

static void whole_twins_are_drawn_and_frozen_as_any_vobs_are(void **state)
{
    (void)state;
    size_t taken = 0, refrozen = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        vr_world *worlds[] = {load(seed, true), load(seed, false)};
        transition_of(worlds[0])->takes_plain_paths = true;
        seeded dice = {seed};
        double now = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            double choice = seeded_below(&dice, 2 * (uint64_t)SCENES);
            now += seeded_between(&dice, 0.02f, 0.4f);
            const vr_vob_scene *source = transition_of(worlds[1])->plan.scenes[VR_SOURCE];
            uint64_t generation = source->generation;
            for (int i = 0; i < 2; i++) {
                vr_node_id player =
                    vr_world_id_of(worlds[i], vr_scope_find(worlds[i]->graph->root, "Switch"));
                assert_true(choice >= SCENES ||
                            vr_world_set_numbers(worlds[i], player, "whichChoice", &choice, 1) == VR_OK);
                assert_int_equal(vr_world_tick(worlds[i], now), VR_OK);
            }
            assert_same_items(worlds);
            taken += transition_of(worlds[1])->is_one_to_one;
            refrozen +=
                transition_of(worlds[1])->plan.scenes[VR_SOURCE] == source && source->generation > generation;
        }
        vr_world_free(worlds[0]);
        vr_world_free(worlds[1]);
    }
    assert_in_range(taken, SEEDS * TICKS / 8, SEEDS * TICKS / 2);
    assert_true(refrozen > SEEDS / 2);
}

TEST_GROUP(one_to_one, cmocka_unit_test(whole_twins_are_drawn_and_frozen_as_any_vobs_are));
