#include "geom/flat/path_data.h"

#include "base/ascii.h"
#include "base/number.h"

#include <string.h>

/* Squares of coordinates must stay finite. */
#define LARGEST 1e15f

typedef struct path_reader {
    const char *at;
    vr_spline *spline;
    char command, previous; /* the second in lower case */
    vr_vec2 control;        /* the last one of the previous curve */
} path_reader;

static const char *past_separators(const char *at)
{
    while (vr_is_blank(*at) || *at == ',' || vr_is_no_break_space(at))
        at += vr_is_no_break_space(at) ? 2 : 1;
    return at;
}

/* An arc's flags need nothing after them. */
static bool read_arguments(path_reader *self, const char *kinds, float *numbers)
{
    for (size_t i = 0; kinds[i]; i++) {
        const char *at = self->at = past_separators(self->at);
        const char *end =
            kinds[i] == 'f' ? (*at == '0' || *at == '1' ? at + 1 : NULL) : vr_parse_float(at, &numbers[i]);
        if (kinds[i] == 'f')
            numbers[i] = *at == '1';
        if (!end || fabsf(numbers[i]) > LARGEST)
            return false;
        self->at = end;
        if (self->command == vr_lower_case(self->command) && (kinds[i] == 'x' || kinds[i] == 'y'))
            numbers[i] += kinds[i] == 'x' ? self->spline->pen.x : self->spline->pen.y;
    }
    return true;
}

/* From its ends to its centre, as in SVG 1.1, appendix F.6. */
static void add_elliptical_arc(vr_spline *spline, const float *n)
{
    vr_vec2 from = spline->pen, to = {n[5], n[6]};
    double rx = fabsf(n[0]), ry = fabsf(n[1]), cosine = cos(n[2] * VR_PI / 180),
           sine = sin(n[2] * VR_PI / 180);
    if (vr_same2(from, to))
        return;
    double dx = ((double)from.x - to.x) / 2, dy = ((double)from.y - to.y) / 2;
    double x = (cosine * dx + sine * dy) / rx, y = (cosine * dy - sine * dx) / ry, reach = hypot(x, y);
    if (!(reach > 1e-4 && reach < 1e12)) {
        vr_spline_line(spline, to);
        return;
    }
    double grown = fmax(1, reach), half = asin(reach / grown);
    double away = (n[3] != n[4] ? 1 : -1) * cos(half) / reach, cx = away * y, cy = -away * x;
    vr_plane_map ellipse = {{(float)(cosine * rx * grown), (float)(sine * rx * grown)},
                            {(float)(-sine * ry * grown), (float)(cosine * ry * grown)},
                            vr_lerp2(from, to, 0.5f)};
    ellipse.origin = vr_plane_point(&ellipse, (vr_vec2){(float)cx, (float)cy});
    double sweep = n[3] != 0 ? 2 * (VR_PI - half) : 2 * half;
    vr_spline_arc(spline, &ellipse, (float)atan2(y / grown - cy, x / grown - cx),
                  (float)(n[4] != 0 ? sweep : -sweep));
    if (!spline->failed)
        VR_LAST(spline->cubics).p[3] = spline->pen = to;
}

static vr_vec2 mirrored_control(const path_reader *self, const char *after)
{
    vr_vec2 pen = self->spline->pen;
    return strchr(after, self->previous) ? vr_sub2(vr_scale2(pen, 2), self->control) : pen;
}

static void obey(path_reader *self, const float *n)
{
    vr_spline *spline = self->spline;
    vr_vec2 a = {n[0], n[1]}, b = {n[2], n[3]};
    switch (vr_lower_case(self->command)) {
    case 'm':
        vr_spline_move(spline, a);
        break;
    case 'l':
        vr_spline_line(spline, a);
        break;
    case 'h':
        vr_spline_line(spline, (vr_vec2){n[0], spline->pen.y});
        break;
    case 'v':
        vr_spline_line(spline, (vr_vec2){spline->pen.x, n[0]});
        break;
    case 'c':
        vr_spline_curve(spline, a, self->control = b, (vr_vec2){n[4], n[5]});
        break;
    case 's':
        vr_spline_curve(spline, mirrored_control(self, "cs"), a, b);
        self->control = a;
        break;
    case 'q':
        vr_spline_quadratic(spline, self->control = a, b);
        break;
    case 't':
        vr_spline_quadratic(spline, self->control = mirrored_control(self, "qt"), a);
        break;
    case 'a':
        add_elliptical_arc(spline, n);
        break;
    default:
        vr_spline_close(spline);
    }
    self->previous = vr_lower_case(self->command);
}

/* What was expected, or NULL. */
static const char *read_path_command(path_reader *self)
{
    static const char commands[] = "mlhvcsqtaz";
    static const char *const arguments[] = {"xy",   "xy",   "x",  "y",       "xyxyxy",
                                            "xyxy", "xyxy", "xy", "nnnffxy", ""};
    bool is_named = vr_is_letter(*self->at);
    if (is_named)
        self->command = *self->at;
    else if (self->previous == 'm')
        self->command = self->command == 'm' ? 'l' : 'L';
    if (!self->previous && vr_lower_case(self->command) != 'm')
        return "M and a point to start from";
    const char *known = strchr(commands, vr_lower_case(self->command));
    if (!known || (!is_named && *known == 'z'))
        return "one of the commands M, L, H, V, C, S, Q, T, A and Z";
    self->at += is_named;
    float numbers[7] = {0};
    if (!read_arguments(self, arguments[known - commands], numbers))
        return *known == 'a' ? "two radii, an angle, two flags of 0 or 1, and a point" : "a number";
    obey(self, numbers);
    return self->spline->cubics.count > VR_MOST_PATH_SEGMENTS ? "the end, after a million segments" : NULL;
}

vr_path_data_result vr_parse_path_data(const char *data, vr_spline *spline)
{
    path_reader self = {.at = data, .spline = spline};
    const char *expected = NULL;
    vr_spline_move(spline, (vr_vec2){0, 0});
    while (!expected && !spline->failed && *(self.at = past_separators(self.at)))
        expected = read_path_command(&self);
    return (vr_path_data_result){expected, (size_t)(self.at - data)};
}
