/* Renders one world into memory, with OpenGL or Cairo. */
#pragma once

#include "player/call.h"

typedef struct vr_cli_capture {
    vr_world *world;
    vr_offscreen *offscreen; /* NULL for Cairo */
    vr_renderer *renderer;
    uint32_t width, height;
    uint8_t *rgba; /* the latest picture, the top row first */
    size_t size;
} vr_cli_capture;

/* With the call's --size and --renderer. `samples` are as in vr_renderer_options. Close it even if this
 * fails. Each is false after a message. */
bool vr_cli_capture_open(vr_cli_capture *capture, const vr_cli_call *call, vr_world *world, uint32_t samples);
bool vr_cli_capture_frame(vr_cli_capture *capture);
void vr_cli_capture_close(vr_cli_capture *capture);

/* False after a message. */
bool vr_cli_save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);
