/* Contours of cubic Bezier curves. Unlike a path's, its segments are all of one kind and stand alone, so they
 * can be cut, reversed and blended. */
#pragma once

#include "base/maths/plane.h"
#include "geom/flat/path.h"

/* A line has its control points at its thirds. */
typedef struct vr_cubic {
    vr_vec2 p[4];
} vr_cubic;

/* It has at least one cubic. A closed one ends where it starts. */
typedef struct vr_subpath {
    uint32_t first, count;
    bool is_closed;
    float thinning; /* nears 1 as a morph shrinks it to a point, where its stroke must vanish too */
} vr_subpath;

/* All zeroes is an empty one. Once memory runs out, `failed` stays set. */
typedef struct vr_spline {
    VR_ARRAY(vr_cubic) cubics;
    VR_ARRAY(vr_subpath) contours;
    vr_vec2 pen;
    float thinning;  /* of the contours that are begun from now on */
    bool is_drawing; /* the next cubic goes on with the last contour */
    bool failed;
} vr_spline;

vr_cubic vr_cubic_line(vr_vec2 from, vr_vec2 to);
bool vr_cubic_is_line(const vr_cubic *cubic);
vr_vec2 vr_cubic_at(const vr_cubic *cubic, float t);
vr_cubic vr_cubic_part(const vr_cubic *cubic, float from, float to);
float vr_cubic_length(const vr_cubic *cubic);
/* The t at that share of its length. */
float vr_cubic_time_at(const vr_cubic *cubic, float share);

static inline vr_cubic vr_cubic_reversed(const vr_cubic *cubic)
{
    return (vr_cubic){{cubic->p[3], cubic->p[2], cubic->p[1], cubic->p[0]}};
}

void vr_spline_move(vr_spline *spline, vr_vec2 to);
void vr_spline_line(vr_spline *spline, vr_vec2 to);
void vr_spline_curve(vr_spline *spline, vr_vec2 first, vr_vec2 second, vr_vec2 to);
void vr_spline_quadratic(vr_spline *spline, vr_vec2 control, vr_vec2 to);
/* Along the image of the unit circle under `ellipse`, from the pen, which must be at the angle `start`. */
void vr_spline_arc(vr_spline *spline, const vr_plane_map *ellipse, float start, float sweep);
void vr_spline_close(vr_spline *spline);
/* Goes on with the last contour, unless that has been ended by a move or a close. */
void vr_spline_add_cubic(vr_spline *spline, vr_cubic cubic);
/* Always four sides and four corners, anticlockwise from the right side, so that any two can be blended. */
void vr_spline_add_box(vr_spline *spline, vr_box box, float corner_radius);
void vr_spline_add_path(vr_spline *spline, const vr_path *path, const vr_plane_map *map);
/* `map` may be NULL. */
void vr_spline_add_spline(vr_spline *spline, const vr_spline *more, const vr_plane_map *map);
void vr_spline_free(vr_spline *spline);

vr_box vr_cubics_bounds(const vr_cubic *cubics, size_t count);
float vr_spline_length(const vr_spline *spline);
/* Whether they have the same contours, of lines and curves in the same order. */
bool vr_splines_have_same_commands(const vr_spline *a, const vr_spline *b);
/* With `keeps_cubics`, lines stay cubics too. False when memory runs out. */
bool vr_spline_to_path(const vr_spline *spline, bool keeps_cubics, vr_path *path);

static inline vr_box vr_spline_bounds(const vr_spline *spline)
{
    return vr_cubics_bounds(spline->cubics.items, spline->cubics.count);
}
