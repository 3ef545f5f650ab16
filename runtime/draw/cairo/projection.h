/* Projects one draw item onto the screen, with clipping and back-face culling. */
#pragma once

#include "scene/frame.h"

/* Only floats, so that two can be blended number by number. */
typedef struct vr_screen_vertex {
    vr_vec3 eye, normal; /* in eye coordinates; the normal is on the side that is seen */
    vr_vec4 color;
    vr_vec2 texcoord;
    float fog_depth;
    float side;     /* 1 at the front and -1 at the back */
    vr_vec2 screen; /* pixels from the top left */
    float w;
} vr_screen_vertex;

typedef struct vr_projection {
    const vr_draw_list *list;
    const vr_camera *camera;
    const vr_draw_item *item;
    vr_mat4 to_eye;
    VR_ARRAY(vr_screen_vertex)
    corners;                  /* three for each triangle, two for each line, or one for each point */
    VR_ARRAY(vr_vec4) planes; /* in eye coordinates: the camera's, then the item's */
    VR_ARRAY(vr_screen_vertex) polygon, spare;
} vr_projection;

/* Set `list` and `camera` first; the rest may be zeroes or left from another item. False when memory runs
 * out. */
bool vr_projection_make(vr_projection *projection, const vr_draw_item *item);
/* Stores in `polygon` the visible part of a rectangle in the item's plane z = 0. */
bool vr_projection_clip_rectangle(vr_projection *projection, vr_box rectangle);
/* Whether the near plane or one of the item's clip planes cuts away a part of such a rectangle. */
bool vr_projection_cuts(const vr_projection *projection, vr_box rectangle);
/* Projects a point of that plane. False if it is behind the eye. */
bool vr_projection_find_on_screen(const vr_projection *projection, float x, float y, vr_vec2 *screen);
void vr_projection_free(vr_projection *projection);

/* Sets `screen` and `w` from `eye`. */
void vr_screen_vertex_project(vr_screen_vertex *corner, const vr_camera *camera);
vr_screen_vertex vr_screen_vertex_blend(const vr_screen_vertex *corners, const float *weights, size_t count);

/* Twice the area on the screen, with a sign for the direction. */
static inline double vr_screen_area(vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}
