/* Renders one world into memory. Unless --renderer says otherwise, plain frames go to our own rasterizer, and
 * OpenGL is loaded only when a frame needs it. */
#pragma once

#include "api/unpublished.h"
#include "player/call.h"

typedef struct vr_cli_capture {
    vr_world *world;
    bool uses_cairo;
    vr_rasterizer *rasterizer; /* NULL if --renderer has chosen another */
    vr_offscreen *offscreen;
    vr_renderer *renderer;
    const char *why_no_gl; /* once it has been tried in vain */
    uint32_t width, height, samples;
    uint8_t *rgba; /* the latest picture, the top row first */
    size_t size;
    uint64_t fingerprint;
} vr_cli_capture;

/* With the call's --size, --renderer and --jobs. `samples` are as in vr_renderer_options. Close it even if
 * this fails. Each is false after a message. */
bool vr_cli_capture_open(vr_cli_capture *capture, const vr_cli_call *call, vr_world *world, uint32_t samples);
bool vr_cli_capture_frame(vr_cli_capture *capture);
/* Draws nothing if the picture is the one that this call last gave. */
bool vr_cli_capture_if_changed(vr_cli_capture *capture, bool *has_changed);
void vr_cli_capture_close(vr_cli_capture *capture);
