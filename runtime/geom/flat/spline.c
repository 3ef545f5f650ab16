#include "geom/flat/spline.h"

enum { LENGTH_STEPS = 16 };

vr_cubic vr_cubic_line(vr_vec2 from, vr_vec2 to)
{
    return (vr_cubic){{from, vr_lerp2(from, to, 1 / 3.f), vr_lerp2(from, to, 2 / 3.f), to}};
}

bool vr_cubic_is_line(const vr_cubic *cubic)
{
    const vr_vec2 *p = cubic->p;
    vr_cubic line = vr_cubic_line(p[0], p[3]);
    vr_vec2 first = vr_sub2(p[1], line.p[1]), second = vr_sub2(p[2], line.p[2]);
    return vr_dot2(first, first) + vr_dot2(second, second) <=
           1e-12f * (vr_dot2(p[0], p[0]) + vr_dot2(p[3], p[3]));
}

/* The blossom: with three equal times, the point at that time. */
static vr_vec2 blossom(const vr_cubic *cubic, float r, float s, float t)
{
    const vr_vec2 *p = cubic->p;
    vr_vec2 middle = vr_lerp2(p[1], p[2], r);
    return vr_lerp2(vr_lerp2(vr_lerp2(p[0], p[1], r), middle, s),
                    vr_lerp2(middle, vr_lerp2(p[2], p[3], r), s), t);
}

vr_vec2 vr_cubic_at(const vr_cubic *cubic, float t)
{
    return t == 1 ? cubic->p[3] : blossom(cubic, t, t, t);
}

vr_cubic vr_cubic_part(const vr_cubic *cubic, float from, float to)
{
    if (from == 0 && to == 1)
        return *cubic;
    return (vr_cubic){{vr_cubic_at(cubic, from), blossom(cubic, from, from, to), blossom(cubic, from, to, to),
                       vr_cubic_at(cubic, to)}};
}

/* The length up to each step. */
static void measure_steps(const vr_cubic *cubic, float lengths[LENGTH_STEPS + 1])
{
    vr_vec2 before = cubic->p[0];
    lengths[0] = 0;
    for (int i = 1; i <= LENGTH_STEPS; i++) {
        vr_vec2 at = vr_cubic_at(cubic, (float)i / LENGTH_STEPS);
        lengths[i] = lengths[i - 1] + vr_distance2(before, at);
        before = at;
    }
}

float vr_cubic_length(const vr_cubic *cubic)
{
    if (vr_cubic_is_line(cubic))
        return vr_distance2(cubic->p[0], cubic->p[3]);
    float lengths[LENGTH_STEPS + 1];
    measure_steps(cubic, lengths);
    return lengths[LENGTH_STEPS];
}

float vr_cubic_time_at(const vr_cubic *cubic, float share)
{
    if (!(share > 0 && share < 1) || vr_cubic_is_line(cubic))
        return vr_clamp(share, 0, 1);
    float lengths[LENGTH_STEPS + 1];
    measure_steps(cubic, lengths);
    float wanted = share * lengths[LENGTH_STEPS];
    int step = 0;
    while (step + 1 < LENGTH_STEPS && lengths[step + 1] < wanted)
        step++;
    return ((float)step + vr_clamp((wanted - lengths[step]) / (lengths[step + 1] - lengths[step]), 0, 1)) /
           LENGTH_STEPS;
}

void vr_spline_move(vr_spline *spline, vr_vec2 to)
{
    spline->pen = to;
    spline->is_drawing = false;
}

void vr_spline_add_cubic(vr_spline *spline, vr_cubic cubic)
{
    vr_subpath fresh = {.first = (uint32_t)spline->cubics.count, .thinning = spline->thinning};
    spline->failed = spline->failed || !VR_RESERVE(spline->cubics, spline->cubics.count + 1) ||
                     (!spline->is_drawing && !VR_PUSH(spline->contours, fresh));
    if (spline->failed)
        return;
    spline->cubics.items[spline->cubics.count++] = cubic;
    VR_LAST(spline->contours).count++;
    spline->pen = cubic.p[3];
    spline->is_drawing = true;
}

void vr_spline_line(vr_spline *spline, vr_vec2 to)
{
    vr_spline_add_cubic(spline, vr_cubic_line(spline->pen, to));
}

void vr_spline_curve(vr_spline *spline, vr_vec2 first, vr_vec2 second, vr_vec2 to)
{
    vr_spline_add_cubic(spline, (vr_cubic){{spline->pen, first, second, to}});
}

void vr_spline_quadratic(vr_spline *spline, vr_vec2 control, vr_vec2 to)
{
    vr_spline_curve(spline, vr_lerp2(spline->pen, control, 2 / 3.f), vr_lerp2(to, control, 2 / 3.f), to);
}

/* Quarter turns are exact, so that a circle's bounds are. */
static vr_vec2 on_unit_circle(float angle)
{
    vr_vec2 at = {cosf(angle), sinf(angle)};
    return (vr_vec2){fabsf(at.x) < 1e-6f ? 0 : at.x, fabsf(at.y) < 1e-6f ? 0 : at.y};
}

void vr_spline_arc(vr_spline *spline, const vr_plane_map *ellipse, float start, float sweep)
{
    int pieces = (int)vr_clamp(ceilf(fabsf(sweep) / (VR_PI_F / 2) - 1e-3f), 1, 4);
    float step = sweep / (float)pieces, reach = 4 * tanf(step / 4) / 3;
    for (int i = 0; i < pieces; i++) {
        vr_vec2 from = on_unit_circle(start + step * (float)i),
                to = on_unit_circle(start + step * (float)(i + 1));
        vr_spline_curve(spline, vr_plane_point(ellipse, vr_add2(from, vr_scale2(vr_left_of(from), reach))),
                        vr_plane_point(ellipse, vr_sub2(to, vr_scale2(vr_left_of(to), reach))),
                        vr_plane_point(ellipse, to));
    }
}

void vr_spline_close(vr_spline *spline)
{
    if (!spline->is_drawing || spline->failed)
        return;
    vr_vec2 start = spline->cubics.items[VR_LAST(spline->contours).first].p[0];
    vr_cubic *last = &VR_LAST(spline->cubics);
    /* Relative commands come back to their start only within rounding. */
    if (vr_distance2(start, spline->pen) > 2e-6f * (vr_length2(start) + vr_length2(last->p[0])))
        vr_spline_line(spline, start);
    else
        last->p[3] = start;
    VR_LAST(spline->contours).is_closed = true;
    vr_spline_move(spline, start);
}

void vr_spline_add_box(vr_spline *spline, vr_box box, float corner_radius)
{
    vr_vec2 size = vr_box_size2(box);
    float radius = vr_clamp(corner_radius, 0, vr_min(size.x, size.y) / 2);
    vr_box inner = vr_box_padded(box, (vr_vec2){-radius, -radius});
    const vr_vec2 centers[] = {{inner.max.x, inner.max.y},
                               {inner.min.x, inner.max.y},
                               {inner.min.x, inner.min.y},
                               {inner.max.x, inner.min.y}};
    vr_spline_move(spline, (vr_vec2){inner.max.x + radius, inner.min.y});
    for (int i = 0; i < 4; i++) {
        vr_plane_map corner = vr_plane_map_of(radius, centers[i]);
        vr_spline_line(spline, vr_plane_point(&corner, on_unit_circle((float)i * VR_PI_F / 2)));
        vr_spline_arc(spline, &corner, (float)i * VR_PI_F / 2, VR_PI_F / 2);
    }
    vr_spline_close(spline);
}

static void add_path_arc(vr_spline *spline, const vr_path_arc *arc, const vr_plane_map *map,
                         bool starts_contour)
{
    vr_plane_map circle = vr_plane_map_of(arc->radius, arc->center);
    circle = vr_plane_map_mul(map, &circle);
    (starts_contour ? vr_spline_move
                    : vr_spline_line)(spline, vr_plane_point(&circle, on_unit_circle((float)arc->start)));
    vr_spline_arc(spline, &circle, (float)arc->start, (float)arc->sweep);
}

void vr_spline_add_path(vr_spline *spline, const vr_path *path, const vr_plane_map *map)
{
    for (size_t i = 0; i < path->count; i++) {
        const vr_path_segment *segment = &path->items[i];
        const vr_vec2 *p = segment->points;
        if (segment->verb == VR_PATH_MOVE)
            vr_spline_move(spline, vr_plane_point(map, p[0]));
        else if (segment->verb == VR_PATH_LINE)
            vr_spline_line(spline, vr_plane_point(map, p[0]));
        else if (segment->verb == VR_PATH_CUBIC)
            vr_spline_curve(spline, vr_plane_point(map, p[0]), vr_plane_point(map, p[1]),
                            vr_plane_point(map, p[2]));
        else if (segment->verb == VR_PATH_ARC)
            add_path_arc(spline, &segment->arc, map, i == 0 || segment[-1].verb == VR_PATH_CLOSE);
        else
            vr_spline_close(spline);
    }
}

void vr_spline_add_spline(vr_spline *spline, const vr_spline *more, const vr_plane_map *map)
{
    spline->failed |= more->failed;
    for (size_t c = 0; c < more->contours.count; c++) {
        vr_subpath contour = more->contours.items[c];
        spline->is_drawing = false;
        spline->thinning = contour.thinning;
        for (uint32_t i = contour.first; i < contour.first + contour.count; i++) {
            vr_cubic cubic = more->cubics.items[i];
            for (int k = 0; map && k < 4; k++)
                cubic.p[k] = vr_plane_point(map, cubic.p[k]);
            vr_spline_add_cubic(spline, cubic);
        }
        if (contour.is_closed)
            vr_spline_close(spline);
    }
}

void vr_spline_free(vr_spline *spline)
{
    VR_FREE(spline->cubics);
    VR_FREE(spline->contours);
    *spline = (vr_spline){0};
}

/* Adds the points where one coordinate, with these four values, turns round. */
static vr_box add_turning_points(vr_box box, const vr_cubic *cubic, float p0, float p1, float p2, float p3)
{
    float low = vr_min(p0, p3), high = vr_max(p0, p3);
    if (p1 >= low && p1 <= high && p2 >= low && p2 <= high)
        return box;
    float a = p3 - p0 + 3 * (p1 - p2), b = p0 - 2 * p1 + p2, c = p1 - p0;
    float q = -(b + copysignf(sqrtf(vr_max(0, b * b - a * c)), b));
    box = vr_box_add(box, vr_in_plane(vr_cubic_at(cubic, vr_clamp(q / a, 0, 1))));
    return vr_box_add(box, vr_in_plane(vr_cubic_at(cubic, vr_clamp(c / q, 0, 1))));
}

vr_box vr_cubics_bounds(const vr_cubic *cubics, size_t count)
{
    vr_box box = VR_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        const vr_vec2 *p = cubics[i].p;
        box = vr_box_add(vr_box_add(box, vr_in_plane(p[0])), vr_in_plane(p[3]));
        box = add_turning_points(box, &cubics[i], p[0].x, p[1].x, p[2].x, p[3].x);
        box = add_turning_points(box, &cubics[i], p[0].y, p[1].y, p[2].y, p[3].y);
    }
    return box;
}

float vr_spline_length(const vr_spline *spline)
{
    double length = 0;
    for (size_t i = 0; i < spline->cubics.count; i++)
        length += vr_cubic_length(&spline->cubics.items[i]);
    return (float)length;
}

bool vr_splines_have_same_commands(const vr_spline *a, const vr_spline *b)
{
    if (a->cubics.count != b->cubics.count || a->contours.count != b->contours.count)
        return false;
    for (size_t i = 0; i < a->contours.count; i++)
        if (a->contours.items[i].count != b->contours.items[i].count ||
            a->contours.items[i].is_closed != b->contours.items[i].is_closed)
            return false;
    for (size_t i = 0; i < a->cubics.count; i++)
        if (vr_cubic_is_line(&a->cubics.items[i]) != vr_cubic_is_line(&b->cubics.items[i]))
            return false;
    return true;
}

bool vr_spline_to_path(const vr_spline *spline, bool keeps_cubics, vr_path *path)
{
    path->count = 0;
    if (!VR_RESERVE(*path, spline->cubics.count + 2 * spline->contours.count))
        return false;
    for (size_t c = 0; c < spline->contours.count; c++) {
        vr_subpath contour = spline->contours.items[c];
        const vr_cubic *cubic = spline->cubics.items + contour.first;
        path->items[path->count++] = (vr_path_segment){VR_PATH_MOVE, .points = {cubic->p[0]}};
        for (uint32_t i = 0; i < contour.count; i++, cubic++)
            path->items[path->count++] =
                !keeps_cubics && vr_cubic_is_line(cubic)
                    ? (vr_path_segment){VR_PATH_LINE, .points = {cubic->p[3]}}
                    : (vr_path_segment){VR_PATH_CUBIC, .points = {cubic->p[1], cubic->p[2], cubic->p[3]}};
        if (contour.is_closed)
            path->items[path->count++] = (vr_path_segment){.verb = VR_PATH_CLOSE};
    }
    return true;
}
