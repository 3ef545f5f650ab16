#include "geom/flat/path.h"

#include "base/maths/plane.h"

enum { CIRCLE_STEPS = 96, MOST_CUBIC_STEPS = 256, EVEN_STEPS = 8 };

static float second_difference(vr_vec3 a, vr_vec3 b, vr_vec3 c)
{
    return vr_length(vr_add(vr_sub(a, b), vr_sub(c, b)));
}

/* The number of steps is by Wang's formula. */
static bool flatten_cubic(vr_contours *contours, const vr_vec2 points[3], float tolerance)
{
    vr_vec3 a = vr_in_plane(VR_LAST(contours->points));
    vr_vec3 b = vr_in_plane(points[0]), c = vr_in_plane(points[1]), d = vr_in_plane(points[2]);
    float stray = 0.75f * vr_max(second_difference(a, b, c), second_difference(b, c, d));
    int steps =
        tolerance < 0 ? EVEN_STEPS : (int)vr_clamp(ceilf(sqrtf(stray / tolerance)), 1, MOST_CUBIC_STEPS);
    for (int i = 1; i < steps; i++) {
        float t = (float)i / (float)steps;
        vr_vec3 middle = vr_lerp3(b, c, t);
        vr_vec3 p =
            vr_lerp3(vr_lerp3(vr_lerp3(a, b, t), middle, t), vr_lerp3(middle, vr_lerp3(c, d, t), t), t);
        if (!VR_PUSH(contours->points, (vr_vec2){p.x, p.y}))
            return false;
    }
    return VR_PUSH(contours->points, points[2]);
}

static bool flatten_arc(vr_contours *contours, const vr_path_arc *arc)
{
    double turns = fabs(arc->sweep) / (2 * VR_PI);
    bool is_whole = !(turns < 1);
    uint32_t steps = is_whole ? CIRCLE_STEPS : 2 + (uint32_t)(turns * CIRCLE_STEPS);
    double sweep = is_whole ? copysign(2 * VR_PI, arc->sweep) : arc->sweep;
    for (uint32_t i = 0; i <= steps; i++) {
        /* A whole circle ends exactly where it started. */
        double angle = arc->start + sweep * (is_whole ? i % steps : i) / steps;
        if (!VR_PUSH(contours->points, (vr_vec2){arc->center.x + (float)cos(angle) * arc->radius,
                                                 arc->center.y + (float)sin(angle) * arc->radius}))
            return false;
    }
    return true;
}

static size_t contour_start(const vr_contours *contours)
{
    return contours->ends.count > 0 ? VR_LAST(contours->ends) : 0;
}

static bool end_contour(vr_contours *contours)
{
    return contours->points.count == contour_start(contours) ||
           VR_PUSH(contours->ends, (uint32_t)contours->points.count);
}

static bool close_contour(vr_contours *contours, vr_path_use use)
{
    size_t start = contour_start(contours);
    if (contours->points.count > start + 1) {
        vr_vec2 first = contours->points.items[start], last = VR_LAST(contours->points);
        contours->points.count -= first.x == last.x && first.y == last.y;
        if (use == VR_PATH_STROKE && !VR_PUSH(contours->points, first))
            return false;
    }
    return end_contour(contours);
}

static bool flatten_segment(vr_contours *contours, const vr_path_segment *segment, vr_path_use use,
                            float tolerance)
{
    switch (segment->verb) {
    case VR_PATH_MOVE:
        return end_contour(contours) && VR_PUSH(contours->points, segment->points[0]);
    case VR_PATH_LINE:
        return VR_PUSH(contours->points, segment->points[0]);
    case VR_PATH_CUBIC:
        return flatten_cubic(contours, segment->points, tolerance);
    case VR_PATH_ARC:
        return flatten_arc(contours, &segment->arc);
    case VR_PATH_CLOSE:
        return close_contour(contours, use);
    }
    return true;
}

bool vr_path_flatten(const vr_path *path, vr_path_use use, float tolerance, vr_contours *contours)
{
    contours->points.count = contours->ends.count = 0;
    if (!VR_RESERVE(contours->points, vr_min_size(4 * path->count, path->count + 1024)))
        return false;
    for (size_t i = 0; i < path->count; i++)
        if (!flatten_segment(contours, &path->items[i], use, tolerance))
            return false;
    return end_contour(contours);
}

void vr_contours_free(vr_contours *contours)
{
    VR_FREE(contours->points);
    VR_FREE(contours->ends);
}
