/* Tells the frames that the rasterizer can draw from those that need OpenGL. */
#pragma once

#include "scene/frame.h"

/* Larger pictures would not leave a float enough bits for a corner's place within its pixel. */
enum { VR_MOST_RASTER_SIDE = 8192 };
/* With more, OpenGL draws the frame, and warns of what it leaves out. */
enum { VR_MOST_RASTER_LIGHTS = 32, VR_MOST_RASTER_PLANES = 32 };

bool vr_frame_is_plain(const vr_frame *frame);
