/* The rasterizer beside OpenGL, on random plain scenes. */
#include "tests/unit/unit.h"

#include "api/unpublished.h"
#include "base/array.h"
#include "base/buffer.h"
#include "tests/unit/seeded.h"

#include <math.h>
#include <string.h>

enum { SEEDS = 24, SHAPES = 14, WIDTH = 157, HEIGHT = 131, BYTES = 4 * WIDTH * HEIGHT };

/* Seeds from here on have numbers of any size. */
enum { FIRST_WILD_SEED = 1000, WILD_SEEDS = 300 };
static bool is_wild;

static void add_numbers(vr_buffer *text, seeded *dice, const char *field, int count, float low, float high)
{
    vr_buffer_format(text, " %s", field);
    for (int i = 0; i < count; i++) {
        vr_buffer_add(text, " ");
        float size =
            is_wild && low < 0 && seeded_below(dice, 4) == 0 ? powf(10, seeded_between(dice, -37, 37)) : 1;
        vr_buffer_add_float(text, size * seeded_between(dice, low, high));
    }
}

static void add_shape(vr_buffer *text, seeded *dice)
{
    static const char *const geometries[] = {
        "Box { size 2 1 3 }",
        "Box { solid FALSE }",
        "Disk2D { innerRadius 0.4 }",
        "Text { string \"Quag\" }",
        "Text { string \"flo\" solid TRUE fontStyle FontStyle { size 2 style \"ITALIC\" } }",
        "Rectangle2D { size 900 1 }",
        "Polyline2D { lineSegments [ -30 0, 1 1, 2 -1 ] }",
        ("IndexedFaceSet { solid FALSE colorPerVertex FALSE coordIndex [ 0 1 2 -1 0 2 3 ] coord Coordinate { "
         "point [ 0 0 0, 2 0 0, 2 2 1, 0 2 0 ] }"
         " color ColorRGBA { color [ 1 0 0 1, 0 1 0 0.5 ] } }")};
    vr_buffer_add(text, "Transform {");
    add_numbers(text, dice, "translation", 3, -3, 3);
    add_numbers(text, dice, "scale", 3, seeded_below(dice, 4) ? 0.5f : -2, 2);
    if (seeded_below(dice, 2))
        add_numbers(text, dice, "rotation", 4, -3, 3);
    vr_buffer_add(text, " children [");
    if (seeded_below(dice, 5) == 0)
        vr_buffer_add(
            text,
            " ClipPlane { plane 0.6 0.8 0 0.2 } DirectionalLight { direction 1 0 -1 ambientIntensity 0.5 }");
    vr_buffer_add(text, " Shape { appearance Appearance { lineProperties LineProperties { "
                        "linewidthScaleFactor 3 } material Material {");
    add_numbers(text, dice, "diffuseColor", 3, 0, 1);
    add_numbers(text, dice, "emissiveColor", 3, 0, 0.4f);
    add_numbers(text, dice, "transparency", 1, 0, seeded_below(dice, 3) ? 0 : 1);
    vr_buffer_format(text, " } } geometry %s } ] }\n",
                     geometries[seeded_below(dice, VR_COUNT_OF(geometries))]);
}

static vr_world *open_scene(const char *text, size_t length)
{
    vr_world *world = vr_world_create(NULL);
    assert_int_equal(vr_world_load_memory(world, text, length, NULL), VR_OK);
    assert_int_equal(vr_world_set_viewport(world, WIDTH, HEIGHT), VR_OK);
    assert_int_equal(vr_world_tick(world, 0), VR_OK);
    return world;
}

/* Every other scene is in the middle of a fade, which is mixed from slices. */
static vr_world *make_scene(uint64_t seed)
{
    seeded dice = {seed};
    is_wild = seed >= FIRST_WILD_SEED;
    vr_buffer text = {0};
    vr_buffer_format(&text,
                     "#X3D V4.0 utf8\nPROFILE Full\nBackground { skyColor 0.1 0.2 0.3 transparency %s "
                     "}\n%s\n%s children [\n",
                     seed % 5 ? "0" : "0.5", seed % 3 ? "" : "OrthoViewpoint { fieldOfView [ -5 -5 5 5 ] }",
                     seed % 2 ? "VobSceneInterpolator { fraction 0.4 enterAt 0 exitAt 1" : "Group {");
    for (int view = 0; view < 2; view++) {
        vr_buffer_add(&text, "Group { children [\n");
        for (int i = 0; i < SHAPES / 2; i++)
            add_shape(&text, &dice);
        vr_buffer_add(&text, "] }\n");
    }
    vr_buffer_add(&text, "] }\n");
    vr_world *world = open_scene(text.chars, text.length);
    vr_buffer_free(&text);
    return world;
}

static bool rasterize(vr_world *world, size_t jobs, uint32_t samples, uint8_t *rgba)
{
    bool is_drawn = false;
    vr_rasterizer *rasterizer = vr_rasterizer_create(jobs);
    assert_int_equal(vr_rasterizer_read(rasterizer, world, samples, rgba, BYTES, &is_drawn), VR_OK);
    vr_rasterizer_free(rasterizer);
    return is_drawn;
}

static size_t count_differences(const uint8_t *a, const uint8_t *b, int most)
{
    size_t count = 0;
    for (size_t at = 0; at < BYTES; at += 4)
        count += abs(a[at] - b[at]) > most || abs(a[at + 1] - b[at + 1]) > most ||
                 abs(a[at + 2] - b[at + 2]) > most || abs(a[at + 3] - b[at + 3]) > most;
    return count;
}

static void plain_frames_look_as_in_opengl(void **state)
{
    (void)state;
    static uint8_t theirs[BYTES], ours[BYTES], threaded[BYTES];
    vr_offscreen *offscreen = vr_offscreen_create(NULL);
    assert_non_null(offscreen);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        vr_world *world = make_scene(seed);
        vr_renderer_options options = {.offscreen = offscreen, .samples = seed % 8 < 6 ? 4 : 1};
        vr_renderer *renderer;
        assert_int_equal(vr_renderer_create(world, &options, &renderer), VR_OK);
        assert_int_equal(vr_renderer_read(renderer, theirs, BYTES), VR_OK);
        assert_true(rasterize(world, 1, options.samples, ours) &&
                    rasterize(world, 3, options.samples, threaded));
        assert_memory_equal(ours, threaded, BYTES);
        /* Glyphs and lines may gain or lose a sample along their edges. */
        size_t slight = count_differences(ours, theirs, 4), gross = count_differences(ours, theirs, 130);
        if (slight > WIDTH * HEIGHT / 50 || gross > (options.samples > 1 ? 2 : 40))
            fail_msg("scene %d differs in %zu pixels, and grossly in %zu", (int)seed, slight, gross);
        vr_renderer_free(renderer);
        vr_world_free(world);
    }
    vr_offscreen_free(offscreen);
}

/* It is the sanitizers that would find most faults here. */
static void shapes_of_any_size_stay_within_the_picture(void **state)
{
    (void)state;
    static uint8_t rgba[BYTES];
    for (uint64_t seed = FIRST_WILD_SEED; seed < FIRST_WILD_SEED + WILD_SEEDS; seed++) {
        vr_world *world = make_scene(seed);
        memset(rgba, 0, BYTES);
        assert_true(rasterize(world, 1, seed % 4 ? 4 : 1, rgba));
        assert_true(rgba[3] > 0 && rgba[BYTES - 1] > 0);
        vr_world_free(world);
    }
}

/* So many are recorded in parts, by several jobs. Each covers those before it. */
static void many_entries_keep_their_order(void **state)
{
    (void)state;
    enum { COUNT = 5000 };
    static uint8_t alone[BYTES], threaded[BYTES];
    vr_buffer text = {0};
    vr_buffer_add(&text, "#X3D V4.0 utf8\nPROFILE Full\nVobScene { children [\n");
    for (int i = 1; i <= COUNT; i++)
        vr_buffer_format(&text, "VobBox { translation %de-4 0 0 fill %d %d 0 1 }\n", i, i == COUNT, i % 2);
    vr_buffer_add(&text, "] }\n");
    vr_world *world = open_scene(text.chars, text.length);
    assert_true(rasterize(world, 1, 4, alone) && rasterize(world, 4, 4, threaded));
    assert_memory_equal(alone, threaded, BYTES);
    assert_memory_equal(alone + (size_t)4 * (HEIGHT / 2 * WIDTH + WIDTH / 2 + 4), "\xFF\0\0\xFF", 4);
    vr_world_free(world);
    vr_buffer_free(&text);
}

static void what_varies_across_a_face_is_left_to_opengl(void **state)
{
    (void)state;
#define LIT_BOX(fields) "Shape { appearance Appearance { material Material {" fields "} } geometry Box {} }"
    static const char *const scenes[] = {
        LIT_BOX("specularColor 1 1 1"),
        "PointLight {} " LIT_BOX(""),
        "Fog { visibilityRange 9 } " LIT_BOX(""),
        "DirectionalLight { shadows TRUE global TRUE } " LIT_BOX(""),
        "Background { skyColor [ 0 0 0, 1 1 1 ] skyAngle 2 }",
        "Shape { appearance Appearance { material Material {} } geometry Sphere {} }",
        "Shape { appearance Appearance { material PhysicalMaterial {} } geometry Box {} }",
        "Shape { appearance Appearance { texture PixelTexture { image 1 1 1 9 } } geometry Box {} }",
        "Shape { appearance Appearance { fillProperties FillProperties {} } geometry Box {} }",
        "Shape { appearance Appearance { lineProperties LineProperties { linetype 2 } } geometry Circle2D {} "
        "}",
        "Shape { geometry Polypoint2D { point 0 0 } }",
        "Shape { geometry LineSet { vertexCount 2 coord Coordinate { point [ 0 0 0, 1 0 0 ] } color Color { "
        "color [ 1 0 0, 0 1 0 ] } } }"};
    static uint8_t rgba[BYTES];
    for (size_t i = 0; i < VR_COUNT_OF(scenes); i++) {
        vr_buffer text = {0};
        vr_buffer_format(&text, "#X3D V4.0 utf8\nPROFILE Full\n%s\n", scenes[i]);
        vr_world *world = open_scene(text.chars, text.length);
        if (rasterize(world, 1, 4, rgba))
            fail_msg("it drew %s", scenes[i]);
        vr_world_free(world);
        vr_buffer_free(&text);
    }
}

TEST_GROUP(rasterizer, cmocka_unit_test(plain_frames_look_as_in_opengl),
           cmocka_unit_test(shapes_of_any_size_stay_within_the_picture),
           cmocka_unit_test(many_entries_keep_their_order),
           cmocka_unit_test(what_varies_across_a_face_is_left_to_opengl));
