/* Keeps an output from taking the place of a scene, or of a file that the command needs. */
#pragma once

#include "player/call.h"

#include <sys/types.h>

typedef struct vr_cli_file_id {
    dev_t device;
    ino_t inode;
} vr_cli_file_id;

/* Start from {.call = call, .world = world}. */
typedef struct vr_cli_inputs {
    const vr_cli_call *call;
    vr_world *world;
    vr_cli_file_id *files; /* gathered when an output is first found to exist */
    size_t count, capacity, world_files;
    bool has_urls, failed;
} vr_cli_inputs;

/* Each is false after a message. The first is for a scene, and the second for any other kind of file. */
bool vr_cli_spares_inputs(vr_cli_inputs *inputs, const char *output);
bool vr_cli_spares_scenes_and_inputs(vr_cli_inputs *inputs, const char *output);
void vr_cli_inputs_free(vr_cli_inputs *inputs);
/* The second, for a command with one output. */
bool vr_cli_may_overwrite(const vr_cli_call *call, vr_world *world, const char *output);

bool vr_cli_is_same_file(const char *a, const char *b);
