/* The scene that the page plays. */
#pragma once

#include "web/page.h"
#include "window/playback.h"

extern vr_playback vr_web_playback;
