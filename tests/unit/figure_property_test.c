/* Random outlines, texts and numbers in a VobSwitch that is interrupted at random. What counts is the
 * picture: it is exact at the ends, and does not jump. */
#include "unit.h"

#include "api/world.h"
#include "scene/scene.h"
#include "seeded.h"

#include <string.h>

enum { SCENES = 3, KEYS = 4, SEEDS = 120, WIDTH = 160, HEIGHT = 120, BYTES = 4 * WIDTH * HEIGHT };

typedef struct maker {
    seeded dice;
    vr_buffer text;
} maker;

static bool one_in(maker *m, uint32_t count)
{
    return seeded_below(&m->dice, count) == 0;
}

static void add_numbers(maker *m, const char *before, int count, float low, float high)
{
    vr_buffer_format(&m->text, " %s", before);
    for (int i = 0; i < count; i++) {
        vr_buffer_add(&m->text, " ");
        vr_buffer_add_float(&m->text, seeded_between(&m->dice, low, high));
    }
}

/* A star-shaped contour, which never crosses itself. */
static void add_contour(maker *m, float center, float least, float most, float direction)
{
    uint32_t corners = 4 + seeded_below(&m->dice, 6);
    float start = seeded_between(&m->dice, 0, 6);
    for (uint32_t i = 0; i < corners; i++) {
        float angle = start + direction * 2 * VR_PI_F * (float)i / (float)corners;
        float radius = seeded_between(&m->dice, least, most);
        vr_buffer_format(&m->text, "%s %.3f %.3f ",
                         i == 0                          ? "M"
                         : one_in(m, 4) && direction > 0 ? "A 3 3 0 0 1"
                                                         : "L",
                         center + radius * cosf(angle), radius * sinf(angle));
    }
    vr_buffer_add(&m->text, "Z ");
}

static void add_path(maker *m)
{
    vr_buffer_add(&m->text, "VobPath { d \"");
    if (one_in(m, 4)) {
        add_numbers(m, "M", 2, -1, 1);
        add_numbers(m, "C", 6, -2, 2);
        vr_buffer_add(&m->text, "\" fill 0 0 0 0");
        return;
    }
    float direction = one_in(m, 2) ? 1 : -1;
    add_contour(m, 0, 1, 1.5f, direction);
    if (one_in(m, 2))
        add_contour(m, 0, 0.3f, 0.5f, -direction);
    if (one_in(m, 3))
        add_contour(m, 2.4f, 0.3f, 0.5f, direction);
    vr_buffer_add(&m->text, "\"");
}

static void add_text(maker *m)
{
    static const char *const words[] = {"a", "the", "fox", "**fox**", "*ran*", "ran", "far", "`far`"};
    vr_buffer_add(&m->text, "VobText { markup \"markdown\" width 4 string \"");
    for (uint32_t i = seeded_below(&m->dice, 8); i > 0; i--)
        vr_buffer_format(&m->text, "%s ", words[seeded_below(&m->dice, VR_COUNT_OF(words))]);
    vr_buffer_add(&m->text, "\"");
    add_numbers(m, "size", 1, 0.6f, 1.2f);
}

static void add_figure(maker *m, uint32_t key)
{
    static const char *const ways[] = {"fade", "grow", "draw", "slide"};
    uint32_t kind = one_in(m, 4) ? seeded_below(&m->dice, 5) : key;
    if (kind == 0) {
        add_path(m);
    } else if (kind == 1) {
        add_text(m);
    } else if (kind == 2) {
        add_numbers(m, "VobBox { size", 2, 0.5f, 3);
        add_numbers(m, "cornerRadius", 1, 0, 0.4f);
        add_numbers(m, "fill", 4, 0, 1);
    } else {
        add_numbers(m, kind == 3 ? "VobCircle { radius" : "VobNumber { format \".0f\" value", 1, 0.5f,
                    kind == 3 ? 1.5f : 99);
    }
    vr_buffer_format(&m->text, " key \"k%u\" enter \"%s\" exit \"%s\"", key, ways[seeded_below(&m->dice, 4)],
                     ways[seeded_below(&m->dice, 4)]);
    add_numbers(m, "translation", 2, -3, 3);
    vr_buffer_add(&m->text, " 0");
    if (kind != 1 && kind != 4)
        add_numbers(m, "strokeWidth 0.15 stroke", 4, 0.3f, 1);
    vr_buffer_add(&m->text, one_in(m, 5) ? " interval [ 0.2 0.7 ]" : one_in(m, 5) ? " opacity 0.6" : "");
    vr_buffer_add(&m->text, " }\n");
}

static void complain(const vr_diagnostic *diagnostic, void *user)
{
    (void)user;
    fail_msg("line %u: %s", diagnostic->origin.line, diagnostic->message);
}

static vr_world *load(uint64_t seed, uint32_t choice)
{
    maker m = {.dice = {seed}};
    vr_buffer_format(&m.text,
                     "#X3D V4.0 utf8\nPROFILE Full\nDEF Switch VobSwitch { whichChoice %u duration 1 enterAt "
                     "0.3 exitAt 0.7 children [\n",
                     choice);
    for (int scene = 0; scene < SCENES; scene++) {
        vr_buffer_add(&m.text, "VobScene { children [\n");
        for (uint32_t key = 0; key < KEYS; key++)
            if (!one_in(&m, 5))
                add_figure(&m, key);
        vr_buffer_add(&m.text, "] }\n");
    }
    vr_buffer_add(&m.text, "] }\n");
    vr_world *world = vr_world_create(&(vr_world_options){.report = complain});
    assert_int_equal(vr_world_set_viewport(world, WIDTH, HEIGHT), VR_OK);
    assert_int_equal(vr_world_load_memory(world, m.text.chars, m.text.length, NULL), VR_OK);
    assert_int_equal(vr_world_tick(world, 0), VR_OK);
    vr_buffer_free(&m.text);
    return world;
}

static void paint(vr_world *world, double now, uint8_t *rgba)
{
    assert_int_equal(vr_world_tick(world, now), VR_OK);
    assert_int_equal(vr_world_rasterize(world, rgba, BYTES), VR_OK);
    const vr_draw_list *list = vr_scene_draw_list(world->graph->scene);
    assert_true(vr_box_is_empty(list->box) || vr_length(list->box.min) + vr_length(list->box.max) < 40);
}

static void choose(vr_world *world, uint32_t choice)
{
    vr_node_id node;
    assert_int_equal(vr_world_find(world, "Switch", &node), VR_OK);
    assert_int_equal(vr_world_set_numbers(world, node, "whichChoice", &(double){choice}, 1), VR_OK);
}

static void assert_alike(const uint8_t *a, const uint8_t *b, int bound, uint64_t seed, const char *when)
{
    for (size_t i = 0; i < BYTES; i++)
        if (abs(a[i] - b[i]) > bound)
            fail_msg("seed %u, %s: pixel %zu %zu has %d and %d", (unsigned)seed, when, i / 4 % WIDTH,
                     i / 4 / WIDTH, a[i], b[i]);
}

static void assert_shows_exactly(const uint8_t *picture, uint64_t seed, uint32_t choice)
{
    static uint8_t wanted[BYTES];
    vr_world *still = load(seed, choice);
    paint(still, 1, wanted);
    assert_alike(picture, wanted, 0, seed, "at an end");
    vr_world_free(still);
}

/* Each change comes a moment after one picture, and a moment before the next. The bound allows for edges,
 * where a curve has been cut in two. */
static void figures_end_exactly_and_never_jump(void **state)
{
    (void)state;
    static uint8_t before[BYTES], after[BYTES];
    const double moment = 1e-5;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        vr_world *world = load(seed, 0);
        seeded dice = {seed + 1000};
        uint32_t choice = 0;
        double now = 1;
        for (uint32_t changes = 2 + seeded_below(&dice, 5); changes > 0; changes--) {
            paint(world, now, before);
            choice = (choice + 1 + seeded_below(&dice, SCENES - 1)) % SCENES;
            choose(world, choice);
            paint(world, now + moment, after);
            assert_alike(before, after, 40, seed, "at a change");
            if (now == 1)
                assert_shows_exactly(after, seed, 0);
            paint(world, now + 2 * moment, after);
            assert_alike(before, after, 40, seed, "after a change");
            now += changes > 1 ? seeded_between(&dice, 0.05f, 0.95f) : 1;
        }
        paint(world, now, before);
        paint(world, now + 1, after);
        assert_alike(before, after, 40, seed, "at the arrival");
        assert_shows_exactly(after, seed, choice);
        vr_world_free(world);
    }
}

TEST_GROUP(figure_property, cmocka_unit_test(figures_end_exactly_and_never_jump));
