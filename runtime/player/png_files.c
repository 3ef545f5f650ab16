#include "player/png_files.h"

#include "api/unpublished.h"
#include "player/flags.h"
#include "player/output.h"
#include "player/print.h"

#include <limits.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WAITING_BYTES = 256 << 20 };

typedef struct vr_cli_queued_png {
    char path[PATH_MAX];
    uint8_t *rgba;
    bool is_repeat;
    vr_cli_png png;
} vr_cli_queued_png;

static void give_up_png(png_structp writer, png_const_charp message)
{
    (void)message;
    png_longjmp(writer, 1);
}

static bool write_png(png_structp writer, png_infop info, const uint8_t *rgba, uint32_t width,
                      uint32_t height)
{
    if (setjmp(png_jmpbuf(writer)))
        return false;
    png_set_IHDR(writer, info, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(writer, info, PNG_sRGB_INTENT_PERCEPTUAL);
    /* Trying all five filters on each row takes twice as long, for files of about the same size. */
    png_set_filter(writer, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(writer, info);
    for (size_t row = 0; row < height; row++)
        png_write_row(writer, rgba + 4 * row * width);
    png_write_end(writer, NULL);
    return true;
}

/* It prints nothing, so any thread may call it. */
static void encode_png(vr_cli_png *png, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    *png = (vr_cli_png){0};
    FILE *stream = open_memstream(&png->bytes, &png->size);
    png_structp writer =
        stream ? png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up_png, NULL) : NULL;
    png_infop info = png_create_info_struct(writer);
    png_init_io(writer, stream);
    bool encoded = info && write_png(writer, info, rgba, width, height);
    png_destroy_write_struct(&writer, &info);
    if ((stream && fclose(stream) != 0) || !encoded) {
        free(png->bytes);
        png->bytes = NULL;
    }
}

static bool save_encoded(const char *path, const vr_cli_png *png)
{
    if (!png->bytes)
        vr_cli_fail("cannot make a PNG for %s: out of memory; try a smaller --size", path);
    return png->bytes && vr_cli_save(path, png->bytes, png->size);
}

bool vr_cli_save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    vr_cli_png png;
    encode_png(&png, rgba, width, height);
    bool saved = save_encoded(path, &png);
    free(png.bytes);
    return saved;
}

static void encode_queued(void *user, size_t job, size_t index)
{
    (void)job;
    const vr_cli_png_queue *queue = user;
    vr_cli_queued_png *picture = &queue->pictures[index];
    if (!picture->is_repeat)
        encode_png(&picture->png, picture->rgba, queue->call->width, queue->call->height);
}

static bool write_waiting(vr_cli_png_queue *queue)
{
    vr_parallel_for(queue->count, queue->count, encode_queued, queue);
    bool ok = true;
    for (size_t i = 0; i < queue->count; i++) {
        vr_cli_queued_png *picture = &queue->pictures[i];
        if (!picture->is_repeat) {
            free(queue->latest.bytes);
            queue->latest = picture->png;
        }
        ok = ok && vr_cli_spares_scenes_and_inputs(queue->inputs, picture->path) &&
             save_encoded(picture->path, &queue->latest);
    }
    queue->count = 0;
    return ok;
}

static bool make_png_room(vr_cli_png_queue *queue, size_t size)
{
    if (!queue->pictures) {
        size_t jobs = vr_cli_job_count(queue->call), most = MOST_WAITING_BYTES / size + 1;
        size_t room = jobs < most ? jobs : most;
        queue->pictures = calloc(room, sizeof *queue->pictures);
        if (!queue->pictures)
            return false;
        queue->room = room;
    }
    vr_cli_queued_png *next = &queue->pictures[queue->count];
    next->rgba = next->rgba ? next->rgba : malloc(size);
    return next->rgba != NULL;
}

bool vr_cli_png_queue_add(vr_cli_png_queue *queue, const char *path, const uint8_t *rgba)
{
    size_t size = 4 * (size_t)queue->call->width * queue->call->height;
    if (!make_png_room(queue, size)) {
        vr_cli_fail("out of memory; try a smaller --size, or fewer --jobs");
        return false;
    }
    vr_cli_queued_png *picture = &queue->pictures[queue->count++];
    if (snprintf(picture->path, sizeof picture->path, "%s", path) >= PATH_MAX) {
        queue->count--;
        vr_cli_fail("the output's name is too long");
        return false;
    }
    picture->is_repeat = !rgba;
    if (rgba)
        memcpy(picture->rgba, rgba, size);
    return queue->count < queue->room || write_waiting(queue);
}

bool vr_cli_png_queue_close(vr_cli_png_queue *queue)
{
    if (!queue->pictures)
        return true;
    bool ok = write_waiting(queue);
    for (size_t i = 0; i < queue->room; i++)
        free(queue->pictures[i].rgba);
    free(queue->latest.bytes);
    free(queue->pictures);
    queue->pictures = NULL;
    return ok;
}
