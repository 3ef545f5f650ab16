/* The 2D overlay on which the player draws its controls. It is a small world of its own, so the player needs
 * no OpenGL calls. Coordinates are in points from the top left, and what is drawn later lies on top. */
#pragma once

#include "window/window.h"

/* clang-format off */
typedef struct vr_overlay_point { float x, y; } vr_overlay_point;
typedef struct vr_overlay_rect { float x, y, width, height; } vr_overlay_rect;
typedef struct vr_overlay_color { float red, green, blue, opacity; } vr_overlay_color;
/* clang-format on */

typedef enum vr_align { VR_ALIGN_LEFT, VR_ALIGN_CENTER, VR_ALIGN_RIGHT } vr_align;

typedef struct vr_overlay_text_style {
    float size;
    vr_overlay_color color;
    vr_align align;
    bool bold, monospaced;
} vr_overlay_text_style;

typedef struct vr_overlay {
    vr_world *world;
    vr_renderer *renderer;
    vr_node_id viewpoint;
    struct vr_overlay_element *elements;
    size_t count, used;
    double clock;
    float width, height;
    bool changed, failed;
    char error[256]; /* why it has failed, until that is reported */
} vr_overlay;

/* All zeroes is an empty overlay. In each frame, draw all of its contents between `begin` and `end`, which
 * returns whether they have changed. After a failure it stays empty. */
void vr_overlay_begin(vr_overlay *overlay, const vr_window *window);
bool vr_overlay_end(vr_overlay *overlay);
/* Into the current OpenGL context. */
void vr_overlay_draw(vr_overlay *overlay);
void vr_overlay_free(vr_overlay *overlay);

enum { VR_MOST_CORNERS = 128 };

/* The polygon must be convex. */
void vr_overlay_polygon(vr_overlay *overlay, const vr_overlay_point *corners, size_t count,
                        vr_overlay_color color);
void vr_overlay_panel(vr_overlay *overlay, vr_overlay_rect area, float radius, vr_overlay_color color);
void vr_overlay_line(vr_overlay *overlay, const vr_overlay_point *points, size_t count, float width,
                     vr_overlay_color color);
/* One line of text, centred vertically on `at`. */
void vr_overlay_text(vr_overlay *overlay, vr_overlay_point at, const char *text, vr_overlay_text_style style);
/* An estimate of the text's width. */
float vr_overlay_text_width(const char *text, vr_overlay_text_style style);
