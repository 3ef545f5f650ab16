/* BMP, through SDL. */
#include "media/image_decoders.h"

#include "base/array.h"

#include <SDL.h>
#include <limits.h>

/* SDL has no call that tells the size before it takes the memory. */
static vr_media_result allocate_by_header(SDL_RWops *stream, uint64_t most_pixels, vr_image *image)
{
    enum { INFO_HEADER = 14, OS2_INFO_SIZE = 12 };
    SDL_RWseek(stream, INFO_HEADER, RW_SEEK_SET);
    bool is_narrow = SDL_ReadLE32(stream) == OS2_INFO_SIZE;
    uint32_t width = is_narrow ? SDL_ReadLE16(stream) : SDL_ReadLE32(stream);
    uint32_t height = is_narrow ? SDL_ReadLE16(stream) : SDL_ReadLE32(stream);
    SDL_RWseek(stream, 0, RW_SEEK_SET);
    /* A negative height puts the top row first. */
    return vr_image_allocate(image, width, height > INT32_MAX ? 0 - height : height, most_pixels);
}

static vr_media_result copy_surface(SDL_Surface *surface, vr_image *image)
{
    if ((uint32_t)surface->w != image->width || (uint32_t)surface->h != image->height)
        return VR_MEDIA_DAMAGED;
    const SDL_Palette *palette = surface->format->palette;
    bool is_grey = palette != NULL;
    for (int i = 0; palette && i < palette->ncolors; i++)
        is_grey &=
            palette->colors[i].r == palette->colors[i].g && palette->colors[i].g == palette->colors[i].b;
    image->components = vr_components_of(is_grey, surface->format->Amask != 0);

    SDL_Surface *rgba = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    if (!rgba)
        return VR_MEDIA_OUT_OF_MEMORY;
    for (size_t y = 0; y < image->height; y++)
        memcpy(vr_image_row_from_top(image, y), (const uint8_t *)rgba->pixels + y * (size_t)rgba->pitch,
               4 * (size_t)image->width);
    SDL_FreeSurface(rgba);
    return VR_MEDIA_DECODED;
}

vr_media_result vr_decode_bmp(vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    SDL_RWops *stream = SDL_RWFromConstMem(file.data, (int)vr_min_size(file.size, INT_MAX));
    if (!stream)
        return VR_MEDIA_OUT_OF_MEMORY;
    vr_media_result result = allocate_by_header(stream, most_pixels, image);
    if (result == VR_MEDIA_DECODED) {
        SDL_Surface *surface = SDL_LoadBMP_RW(stream, SDL_FALSE);
        result = surface ? copy_surface(surface, image) : VR_MEDIA_DAMAGED;
        SDL_FreeSurface(surface);
    }
    SDL_RWclose(stream);
    return result;
}
