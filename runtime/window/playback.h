/* A scene on the player's clock, which can pause and go back. A world's time only grows, so going back loads
 * the scene again and replays the user's input to it. */
#pragma once

#include "window/host.h"

enum { VR_MESSAGE_SIZE = 768 };

typedef struct vr_logged_input {
    vr_user_input input;
    double time; /* of the tick that took it */
    uint32_t width, height;
    vr_camera_state camera;
} vr_logged_input;

typedef struct vr_playback {
    vr_window_host *host;
    char *path; /* NULL for the host's first scene */
    vr_world *world;
    vr_renderer *renderer; /* NULL until the world is first drawn */
    uint32_t width, height;

    double epoch;    /* the date of the load; going back keeps it */
    double time;     /* on the time bar, in seconds after the load */
    double furthest; /* that it has reached */
    double speed;
    bool paused;
    double ticked;      /* the date of the last tick */
    unsigned ticks_due; /* ticks that are due although the time stands still */

    vr_logged_input *log;
    size_t logged, room;
    size_t fed,
        taken; /* counts of logged inputs: those given to the world, and those that a tick has processed */

    vr_severity least_reported;
    bool
        repeats_error; /* going back reloads the scene and meets the same error, which is printed only once */
    size_t unread,
        most_unread; /* Inlines and EXTERNPROTOs that could not be read, and the most that a reload accepts */
    char error[VR_MESSAGE_SIZE];   /* why the latest load or tick failed, or "" */
    char warning[VR_MESSAGE_SIZE]; /* the first since this was emptied */
} vr_playback;

/* A real clock, in seconds. */
double vr_real_time(void);

/* Each that gives false leaves the old scene, if there is one, and says why in `error`. */

/* Opens another scene, or with NULL the host's first, at its start. Start from {.host, .width, .height,
 * .speed}. */
bool vr_playback_open(vr_playback *playback, const char *path);
static inline bool vr_playback_can_load(const vr_playback *playback)
{
    return playback->host->open && !playback->host->observer;
}
/* Says that the world has been sent events, which need a tick even while the clock stands still. */
void vr_playback_wake(vr_playback *playback);
void vr_playback_fail(vr_playback *playback, const char *message);
/* Loads the same scene again, and keeps the time and the camera. */
bool vr_playback_reload(vr_playback *playback);
bool vr_playback_seek(vr_playback *playback, double time);
/* Lets the scene's time pass, and ticks if that is needed. */
bool vr_playback_advance(vr_playback *playback, double seconds);
/* Real seconds until it needs to advance. */
double vr_playback_rest(const vr_playback *playback);
void vr_playback_close(vr_playback *playback);

void vr_playback_set_pace(vr_playback *playback, double speed, bool paused);
void vr_playback_resize(vr_playback *playback, uint32_t width, uint32_t height);
/* A press or a key drops the input that was logged after the present time. A mere move is ignored until the
 * log has been replayed. */
void vr_playback_input(vr_playback *playback, vr_user_input input);
void vr_playback_move(vr_playback *playback, vr_motion motion);
/* Into the current OpenGL context. */
bool vr_playback_draw(vr_playback *playback);
