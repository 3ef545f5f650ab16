#include "player/capture.h"

#include "player/flags.h"
#include "player/print.h"
#include "player/session.h"

#include <stdlib.h>
#include <string.h>

/* From here on, a graphics card is worth the time that it takes to start. */
enum { MANY_TRIANGLES = 200000 };

/* It is no failure if there is no OpenGL. */
static bool try_opengl(vr_cli_capture *capture)
{
    if (capture->renderer || capture->why_no_gl)
        return true;
    capture->offscreen = vr_offscreen_create(&capture->why_no_gl);
    vr_renderer_options options = {.offscreen = capture->offscreen, .samples = capture->samples};
    return !capture->offscreen ||
           vr_cli_succeeded(capture->world, vr_renderer_create(capture->world, &options, &capture->renderer));
}

static bool open_opengl(vr_cli_capture *capture)
{
    if (!try_opengl(capture))
        return false;
    if (!capture->renderer)
        vr_cli_fail("%s (\"render --renderer cairo\" draws flat scenes without OpenGL)", capture->why_no_gl);
    return capture->renderer != NULL;
}

bool vr_cli_capture_open(vr_cli_capture *capture, const vr_cli_call *call, vr_world *world, uint32_t samples)
{
    const char *renderer = call->text[VR_FLAG_RENDERER] ? call->text[VR_FLAG_RENDERER] : "auto";
    bool is_automatic = strcmp(renderer, "auto") == 0;
    *capture =
        (vr_cli_capture){.world = world,
                         .uses_cairo = strcmp(renderer, "cairo") == 0,
                         .rasterizer = is_automatic ? vr_rasterizer_create(vr_cli_job_count(call)) : NULL,
                         .width = call->width,
                         .height = call->height,
                         .samples = samples,
                         .size = 4 * (size_t)call->width * call->height};
    capture->rgba = malloc(capture->size);
    if (!capture->rgba || (is_automatic && !capture->rasterizer)) {
        vr_cli_fail("out of memory; try a smaller --size");
        return false;
    }
    return is_automatic || capture->uses_cairo || open_opengl(capture);
}

static bool try_rasterizer(vr_cli_capture *capture, bool *is_drawn)
{
    vr_world *world = capture->world;
    uint64_t triangles = 0;
    if (!vr_cli_succeeded(world, vr_world_count_triangles(world, &triangles)) ||
        (triangles >= MANY_TRIANGLES && !try_opengl(capture)))
        return false;
    if (triangles >= MANY_TRIANGLES && capture->renderer && !vr_renderer_is_software(capture->renderer))
        return true;
    return vr_cli_succeeded(world, vr_rasterizer_read(capture->rasterizer, world, capture->samples,
                                                      capture->rgba, capture->size, is_drawn));
}

bool vr_cli_capture_frame(vr_cli_capture *capture)
{
    vr_world *world = capture->world;
    if (capture->uses_cairo)
        return vr_cli_succeeded(world, vr_world_rasterize(world, capture->rgba, capture->size));
    bool is_drawn = false;
    if (capture->rasterizer && !try_rasterizer(capture, &is_drawn))
        return false;
    return is_drawn ||
           (open_opengl(capture) &&
            vr_cli_succeeded(world, vr_renderer_read(capture->renderer, capture->rgba, capture->size)));
}

bool vr_cli_capture_if_changed(vr_cli_capture *capture, bool *has_changed)
{
    uint64_t before = capture->fingerprint;
    if (!vr_cli_succeeded(capture->world,
                          vr_world_fingerprint_picture(capture->world, &capture->fingerprint)))
        return false;
    *has_changed = capture->fingerprint != before;
    return !*has_changed || vr_cli_capture_frame(capture);
}

void vr_cli_capture_close(vr_cli_capture *capture)
{
    vr_rasterizer_free(capture->rasterizer);
    vr_renderer_free(capture->renderer);
    vr_offscreen_free(capture->offscreen);
    free(capture->rgba);
}
