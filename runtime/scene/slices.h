/* Where things that fade overlap, the frame is drawn once for each slice of the row of pictures that
 * base/maths/interval.h describes, and the slices are mixed. */
#pragma once

#include "scene/list/draw_list.h"
#include "scene/viewer/camera.h"

enum { VR_MOST_SLICES = 6 };

/* In pixels, from the top left of a viewport. */
typedef struct vr_pixel_rect {
    uint32_t left, top, width, height;
} vr_pixel_rect;

typedef struct vr_slices {
    vr_interval items[VR_MOST_SLICES]; /* in order, from 0 to 1 */
    size_t count;                      /* at least 1 */
    vr_pixel_rect region;              /* outside it, they all look alike */
} vr_slices;

vr_slices vr_slices_of(const vr_draw_list *list, const vr_camera *camera);

/* The item's opacity in that slice. A slice of no length stands for the whole. */
static inline float vr_opacity_in(const vr_draw_item *item, vr_interval slice)
{
    const float rounding = 1 / 512.f;
    if (item->opacity == 1 || slice.length == 0)
        return item->opacity;
    float end = vr_min(item->fade_start + item->opacity, slice.start + slice.length);
    float share = (end - vr_max(item->fade_start, slice.start)) / slice.length;
    return share < rounding ? 0 : share > 1 - rounding ? 1 : share;
}
