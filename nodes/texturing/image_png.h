/* PNG, straight from libpng. Under SDL2_image it prints its complaints, and grey with a clear shade is
 * garbled. */
#pragma once

#include "base/buffer.h"
#include "scene/appearance.h"

typedef enum vr_png_result { VR_PNG_READ, VR_PNG_DAMAGED, VR_PNG_OUT_OF_MEMORY } vr_png_result;

/* Sets the size, the components and the pixels of an empty image. The caller has checked the header's size.
 */
vr_png_result vr_png_read(const vr_buffer *file, vr_image *image);
