/* An SDL window with an OpenGL 3.3 context. */
#pragma once

#include "api/vobroute.h"
#include "base/buffer.h"

#include <SDL.h>

typedef enum vr_cursor {
    VR_CURSOR_ARROW,
    VR_CURSOR_HAND,
    VR_CURSOR_MOVE,
    VR_CURSOR_HIDDEN,
    VR_CURSOR_COUNT
} vr_cursor;

typedef struct vr_window {
    bool has_video;
    SDL_Window *sdl;
    SDL_GLContext context;
    SDL_Rect usual_place; /* before it went to the full screen */
    SDL_Cursor *cursors[VR_CURSOR_COUNT];
    vr_cursor cursor;
    float width, height; /* in points, which the controls are laid out in */
    float point;         /* in the units of SDL's mouse events */
    uint32_t pixels_wide, pixels_high;
    double frame_time; /* the least between two frames */
} vr_window;

/* A size in points shrinks to fit the screen; any other is taken as it is.
 * False, with what to do about it in `why`, if there is no display or no OpenGL. Close it either way. */
bool vr_window_open(vr_window *window, uint32_t width, uint32_t height, bool in_points, vr_buffer *why);
void vr_window_close(vr_window *window);
/* Reads its size and its display's rate again. True if the size has changed. */
bool vr_window_measure(vr_window *window);
bool vr_window_is_seen(const vr_window *window);
bool vr_window_is_full(const vr_window *window);
void vr_window_set_full(vr_window *window, bool full);
void vr_window_set_cursor(vr_window *window, vr_cursor cursor);
/* Switches text input on or off. While it is on, an input method may keep keys for itself. */
void vr_window_take_text(bool takes);
