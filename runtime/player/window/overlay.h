/* A clear sheet over the scene, to draw the player's controls on. It is a small world of its own, so the
 * player needs no OpenGL calls. Places are in points from the top left, and what is drawn later lies on top.
 */
#pragma once

#include "player/window/window.h"

/* clang-format off */
typedef struct vr_spot2 { float x, y; } vr_spot2;
typedef struct vr_area { float x, y, width, height; } vr_area;
typedef struct vr_ink { float red, green, blue, opacity; } vr_ink;
/* clang-format on */

typedef enum vr_align { VR_ALIGN_LEFT, VR_ALIGN_CENTER, VR_ALIGN_RIGHT } vr_align;

typedef struct vr_lettering {
    float size;
    vr_ink ink;
    vr_align align;
    bool bold, monospaced;
} vr_lettering;

typedef struct vr_sheet {
    vr_world *world;
    vr_renderer *renderer;
    vr_node_id viewpoint;
    struct vr_sheet_layer *layers;
    size_t count, used;
    double clock;
    float width, height;
    bool changed, failed;
} vr_sheet;

/* All zeroes is an empty sheet. Draw all that is on it between `begin` and `end`, which tells whether it
 * differs from the last time. After a failure, which is reported, the sheet stays clear. */
void vr_sheet_begin(vr_sheet *sheet, const vr_window *window);
bool vr_sheet_end(vr_sheet *sheet);
/* Into the current OpenGL context. */
void vr_sheet_show(vr_sheet *sheet);
void vr_sheet_free(vr_sheet *sheet);

enum { VR_MOST_CORNERS = 128 };

/* A convex one. */
void vr_sheet_polygon(vr_sheet *sheet, const vr_spot2 *corners, size_t count, vr_ink ink);
void vr_sheet_panel(vr_sheet *sheet, vr_area area, float radius, vr_ink ink);
void vr_sheet_line(vr_sheet *sheet, const vr_spot2 *points, size_t count, float width, vr_ink ink);
/* One line, whose middle lies at the height of `at`. */
void vr_sheet_text(vr_sheet *sheet, vr_spot2 at, const char *text, vr_lettering lettering);
/* About how wide it would be. */
float vr_sheet_text_width(const char *text, vr_lettering lettering);
