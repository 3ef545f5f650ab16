/* Tells a frame that looks as the last one did. The scene's revision cannot: a clock that runs on through a
 * rest goes on sending events. */
#pragma once

#include "scene/frame.h"

/* An odd number, which differs for frames that look different. 0 if it cannot be told, as with a scene's own
 * shaders. */
uint64_t vr_frame_fingerprint(const vr_frame *frame);
