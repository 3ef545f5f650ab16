/* Matching and planning take long rows of like systems in one go, and shuffled ones in batches. A system that
 * breaks a row must be seen. */
#include "unit.h"

#include "base/map.h"
#include "seeded.h"
#include "vob/scene.h"
#include "vob/transition.h"

#include <stdio.h>

enum { SYSTEMS = 1200, GROUPS = 3, SEEDS = 60 };

/* Two keys with one hash, which only their text tells apart. */
static const char *const twins[] = {"costarring", "liquid"};
enum { FIRST_TWIN = 200 };

typedef struct listing {
    vr_vob_scene scene;
    uint32_t keys[SYSTEMS], groups[SYSTEMS];
    float places[SYSTEMS];
} listing;

static void add(listing *l, uint32_t key, uint32_t group, vr_system_type type, float x)
{
    uint32_t system = vr_vob_scene_size(&l->scene);
    char text[32];
    snprintf(text, sizeof text, key % 7 ? "k%u" : "a longer key %u", key);
    bool is_twin = key == FIRST_TWIN || key == FIRST_TWIN + 1;
    assert_true(vr_vob_scene_add(&l->scene, type, group));
    assert_true(
        vr_matcher_set_key(&l->scene.matcher, system, group, is_twin ? twins[key - FIRST_TWIN] : text));
    for (size_t i = 0; i < vr_coorder_quads(&l->scene.coorder, system); i++)
        vr_coorder_parameters(&l->scene.coorder, system)[i] = (vr_quad){x, 0, 0, 0};
    l->keys[system] = key;
    l->groups[system] = group;
    l->places[system] = l->places[group] + x;
}

/* One system in `rarity` each has another type, group or key, or swaps places with a later one. */
static void make(listing *l, seeded *dice, uint32_t rarity)
{
    uint32_t order[SYSTEMS];
    for (uint32_t i = 0; i < SYSTEMS; i++)
        order[i] = i;
    assert_true(vr_vob_scene_reset(&l->scene));
    for (uint32_t i = 1; i <= GROUPS; i++)
        add(l, i, 0, VR_SYSTEM_TRANSLATE, (float)seeded_below(dice, 100));
    for (uint32_t i = GROUPS + 1; i < SYSTEMS; i++) {
        uint32_t swap = seeded_below(dice, rarity) ? i : i + seeded_below(dice, SYSTEMS - i);
        uint32_t key = order[swap];
        order[swap] = order[i];
        uint32_t group = seeded_below(dice, rarity) ? key * GROUPS / SYSTEMS : GROUPS;
        key += seeded_below(dice, rarity) ? 0 : SYSTEMS;
        vr_system_type other = seeded_below(dice, 2) ? VR_SYSTEM_BOX : VR_SYSTEM_POLAR;
        vr_system_type type = seeded_below(dice, rarity) ? VR_SYSTEM_TRANSLATE : other;
        add(l, key, group, type, (float)seeded_below(dice, 100));
    }
    assert_true(vr_matcher_finish(&l->scene.matcher) && vr_vob_scene_finish(&l->scene));
}

static void check(const vr_transition *transition, const listing *from, const listing *to, uint32_t system)
{
    uint32_t partner = VR_NONE;
    for (uint32_t i = 1; i < SYSTEMS; i++)
        if (from->keys[i] == to->keys[system] && from->groups[i] == to->groups[system])
            partner = i;
    assert_int_equal(transition->pairing.partners[VR_DESTINATION].items[system], partner);

    const vr_vob_plan *plan = &transition->plan;
    uint32_t slot = plan->slots[VR_DESTINATION].items[system];
    assert_int_equal(plan->steps.items[slot].systems[VR_DESTINATION], system);
    assert_int_equal(plan->steps.items[slot].systems[VR_SOURCE], partner);
    const vr_step_run *run = vr_vob_plan_run_of(plan, slot);
    assert_int_equal(run->blends, partner != VR_NONE);
    if (partner == VR_NONE)
        return;
    uint8_t type = to->scene.coorder.systems.items[system].type;
    uint8_t before = from->scene.coorder.systems.items[partner].type;
    bool is_polar = before == VR_SYSTEM_POLAR || type == VR_SYSTEM_POLAR;
    assert_int_equal(run->kind, before == type ? type : is_polar ? VR_STEP_POINTWISE : VR_SYSTEM_BOX);
    assert_int_equal(plan->slots[VR_SOURCE].items[partner], slot);
    assert_float_equal(plan->origins.items[slot][0], (from->places[partner] + to->places[system]) / 2, 1e-4);
}

static void each_system_of_a_row_gets_its_own_partner_and_place(void **state)
{
    (void)state;
    assert_int_equal(vr_hash_chars(VR_HASH_CHARS_SEED, twins[0], strlen(twins[0])),
                     vr_hash_chars(VR_HASH_CHARS_SEED, twins[1], strlen(twins[1])));
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        seeded dice = {seed};
        listing from = {0};
        listing to = {0};
        make(&from, &dice, 2 + seed * seed);
        make(&to, &dice, 2 + seed * seed / 4);
        vr_transition transition = {0};
        vr_vob_clock clock = {.t = 0.5f};
        assert_true(vr_transition_seek(&transition, &from.scene, &to.scene, &clock));
        for (uint32_t system = 1; system < SYSTEMS; system++)
            check(&transition, &from, &to, system);
        vr_transition_free(&transition);
        vr_vob_scene_dispose(&from.scene);
        vr_vob_scene_dispose(&to.scene);
    }
}

TEST_GROUP(vob_rows, cmocka_unit_test(each_system_of_a_row_gets_its_own_partner_and_place));
