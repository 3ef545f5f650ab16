#include "window/window.h"

#define USE_RENDER "\"vobroute render FILE -o out.png\" makes a picture with no window"

/* With no display SDL falls back on a driver that shows nothing, which only counts if it was asked for. */
static bool has_display(void)
{
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    const char *driver = SDL_GetCurrentVideoDriver();
    bool is_blind = !driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
                    strcmp(driver, "evdev") == 0;
    return !is_blind || (asked && *asked);
}

/* Elsewhere SDL counts in points itself. On X11 it counts pixels, and only the resolution tells their size.
 */
static float pixels_per_point(void)
{
    float dots;
    SDL_Rect screen;
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0 || SDL_GetDisplayDPI(0, NULL, NULL, &dots) != 0 ||
        SDL_GetDisplayBounds(0, &screen) != 0)
        return 1;
    /* Hardware may report nonsense, so the screen keeps a height of 600 points at the least. */
    float halves = SDL_min(dots / 48 + 0.25F, (float)screen.h / 300);
    return halves > 2 ? SDL_floorf(halves) / 2 : 1;
}

static void fit_on_screen(float point, uint32_t *width, uint32_t *height)
{
    SDL_Rect usable;
    if (SDL_GetDisplayUsableBounds(0, &usable) != 0 || usable.w <= 0 || usable.h <= 0)
        return;
    double scale = SDL_min(point, 0.9 * SDL_min((double)usable.w / *width, (double)usable.h / *height));
    *width = (uint32_t)SDL_max(1, *width * scale);
    *height = (uint32_t)SDL_max(1, *height * scale);
}

/* The pixel format is fixed when the window is made, so each try needs a new one. */
static bool create_window(vr_window *window, uint32_t width, uint32_t height, int samples)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_DOUBLEBUFFER, 1);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    window->sdl = SDL_CreateWindow(
        "vobroute", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, (int)width, (int)height,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!window->sdl)
        return false;
    window->context = SDL_GL_CreateContext(window->sdl);
    if (window->context)
        return true;
    SDL_DestroyWindow(window->sdl);
    window->sdl = NULL;
    return false;
}

bool vr_window_open(vr_window *window, uint32_t width, uint32_t height, bool in_points, vr_buffer *why)
{
    /* SDL's defaults are a game's. */
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_APP_NAME, "vobroute");
    bool started = window->has_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!started || !has_display()) {
        vr_buffer_format(
            why,
            "there is no display to open a window on (%s); set DISPLAY or WAYLAND_DISPLAY, or use "
            "render: " USE_RENDER,
            started ? "neither X11 nor Wayland answers" : SDL_GetError());
        return false;
    }
    window->point = pixels_per_point();
    if (in_points)
        fit_on_screen(window->point, &width, &height);
    if (!create_window(window, width, height, 4) && !create_window(window, width, height, 0)) {
        vr_buffer_format(why,
                         "the display has no OpenGL 3.3 (%s); install libgl1 and libgl1-mesa-dri, or use "
                         "render: " USE_RENDER ", and with \"--renderer cairo\" it needs no OpenGL",
                         SDL_GetError());
        return false;
    }

    SDL_GL_SetSwapInterval(1);
    window->cursors[VR_CURSOR_ARROW] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_ARROW);
    window->cursors[VR_CURSOR_HAND] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_HAND);
    window->cursors[VR_CURSOR_MOVE] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_SIZEALL);
    vr_window_measure(window);
    return true;
}

void vr_window_close(vr_window *window)
{
    for (size_t i = 0; i < VR_CURSOR_COUNT; i++)
        if (window->cursors[i])
            SDL_FreeCursor(window->cursors[i]);
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->sdl)
        SDL_DestroyWindow(window->sdl);
    if (window->has_video)
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    *window = (vr_window){0};
}

bool vr_window_measure(vr_window *window)
{
    SDL_Point points;
    SDL_Point pixels;
    SDL_GetWindowSize(window->sdl, &points.x, &points.y);
    SDL_GL_GetDrawableSize(window->sdl, &pixels.x, &pixels.y);
    const vr_window old = *window;
    window->width = (float)SDL_max(1, points.x) / window->point;
    window->height = (float)SDL_max(1, points.y) / window->point;
    window->pixels_wide = (uint32_t)SDL_max(1, pixels.x);
    window->pixels_high = (uint32_t)SDL_max(1, pixels.y);

    /* Where the swap waits for the display, this is a little early for it. Where it does not, this paces. */
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(window->sdl);
    bool is_known = display >= 0 && SDL_GetCurrentDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    window->frame_time = (SDL_GL_GetSwapInterval() != 0 ? 0.85 : 1) / (is_known ? mode.refresh_rate : 60);
    return old.pixels_wide != window->pixels_wide || old.pixels_high != window->pixels_high ||
           old.width != window->width || old.height != window->height;
}

bool vr_window_is_seen(const vr_window *window)
{
    return !(SDL_GetWindowFlags(window->sdl) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
}

bool vr_window_is_full(const vr_window *window)
{
    return (SDL_GetWindowFlags(window->sdl) & SDL_WINDOW_FULLSCREEN) != 0;
}

static void place_window(const vr_window *window, SDL_Rect place)
{
    SDL_SetWindowSize(window->sdl, place.w, place.h);
    SDL_SetWindowPosition(window->sdl, place.x, place.y);
}

/* With no window manager, as in a kiosk, nothing but we would give it the screen's place and size. */
void vr_window_set_full(vr_window *window, bool full)
{
    SDL_Rect *usual = &window->usual_place, screen;
    if (full == vr_window_is_full(window))
        return;
    if (full && SDL_GetDisplayBounds(SDL_GetWindowDisplayIndex(window->sdl), &screen) == 0) {
        SDL_GetWindowPosition(window->sdl, &usual->x, &usual->y);
        SDL_GetWindowSize(window->sdl, &usual->w, &usual->h);
        place_window(window, screen);
    }
    SDL_SetWindowFullscreen(window->sdl, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    if (!full && usual->w > 0)
        place_window(window, *usual);
}

void vr_window_set_cursor(vr_window *window, vr_cursor cursor)
{
    if ((cursor == VR_CURSOR_HIDDEN) != (window->cursor == VR_CURSOR_HIDDEN))
        SDL_ShowCursor(cursor != VR_CURSOR_HIDDEN);
    if (cursor != window->cursor && window->cursors[cursor])
        SDL_SetCursor(window->cursors[cursor]);
    window->cursor = cursor;
}

void vr_window_take_text(bool takes)
{
    if (takes && !SDL_IsTextInputActive())
        SDL_StartTextInput();
    else if (!takes && SDL_IsTextInputActive())
        SDL_StopTextInput();
}
