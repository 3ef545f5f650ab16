#include "player/capture.h"

#include "player/output.h"
#include "player/print.h"
#include "player/session.h"

#include <SDL_image.h>
#include <stdlib.h>
#include <string.h>

bool vr_cli_camera_open(vr_cli_camera *camera, const vr_cli_call *call, vr_world *world, uint32_t samples)
{
    *camera = (vr_cli_camera){.world = world, .width = call->width, .height = call->height};
    camera->size = 4 * (size_t)call->width * call->height;
    camera->rgba = malloc(camera->size);
    if (!camera->rgba) {
        vr_cli_fail("out of memory; try a smaller --size");
        return false;
    }
    const char *renderer = call->text[VR_FLAG_RENDERER];
    if (renderer && strcmp(renderer, "cairo") == 0)
        return true;
    const char *why = "";
    camera->offscreen = vr_offscreen_create(&why);
    if (!camera->offscreen) {
        vr_cli_fail("%s (\"render --renderer cairo\" draws flat scenes without OpenGL)", why);
        return false;
    }
    vr_renderer_options options = {.offscreen = camera->offscreen, .samples = samples};
    return vr_cli_succeeded(world, vr_renderer_create(world, &options, &camera->renderer));
}

bool vr_cli_camera_shoot(vr_cli_camera *camera)
{
    return vr_cli_succeeded(camera->world,
                            camera->renderer ? vr_renderer_read(camera->renderer, camera->rgba, camera->size)
                                             : vr_world_rasterize(camera->world, camera->rgba, camera->size));
}

bool vr_cli_camera_save_png(const vr_cli_camera *camera, const char *path)
{
    vr_cli_draft png;
    if (!vr_cli_draft_open(&png))
        return false;
    int width = (int)camera->width;
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(camera->rgba, width, (int)camera->height, 32,
                                                              4 * width, SDL_PIXELFORMAT_RGBA32);
    SDL_RWops *stream = surface ? SDL_RWFromFP(png.stream, SDL_FALSE) : NULL;
    bool encoded = stream && IMG_SavePNG_RW(surface, stream, 0) == 0;
    if (!encoded)
        vr_cli_fail("cannot make a PNG for %s: %s", path, SDL_GetError());
    if (stream)
        SDL_RWclose(stream);
    SDL_FreeSurface(surface);
    return vr_cli_draft_finish(&png, encoded, path);
}

void vr_cli_camera_close(vr_cli_camera *camera)
{
    vr_renderer_free(camera->renderer);
    vr_offscreen_free(camera->offscreen);
    free(camera->rgba);
}
