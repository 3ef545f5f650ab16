/* The first frame of a GIF, through giflib. A file that is cut short shows what it has. */
#include "media/image_decoders.h"

#include "base/array.h"

#include <gif_lib.h>
#include <string.h>

static int on_gif_read(GifFileType *gif, GifByteType *buffer, int wanted)
{
    vr_bytes *unread = gif->UserData;
    size_t size = vr_min_size((size_t)wanted, unread->size);
    memcpy(buffer, unread->data, size);
    *unread = (vr_bytes){unread->data + size, unread->size - size};
    return (int)size;
}

/* Reads up to the first frame's pixels. `clear` gets the index of its transparent colour. */
static bool find_first_frame(GifFileType *gif, int *clear)
{
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &record) == GIF_OK && record == EXTENSION_RECORD_TYPE) {
        int code = 0;
        GifByteType *block = NULL;
        GraphicsControlBlock control;
        if (DGifGetExtension(gif, &code, &block) != GIF_OK)
            return false;
        if (code == GRAPHICS_EXT_FUNC_CODE && block &&
            DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK)
            *clear = control.TransparentColor;
        while (block)
            if (DGifGetExtensionNext(gif, &block) != GIF_OK)
                return false;
    }
    return record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif) == GIF_OK;
}

/* Leaves each row's indices at the start of that row of the image. False if some are missing. */
static bool read_indices(GifFileType *gif, const vr_image *image)
{
    static const size_t starts[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    bool is_interlaced = gif->Image.Interlace;
    for (size_t pass = 0; pass < (is_interlaced ? VR_COUNT_OF(starts) : 1); pass++)
        for (size_t y = starts[pass]; y < image->height; y += is_interlaced ? steps[pass] : 1)
            if (DGifGetLine(gif, vr_image_row_from_top(image, y), (int)image->width) != GIF_OK)
                return false;
    return true;
}

static void apply_palette(vr_image *image, const ColorMapObject *palette, int clear)
{
    uint8_t colors[UINT8_MAX + 1][4];
    memset(colors, UINT8_MAX, sizeof colors);
    bool is_grey = true;
    for (int i = 0; palette && i < palette->ColorCount; i++) {
        GifColorType color = palette->Colors[i];
        memcpy(colors[i], (uint8_t[]){color.Red, color.Green, color.Blue}, 3);
        is_grey &= color.Red == color.Green && color.Green == color.Blue;
    }
    if (clear != NO_TRANSPARENT_COLOR)
        colors[clear][3] = 0;
    image->components = vr_components_of(is_grey, clear != NO_TRANSPARENT_COLOR);

    /* From the right, so that no index is overwritten before it is read. */
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *row = vr_image_row_from_top(image, y);
        for (size_t x = image->width; x-- > 0;)
            memcpy(row + 4 * x, colors[row[x]], 4);
    }
}

vr_media_result vr_decode_gif(vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    int error = 0;
    GifFileType *gif = DGifOpen(&file, on_gif_read, &error);
    if (!gif)
        return error == D_GIF_ERR_NOT_ENOUGH_MEM ? VR_MEDIA_OUT_OF_MEMORY : VR_MEDIA_DAMAGED;
    int clear = NO_TRANSPARENT_COLOR;
    vr_media_result result = VR_MEDIA_DAMAGED;
    if (find_first_frame(gif, &clear))
        result =
            vr_image_allocate(image, (uint32_t)gif->Image.Width, (uint32_t)gif->Image.Height, most_pixels);
    if (result == VR_MEDIA_DECODED) {
        image->is_partial = !read_indices(gif, image);
        apply_palette(image, gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap, clear);
    }
    DGifCloseFile(gif, &error);
    return result;
}
