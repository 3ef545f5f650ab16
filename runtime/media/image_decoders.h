/* Private to media/: one decoder for each image format, each on that format's library. */
#pragma once

#include "media/image.h"

/* Sets the size, the components and the pixels. After a failure the caller frees the pixels. */
typedef vr_media_result vr_image_decoder(vr_bytes file, uint64_t most_pixels, vr_image *image);
vr_image_decoder vr_decode_png, vr_decode_jpeg, vr_decode_gif, vr_decode_bmp, vr_decode_webp, vr_decode_svg;

/* Call when the header has been read. Sets the size and, if that is allowed, allocates `rgba`. */
vr_media_result vr_image_allocate(vr_image *image, uint32_t width, uint32_t height, uint64_t most_pixels);

/* exif.c: turns and mirrors a decoded image as its orientation says. `exif` is a whole JPEG file, or else the
 * TIFF structure alone. */
vr_media_result vr_image_orient(vr_image *image, vr_bytes exif);

/* Files count rows from the top. */
static inline uint8_t *vr_image_row_from_top(const vr_image *image, size_t row)
{
    return image->rgba + (image->height - 1 - row) * 4 * (size_t)image->width;
}

/* X3D counts an image with a palette as grey if the palette is. */
static inline uint8_t vr_components_of(bool is_grey, bool has_alpha)
{
    return (uint8_t)((is_grey ? 1 : 3) + has_alpha);
}
