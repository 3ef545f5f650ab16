/* The orientation that a camera notes in a picture, through libexif. */
#include "media/image_decoders.h"

#include "base/array.h"

#include <libexif/exif-data.h>
#include <string.h>

enum { UPRIGHT = 1, FIRST_TRANSPOSED = 5, LAST_ORIENTATION = 8, MOST_EXIF_BYTES = 1 << 20 };

static unsigned read_orientation(const unsigned char *bytes, size_t size)
{
    ExifData *data = exif_data_new();
    if (!data)
        return UPRIGHT;
    exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data, bytes, (unsigned)size);
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    unsigned orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                               ? exif_get_short(entry->data, exif_data_get_byte_order(data))
                               : UPRIGHT;
    exif_data_unref(data);
    return orientation;
}

static vr_media_result turn_image(vr_image *image, unsigned orientation)
{
    bool transposes = orientation >= FIRST_TRANSPOSED;
    bool mirrors_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    vr_image turned = *image;
    vr_media_result result = vr_image_allocate(&turned, transposes ? image->height : image->width,
                                               transposes ? image->width : image->height, UINT64_MAX);
    if (result != VR_MEDIA_DECODED)
        return result;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = vr_image_row_from_top(image, mirrors_y ? image->height - 1 - y : y);
        for (size_t x = 0; x < image->width; x++)
            memcpy(vr_image_row_from_top(&turned, transposes ? x : y) + 4 * (transposes ? y : x),
                   row + 4 * (mirrors_x ? image->width - 1 - x : x), 4);
    }
    free(image->rgba);
    *image = turned;
    return result;
}

vr_media_result vr_image_orient(vr_image *image, vr_bytes exif)
{
    vr_buffer marked = {0};
    if (exif.size > 0 && exif.data[0] != 0xFF)
        vr_buffer_add_bytes(&marked, "Exif\0", sizeof "Exif\0");
    vr_buffer_add_bytes(&marked, (const char *)exif.data, vr_min_size(exif.size, MOST_EXIF_BYTES));
    bool failed = marked.failed;
    unsigned orientation = failed ? UPRIGHT : read_orientation(vr_buffer_bytes(&marked).data, marked.length);
    vr_buffer_free(&marked);
    if (failed)
        return VR_MEDIA_OUT_OF_MEMORY;
    return orientation > UPRIGHT && orientation <= LAST_ORIENTATION ? turn_image(image, orientation)
                                                                    : VR_MEDIA_DECODED;
}
