/* The small languages of figures: number formats, path data and easings. */
#include "unit.h"

#include "figure/number_format.h"
#include "geom/flat/path_data.h"
#include "vob/easing.h"

static void numbers_follow_their_specifiers(void **state)
{
    (void)state;
    static const struct {
        const char *format;
        double value;
        const char *text;
    } cases[] = {{",.0f", 1234567.8, "1,234,568"},
                 {".1%", 0.123, "12.3%"},
                 {"+.2f", 3, "+3.00"},
                 {"$,.2f", -1234.5, "-$1,234.50"},
                 {"(.0f", -5, "(5)"},
                 {"08.2f", -3.14159, "-0003.14"},
                 {".3s", 42e6, "42.0M"},
                 {"~s", 1500, "1.5k"},
                 {".2e", 12345, "1.23e+4"},
                 {"#x", 255, "0xff"},
                 {"*^7d", 42, "**42***"},
                 {".2r", 4223, "4200"},
                 {".1f", -0.01, "0.0"},
                 {"{.2f} km", 1, "1.00 km"},
                 {"about {}", 2.5, "about 2.5"},
                 {".3~f", 1.5, "1.5"}};
    for (size_t i = 0; i < VR_COUNT_OF(cases); i++) {
        vr_buffer text = {0};
        assert_true(vr_format_number(&text, cases[i].format, cases[i].value, vr_decimals_of(cases[i].value)));
        assert_string_equal(vr_buffer_chars(&text), cases[i].text);
        vr_buffer_free(&text);
    }
    vr_buffer text = {0};
    assert_false(vr_format_number(&text, "%.2f", 7, 0));
    assert_string_equal(vr_buffer_chars(&text), "7");
    vr_buffer_free(&text);
}

static void each_path_command_goes_where_svg_says(void **state)
{
    (void)state;
    static const struct {
        const char *data;
        float box[4];
    } cases[] = {{"m1 1 2 0 0 3z l-2-2", {-1, -1, 3, 4}}, {"M0,0H2V1h-3v-2", {-1, -1, 2, 1}},
                 {"M0 0Q1 2 2 0T4 0", {0, -1, 4, 1}},     {"M0 0C0 4 2 4 2 0s2-4 2 0", {0, -3, 4, 3}},
                 {"M1 0A1 1 0 011-2", {0, -2, 1, 0}},     {"M0 0a.1.1 0 1 0 4 0", {0, 0, 4, 2}},
                 {"M1e1-.5.5.5", {0.5f, -0.5f, 10, 0.5f}}};
    for (size_t i = 0; i < VR_COUNT_OF(cases); i++) {
        vr_spline spline = {0};
        assert_null(vr_parse_path_data(cases[i].data, &spline).expected);
        vr_box box = vr_spline_bounds(&spline);
        const float found[] = {box.min.x, box.min.y, box.max.x, box.max.y};
        for (size_t k = 0; k < 4; k++)
            if (fabsf(found[k] - cases[i].box[k]) > 1e-3f)
                fail_msg("%s has the box %g %g %g %g", cases[i].data, found[0], found[1], found[2], found[3]);
        vr_spline_free(&spline);
    }
    vr_spline spline = {0};
    assert_int_equal(vr_parse_path_data("M0 0L1 1 L2 x", &spline).at, 12);
    assert_int_equal(spline.cubics.count, 1);
    vr_spline_free(&spline);
}

static void a_bezier_easing_is_that_of_css(void **state)
{
    (void)state;
    vr_easing easing = {0};
    assert_true(vr_parse_easing("cubic-bezier(0.25, 0.1, 0.25, 1)", &easing));
    assert_float_equal(vr_ease(&easing, 0.5f), 0.8024, 1e-3);
    assert_true(vr_ease(&easing, 0) == 0 && vr_ease(&easing, 1) == 1);
    assert_false(vr_parse_easing("cubic-bezier(2,0,0,1)", &easing));
    assert_false(vr_parse_easing("cubic-bezier(0,0,1)", &easing));
}

TEST_GROUP(figure_syntax, cmocka_unit_test(numbers_follow_their_specifiers),
           cmocka_unit_test(each_path_command_goes_where_svg_says),
           cmocka_unit_test(a_bezier_easing_is_that_of_css));
