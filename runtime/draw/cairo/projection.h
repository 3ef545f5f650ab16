/* One item of a draw list as the camera sees it: clipped, and without the faces that are turned away. */
#pragma once

#include "scene/list/draw_list.h"

/* Only floats, so that two can be blended number by number. */
typedef struct vr_corner {
    vr_vec3 eye, normal; /* in eye coordinates; the normal is on the side that is seen */
    vr_vec4 color;
    vr_vec2 texcoord;
    float fog_depth;
    float side;     /* 1 at the front and -1 at the back */
    vr_vec2 screen; /* pixels from the top left */
    float w;
} vr_corner;

typedef struct vr_facets {
    const vr_draw_list *list;
    const vr_draw_item *item;
    vr_mat4 to_eye;
    VR_ARRAY(vr_corner) corners; /* three for each triangle, two for each line, or one for each point */
    VR_ARRAY(vr_vec4) planes;    /* in eye coordinates: the camera's, then the item's */
    VR_ARRAY(vr_corner) polygon, spare;
} vr_facets;

/* Set `list` first; the rest may be zeroes or left from another item. False when memory runs out. */
bool vr_facets_make(vr_facets *facets, const vr_draw_item *item);
/* Leaves in `polygon` what is seen of a rectangle in the item's plane z = 0. */
bool vr_facets_clip_rectangle(vr_facets *facets, vr_box rectangle);
/* Of a point in that plane. False if it is behind the eye. */
bool vr_facets_find_on_screen(const vr_facets *facets, float x, float y, vr_vec2 *screen);
void vr_facets_free(vr_facets *facets);

/* Sets `screen` and `w` from `eye`. */
void vr_corner_project(vr_corner *corner, const vr_camera *camera);
vr_corner vr_corner_blend(const vr_corner *corners, const float *weights, size_t count);

/* Twice the area on the screen, with a sign for the direction. */
static inline double vr_screen_area(vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}
