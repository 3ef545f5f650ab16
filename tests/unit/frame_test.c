/* The passes of a frame, and when the draw list is kept. */
#include "unit.h"

#include "api/world.h"
#include "draw/gl/headless.h"
#include "draw/gl/renderer.h"
#include "scene/frame.h"

#include <string.h>

static vr_world *start(const char *text)
{
    vr_world *world = vr_world_create(NULL);
    assert_int_equal(vr_world_load_memory(world, text, strlen(text), "scene"), VR_OK);
    assert_int_equal(vr_world_tick(world, VR_EPOCH), VR_OK);
    return world;
}

static const vr_frame *frame_of(const vr_world *world)
{
    const vr_frame *frame = vr_scene_frame(world->graph->scene, (vr_frame_options){0});
    assert_non_null(frame);
    return frame;
}

static void orbit_a_quarter(vr_world *world)
{
    assert_int_equal(vr_world_move(world, (vr_motion){.kind = VR_MOTION_ORBIT, .x = VR_PI_F / 2}), VR_OK);
    assert_int_equal(vr_world_tick(world, VR_EPOCH + 1), VR_OK);
}

static void the_sky_is_a_pass_that_an_overlay_leaves_out(void **state)
{
    (void)state;
    vr_world *world = start("OrthoViewpoint {} Background { skyColor 0 0 1 } Shape { geometry Box {} }");
    const vr_frame *frame = frame_of(world);
    assert_int_equal(frame->passes.count, 2);
    const vr_pass *passes = frame->passes.items;
    assert_true(passes[0].background && passes[0].items.count == 0 && !passes[0].camera.orthographic);
    assert_true(!passes[1].background && passes[1].items.count == 1 && passes[1].camera.orthographic);

    frame = vr_scene_frame(world->graph->scene, (vr_frame_options){.is_overlay = true});
    assert_int_equal(frame->passes.count, 1);
    assert_null(frame->passes.items[0].background);
    vr_world_free(world);
}

static void an_overlay_mixes_its_cross_fade_before_it_lies_over_the_picture(void **state)
{
    (void)state;
    enum { TARGET = 1, SIDE = 20 };
    vr_world *worlds[] = {
        start("Background { skyColor 0 0 1 }"),
        start("#X3D V4.0 utf8\nOrthoViewpoint {} VobSceneInterpolator { fraction 0.25 children [\n"
              "Shape { geometry Rectangle2D { size 2 1 } } Shape { geometry Rectangle2D { size 1 2 } } ] }")};
    const char *why = NULL;
    vr_headless *context = vr_headless_create(VR_OPENGL_3_3, &why);
    assert_non_null(context);
    vr_gl *gl = vr_gl_create(&worlds[0]->log);
    assert_non_null(gl);
    for (size_t i = 0; i < VR_COUNT_OF(worlds); i++) {
        assert_int_equal(vr_world_set_viewport(worlds[i], SIDE, SIDE), VR_OK);
        vr_frame_options options = {.target = TARGET, .samples = 1, .is_overlay = i == 1};
        assert_true(vr_gl_draw(gl, vr_scene_frame(worlds[i]->graph->scene, options)));
    }
    uint8_t rgba[SIDE][SIDE][4];
    assert_true(vr_gl_read(gl, TARGET, rgba[0][0]));
    assert_memory_equal(rgba[1][1], "\0\0\xFF\xFF", 4);
    assert_memory_equal(rgba[10][10], "\xFF\xFF\xFF\xFF", 4);
    assert_in_range(rgba[10][1][0], 190, 193);
    assert_in_range(rgba[1][10][0], 62, 65);
    vr_gl_free(gl);
    vr_headless_free(context);
    vr_world_free(worlds[0]);
    vr_world_free(worlds[1]);
}

static void the_draw_list_is_kept_when_only_the_camera_changes(void **state)
{
    (void)state;
    vr_world *world = start("DEF T Transform { children Shape { geometry Box {} } }");
    /* A list that is made anew loses this mark. */
    frame_of(world)->list->items.items[0].opacity = 0.5f;
    uint64_t revision = vr_world_revision(world);
    orbit_a_quarter(world);
    assert_int_equal(vr_world_set_viewport(world, 100, 50), VR_OK);

    const vr_frame *frame = frame_of(world);
    assert_true(vr_world_revision(world) > revision);
    assert_true(frame->list->items.items[0].opacity == 0.5f);
    assert_int_equal(frame->output.width, 100);
    assert_float_equal(vr_mat4_origin(&VR_LAST(frame->passes).camera.to_world).x, -10, 1e-4);
    assert_float_equal(frame->list->global_lights.items[0].direction.x, 1, 1e-5);

    vr_node_id node;
    assert_int_equal(vr_world_find(world, "T", &node), VR_OK);
    assert_int_equal(vr_world_set_text(world, node, "translation", "1 0 0"), VR_OK);
    assert_int_equal(vr_world_tick(world, VR_EPOCH + 2), VR_OK);
    assert_true(frame_of(world)->list->items.items[0].opacity == 1);
    vr_world_free(world);
}

static void a_billboard_still_follows_the_camera(void **state)
{
    (void)state;
    const char *const scenes[] = {"Billboard { children Shape { geometry Box {} } }",
                                  "VobScene { children Billboard { children Shape { geometry Box {} } } }"};
    for (size_t i = 0; i < VR_COUNT_OF(scenes); i++) {
        vr_world *world = start(scenes[i]);
        assert_float_equal(frame_of(world)->list->items.items[0].matrix.m[8], 0, 1e-5);
        orbit_a_quarter(world);
        const vr_mat4 *matrix = &frame_of(world)->list->items.items[0].matrix;
        assert_float_equal(vr_unit(vr_mat4_direction(matrix, (vr_vec3){0, 0, 1})).x, -1, 1e-5);
        vr_world_free(world);
    }
}

static void a_blended_viewpoint_stands_in_its_animator_s_frame(void **state)
{
    (void)state;
    vr_world *world = start("Transform { translation 100 0 0 rotation 0 1 0 1.5707963 children "
                            "VobSceneInterpolator { fraction 0.5 children ["
                            "  VobScene { autoKey TRUE children Viewpoint { position 0 0 10 } }"
                            "  VobScene { autoKey TRUE children Viewpoint { position 0 0 20 } } ] } }");
    vr_vec3 eye = vr_mat4_origin(&VR_LAST(frame_of(world)->passes).camera.to_world);
    assert_float_equal(eye.x, 115, 1e-4);
    assert_float_equal(eye.z, 0, 1e-4);
    vr_world_free(world);
}

TEST_GROUP(frame, cmocka_unit_test(an_overlay_mixes_its_cross_fade_before_it_lies_over_the_picture),
           cmocka_unit_test(the_sky_is_a_pass_that_an_overlay_leaves_out),
           cmocka_unit_test(the_draw_list_is_kept_when_only_the_camera_changes),
           cmocka_unit_test(a_billboard_still_follows_the_camera),
           cmocka_unit_test(a_blended_viewpoint_stands_in_its_animator_s_frame));
