/* Pictures as PNG files. Each call that fails has printed why. */
#pragma once

#include "player/overwrite.h"

bool vr_cli_save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);

typedef struct vr_cli_png {
    char *bytes; /* NULL if memory ran out */
    size_t size;
} vr_cli_png;

/* Compressing takes far longer than drawing, so pictures wait until there is one for each job. */
typedef struct vr_cli_png_queue {
    const vr_cli_call *call;
    vr_cli_inputs *inputs;
    struct vr_cli_queued_png *pictures;
    size_t count, room;
    vr_cli_png latest; /* that was written */
} vr_cli_png_queue;

/* For pictures of the call's --size. The queue starts as {call, inputs}. A NULL `rgba` repeats the last. */
bool vr_cli_png_queue_add(vr_cli_png_queue *queue, const char *path, const uint8_t *rgba);
/* Writes what waits, and frees the queue. */
bool vr_cli_png_queue_close(vr_cli_png_queue *queue);
