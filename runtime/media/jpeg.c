/* JPEG, through libjpeg-turbo. A file that is cut short shows what it has. */
#include "media/image_decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct jpeg_reading {
    jmp_buf escape;
    bool is_partial, has_flaw;
} jpeg_reading;

static void on_jpeg_error(j_common_ptr jpeg)
{
    longjmp(((jpeg_reading *)jpeg->client_data)->escape, 1);
}

/* A file that only lacks its end marker is whole: libjpeg then misses no data. */
static void on_jpeg_message(j_common_ptr jpeg, int level)
{
    ((jpeg_reading *)jpeg->client_data)->has_flaw |= level < 0;
    int code = jpeg->err->msg_code;
    ((jpeg_reading *)jpeg->client_data)->is_partial |=
        code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC;
}

/* A CMYK file stores each ink inverted. */
static void mix_inks(uint8_t *row, size_t width)
{
    for (uint8_t *ink = row; ink < row + 4 * width; ink += 4) {
        for (size_t i = 0; i < 3; i++)
            ink[i] = (uint8_t)(ink[i] * ink[3] / UINT8_MAX);
        ink[3] = UINT8_MAX;
    }
}

static vr_media_result read_jpeg_rows(j_decompress_ptr jpeg, vr_bytes file, uint64_t most_pixels,
                                      vr_image *image)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_read_header(jpeg, TRUE);
    vr_media_result result = vr_image_allocate(image, jpeg->image_width, jpeg->image_height, most_pixels);
    if (result != VR_MEDIA_DECODED)
        return result;
    image->components = vr_components_of(jpeg->num_components == 1, false);
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    image->is_unusual = jpeg->num_components == 4 || jpeg->arith_code;
    jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *row = vr_image_row_from_top(image, y);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            mix_inks(row, image->width);
    }
    jpeg_finish_decompress(jpeg);
    return VR_MEDIA_DECODED;
}

static vr_media_result try_jpeg(j_decompress_ptr jpeg, vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    if (setjmp(((jpeg_reading *)jpeg->client_data)->escape))
        return jpeg->err->msg_code == JERR_OUT_OF_MEMORY ? VR_MEDIA_OUT_OF_MEMORY : VR_MEDIA_DAMAGED;
    return read_jpeg_rows(jpeg, file, most_pixels, image);
}

vr_media_result vr_decode_jpeg(vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    jpeg_reading reading = {.is_partial = false};
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &reading};
    errors.error_exit = on_jpeg_error;
    errors.emit_message = on_jpeg_message;
    vr_media_result result = try_jpeg(&jpeg, file, most_pixels, image);
    jpeg_destroy_decompress(&jpeg);
    image->is_partial = reading.is_partial;
    image->is_unusual |= reading.has_flaw;
    return result == VR_MEDIA_DECODED ? vr_image_orient(image, file) : result;
}
