#include "player/capture.h"

#include "player/output.h"
#include "player/print.h"
#include "player/session.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

bool vr_cli_capture_open(vr_cli_capture *capture, const vr_cli_call *call, vr_world *world, uint32_t samples)
{
    *capture = (vr_cli_capture){.world = world, .width = call->width, .height = call->height};
    capture->size = 4 * (size_t)call->width * call->height;
    capture->rgba = malloc(capture->size);
    if (!capture->rgba) {
        vr_cli_fail("out of memory; try a smaller --size");
        return false;
    }
    const char *renderer = call->text[VR_FLAG_RENDERER];
    if (renderer && strcmp(renderer, "cairo") == 0)
        return true;
    const char *why = "";
    capture->offscreen = vr_offscreen_create(&why);
    if (!capture->offscreen) {
        vr_cli_fail("%s (\"render --renderer cairo\" draws flat scenes without OpenGL)", why);
        return false;
    }
    vr_renderer_options options = {.offscreen = capture->offscreen, .samples = samples};
    return vr_cli_succeeded(world, vr_renderer_create(world, &options, &capture->renderer));
}

bool vr_cli_capture_frame(vr_cli_capture *capture)
{
    return vr_cli_succeeded(
        capture->world, capture->renderer ? vr_renderer_read(capture->renderer, capture->rgba, capture->size)
                                          : vr_world_rasterize(capture->world, capture->rgba, capture->size));
}

bool vr_cli_save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    vr_cli_memory_stream png;
    if (!vr_cli_memory_stream_open(&png))
        return false;
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    bool encoded = png_image_write_to_stdio(&image, png.stream, false, rgba, 0, NULL);
    if (!encoded)
        vr_cli_fail("cannot make a PNG for %s: %s", path, image.message);
    return vr_cli_memory_stream_finish(&png, encoded, path);
}

void vr_cli_capture_close(vr_cli_capture *capture)
{
    vr_renderer_free(capture->renderer);
    vr_offscreen_free(capture->offscreen);
    free(capture->rgba);
}
