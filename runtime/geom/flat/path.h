/* A path: contours of lines and curves in a plane. All zeroes is an empty one. */
#pragma once

#include "base/array.h"
#include "base/maths/maths.h"

typedef enum vr_path_verb {
    VR_PATH_MOVE,  /* starts a contour at points[0] */
    VR_PATH_LINE,  /* to points[0] */
    VR_PATH_CUBIC, /* to points[2], with the other two as control points */
    VR_PATH_ARC,   /* a line to the arc's start, unless it starts a contour, and then the arc */
    VR_PATH_CLOSE  /* ends the contour with a line to its start */
} vr_path_verb;

/* Anticlockwise, or clockwise if the sweep is negative. */
typedef struct vr_path_arc {
    vr_vec2 center;
    float radius;
    double start, sweep;
} vr_path_arc;

typedef struct vr_path_segment {
    vr_path_verb verb;
    union {
        vr_vec2 points[3];
        vr_path_arc arc;
    };
} vr_path_segment;

/* A contour starts with a MOVE or an ARC. */
typedef VR_ARRAY(vr_path_segment) vr_path;

/* A flattened path. */
typedef struct vr_contours {
    VR_ARRAY(vr_vec2) points;
    VR_ARRAY(uint32_t) ends; /* where in `points` each contour stops */
} vr_contours;

/* To be filled, a closed contour stops short of its start. To be stroked, it repeats that point. */
typedef enum vr_path_use { VR_PATH_FILL, VR_PATH_STROKE } vr_path_use;

/* Replaces the contours. Cubics stray by about `tolerance`; with a negative one, all get the same steps. And
 * a whole circle has 96 sides at any size. False when memory runs out. */
bool vr_path_flatten(const vr_path *path, vr_path_use use, float tolerance, vr_contours *contours);
void vr_contours_free(vr_contours *contours);
