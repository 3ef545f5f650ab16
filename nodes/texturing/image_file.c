#include "nodes/texturing/image_file.h"

#include "nodes/texturing/image_header.h"
#include "nodes/texturing/image_png.h"
#include "scene/scene.h"

#include <SDL_image.h>
#include <limits.h>
#include <pthread.h>

typedef struct vr_image_file {
    vr_image image;
    uint64_t key; /* in the scene's `pictures` */
    size_t users;
    uint64_t memory; /* held against the quota */
} image_file;

/* The loaders would do this themselves, but with no lock. One that is missing fails when it is used. */
static void start_loaders(void)
{
    IMG_Init(IMG_INIT_JPG | IMG_INIT_WEBP);
}

/* SDL_image hands over the four inks of a CMYK JPEG, each inverted, as if they were colour and alpha. */
static void mix_inks(SDL_Surface *surface)
{
    for (size_t y = 0; y < (size_t)surface->h; y++) {
        uint8_t *ink = (uint8_t *)surface->pixels + y * (size_t)surface->pitch;
        for (int x = 0; x < surface->w; x++, ink += 4) {
            uint32_t pixel =
                SDL_MapRGB(surface->format, (uint8_t)(ink[0] * ink[3] / UINT8_MAX),
                           (uint8_t)(ink[1] * ink[3] / UINT8_MAX), (uint8_t)(ink[2] * ink[3] / UINT8_MAX));
            memcpy(ink, &pixel, sizeof pixel);
        }
    }
}

static SDL_Surface *decode_image(vr_image_format format, const vr_buffer *file)
{
    static SDL_Surface *(*const loaders[])(SDL_RWops *) = {[VR_JPEG] = IMG_LoadJPG_RW,
                                                           [VR_GIF] = IMG_LoadGIF_RW,
                                                           [VR_BMP] = IMG_LoadBMP_RW,
                                                           [VR_WEBP] = IMG_LoadWEBP_RW};
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_loaders);
    SDL_RWops *stream = SDL_RWFromConstMem(file->chars, (int)vr_min_size(file->length, INT_MAX));
    if (!stream)
        return NULL;
    SDL_Surface *surface = loaders[format](stream);
    SDL_RWclose(stream);
    if (surface && format == VR_JPEG && surface->format->Amask != 0)
        mix_inks(surface);
    return surface;
}

/* The standard counts an image as grey if its palette is. */
static uint8_t count_components(SDL_Surface *surface, vr_image_header header)
{
    const SDL_Palette *palette = surface->format->palette;
    bool grey = header.is_grey || palette;
    bool alpha = SDL_HasColorKey(surface) || (surface->format->Amask != 0 && header.format != VR_JPEG);
    for (int i = 0; palette && i < palette->ncolors; i++) {
        SDL_Color color = palette->colors[i];
        grey &= color.r == color.g && color.g == color.b;
        alpha |= color.a < SDL_ALPHA_OPAQUE;
    }
    return (uint8_t)((grey ? 1 : 3) + alpha);
}

/* False when memory runs out. */
static bool copy_pixels(vr_image *image, SDL_Surface *surface)
{
    SDL_Surface *rgba = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    size_t row = (size_t)surface->w * 4, height = (size_t)surface->h;
    image->rgba = rgba ? malloc(row * height) : NULL;
    if (image->rgba) {
        image->width = (uint32_t)surface->w;
        image->height = (uint32_t)surface->h;
        for (size_t y = 0; y < height; y++)
            memcpy(image->rgba + y * row, (uint8_t *)rgba->pixels + (height - 1 - y) * (size_t)rgba->pitch,
                   row);
    }
    SDL_FreeSurface(rgba);
    return image->rgba != NULL;
}

/* False if memory runs out, or else with `trouble` set. */
static bool read_pixels(vr_image *image, vr_image_header header, const vr_buffer *file, const char **trouble)
{
    if (header.width == 0 || header.height == 0) {
        *trouble = "it is damaged";
        return false;
    }
    if (header.format == VR_PNG) {
        vr_png_result result = vr_png_read(file, image);
        *trouble = result == VR_PNG_DAMAGED ? "it is damaged" : NULL;
        return result == VR_PNG_READ;
    }
    SDL_Surface *surface = decode_image(header.format, file);
    if (!surface) {
        *trouble = IMG_GetError();
        return false;
    }
    image->components = count_components(surface, header);
    bool copied = copy_pixels(image, surface);
    SDL_FreeSurface(surface);
    return copied;
}

/* False after a message. */
static bool read_image(vr_image *image, uint64_t *memory, vr_url_search *search)
{
    const vr_node *node = search->node;
    vr_graph *graph = node->graph;
    const char *name = search->path.length > 0 ? search->path.chars : "the data: url";
    vr_image_header header = vr_image_header_of(&search->bytes);
    if (header.format == VR_NO_IMAGE) {
        vr_node_warn(node, "%s is no PNG, JPEG, GIF, BMP or WebP, so it is not shown; convert it to one",
                     name);
        return false;
    }
    uint64_t pixels = (uint64_t)header.width * header.height;
    if (!vr_within(&graph->quotas, VR_QUOTA_PIXELS, pixels, graph->log, node->place) ||
        !vr_hold_memory(&graph->quotas, memory, pixels * VR_PIXEL_COST, graph->log, node->place))
        return false;

    const char *trouble = NULL;
    if (!read_pixels(image, header, &search->bytes, &trouble)) {
        if (trouble)
            vr_node_warn(node, "%s is not shown (%s); save it anew", name, trouble);
        else
            vr_out_of_memory(graph->log);
        return false;
    }
    for (size_t i = 0; i < (size_t)image->width * image->height && !image->translucent; i++)
        image->translucent = image->rgba[4 * i + 3] < SDL_ALPHA_OPAQUE;
    return true;
}

static image_file *add_file(vr_scene *scene, uint64_t key, vr_image image)
{
    image_file *file = malloc(sizeof *file);
    vr_map_slot *slot = file ? vr_map_add(&scene->pictures, key) : NULL;
    if (!slot) {
        free(file);
        free(image.rgba);
        vr_out_of_memory(scene->graph->log);
        return NULL;
    }
    image.id = vr_scene_new_id(scene);
    *file = (image_file){.image = image, .key = key};
    slot->pointer = file;
    return file;
}

/* NULL after a message. */
static image_file *find_or_read(vr_url_search *search)
{
    vr_scene *scene = search->node->graph->scene;
    bool is_data = search->path.length == 0;
    if (is_data && !vr_url_read(search))
        return NULL;
    const vr_buffer *identity = is_data ? &search->bytes : &search->path;
    uint64_t key = vr_hash_bytes(is_data, vr_buffer_chars(identity), identity->length) | 1;
    const vr_map_slot *known = vr_map_find(&scene->pictures, key);
    if (known)
        return known->pointer;

    vr_image image = {0};
    uint64_t memory = 0;
    bool is_read = (is_data || vr_url_read(search)) && read_image(&image, &memory, search);
    image_file *file = is_read ? add_file(scene, key, image) : NULL;
    if (file)
        file->memory = memory;
    else
        vr_return_memory(&scene->graph->quotas, memory);
    return file;
}

const vr_image *vr_image_slot_get(vr_image_slot *slot, vr_node *node, const vr_MFString *url)
{
    /* The slot shares the items, so any change to the field gives it other ones. */
    if (slot->url.items != url->items || slot->url.count != url->count) {
        image_file *file = NULL;
        vr_url_search search = vr_url_begin(node, url);
        while (!file && url->count > 0 && vr_url_next(&search))
            file = find_or_read(&search);
        vr_url_end(&search);
        if (file)
            file->users++;
        vr_image_slot_clear(slot, node);
        slot->file = file;
        vr_value_assign(VR_MFString, &slot->url, url);
    }
    return slot->file ? &slot->file->image : NULL;
}

void vr_image_slot_clear(vr_image_slot *slot, const vr_node *node)
{
    image_file *file = slot->file;
    slot->file = NULL;
    vr_value_clear(VR_MFString, &slot->url);
    if (!file || --file->users > 0)
        return;
    vr_map *pictures = &node->graph->scene->pictures;
    vr_map_remove(pictures, file->key);
    if (pictures->count == 0)
        vr_map_free(pictures);
    vr_return_memory(&node->graph->quotas, file->memory);
    free(file->image.rgba);
    free(file);
}
