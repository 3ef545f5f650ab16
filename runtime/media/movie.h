/* The length of an MPEG, MP4 or QuickTime movie, through libavformat. */
#pragma once

#include "media/media.h"

/* VR_MEDIA_UNSUPPORTED if libavformat is not there. */
vr_media_result vr_movie_duration(vr_bytes file, double *seconds);
