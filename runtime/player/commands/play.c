/* The `play` command: a window that ticks and draws while something moves, and otherwise sleeps. */
#include "player/window/play.h"

#include "player/flags.h"
#include "player/output.h"

#include <math.h>
#include <stdarg.h>

enum { USUAL_WIDTH = 960, USUAL_HEIGHT = 720 };

static const double bar_time = 2.5, notice_time = 2, warning_time = 8;
static const double slow_frame_time =
    0.1; /* for a clock that runs on a still scene, and for a hidden window */

void vr_play_notify(vr_play *play, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(play->notice, sizeof play->notice, format, arguments);
    va_end(arguments);
    play->notice_until = vr_real_time() + notice_time;
}

void vr_play_wake_bar(vr_play *play)
{
    play->bar_until = vr_real_time() + bar_time;
}

vr_viewer_info vr_play_viewer(const vr_play *play)
{
    vr_viewer_info info;
    vr_world_viewer_info(play->playback.world, &info);
    return info;
}

/* SDL wants UTF-8, which a file's name need not be. */
static void set_title(vr_play *play)
{
    const char *slash = strrchr(play->playback.name, '/');
    char name[256];
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : play->playback.name);
    vr_cli_memory_stream title;
    if (!vr_cli_memory_stream_open(&title))
        return;
    vr_cli_put_plain(title.stream, name);
    fputs(" - vobroute", title.stream);
    if (vr_cli_memory_stream_close(&title))
        SDL_SetWindowTitle(play->window.sdl, title.bytes);
    free(title.bytes);
}

/* The time that a load takes is no part of the scene's. */
static void after_load(vr_play *play)
{
    play->must_draw = true;
    play->now = play->counted = vr_real_time();
    play->unplayed = 0;
}

/* Call before anything that may change the pace. */
static void count_time(vr_play *play)
{
    double now = vr_real_time();
    play->unplayed += play->playback.paused ? 0 : (now - play->counted) * play->playback.speed;
    play->counted = now;
}

static void after_open(vr_play *play)
{
    set_title(play);
    vr_playback_set_pace(&play->playback, 1, false);
    vr_file_watch_restart(&play->watch, play->playback.world);
    play->mode = play->scenes_mode = vr_play_viewer(play).mode;
    play->mouse.drag = VR_DRAG_NONE;
    play->seek_goal = NAN;
    vr_play_wake_bar(play);
    after_load(play);
}

void vr_play_open(vr_play *play, const char *path)
{
    if (vr_playback_open(&play->playback, (vr_cli_source){.name = path}))
        after_open(play);
}

static void reload(vr_play *play)
{
    play->wants_reload = false;
    if (vr_playback_reload(&play->playback)) {
        vr_file_watch_restart(&play->watch, play->playback.world);
        vr_play_notify(play, "Reloaded");
    }
    after_load(play);
}

void vr_play_seek(vr_play *play, double time)
{
    play->seek_goal = fmax(0, time);
    vr_play_wake_bar(play);
}

static void follow_link(vr_play *play)
{
    vr_viewer_info info = vr_play_viewer(play);
    if (!*info.link)
        return;
    char viewpoint[256];
    snprintf(viewpoint, sizeof viewpoint, "%s", info.link_viewpoint);
    if (!vr_playback_open(&play->playback, (vr_cli_source){.name = info.link})) {
        vr_playback_seek(&play->playback,
                         nextafter(play->playback.time, INFINITY)); /* a tick forgets the request */
        return;
    }
    after_open(play);
    vr_node_id node;
    if (*viewpoint && (vr_world_find(play->playback.world, viewpoint, &node) != VR_OK ||
                       vr_world_set_text(play->playback.world, node, "set_bind", "TRUE") != VR_OK))
        vr_play_notify(play, "This scene has no viewpoint \"%s\"", viewpoint);
}

static void take_event(vr_play *play, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        play->is_done = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        vr_play_take_key(play, &event->key);
        break;
    case SDL_TEXTINPUT:
        vr_play_take_text(play, event->text.text);
        break;
    case SDL_DROPFILE:
        vr_play_open(play, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_WINDOWEVENT:
        if (vr_window_measure(&play->window))
            vr_playback_resize(&play->playback, play->window.pixels_wide, play->window.pixels_high);
        play->must_draw = true;
        vr_play_take_mouse(play, event);
        break;
    default:
        vr_play_take_mouse(play, event);
    }
}

/* Sleeps until `latest`, or until there is input or a file is saved. Input is gathered until `earliest`. */
static void wait_for_frame(vr_play *play, double earliest, double latest)
{
    double give_up = INFINITY; /* input that comes faster than it is served must not stop the picture */
    while (!play->is_done && vr_real_time() < give_up) {
        double now = vr_real_time();
        if (vr_file_watch_poll(&play->watch, play->playback.world, now)) {
            play->wants_reload = true;
            return;
        }
        double until = fmax(earliest, latest);
        int milliseconds = (int)ceil(fmax(0, fmin(until, play->watch.due) - now) * 1000);
        SDL_Event event;
        if (milliseconds > 0 ? SDL_WaitEventTimeout(&event, milliseconds) : SDL_PollEvent(&event)) {
            count_time(play);
            take_event(play, &event);
            latest = earliest;
            give_up = fmin(give_up, vr_real_time() + slow_frame_time);
        } else if (now >= until) {
            return;
        }
    }
}

static void run_clock(vr_play *play)
{
    vr_playback *playback = &play->playback;
    count_time(play);
    double seconds = play->unplayed;
    play->unplayed = 0;
    if (!isnan(play->seek_goal)) {
        vr_playback_seek(playback, play->seek_goal);
        play->seek_goal = NAN;
        after_load(play);
    } else if (!vr_playback_advance(playback, seconds)) {
        vr_playback_set_pace(playback, playback->speed, true);
        playback->ticks_due = 0;
        play->has_failed = true;
    }
    follow_link(play);
    if (play->wants_reload)
        reload(play);

    vr_viewer_info viewer = vr_play_viewer(play);
    vr_window_take_text(viewer.takes_keys);
    if (viewer.mode != play->scenes_mode || !(viewer.modes & 1U << play->mode))
        play->mode = play->scenes_mode = viewer.mode;
    if (*playback->warning) {
        vr_play_notify(play, "%s", playback->warning);
        play->notice_until += warning_time - notice_time;
        playback->warning[0] = '\0';
    }
}

static void draw_window(vr_play *play)
{
    vr_target target = vr_play_target(play);
    bool drags = target.kind == VR_TARGET_DRAG;
    bool presses = target.kind != VR_TARGET_NONE || vr_play_is_on_bar(play);
    if (play->mouse.drag == VR_DRAG_NONE)
        vr_window_set_cursor(&play->window, drags     ? VR_CURSOR_MOVE
                                            : presses ? VR_CURSOR_HAND
                                                      : VR_CURSOR_ARROW);

    vr_overlay_begin(&play->overlay, &play->window);
    vr_play_draw_controls(play, &target);
    bool overlay_changed = vr_overlay_end(&play->overlay);
    if (!overlay_changed && !play->must_draw &&
        play->drawn_revision == vr_world_revision(play->playback.world))
        return;

    if (!vr_playback_draw(&play->playback)) {
        play->is_done = play->has_failed = true;
        return;
    }
    vr_overlay_draw(&play->overlay);
    SDL_GL_SwapWindow(play->window.sdl);
    play->drawn_revision = vr_world_revision(play->playback.world);
    play->must_draw = false;
}

/* When the next frame is needed, if no input comes. */
static double next_frame(const vr_play *play, bool is_steered)
{
    double next = play->now + (is_steered ? 0 : vr_playback_rest(&play->playback));
    if (vr_play_shows_bar(play) && !play->playback.paused)
        next = fmin(next, play->now + slow_frame_time);
    return play->notice_until > play->now ? fmin(next, play->notice_until) : next;
}

static void run_window(vr_play *play, double lifetime)
{
    double end = play->now + lifetime;
    bool was_steered = false;
    while (!play->is_done) {
        double seconds = vr_real_time() - play->now;
        play->now += seconds;
        /* A key that goes down after a long sleep has been down for a moment only. */
        was_steered = vr_play_steer(
            play, (float)fmin(seconds, was_steered ? slow_frame_time : play->window.frame_time));
        run_clock(play);
        bool is_seen = vr_window_is_seen(&play->window);
        if (is_seen)
            draw_window(play);

        double earliest = fmin(end, play->now + (is_seen ? play->window.frame_time : slow_frame_time));
        wait_for_frame(play, earliest, fmin(end, next_frame(play, was_steered)));
        play->is_done |= vr_real_time() >= end;
    }
}

vr_cli_exit vr_cli_play(const vr_cli_call *call, vr_cli_source source)
{
    vr_play *play = calloc(1, sizeof *play);
    if (!play)
        return vr_cli_fail("out of memory");
    bool has_size = call->text[VR_FLAG_SIZE] != NULL;
    vr_playback *playback = &play->playback;
    *playback = (vr_playback){.call = call,
                              .width = has_size ? call->width : USUAL_WIDTH,
                              .height = has_size ? call->height : USUAL_HEIGHT,
                              .speed = 1};

    bool ok = vr_playback_open(playback, source) &&
              vr_window_open(&play->window, playback->width, playback->height, !has_size);
    if (ok) {
        vr_playback_resize(playback, play->window.pixels_wide, play->window.pixels_high);
        after_open(play);
        SDL_ShowWindow(play->window.sdl);
        run_window(play, vr_cli_number_or(call, VR_FLAG_EXIT_AFTER, INFINITY));
        ok = !play->has_failed;
    }
    vr_overlay_free(&play->overlay);
    vr_playback_close(playback);
    vr_file_watch_free(&play->watch);
    vr_window_close(&play->window);
    free(play);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}

static vr_cli_exit play_file(const vr_cli_call *call)
{
    return vr_cli_play(call, (vr_cli_source){.name = call->files[0]});
}

const vr_cli_command vr_cli_play_command = {
    .name = "play",
    .operands = "FILE",
    .summary = "play a scene in a window",
    .details = "Plays the scene in a window, and loads it again whenever it is saved.\n"
               "Drag to turn it, and use the wheel to zoom. Space pauses, the arrow keys go\n"
               "back and forth in time, and H lists all the keys. A scene that takes keys\n"
               "gets them first; hold Ctrl to reach the player's.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_SIZE, VR_FLAG_EXIT_AFTER},
    .run = play_file,
};
