#include "base/array.h"
#include "base/number.h"
#include "field/print.h"
#include "field/value.h"
#include "tests/unit/seeded.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <string.h>

static void check_reads_as(vr_type type, vr_syntax syntax, const char *text, const char *classic)
{
    vr_any value = VR_ZERO_VALUE;
    assert_true(vr_value_parse(type, &value, text, syntax).ok);
    vr_buffer printed = {0};
    vr_value_print(&printed, type, &value, VR_SYNTAX_CLASSIC);
    assert_string_equal(vr_buffer_chars(&printed), classic);
    vr_buffer_free(&printed);
    vr_value_clear(type, &value);
}

static void values_are_read_as_people_write_them(void **state)
{
    (void)state;
    check_reads_as(VR_SFVec3f, VR_SYNTAX_XML, " +1., .5,-2E1 ", "1 0.5 -20");
    check_reads_as(VR_MFBool, VR_SYNTAX_XML, "TRUE, false True", "[TRUE FALSE TRUE]");
    check_reads_as(VR_MFInt32, VR_SYNTAX_XML, "0x10 3.0 -1, 0xFFFFFFFF", "[16 3 -1 -1]");
    check_reads_as(VR_MFVec2f, VR_SYNTAX_CLASSIC, "[1 # one\r2, 3 4,]", "[1 2, 3 4]");
    check_reads_as(VR_MFVec2f, VR_SYNTAX_CLASSIC, "1 2 3 4", "[1 2]");
    check_reads_as(VR_MFString, VR_SYNTAX_XML, " my file.png ", "[\"my file.png\"]");
    check_reads_as(VR_MFString, VR_SYNTAX_XML, "'a' 'b'", "[\"a\" \"b\"]");
    check_reads_as(VR_MFString, VR_SYNTAX_XML, "\"say \"hi\" now\"", "[\"say \\\"hi\\\" now\"]");
    check_reads_as(VR_MFString, VR_SYNTAX_XML, "", "[]");
    check_reads_as(VR_SFString, VR_SYNTAX_CLASSIC, "\"c:\\pics # 1\"", "\"c:\\\\pics # 1\"");
    check_reads_as(VR_SFImage, VR_SYNTAX_CLASSIC, "2 1 2 255 0xFF80 }", "2 1 2 0x00FF 0xFF80");
    check_reads_as(VR_MFNode, VR_SYNTAX_CLASSIC, "[ ]", "[]");
    check_reads_as(VR_MFFloat, VR_SYNTAX_XML, "0.1 1e-7 1e20 0.00025 1e-999", "[0.1 1e-7 1e20 0.00025 0]");
}

static void a_bad_value_is_placed_and_changes_nothing(void **state)
{
    (void)state;
    vr_MFFloat list = {0};
    assert_true(vr_value_parse(VR_MFFloat, &list, "[7]", VR_SYNTAX_CLASSIC).ok);
    const char *const bad[] = {"[0 NaN 1]", "[0 1e999]", "[0 1e39]", "[0 "};
    for (size_t i = 0; i < VR_COUNT_OF(bad); i++) {
        vr_parse_result result = vr_value_parse(VR_MFFloat, &list, bad[i], VR_SYNTAX_CLASSIC);
        assert_false(result.ok);
        assert_int_equal(result.end, 3);
        assert_true(list.count == 1 && list.items[0] == 7);
    }
    vr_value_clear(VR_MFFloat, &list);
}

static void a_partial_last_item_is_left_out_and_flagged(void **state)
{
    (void)state;
    vr_MFVec3f points = {0};
    vr_parse_result result = vr_value_parse(VR_MFVec3f, &points, "1 2 3 4", VR_SYNTAX_XML);
    assert_true(result.ok && result.ragged);
    assert_int_equal(points.count, 1);
    vr_value_clear(VR_MFVec3f, &points);
}

static void check_rounds_as_libc(const char *text)
{
    float single = INFINITY;
    double wide = INFINITY;
    vr_parse_float(text, &single);
    vr_parse_double(text, &wide);
    if (single != strtof(text, NULL) || wide != strtod(text, NULL))
        fail_msg("%s read as %a and %a", text, single, wide);
}

static void numbers_round_as_the_c_library_does(void **state)
{
    (void)state;
    seeded dice = {1};
    char text[1024];
    for (int i = 0; i < 20000; i++) {
        snprintf(text, sizeof text, "%u.%llue%d", seeded_below(&dice, 100),
                 (unsigned long long)(seeded_bits(&dice) >> seeded_below(&dice, 64)),
                 (int)seeded_below(&dice, 100) - 50);
        check_rounds_as_libc(text);
        float low = seeded_between(&dice, 0, 1000);
        double midpoint = ((double)low + nextafterf(low, INFINITY)) / 2;
        snprintf(text, sizeof text, "%.*f", 10 + (int)seeded_below(&dice, 20), midpoint);
        check_rounds_as_libc(text);
    }
    snprintf(text, sizeof text, "16777217.%0900d", 1);
    check_rounds_as_libc(text);
}

static void fill_scalar(seeded *dice, vr_scalar scalar, void *scalars, size_t i)
{
    uint64_t bits = seeded_bits(dice);
    if (scalar == VR_SCALAR_BOOL) {
        ((bool *)scalars)[i] = bits & 1;
    } else if (scalar == VR_SCALAR_INT32 || scalar == VR_SCALAR_FLOAT) {
        uint32_t word = (uint32_t)bits;
        if (scalar == VR_SCALAR_FLOAT && (word >> 23 & 0xFF) == 0xFF)
            word &= 0x80000000;
        memcpy((uint32_t *)scalars + i, &word, sizeof word);
    } else if (scalar == VR_SCALAR_DOUBLE) {
        if ((bits >> 52 & 0x7FF) == 0x7FF)
            bits &= 0xFFFF;
        memcpy((double *)scalars + i, &bits, sizeof bits);
    } else if (scalar == VR_SCALAR_STRING) {
        static const char awkward[] = "\"\\' ,#[]\na";
        char chars[6];
        for (size_t k = 0; k < sizeof chars; k++)
            chars[k] = awkward[seeded_below(dice, sizeof awkward - 1)];
        assert_true(vr_string_set((vr_string *)scalars + i, chars, bits % sizeof chars));
    } else if (scalar == VR_SCALAR_IMAGE) {
        vr_field_image *image = (vr_field_image *)scalars + i;
        *image = (vr_field_image){.width = (int32_t)(bits % 3), .height = 2, .components = 4};
        assert_true(vr_list_edit(VR_MFInt32, &image->pixels, bits % 3 * 2));
        for (size_t k = 0; k < image->pixels.count; k++)
            fill_scalar(dice, VR_SCALAR_INT32, image->pixels.items, k);
    }
}

static void every_value_prints_and_parses_back_exactly(void **state)
{
    (void)state;
    seeded dice = {2};
    vr_buffer text = {0};
    for (int round = 0; round < 4200; round++) {
        vr_type type = (vr_type)(round / 2 % VR_TYPE_COUNT);
        vr_syntax syntax = round % 2 ? VR_SYNTAX_XML : VR_SYNTAX_CLASSIC;
        const vr_type_info *info = &vr_types[type];
        vr_any value = VR_ZERO_VALUE;
        vr_any back = VR_ZERO_VALUE;
        if (vr_type_is_list(type) && type != VR_MFNode)
            assert_true(vr_list_edit(type, &value, seeded_below(&dice, round % 13 ? 4 : 300)));
        vr_list items = vr_value_items(type, &value);
        for (size_t i = 0; i < items.count * info->width; i++)
            fill_scalar(&dice, info->scalar, items.items, i);

        vr_buffer_clear(&text);
        vr_value_print(&text, type, &value, syntax);
        if (!vr_value_parse(type, &back, vr_buffer_chars(&text), syntax).ok ||
            !vr_value_equal(type, &value, &back))
            fail_msg("%s %s", info->name, vr_buffer_chars(&text));
        assert_int_equal(vr_value_hash(type, &value, 0), vr_value_hash(type, &back, 0));
        if (info->scalar <= VR_SCALAR_DOUBLE && items.count > 0)
            assert_memory_equal(items.items, vr_value_items(type, &back).items,
                                items.count * info->item_size);
        vr_value_clear(type, &value);
        vr_value_clear(type, &back);
    }
    vr_buffer_free(&text);
}

static void editing_a_shared_list_leaves_the_other_owner_alone(void **state)
{
    (void)state;
    vr_MFString first = {0};
    vr_MFString second = {0};
    assert_true(vr_value_parse(VR_MFString, &first, "[\"a\" \"b\"]", VR_SYNTAX_CLASSIC).ok);
    vr_value_assign(VR_MFString, &second, &first);
    assert_ptr_equal(first.items, second.items);
    assert_true(vr_list_append(VR_MFString, &second, &second.items[0]));
    assert_true(vr_string_set(&second.items[0], "c", 1));
    assert_int_equal(first.count, 2);
    assert_string_equal(vr_chars(first.items[0]), "a");
    vr_value_clear(VR_MFString, &first);
    assert_string_equal(vr_chars(second.items[2]), "a");
    vr_value_clear(VR_MFString, &second);
}

TEST_GROUP(field, cmocka_unit_test(values_are_read_as_people_write_them),
           cmocka_unit_test(a_bad_value_is_placed_and_changes_nothing),
           cmocka_unit_test(a_partial_last_item_is_left_out_and_flagged),
           cmocka_unit_test(numbers_round_as_the_c_library_does),
           cmocka_unit_test(every_value_prints_and_parses_back_exactly),
           cmocka_unit_test(editing_a_shared_list_leaves_the_other_owner_alone));
