/* What the window needs from whoever opens it: the player, or vr_world_play. */
#pragma once

#include "api/vobroute.h"

enum { VR_KEY_NAME_SIZE = 12 };

typedef enum vr_deck_step {
    VR_NO_STEP,
    VR_STEP_NEXT,
    VR_STEP_PREVIOUS,
    VR_STEP_FIRST,
    VR_STEP_LAST
} vr_deck_step;

/* A step if it has one; else a key if `key` is not empty; else the pointer. */
typedef struct vr_user_input {
    char key[VR_KEY_NAME_SIZE];
    bool pressed;
    vr_pointer_action action;
    float x, y;
    vr_deck_step step;
} vr_user_input;

typedef enum vr_feed_outcome { VR_FED_NOTHING, VR_FED_EVENTS, VR_FEED_CLOSES } vr_feed_outcome;

/* For a recording: it hears what the user does, each tick before it runs, and at last the end. */
typedef struct vr_window_observer vr_window_observer;
struct vr_window_observer {
    void (*input)(vr_window_observer *observer, const vr_user_input *input);
    void (*motion)(vr_window_observer *observer, vr_motion motion);
    void (*tick)(vr_window_observer *observer);
    void (*end)(vr_window_observer *observer);
};

/* Hooks may be NULL, but for `report`. */
typedef struct vr_window_host vr_window_host;
struct vr_window_host {
    const char *name;       /* of the first scene */
    vr_world *world;        /* with no `open`: the only scene, which stays the host's */
    uint32_t width, height; /* 0 for the usual size */
    double lifetime;        /* in real seconds */
    bool presents;
    bool is_timeless; /* even a scene that could be a clock starts at VR_EPOCH */

    /* Loads a scene; `path` is NULL for the first. NULL once `report` has heard why not. */
    vr_world *(*open)(vr_window_host *host, const char *path, vr_reporter *report, void *user);
    /* The first scene has been loaded again and has caught up with the time. */
    void (*resume)(vr_window_host *host, vr_world *world);
    void (*report)(vr_window_host *host, const vr_diagnostic *diagnostic);
    /* Whether `feed` has something now. It is asked often, and must not wait. */
    bool (*has_input)(vr_window_host *host, double time);
    vr_feed_outcome (*feed)(vr_window_host *host, vr_world *world, double time);
    /* With one, the scene is never loaded again, so time cannot go back. */
    vr_window_observer *observer;

    /* The window keeps these up to date: the scene's starting date, its latest tick and its viewport. */
    double epoch, time;
    uint32_t pixels_wide, pixels_high;
};

/* Returns when the window is closed. False after an error, which was reported. */
bool vr_run_window(vr_window_host *host);
