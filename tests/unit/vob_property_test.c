/* Random scenes in a VobSwitch that is interrupted at random: exact ends, no jump, no NaN, bounded size. */
#include "unit.h"

#include "api/world.h"
#include "nodes/vob/animator/animator.h"
#include "scene/scene.h"
#include "seeded.h"

#include <stdio.h>
#include <string.h>

enum { SCENES = 3, KEYS = 8, SEEDS = 150 };

typedef struct maker {
    seeded dice;
    vr_buffer text;
    unsigned used; /* a bit for each key of this scene */
    bool with_lenses;
} maker;

static void add_numbers(maker *m, const char *field, int count, float low, float high)
{
    vr_buffer_format(&m->text, " %s", field);
    for (int i = 0; i < count; i++) {
        vr_buffer_add(&m->text, " ");
        vr_buffer_add_float(&m->text, seeded_between(&m->dice, low, high));
    }
}

/* The systems whose map can leap, a nadir or a buoy as its anchor passes, have an anchor that stays far off.
 */
static void add_type(maker *m, uint32_t type, bool at_top)
{
    static const char *const names[] = {"VobTranslate", "VobScale",   "VobRotate",     "VobPolar",
                                        "VobTransform", "VobBox",     "VobUnitSquare", "VobAffine",
                                        "VobConcat",    "VobFisheye", "VobNadir",      "VobBuoy"};
    if ((type == 9 && !m->with_lenses) || (type > 9 && (!at_top || m->with_lenses)))
        type = 0;
    vr_buffer_format(&m->text, "%s {", names[type]);
    if (type == 0 || type == 4 || type == 5)
        add_numbers(m, "translation", 3, -3, 3);
    if (type == 1 || type == 4)
        add_numbers(m, "scale", 3, 0.6f, 1.5f);
    if (type == 2)
        add_numbers(m, "axis", 3, -1, 1);
    if (type == 2 || type == 3)
        add_numbers(m, "angle", 1, -3, 3);
    if (type == 3 || type == 9 || type == 11)
        add_numbers(m, "radius", 1, 1, 3);
    if (type == 4) {
        add_numbers(m, "rotation", 4, -2, 2);
        add_numbers(m, "scaleOrientation", 4, -2, 2);
        add_numbers(m, "center", 3, -1, 1);
    }
    if (type == 5) {
        add_numbers(m, "size", 2, 0.5f, 2);
        vr_buffer_add(&m->text, !m->with_lenses && seeded_below(&m->dice, 2) ? " clip TRUE" : "");
    }
    if (type == 7)
        add_numbers(m, "matrix", 16, -1, 1);
    if (type == 9)
        add_numbers(m, "magnification", 1, 0.7f, 2.5f);
    if (type == 8 || type > 9)
        vr_buffer_format(&m->text, " determining \"%s\"", type == 8 ? "zoom" : "anchor");
    if (type == 8 && seeded_below(&m->dice, 2))
        vr_buffer_add(&m->text, " inverse TRUE");
}

static void add_system(maker *m, int depth, uint32_t key)
{
    /* Mostly a key has the same type and the same key inside it in each scene, so that pairs go both ways. */
    bool is_keyed = !(m->used >> key & 1) && seeded_below(&m->dice, 8) > 0;
    m->used |= (unsigned)is_keyed << key;
    add_type(m, seeded_below(&m->dice, 4) ? (key * 5 + m->with_lenses * 4) % 12 : seeded_below(&m->dice, 12),
             depth == 0);
    if (is_keyed)
        vr_buffer_format(&m->text, " key \"k%u\"", key);
    vr_buffer_add(&m->text, " children [ Shape { appearance Appearance { material Material {");
    add_numbers(m, "diffuseColor", 3, 0, 1);
    vr_buffer_format(&m->text, " } } geometry USE G%u }\n", seeded_below(&m->dice, 4) / 3);
    for (uint32_t i = depth < 3 ? seeded_below(&m->dice, 3) : 0; i > 0; i--)
        add_system(m, depth + 1, (key + i) % KEYS);
    vr_buffer_add(&m->text, "] }\n");
}

static void add_scene(maker *m, int index)
{
    m->used = 0;
    vr_buffer_format(&m->text, "DEF Scene%d VobScene { children [ VobTranslate { key \"anchor\"", index);
    add_numbers(m, "translation", 3, 20, 30);
    vr_buffer_add(&m->text, " } VobScale { key \"zoom\"");
    add_numbers(m, "scale", 3, 0.9f, 1.2f);
    vr_buffer_add(&m->text, " } VobConnection { from \"anchor\" to \"zoom\" }\n");
    for (uint32_t key = 0; key < KEYS; key += 3)
        add_system(m, 0, key);
    vr_buffer_add(&m->text, "] }\n");
}

/* "Switch" is the subject. "Still0" and so on each show one of its scenes, with nothing to blend. */
static vr_buffer make_file(uint64_t seed)
{
    static const char *const easings[] = {"ease", "spring", "linear"};
    maker m = {.dice = {seed}, .with_lenses = seed % 4 == 0};
    vr_buffer_format(&m.text,
                     "#X3D V4.0 utf8\nPROFILE Full\nSwitch { children [\n"
                     "Shape { geometry DEF G0 PointSet { coord Coordinate { point 1 0 0 } } }\n"
                     "Shape { geometry DEF G1 PointSet { coord Coordinate { point 0 1 0 } } } ] }\n"
                     "DEF Switch VobSwitch { whichChoice 0 duration 1 easing \"%s\"",
                     easings[seed % 3]);
    add_numbers(&m, "enterAt", 1, 0, 0.9f);
    add_numbers(&m, "exitAt", 1, 0.1f, 1);
    add_numbers(&m, "stagger", 1, 0, seed % 5 < 2 ? 0.5f : 0);
    add_numbers(&m, "arc", 1, 0, seed % 7 < 3 ? 0.5f : 0);
    vr_buffer_add(&m.text, " children [\n");
    for (int i = 0; i < SCENES; i++)
        add_scene(&m, i);
    vr_buffer_add(&m.text, "] }\nSwitch { children [\n");
    for (int i = 0; i < SCENES; i++)
        vr_buffer_format(&m.text, "DEF Still%d VobSceneInterpolator { children USE Scene%d }\n", i, i);
    vr_buffer_add(&m.text, "] }\n");
    assert_false(m.text.failed);
    return m.text;
}

static void complain(const vr_diagnostic *diagnostic, void *user)
{
    (void)user;
    fail_msg("line %u: %s", diagnostic->origin.line, diagnostic->message);
}

static vr_world *load(uint64_t seed)
{
    vr_buffer file = make_file(seed);
    vr_world *world = vr_world_create(&(vr_world_options){.report = complain});
    assert_int_equal(vr_world_load_memory(world, file.chars, file.length, NULL), VR_OK);
    assert_int_equal(vr_world_tick(world, 0), VR_OK);
    vr_buffer_free(&file);
    return world;
}

static vr_node_id find(vr_world *world, const char *name)
{
    vr_node_id node;
    assert_int_equal(vr_world_find(world, name, &node), VR_OK);
    return node;
}

static void choose(vr_world *world, uint32_t choice)
{
    assert_int_equal(vr_world_set_numbers(world, find(world, "Switch"), "whichChoice", &(double){choice}, 1),
                     VR_OK);
}

/* What is not there has no opacity. */
static vr_system_info look_up(vr_world *world, const char *player, int key)
{
    char name[16];
    snprintf(name, sizeof name, "k%d", key);
    vr_system_info info = {.opacity = 0};
    vr_status status =
        vr_world_describe_system(world, find(world, player), (vr_keys){(const char *[]){name}, 1},
                                 (float[]){0.5f, -0.25f, 0.75f}, &info);
    assert_true(status == VR_NOT_FOUND || (status == VR_OK && info.is_placed));
    assert_true(isfinite(info.point[0] + info.point[1] + info.point[2]));
    assert_true(info.opacity >= 0 && info.opacity <= 1);
    return info;
}

static float distance(const vr_system_info *a, const vr_system_info *b)
{
    return vr_length(
        (vr_vec3){a->point[0] - b->point[0], a->point[1] - b->point[1], a->point[2] - b->point[2]});
}

static void assert_shows_exactly(vr_world *world, uint32_t scene)
{
    char snapshot[16];
    snprintf(snapshot, sizeof snapshot, "Still%u", scene);
    for (int key = 0; key < KEYS; key++) {
        vr_system_info shown = look_up(world, "Switch", key);
        vr_system_info wanted = look_up(world, snapshot, key);
        assert_true(shown.opacity == wanted.opacity);
        assert_true(wanted.opacity == 0 || distance(&shown, &wanted) == 0);
    }
}

static const vr_draw_list *picture_of(vr_world *world)
{
    const vr_draw_list *list = vr_scene_draw_list(world->graph->scene);
    assert_non_null(list);
    return list;
}

static bool look_alike(const vr_draw_list *a, const vr_draw_item *x, const vr_draw_list *b,
                       const vr_draw_item *y)
{
    vr_vec3 p = vr_mat4_point(&x->matrix, x->mesh->positions.items[0]);
    vr_vec3 q = vr_mat4_point(&y->matrix, y->mesh->positions.items[0]);
    vr_vec3 tint = vr_sub(a->appearances.items[x->appearance].material.diffuse,
                          b->appearances.items[y->appearance].material.diffuse);
    return vr_length(vr_sub(p, q)) < 1e-4f * (1 + vr_length(p)) && vr_length(tint) < 1e-5f &&
           fabsf(x->opacity - y->opacity) < 1e-5f &&
           a->surroundings.items[x->surroundings].planes.count ==
               b->surroundings.items[y->surroundings].planes.count;
}

/* The same items in the same order, but that the faintest may have gone. */
static void assert_same_picture(vr_world *undisturbed, vr_world *interrupted)
{
    const vr_draw_list *before = picture_of(undisturbed);
    const vr_draw_list *after = picture_of(interrupted);
    size_t next = 0;
    for (size_t i = 0; i < before->items.count; i++) {
        if (next < after->items.count &&
            look_alike(before, &before->items.items[i], after, &after->items.items[next]))
            next++;
        else
            assert_true(before->items.items[i].opacity < 0.002f);
    }
    assert_int_equal(next, after->items.count);
}

/* A jump in velocity parts two paths in proportion to time; one in acceleration does so as its square. */
static void assert_same_velocity(vr_world *const worlds[2], double now)
{
    const double step = 1.0 / 4096;
    vr_system_info start[KEYS];
    for (int key = 0; key < KEYS; key++)
        start[key] = look_up(worlds[0], "Switch", key);
    for (int i = 0; i < 2; i++)
        assert_int_equal(vr_world_tick(worlds[i], now + step), VR_OK);
    for (int key = 0; key < KEYS; key++) {
        vr_system_info a = look_up(worlds[0], "Switch", key);
        vr_system_info b = look_up(worlds[1], "Switch", key);
        if (start[key].opacity > 0.002f &&
            !(distance(&a, &b) < 0.05f * distance(&start[key], &a) + 0.6f * step))
            fail_msg("k%d moves at %g, and %g off that", key, distance(&start[key], &a) / step,
                     distance(&a, &b) / step);
    }
}

/* Two worlds share a history of interruptions; then only the second gets one more. */
static void an_interruption_shows_no_jump_and_ends_exactly(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        vr_world *worlds[] = {load(seed), load(seed)};
        seeded dice = {seed + 1000};
        uint32_t choice = 0;
        double now = 0;
        uint32_t changes = 2 + seeded_below(&dice, 5);
        for (uint32_t change = 1; change <= changes; change++) {
            now += seeded_between(&dice, 0.02f, 1.1f);
            choice = (choice + 1 + seeded_below(&dice, SCENES - 1)) % SCENES;
            for (int i = 0; i < 2; i++) {
                if (i == 1 || change < changes)
                    choose(worlds[i], choice);
                assert_int_equal(vr_world_tick(worlds[i], now), VR_OK);
            }
            if (change == 1)
                assert_shows_exactly(worlds[1], 0);
        }
        assert_same_picture(worlds[0], worlds[1]);
        if (seed % 3 != 2)
            assert_same_velocity(worlds, now);
        assert_int_equal(vr_world_tick(worlds[1], now + 1), VR_OK);
        assert_shows_exactly(worlds[1], choice);
        vr_world_free(worlds[0]);
        vr_world_free(worlds[1]);
    }
}

static void assert_bounded(vr_world *world)
{
    const vr_animator *player = vr_animator_of(vr_scope_find(world->graph->root, "Switch"));
    if (!player->snapshot)
        return;
    size_t systems = 0;
    size_t vobs = 0;
    for (size_t i = 0; i < SCENES; i++) {
        systems += vr_vob_scene_size(&player->views.items[i]->scene);
        vobs += player->views.items[i]->scene.map.count;
    }
    const vr_vob_scene *frozen = &player->snapshot->scene;
    assert_in_range(vr_vob_scene_size(frozen), 1, 4 * systems);
    assert_in_range(frozen->map.count, 0, 4 * vobs);
    for (size_t i = 0; i < vr_vob_scene_size(frozen); i++)
        if (frozen->coorder.systems.items[i].type == VR_SYSTEM_FROZEN && frozen->maps.items[i].map.distortion)
            assert_in_range(frozen->maps.items[i].map.distortion->cost, 1, 160);
}

static void endless_interruptions_keep_the_frozen_scene_small(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        vr_world *world = load(seed);
        seeded dice = {seed};
        double now = 0;
        for (int tick = 0; tick < 400; tick++) {
            choose(world, seeded_below(&dice, SCENES + 1));
            now += tick < 200 ? 1.0 / 60 : seeded_between(&dice, 0.001f, 0.6f);
            assert_int_equal(vr_world_tick(world, now), VR_OK);
            assert_bounded(world);
            look_up(world, "Switch", tick % KEYS);
        }
        choose(world, 1);
        assert_int_equal(vr_world_tick(world, now + 1), VR_OK);
        assert_int_equal(vr_world_tick(world, now + 2), VR_OK);
        assert_shows_exactly(world, 1);
        vr_world_free(world);
    }
}

TEST_GROUP(vob_property, cmocka_unit_test(an_interruption_shows_no_jump_and_ends_exactly),
           cmocka_unit_test(endless_interruptions_keep_the_frozen_scene_small));
