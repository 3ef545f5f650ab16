#include "base/maths/trig.h"
#include "base/names.h"
#include "base/nearest.h"
#include "base/quota.h"
#include "tests/unit/seeded.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <string.h>

static void a_map_keeps_its_keys_through_removals(void **state)
{
    (void)state;
    seeded dice = {3};
    vr_map map = {0};
    size_t model[200] = {0};
    for (size_t step = 1; step < 20000; step++) {
        uint32_t key = 1 + seeded_below(&dice, VR_COUNT_OF(model) - 1);
        const vr_map_slot *slot = vr_map_find(&map, key);
        assert_int_equal(slot ? slot->number : 0, model[key]);
        model[key] = seeded_below(&dice, 2) ? step : 0;
        if (model[key])
            vr_map_add(&map, key)->number = step;
        else
            vr_map_remove(&map, key);
    }
    vr_map_free(&map);
}

static void a_name_keeps_its_address_while_the_table_grows(void **state)
{
    (void)state;
    vr_names names = {0};
    const char *clock = vr_names_intern(&names, "Clockwork", 5);
    for (int i = 0; i < 2000; i++) {
        char name[16];
        assert_non_null(vr_names_intern(&names, name, (size_t)snprintf(name, sizeof name, "T%d", i)));
    }
    assert_string_equal(clock, "Clock");
    assert_ptr_equal(vr_names_find(&names, "Clock", 5), clock);
    assert_null(vr_names_find(&names, "Cloc", 4));
    vr_names_free(&names);
}

static void released_names_give_their_room_to_new_ones(void **state)
{
    (void)state;
    vr_names names = {0};
    const char *held[100] = {0};
    for (size_t i = 0; i < 20000; i++) {
        char text[16];
        const char **place = &held[i % VR_COUNT_OF(held)];
        if (*place)
            assert_ptr_equal(vr_names_find(&names, *place, strlen(*place)), *place);
        vr_names_release(&names, *place);
        const char *name = vr_names_hold(&names, text, (size_t)snprintf(text, sizeof text, "N%zu", i));
        assert_true(!*place || name == *place);
        *place = name;
    }
    assert_int_equal(names.count, VR_COUNT_OF(held));
    assert_null(vr_names_find(&names, "N5", 2));
    vr_names_free(&names);
}

static void the_nearest_name_mends_slips_and_missing_parts(void **state)
{
    (void)state;
    const char *const valid[] = {"time", "fraction_changed", "isActive", "translation", "rotation"};
    const char *const slips[][2] = {{"fraction", "fraction_changed"},
                                    {"ISACTIVE", "isActive"},
                                    {"tarnslation", "translation"},
                                    {"zzz", NULL}};
    for (size_t i = 0; i < VR_COUNT_OF(slips); i++) {
        vr_nearest nearest = {.wanted = slips[i][0]};
        for (size_t k = 0; k < VR_COUNT_OF(valid); k++)
            vr_nearest_offer(&nearest, valid[k]);
        assert_int_equal(vr_nearest_is_close(&nearest), slips[i][1] != NULL);
        if (slips[i][1])
            assert_string_equal(nearest.best, slips[i][1]);
    }
}

static void keep_message(vr_log *log, vr_level level, vr_place place, const char *message)
{
    (void)level;
    (void)place;
    vr_buffer_format(log->user, "%s\n", message);
}

static void a_warning_is_told_once_and_a_limit_names_its_option(void **state)
{
    (void)state;
    vr_buffer told = {0};
    vr_log log = {.listener = keep_message, .user = &told};
    vr_warn(&log, (vr_place){.line = 1}, "odd");
    vr_warn(&log, (vr_place){.line = 1}, "odd");
    vr_warn(&log, (vr_place){.line = 2}, "odd");
    assert_string_equal(vr_buffer_chars(&told), "odd\nodd\n");

    vr_quotas quotas = vr_quotas_default();
    assert_true(vr_within(&quotas, VR_QUOTA_NESTING, 2000, &log, (vr_place){0}));
    assert_false(vr_within(&quotas, VR_QUOTA_NESTING, 2001, &log, (vr_place){0}));
    assert_non_null(strstr(vr_buffer_chars(&told), "--max-nesting"));
    assert_int_equal(log.fault, VR_FAULT_LIMIT);
    vr_log_free(&log);
    vr_buffer_free(&told);
}

static void xml_text_holds_only_what_xml_can(void **state)
{
    (void)state;
    vr_buffer text = {0};
    vr_buffer_add_xml(&text, "<\xC3\xA4&\n\x01\xC3");
    assert_string_equal(vr_buffer_chars(&text), "&lt;\xC3\xA4&amp;&#10;\xEF\xBF\xBD\xEF\xBF\xBD");
    vr_buffer_free(&text);
}

static void the_quick_sine_agrees_with_the_c_library(void **state)
{
    (void)state;
    for (int i = -20000; i < 20000; i++) {
        float angle = (float)i * (i % 2 ? 0.0007f : 61.3f);
        vr_sincos turn = vr_sincos_of(angle);
        assert_true(fabs(turn.sin - sin((double)angle)) < 2e-7 && fabs(turn.cos - cos((double)angle)) < 2e-7);
    }
}

static void a_pose_turns_and_scales_about_its_center(void **state)
{
    (void)state;
    vr_pose pose = {.translation = {0, 0, 5},
                    .rotation = {{0, 0, 2}, VR_PI_F / 2},
                    .scale = {1, 3, 1},
                    .scale_orientation = {{0, 0, 1}, VR_PI_F / 2},
                    .center = {1, 0, 0}};
    vr_mat4 matrix = vr_mat4_of_pose(&pose);
    /* One along x from the center, stretched to three, turned onto y. */
    vr_vec3 moved = vr_mat4_point(&matrix, (vr_vec3){2, 0, 0});
    assert_true(vr_length(vr_sub(moved, (vr_vec3){1, 3, 5})) < 1e-5f);
}

static void poses_give_the_same_matrices_together_as_singly(void **state)
{
    (void)state;
    const float usual[] = {0, 0, 0, 1, 1, 2000};
    seeded dice = {6};
    for (int round = 0; round < 500; round++) {
        vr_pose poses[11];
        vr_mat4 together[11];
        const vr_pose *from[11];
        vr_mat4 *to[11];
        for (size_t i = 0; i < VR_COUNT_OF(poses); i++) {
            float numbers[sizeof(vr_pose) / sizeof(float)];
            for (size_t k = 0; k < VR_COUNT_OF(numbers); k++)
                numbers[k] =
                    seeded_below(&dice, 2) ? seeded_between(&dice, -7, 7) : usual[seeded_below(&dice, 6)];
            from[i] = memcpy(&poses[i], numbers, sizeof numbers);
            to[i] = &together[i];
            if (round % 5 == 0)
                poses[i].rotation.angle = 0;
            if (round % 3 == 0)
                poses[i].rotation.axis = vr_unit(poses[i].rotation.axis);
        }
        vr_mat4_set_poses(to, from, VR_COUNT_OF(poses));
        for (size_t i = 0; i < VR_COUNT_OF(poses); i++) {
            vr_mat4 alone = vr_mat4_of_pose(&poses[i]);
            for (int k = 0; k < 16; k++)
                assert_true(alone.m[k] == together[i].m[k]);
        }
    }
}

static void every_affine_matrix_has_a_pose(void **state)
{
    (void)state;
    seeded dice = {4};
    for (int round = 0; round < 4000; round++) {
        vr_mat4 matrix = VR_IDENTITY;
        for (int i = 0; i < 15; i++)
            if (i % 4 < 3)
                matrix.m[i] = round % 2 ? seeded_between(&dice, -2, 2) : (float)seeded_below(&dice, 3) - 1;
        vr_pose pose = vr_pose_of_mat4(&matrix);
        vr_mat4 back = vr_mat4_of_pose(&pose);
        for (int i = 0; i < 16; i++)
            assert_true(fabsf(back.m[i] - matrix.m[i]) < 1e-4f);
    }
}

static void opposite_directions_have_a_turn_between_them(void **state)
{
    (void)state;
    vr_vec3 from = {0.6f, 0, 0.8f};
    vr_vec3 turned = vr_quat_turn(vr_quat_between(from, vr_scale(from, -3)), from);
    assert_true(vr_length(vr_add(turned, from)) < 1e-5f);
}

static void count_message(vr_log *log, vr_level level, vr_place place, const char *message)
{
    (void)level, (void)place, (void)message;
    ++*(int *)log->user;
}

static void each_limit_is_reported_once_until_the_fault_is_cleared(void **state)
{
    (void)state;
    int messages = 0;
    vr_log log = {.listener = count_message, .user = &messages};
    vr_quotas quotas = vr_quotas_default();
    for (uint32_t line = 1; line <= 3; line++) {
        assert_false(vr_within(&quotas, VR_QUOTA_NODES, UINT32_MAX, &log, (vr_place){.line = line}));
        assert_false(vr_take_memory(&quotas, UINT32_MAX, &log, (vr_place){.line = line}));
    }
    assert_int_equal(messages, 2);
    log.fault = VR_FAULT_NONE;
    assert_false(vr_within(&quotas, VR_QUOTA_NODES, UINT32_MAX, &log, (vr_place){.line = 4}));
    assert_int_equal(messages, 3);
    vr_log_free(&log);
}

TEST_GROUP(base, cmocka_unit_test(each_limit_is_reported_once_until_the_fault_is_cleared),
           cmocka_unit_test(a_map_keeps_its_keys_through_removals),
           cmocka_unit_test(a_name_keeps_its_address_while_the_table_grows),
           cmocka_unit_test(released_names_give_their_room_to_new_ones),
           cmocka_unit_test(the_nearest_name_mends_slips_and_missing_parts),
           cmocka_unit_test(a_warning_is_told_once_and_a_limit_names_its_option),
           cmocka_unit_test(xml_text_holds_only_what_xml_can),
           cmocka_unit_test(the_quick_sine_agrees_with_the_c_library),
           cmocka_unit_test(a_pose_turns_and_scales_about_its_center),
           cmocka_unit_test(poses_give_the_same_matrices_together_as_singly),
           cmocka_unit_test(every_affine_matrix_has_a_pose),
           cmocka_unit_test(opposite_directions_have_a_turn_between_them));
