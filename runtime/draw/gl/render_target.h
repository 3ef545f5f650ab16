/* A framebuffer to draw into and read back, in the current context. All zeroes is an empty one. */
#pragma once

#include "base/log.h"

typedef struct vr_render_target {
    uint32_t width, height, samples;
    uint32_t framebuffers[2];  /* the one drawn into, and the one that its samples are resolved into */
    uint32_t renderbuffers[3]; /* colour, depth, resolved colour */
    int32_t outer_draw, outer_read;
} vr_render_target;

/* Binds it, and makes it anew if the arguments have changed. One sample is no antialiasing; more than the
 * driver has are the most that it has. False after an error, such as a size past the driver's limit. */
bool vr_render_target_begin(vr_render_target *target, uint32_t width, uint32_t height, uint32_t samples,
                            vr_log *log);
/* Waits for the drawing and copies it out, unless `rgba` is NULL: four bytes a pixel, the top row first.
 * Then binds the framebuffer that was bound before. False after an error. */
bool vr_render_target_end(vr_render_target *target, uint8_t *rgba, vr_log *log);
/* Its context must be current. If that is gone, there is nothing to free. */
void vr_render_target_free(vr_render_target *target);
