/* The vob system as a C program sees it. */
#include "unit.h"

#include "vobroute.h"

#include <math.h>

#define KEYS(...) \
    ((vr_keys){(const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

typedef struct target {
    vr_vob_drawing drawings[8];
    float points[8][3]; /* where 1 0 0 is drawn */
    float clip_widths[8];
    size_t count;
} target;

static void paint(const vr_vob_drawing *drawing, void *user)
{
    target *on = user;
    assert_true(on->count < 8);
    vr_vob_drawing_point(drawing, (float[]){1, 0, 0}, on->points[on->count]);
    on->clip_widths[on->count] = drawing->clip_count ? drawing->clips[0].size[0] : 0;
    on->drawings[on->count++] = *drawing;
}

static target draw_at(vr_vob_transition *transition, float fraction)
{
    target result = {.count = 0};
    assert_int_equal(vr_vob_transition_seek(transition, fraction), VR_OK);
    assert_int_equal(vr_vob_transition_draw(transition, paint, &result), VR_OK);
    return result;
}

static vr_system_info describe(vr_vob_transition *transition, vr_keys path)
{
    vr_system_info info;
    assert_int_equal(vr_vob_transition_describe(transition, path, (float[]){1, 0, 0}, &info), VR_OK);
    return info;
}

/* The transition is left holding the scenes. */
static vr_vob_transition *join(vr_vob_scene *source, vr_vob_scene *destination, const vr_vob_options *options)
{
    vr_vob_transition *transition;
    assert_null(vr_vob_scene_error(source));
    assert_null(vr_vob_scene_error(destination));
    assert_int_equal(vr_vob_transition_create(source, destination, options, &transition), VR_OK);
    vr_vob_scene_free(source);
    vr_vob_scene_free(destination);
    return transition;
}

static void the_shorthand_moves_a_vob_and_fades_the_rest(void **state)
{
    (void)state;
    int card;
    int note;
    vr_vob_scene *before = vr_vob_scene_create();
    vr_vob_scene *after = vr_vob_scene_create();
    vr_vob_system holder = vr_vob_scene_place(before, VR_VOB_ROOT, "card", 0, 0, 0, &card);
    vr_vob_scene_place(before, holder, "note", 0, 1, 0, &note);
    vr_vob_scene_place(after, VR_VOB_ROOT, "card", 10, 0, 0, &card);
    vr_vob_transition *transition = join(before, after, NULL);

    target early = draw_at(transition, 0.1f);
    assert_int_equal(early.count, 2);
    assert_ptr_equal(early.drawings[1].vob, &note);
    assert_float_equal(early.drawings[1].opacity, 0.5f, 1e-6f);
    assert_float_equal(early.drawings[1].frame.matrix[12], 1, 1e-6f);
    assert_int_equal(describe(transition, KEYS("note")).kind, VR_MATCH_LEAVING);
    assert_int_equal(draw_at(transition, 0.5f).count, 1);
    vr_vob_transition_free(transition);
}

static void the_match_tree_is_apart_from_the_transform_dag(void **state)
{
    (void)state;
    vr_vob_scene *scenes[] = {vr_vob_scene_create(), vr_vob_scene_create()};
    vr_vob_system turns[2];
    for (int i = 0; i < 2; i++) {
        vr_vob_system scope = vr_vob_scene_place(scenes[i], VR_VOB_ROOT, i ? "main" : "buoy", 50, 0, 0, NULL);
        turns[i] = vr_vob_coorder_add(scenes[i], VR_VOB_ROTATE, VR_VOB_ROOT, VR_VOB_NONE,
                                      (float[]){0, 0, 1, 2 * (float)i}, 4);
        vr_vob_matcher_add(scenes[i], turns[i], scope, "hand");
    }
    vr_vob_transition *transition = join(scenes[0], scenes[1], NULL);
    assert_int_equal(vr_vob_transition_seek(transition, 0.5f), VR_OK);
    assert_int_equal(describe(transition, KEYS("main", "hand")).kind, VR_MATCH_ENTERING);

    assert_int_equal(vr_vob_matcher_pair(scenes[1], KEYS("buoy"), KEYS("main")), VR_OK);
    assert_int_equal(describe(transition, KEYS("main", "hand")).kind, VR_MATCH_PARAMETERWISE);
    assert_float_equal(describe(transition, KEYS("main", "hand")).point[1], sinf(1), 1e-6f);

    assert_int_equal(vr_vob_coorder_set(scenes[0], turns[0], (float[]){0, 0, 1, -1}, 4), VR_OK);
    assert_float_equal(describe(transition, KEYS("main", "hand")).point[1], sinf(0.5f), 1e-6f);
    vr_vob_transition_free(transition);
}

static void a_drawing_tells_of_its_clips_and_its_lens(void **state)
{
    (void)state;
    int vob;
    vr_vob_scene *scenes[] = {vr_vob_scene_create(), vr_vob_scene_create()};
    for (int i = 0; i < 2; i++) {
        vr_vob_system box = vr_vob_coorder_add(scenes[i], VR_VOB_CLIPPING_BOX, VR_VOB_ROOT, VR_VOB_NONE,
                                               (float[]){0, 0, 0, 2 + 4 * (float)i, 1}, 5);
        vr_vob_system lens = vr_vob_coorder_add(scenes[i], VR_VOB_FISHEYE, box, VR_VOB_NONE,
                                                (float[]){0, 0, 4, 1 + 2 * (float)i}, 4);
        vr_vob_matcher_add(scenes[i], box, VR_VOB_ROOT, "box");
        vr_vob_matcher_add(scenes[i], lens, VR_VOB_ROOT, "lens");
        vr_vob_map_add(scenes[i], lens, &vob);
    }
    vr_vob_transition *transition = join(scenes[0], scenes[1], NULL);
    target middle = draw_at(transition, 0.5f);
    assert_int_equal(middle.count, 1);
    assert_true(middle.drawings[0].is_bent);
    assert_float_equal(middle.points[0][0], 1.6f, 1e-6f); /* 4 * 2 * 0.25 / 1.25 */
    assert_float_equal(middle.drawings[0].frame.matrix[0], 2, 1e-6f);
    assert_float_equal(middle.clip_widths[0], 4, 1e-6f);
    vr_vob_transition_free(transition);
}

static void an_interruption_goes_on_from_the_picture(void **state)
{
    (void)state;
    int vob;
    vr_vob_scene *scenes[3];
    for (int i = 0; i < 3; i++) {
        scenes[i] = vr_vob_scene_create();
        vr_vob_scene_place(scenes[i], VR_VOB_ROOT, "a", i == 1 ? 8 : 0, i == 2 ? 8 : 0, 0, &vob);
    }
    vr_vob_options options = vr_vob_default_options();
    options.easing = VR_VOB_EASE;
    vr_vob_transition *transition = join(scenes[0], scenes[1], &options);
    assert_int_equal(vr_vob_transition_seek(transition, 0.5f), VR_OK);
    for (int again = 0; again < 3; again++)
        assert_int_equal(vr_vob_transition_interrupt(transition, scenes[2]), VR_OK);
    vr_vob_scene_free(scenes[2]);

    assert_float_equal(draw_at(transition, 0).points[0][0], 5, 1e-6f);
    target middle = draw_at(transition, 0.5f);
    assert_ptr_equal(middle.drawings[0].vob, &vob);
    assert_float_equal(middle.points[0][0], 1 + 2 + 12 / 8.f, 1e-3f);
    assert_float_equal(middle.points[0][1], 4, 1e-3f);
    vr_vob_transition_free(transition);
}

static void long_keys_match_by_all_their_letters(void **state)
{
    (void)state;
    const char *const keys[2][3] = {{"chapter-one", "chapter-", "chapter-three"},
                                    {"chapter-two", "chapter-", "chapter-three"}};
    vr_vob_scene *scenes[] = {vr_vob_scene_create(), vr_vob_scene_create()};
    for (int i = 0; i < 6; i++)
        vr_vob_scene_place(scenes[i / 3], VR_VOB_ROOT, keys[i / 3][i % 3], 0, 0, 0, NULL);
    vr_vob_transition *transition = join(scenes[0], scenes[1], NULL);
    assert_int_equal(describe(transition, KEYS("chapter-two")).kind, VR_MATCH_ENTERING);
    assert_int_equal(describe(transition, KEYS("chapter-")).kind, VR_MATCH_PARAMETERWISE);
    assert_int_equal(describe(transition, KEYS("chapter-three")).kind, VR_MATCH_PARAMETERWISE);
    vr_vob_transition_free(transition);
}

static void a_wrong_call_is_refused_and_remembered(void **state)
{
    (void)state;
    const float three[] = {0, 0, 0};
    vr_vob_scene *scene = vr_vob_scene_create();
    vr_vob_system first = vr_vob_scene_place(scene, VR_VOB_ROOT, "a", 0, 0, 0, NULL);
    vr_vob_system bare = vr_vob_coorder_add(scene, VR_VOB_SCALE, first, VR_VOB_NONE, three, 3);
    assert_int_equal(vr_vob_matcher_add(scene, bare, VR_VOB_ROOT, "a"), VR_BAD_INPUT);
    assert_int_equal(vr_vob_matcher_add(scene, first, VR_VOB_ROOT, "b"), VR_BAD_CALL);
    assert_int_equal(vr_vob_matcher_add(scene, bare, bare, "b"), VR_BAD_CALL);
    assert_int_equal(vr_vob_coorder_add(scene, VR_VOB_ROTATE, first, VR_VOB_NONE, three, 3), VR_VOB_NONE);
    assert_int_equal(vr_vob_coorder_add(scene, VR_VOB_NADIR, first, VR_VOB_NONE, NULL, 0), VR_VOB_NONE);
    assert_int_equal(vr_vob_coorder_add(scene, VR_VOB_SCALE, 99, VR_VOB_NONE, three, 3), VR_VOB_NONE);
    assert_int_equal(vr_vob_coorder_set(scene, VR_VOB_ROOT, NULL, 0), VR_BAD_CALL);
    assert_int_equal(vr_vob_map_add(NULL, VR_VOB_ROOT, scene), VR_BAD_CALL);
    assert_string_equal(vr_vob_scene_error(scene), "two systems have one key under one match parent");

    vr_vob_transition *transition;
    vr_system_info info;
    assert_int_equal(vr_vob_transition_create(scene, NULL, NULL, &transition), VR_BAD_CALL);
    assert_int_equal(vr_vob_transition_create(scene, scene, NULL, &transition), VR_OK);
    assert_int_equal(vr_vob_transition_seek(transition, NAN), VR_BAD_CALL);
    assert_int_equal(vr_vob_transition_describe(transition, KEYS("b"), NULL, &info), VR_NOT_FOUND);
    vr_vob_transition_free(transition);
    vr_vob_scene_free(scene);
}

TEST_GROUP(vob_library, cmocka_unit_test(the_shorthand_moves_a_vob_and_fades_the_rest),
           cmocka_unit_test(the_match_tree_is_apart_from_the_transform_dag),
           cmocka_unit_test(a_drawing_tells_of_its_clips_and_its_lens),
           cmocka_unit_test(an_interruption_goes_on_from_the_picture),
           cmocka_unit_test(long_keys_match_by_all_their_letters),
           cmocka_unit_test(a_wrong_call_is_refused_and_remembered));
