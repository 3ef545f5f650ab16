/* PNG, through libpng. */
#include "media/image_decoders.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct reading {
    const unsigned char *at;
    size_t left;
    bool out_of_memory, has_flaw;
} reading;

static void on_png_error(png_structp png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)message;
    ((reading *)png_get_mem_ptr(png))->has_flaw = true;
}

static void *png_allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    ((reading *)png_get_mem_ptr(png))->out_of_memory |= !memory;
    return memory;
}

static void png_release(png_structp png, void *memory)
{
    (void)png;
    free(memory);
}

static void on_png_read(png_structp png, png_bytep bytes, size_t size)
{
    reading *source = png_get_io_ptr(png);
    if (size > source->left)
        png_error(png, "cut short");
    memcpy(bytes, source->at, size);
    source->at += size;
    source->left -= size;
}

static uint8_t png_components(png_structp png, png_infop info)
{
    int kind = png_get_color_type(png, info);
    if (kind != PNG_COLOR_TYPE_PALETTE) {
        bool alpha = (kind & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
        return vr_components_of(!(kind & PNG_COLOR_MASK_COLOR), alpha);
    }
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int color_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colors, &color_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    bool grey = true, alpha = false;
    for (int i = 0; i < color_count; i++)
        grey &= colors[i].red == colors[i].green && colors[i].green == colors[i].blue;
    for (int i = 0; i < alpha_count; i++)
        alpha |= alphas[i] < UINT8_MAX;
    return vr_components_of(grey, alpha);
}

static vr_media_result read_png_rows(png_structp png, png_infop info, uint64_t most_pixels, vr_image *image)
{
    /* `most_pixels` bounds the size. Of the chunks that hold no pixels, only PLTE, tRNS and eXIf matter. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_read_info(png, info);
    vr_media_result result = vr_image_allocate(image, png_get_image_width(png, info),
                                               png_get_image_height(png, info), most_pixels);
    if (result != VR_MEDIA_DECODED)
        return result;
    image->components = png_components(png, info);

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != 4 * (size_t)image->width)
        return VR_MEDIA_DAMAGED;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, vr_image_row_from_top(image, y), NULL);
    png_uint_32 size = 0;
    png_bytep exif = NULL;
    return png_get_eXIf_1(png, info, &size, &exif) ? vr_image_orient(image, (vr_bytes){exif, size})
                                                   : VR_MEDIA_DECODED;
}

static vr_media_result try_png(png_structp png, png_infop info, uint64_t most_pixels, vr_image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return VR_MEDIA_DAMAGED;
    return read_png_rows(png, info, most_pixels, image);
}

vr_media_result vr_decode_png(vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    reading source = {.at = file.data, .left = file.size};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, NULL, on_png_error, on_warning, &source,
                                               png_allocate, png_release);
    if (!png)
        return VR_MEDIA_OUT_OF_MEMORY;
    png_set_read_fn(png, &source, on_png_read);
    png_infop info = png_create_info_struct(png);
    vr_media_result result = info ? try_png(png, info, most_pixels, image) : VR_MEDIA_OUT_OF_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    image->is_unusual = source.has_flaw || source.left == 0; /* its end should be left unread */
    return result == VR_MEDIA_DAMAGED && source.out_of_memory ? VR_MEDIA_OUT_OF_MEMORY : result;
}
