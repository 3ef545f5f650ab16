/* Draws frames whose faces each have one colour, with no OpenGL: text, figures, charts and plain solids. It
 * takes the same render queue and the same samples as Mesa's software driver, and so gives its picture, but
 * needs no compiler, and never holds more of the samples than fit in the cache. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct vr_frame;

typedef struct vr_rasterizer vr_rasterizer;

typedef enum vr_raster_layout {
    VR_RASTER_FOR_FILE,   /* as vr_gl_read gives it */
    VR_RASTER_FOR_TEXTURE /* as a framebuffer holds it: the bottom row first, and with its colours left
                             premultiplied */
} vr_raster_layout;

typedef enum vr_raster_result { VR_RASTER_DRAWN, VR_RASTER_DECLINED, VR_RASTER_NO_MEMORY } vr_raster_result;

/* For the frames of one world. NULL when memory runs out. */
vr_rasterizer *vr_rasterizer_create(size_t jobs);
/* Takes NULL. */
void vr_rasterizer_free(vr_rasterizer *self);
/* The picture is the same for any number of jobs. */
vr_raster_result vr_rasterizer_draw(vr_rasterizer *self, const struct vr_frame *frame,
                                    vr_raster_layout layout, uint8_t *rgba);
