/* The diff, the pairing of outlines, and tidy trees. */
#include "unit.h"

#include "base/map.h"
#include "geom/flat/path_data.h"
#include "seeded.h"
#include "vob/morph/diff.h"
#include "vob/morph/outline_morph.h"
#include "vob/tidy_tree.h"

#include <string.h>

enum { LONGEST = 40 };

static void diff_letters(const char *before, const char *after, uint32_t *partners)
{
    uint64_t hashes[2][LONGEST];
    for (size_t i = 0; before[i]; i++)
        hashes[0][i] = vr_hash_bytes(0, before + i, 1);
    for (size_t i = 0; after[i]; i++)
        hashes[1][i] = vr_hash_bytes(0, after + i, 1);
    assert_true(
        vr_diff((vr_sequence){hashes[0], strlen(before)}, (vr_sequence){hashes[1], strlen(after)}, partners));
}

static void the_common_subsequence_wins_and_equal_leftovers_follow(void **state)
{
    (void)state;
    uint32_t partners[LONGEST];
    diff_letters("axbca", "bcay", partners);
    assert_memory_equal(partners, ((uint32_t[]){2, 3, 4, VR_NONE}), 4 * sizeof *partners);
    diff_letters("abcd", "bcda", partners);
    assert_memory_equal(partners, ((uint32_t[]){1, 2, 3, 0}), 4 * sizeof *partners);
}

static size_t longest_common(const char *a, const char *b)
{
    size_t table[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; a[i]; i++)
        for (size_t k = 0; b[k]; k++)
            table[i + 1][k + 1] =
                a[i] == b[k] ? table[i][k] + 1 : vr_max_size(table[i][k + 1], table[i + 1][k]);
    return table[strlen(a)][strlen(b)];
}

static void a_diff_keeps_as_much_order_as_can_be(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        seeded dice = {seed};
        char texts[2][LONGEST] = {"", ""};
        int spare[8] = {0};
        for (size_t side = 0; side < 2; side++)
            for (size_t i = seeded_below(&dice, LONGEST); i-- > 0;)
                texts[side][i] = (char)('a' + seeded_below(&dice, 2 + seed % 6));
        uint32_t partners[LONGEST];
        size_t rising[LONGEST], longest = 0;
        uint64_t taken = 0;
        diff_letters(texts[0], texts[1], partners);
        for (size_t i = 0; texts[1][i]; i++) {
            rising[i] = partners[i] != VR_NONE;
            spare[texts[1][i] - 'a'] += partners[i] == VR_NONE;
            if (partners[i] == VR_NONE)
                continue;
            assert_int_equal(texts[0][partners[i]], texts[1][i]);
            assert_false(taken >> partners[i] & 1);
            taken |= UINT64_C(1) << partners[i];
            for (size_t k = 0; k < i; k++)
                rising[i] = partners[k] < partners[i] ? vr_max_size(rising[i], rising[k] + 1) : rising[i];
            longest = vr_max_size(longest, rising[i]);
        }
        assert_int_equal(longest, longest_common(texts[0], texts[1]));
        for (size_t i = 0; texts[0][i]; i++)
            assert_true((taken >> i & 1) || spare[texts[0][i] - 'a'] == 0);
    }
}

static vr_spline morphed(const char *from, const char *to, float f, bool keeps_start)
{
    vr_spline ends[2] = {{.failed = false}, {.failed = false}}, blended = {0};
    vr_outline_morph morph = {0};
    assert_null(vr_parse_path_data(from, &ends[0]).expected);
    assert_null(vr_parse_path_data(to, &ends[1]).expected);
    assert_true(vr_outline_morph_make(
        &morph, (vr_morphed_outline[]){{&ends[0], true, false}, {&ends[1], true, keeps_start}}));
    vr_outline_morph_at(&morph, f, &blended);
    vr_outline_morph_free(&morph);
    vr_spline_free(&ends[0]);
    vr_spline_free(&ends[1]);
    return blended;
}

/* Of a contour of lines. */
static float area_of(const vr_spline *spline, size_t contour)
{
    float twice = 0;
    for (uint32_t i = 0; i < spline->contours.items[contour].count; i++) {
        const vr_vec2 *p = spline->cubics.items[spline->contours.items[contour].first + i].p;
        twice += vr_cross2(p[0], p[3]);
    }
    return twice / 2;
}

static void a_square_from_any_corner_stands_still(void **state)
{
    (void)state;
    const char *const squares[] = {"M2 2H0V0H2Z", "M2 0H0V2H2Z", "M0 1V0H2V2H0Z"};
    for (size_t i = 0; i < 2 * VR_COUNT_OF(squares); i++) {
        vr_spline half = morphed("M0 0H2V2H0Z", squares[i / 2], 0.5f, i % 2);
        assert_float_equal(fabsf(area_of(&half, 0)), 4, 0.01);
        vr_spline_free(&half);
    }
}

static void a_hole_without_a_partner_shrinks_and_stays_a_hole(void **state)
{
    (void)state;
    vr_spline half = morphed("M1 1H3V3H1Z M0 0H4V4H0Z", "M10 0h4v4h-4z", 0.5f, false);
    assert_int_equal(half.contours.count, 2);
    assert_float_equal(area_of(&half, 0), -1, 1e-3);
    assert_float_equal(area_of(&half, 1), 16, 1e-3);
    assert_float_equal(vr_box_center2(vr_cubics_bounds(half.cubics.items, half.contours.items[0].count)).x, 7,
                       1e-3);
    vr_spline_free(&half);
}

static void an_open_line_keeps_its_direction_and_its_corners(void **state)
{
    (void)state;
    vr_spline half = morphed("M0 0H4", "M4 2L2 4L0 2", 0.5f, false);
    assert_false(half.contours.items[0].is_closed);
    assert_int_equal(half.cubics.count, 2);
    assert_true(vr_distance2(half.cubics.items[0].p[0], (vr_vec2){2, 1}) < 1e-4f);
    assert_true(vr_distance2(half.cubics.items[0].p[3], (vr_vec2){2, 2}) < 1e-4f);
    vr_spline_free(&half);
}

static void no_two_nodes_of_a_tree_come_nearer_than_the_gap(void **state)
{
    (void)state;
    enum { COUNT = 60 };
    for (uint64_t seed = 0; seed < 200; seed++) {
        seeded dice = {seed};
        vr_tree_node nodes[COUNT];
        for (uint32_t i = 0; i < COUNT; i++)
            nodes[i] = (vr_tree_node){.parent = seeded_below(&dice, seed % 2 || i == 0 ? COUNT : i),
                                      .size = {seeded_between(&dice, 0, 3), seeded_between(&dice, 0, 2)}};
        assert_true(vr_tidy_tree(nodes, COUNT, (vr_vec2){0.5f, 1}));
        for (const vr_tree_node *a = nodes; a < nodes + COUNT; a++) {
            float first = NAN, last = NAN;
            for (const vr_tree_node *b = nodes; b < nodes + COUNT; b++) {
                vr_vec2 apart = vr_sub2(a->center, b->center), room = vr_lerp2(a->size, b->size, 0.5f);
                assert_true(a == b || fabsf(apart.x) > room.x + 0.499f || fabsf(apart.y) > room.y + 0.999f);
                if (b->parent != (uint32_t)(a - nodes))
                    continue;
                assert_true(apart.y > 0 && !(b->center.x < last));
                first = isnan(first) ? b->center.x : first;
                last = b->center.x;
            }
            assert_false(fabsf(a->center.x - (first + last) / 2) > 1e-3f);
        }
    }
}

TEST_GROUP(morph, cmocka_unit_test(the_common_subsequence_wins_and_equal_leftovers_follow),
           cmocka_unit_test(a_diff_keeps_as_much_order_as_can_be),
           cmocka_unit_test(a_square_from_any_corner_stands_still),
           cmocka_unit_test(a_hole_without_a_partner_shrinks_and_stays_a_hole),
           cmocka_unit_test(an_open_line_keeps_its_direction_and_its_corners),
           cmocka_unit_test(no_two_nodes_of_a_tree_come_nearer_than_the_gap));
