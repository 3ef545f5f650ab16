/* The scene that goes from one file to another. */
#pragma once

#include "player/call.h"

/* Its text, for the caller to free, from the call's two files. It starts at VR_EPOCH and takes `seconds`;
 * then it stays, or goes `back_and_forth`. NULL after a message, as when one of the files is refused. */
char *vr_cli_morph_scene(const vr_cli_call *call, double seconds, bool back_and_forth);

#define VR_CLI_MORPH_NAME "(morph)"
