#include "window/playback.h"

#include "api/unpublished.h"
#include "api/world.h"
#include "base/clock.h"
#include "graph/timer.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { MOST_LOGGED = 1 << 18, TICKS_TO_SETTLE = 3 };

static const double tick_time = 1.0 / 60;
static const double replay_budget = 0.25; /* real seconds; past it, a replay takes longer steps */

double vr_real_time(void)
{
    return vr_clock_seconds(CLOCK_MONOTONIC);
}

static void keep_message(char kept[VR_MESSAGE_SIZE], const vr_diagnostic *diagnostic)
{
    const char *slash = strrchr(diagnostic->origin.file, '/');
    const char *file = slash ? slash + 1 : diagnostic->origin.file;
    if (*kept)
        return;
    if (diagnostic->origin.line > 0)
        snprintf(kept, VR_MESSAGE_SIZE, "%s:%u: %s", file, diagnostic->origin.line, diagnostic->message);
    else
        snprintf(kept, VR_MESSAGE_SIZE, "%s%s%s", file, *file ? ": " : "", diagnostic->message);
}

static void report_diagnostic(const vr_diagnostic *diagnostic, void *user)
{
    static const char unread[] = "file not loaded";
    vr_playback *playback = user;
    /* To a scene, a broken Inline is only a warning. To one who has just saved it, it is a broken save. */
    bool is_unread =
        diagnostic->severity == VR_WARNING && strncmp(diagnostic->message, unread, strlen(unread)) == 0;
    bool is_error =
        diagnostic->severity == VR_ERROR || (is_unread && ++playback->unread > playback->most_unread);
    if (is_error)
        keep_message(playback->error, diagnostic);
    if (diagnostic->severity < playback->least_reported || (is_error && playback->repeats_error))
        return;
    playback->host->report(playback->host, diagnostic);
    if (diagnostic->severity == VR_WARNING && !is_error)
        keep_message(playback->warning, diagnostic);
}

void vr_playback_fail(vr_playback *playback, const char *message)
{
    report_diagnostic(&(vr_diagnostic){VR_ERROR, {"", 0, 0}, message}, playback);
}

/* The world reports most failures itself, though a host's own world not to us. */
static bool succeeded(vr_playback *playback, vr_status status)
{
    if (status == VR_BAD_CALL || status == VR_STALE || status == VR_NOT_FOUND ||
        (status != VR_OK && !playback->host->open))
        vr_playback_fail(playback, vr_world_error(playback->world));
    return status == VR_OK;
}

static bool is_mere_move(const vr_user_input *input)
{
    return !*input->key && input->step == VR_NO_STEP &&
           (input->action == VR_POINTER_MOVE || input->action == VR_POINTER_LEAVE);
}

static void step_deck(vr_world *world, vr_deck_step step)
{
    vr_node_id deck = vr_world_first_player(world, false);
    vr_player_info info;
    if (vr_world_describe_player(world, deck, &info) != VR_OK)
        return;
    if (step == VR_STEP_NEXT || step == VR_STEP_PREVIOUS)
        vr_world_set_text(world, deck, step == VR_STEP_NEXT ? "next" : "previous", "TRUE");
    else
        vr_world_set_numbers(world, deck, "whichChoice",
                             &(double){step == VR_STEP_LAST ? (double)info.scene_count - 1 : 0}, 1);
}

static void feed(vr_playback *playback, const vr_user_input *input)
{
    if (input->step != VR_NO_STEP)
        step_deck(playback->world, input->step);
    else if (*input->key)
        vr_world_key(playback->world, input->key, input->pressed);
    else
        vr_world_pointer(playback->world, input->action, input->x, input->y);
}

/* While the clock is paused, each tick is later than the last by the least that a double can tell. */
static bool tick_playback(vr_playback *playback, double time)
{
    playback->time = time;
    playback->furthest = fmax(playback->furthest, time);
    playback->ticked = fmax(playback->epoch + time, nextafter(playback->ticked, INFINITY));
    for (; playback->taken < playback->fed; playback->taken++)
        playback->log[playback->taken].time = time;
    vr_window_host *host = playback->host;
    host->epoch = playback->epoch;
    host->time = time;
    if (host->observer)
        host->observer->tick(host->observer);
    return succeeded(playback, vr_world_tick(playback->world, playback->ticked));
}

static double next_logged_time(const vr_playback *playback)
{
    return playback->fed < playback->logged ? playback->log[playback->fed].time : INFINITY;
}

/* A pixel means what it did only in the picture that the user saw. */
static bool replay_one_tick(vr_playback *playback)
{
    double time = next_logged_time(playback);
    for (bool more = true; more && next_logged_time(playback) == time;) {
        const vr_logged_input *entry = &playback->log[playback->fed++];
        more = is_mere_move(&entry->input);
        if (!*entry->input.key) {
            vr_world_set_viewport(playback->world, entry->width, entry->height);
            vr_world_restore_camera(playback->world, &entry->camera);
        }
        feed(playback, &entry->input);
    }
    bool ok = tick_playback(playback, time);
    vr_world_set_viewport(playback->world, playback->width, playback->height);
    return ok;
}

/* Passes over each move of the pointer that another follows by that time. */
static void skip_moves(vr_playback *playback, double time)
{
    while (playback->fed + 1 < playback->logged && playback->log[playback->fed + 1].time <= time &&
           is_mere_move(&playback->log[playback->fed].input) &&
           is_mere_move(&playback->log[playback->fed + 1].input))
        playback->taken = ++playback->fed;
}

static bool run_to(vr_playback *playback, double goal)
{
    double start = vr_real_time();
    for (unsigned long ticks = 0; playback->time < goal || next_logged_time(playback) <= goal; ticks++) {
        double spent = vr_real_time() - start;
        double affordable =
            spent > replay_budget / 8 ? (replay_budget - spent) / spent * (double)ticks : INFINITY;
        double step = fmax(tick_time, (goal - playback->time) / fmax(1, affordable));
        double time =
            fmin(goal, fmax(playback->time + step, vr_world_next_tick(playback->world) - playback->epoch));
        time = goal - time < 1e-6 ? goal : time; /* a date cannot tell the two apart */
        if (step > tick_time)
            skip_moves(playback, time);
        if (!(next_logged_time(playback) <= time ? replay_one_tick(playback) : tick_playback(playback, time)))
            return false;
    }
    return true;
}

static void free_world(vr_playback *playback)
{
    vr_renderer_free(playback->renderer);
    if (playback->host->open)
        vr_world_free(playback->world);
    playback->renderer = NULL;
    playback->world = NULL;
}

/* A scene that could be a clock gets the real date. The others, and all that replay transitions, start where
 * `render` and route tests do, so that their loops begin at the beginning and the time bar agrees with those.
 */
static double starting_date(vr_world *world)
{
    bool tells_time = false;
    vr_node_info info;
    for (vr_node_id node = {0}; vr_world_next_node(world, &node);) {
        if (vr_world_describe_node(world, node, &info) != VR_OK)
            continue;
        if (strcmp(info.type, "VobSceneInterpolator") == 0 ||
            strcmp(info.type, "InterpolatorInterpolator") == 0)
            return VR_EPOCH;
        double cycle = 0;
        if (strcmp(info.type, "TimeSensor") == 0)
            vr_world_get_numbers(world, node, "cycleInterval", &cycle, 1, NULL);
        tells_time |= cycle >= 3600 || strcmp(info.type, "Script") == 0;
    }
    return tells_time ? (double)time(NULL) : VR_EPOCH;
}

/* Loads a scene and plays it up to a time. On failure all is as it was, but for `error`. */
static bool restart(vr_playback *playback, const char *path, bool is_same, double time, size_t logged)
{
    vr_playback old = *playback;
    vr_window_host *host = playback->host;
    playback->error[0] = '\0';
    playback->renderer = NULL;
    playback->most_unread = is_same ? old.unread : SIZE_MAX;
    playback->unread = 0;
    playback->world = host->open ? host->open(host, path, report_diagnostic, playback) : host->world;
    bool has_run = playback->world && playback->world->phase == VR_WORLD_RUNNING;
    if (playback->world)
        playback->world->graph->is_watched = true;
    if (playback->world && !is_same)
        playback->epoch = has_run             ? playback->world->graph->now
                          : host->is_timeless ? VR_EPOCH
                                              : starting_date(playback->world);
    playback->logged = logged;
    playback->fed = playback->taken = 0;
    playback->ticked = has_run ? playback->epoch
                               : nextafter(playback->epoch + vr_world_first_picture_time(playback->world), 0);
    bool ok = playback->world &&
              vr_world_set_viewport(playback->world, playback->width, playback->height) == VR_OK &&
              tick_playback(playback, 0) && playback->unread <= playback->most_unread;
    playback->most_unread = SIZE_MAX;
    if (playback->least_reported == VR_NOTE && time > 0)
        playback->least_reported = VR_WARNING; /* what Scripts print on the way has been printed before */
    ok = ok && run_to(playback, time);
    playback->least_reported = old.least_reported;
    if (!ok) {
        free_world(playback);
        memcpy(old.error, playback->error, sizeof old.error);
        *playback = old;
        return false;
    }
    playback->error[0] = '\0';
    if (old.renderer)
        vr_renderer_change_world(old.renderer, playback->world);
    playback->renderer = old.renderer;
    old.renderer = NULL;
    free_world(&old);
    if (old.world && !path && host->resume)
        host->resume(host, playback->world);
    vr_playback_set_pace(playback, playback->speed, playback->paused);
    return true;
}

bool vr_playback_open(vr_playback *playback, const char *path)
{
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy)
        vr_playback_fail(playback, "out of memory");
    if ((path && !copy) || !restart(playback, copy, false, 0, 0)) {
        free(copy);
        return false;
    }
    free(playback->path);
    playback->path = copy;
    playback->furthest = 0;
    return true;
}

static bool go_back(vr_playback *playback, double time)
{
    vr_camera_state camera;
    vr_world_save_camera(playback->world, &camera);
    if (!restart(playback, playback->path, true, time, playback->logged))
        return false;
    vr_world_restore_camera(playback->world, &camera);
    playback->ticks_due = TICKS_TO_SETTLE;
    return true;
}

bool vr_playback_reload(vr_playback *playback)
{
    return go_back(playback, playback->time);
}

bool vr_playback_seek(vr_playback *playback, double time)
{
    time = fmax(0, time);
    bool ok = true;
    if (time < playback->time) {
        playback->least_reported = VR_ERROR;
        playback->repeats_error = *playback->error != '\0';
        ok = go_back(playback, time);
        playback->least_reported = VR_NOTE;
        playback->repeats_error = false;
        while (playback->logged > playback->fed && is_mere_move(&playback->log[playback->logged - 1].input))
            playback->logged--;
        return ok;
    }

    vr_camera_state camera;
    vr_world_save_camera(playback->world, &camera);
    size_t fed = playback->fed;
    ok = run_to(playback, time);
    if (playback->fed > fed)
        vr_world_restore_camera(playback->world, &camera);
    playback->ticks_due = TICKS_TO_SETTLE;
    return ok;
}

/* As a simulation is after a jump in time. */
static bool is_catching_up(const vr_playback *playback)
{
    const vr_world *world = playback->world;
    for (const vr_timer *timer = world ? vr_first_timer(world->graph) : NULL; timer; timer = timer->next)
        if (timer->time == -INFINITY && vr_node_is_live(timer->node))
            return true;
    return false;
}

bool vr_playback_advance(vr_playback *playback, double seconds)
{
    double time = playback->time + seconds;
    while (next_logged_time(playback) <= time)
        if (!replay_one_tick(playback))
            return false;

    bool is_due = (seconds > 0 || playback->ticks_due > 0 || is_catching_up(playback)) &&
                  vr_world_next_tick(playback->world) <= fmax(playback->epoch + time, playback->ticked);
    playback->ticks_due = is_due && playback->ticks_due > 0 ? playback->ticks_due - 1 : 0;
    playback->time = time;
    playback->furthest = fmax(playback->furthest, time);
    return !is_due || tick_playback(playback, time);
}

double vr_playback_rest(const vr_playback *playback)
{
    if (playback->ticks_due > 0 || is_catching_up(playback))
        return 0;
    if (playback->paused)
        return INFINITY;
    double next = fmin(vr_world_next_tick(playback->world) - playback->epoch, next_logged_time(playback));
    return fmax(0, (next - playback->time) / playback->speed);
}

void vr_playback_set_pace(vr_playback *playback, double speed, bool paused)
{
    playback->speed = speed;
    playback->paused = paused;
    vr_world_play_sound(playback->world, paused ? 0 : speed);
}

void vr_playback_resize(vr_playback *playback, uint32_t width, uint32_t height)
{
    playback->host->pixels_wide = playback->width = width;
    playback->host->pixels_high = playback->height = height;
    playback->ticks_due = TICKS_TO_SETTLE;
    vr_world_set_viewport(playback->world, width, height);
}

/* Input that finds no room still reaches the scene. It is only not replayed. */
static void log_input(vr_playback *playback, const vr_user_input *input)
{
    if (playback->logged == playback->room) {
        size_t room = playback->room > 0 ? 2 * playback->room : 64;
        vr_logged_input *log = room <= MOST_LOGGED ? realloc(playback->log, room * sizeof *log) : NULL;
        if (!log)
            return;
        playback->log = log;
        playback->room = room;
    }
    vr_logged_input *entry = &playback->log[playback->logged++];
    *entry = (vr_logged_input){
        .input = *input, .time = playback->time, .width = playback->width, .height = playback->height};
    vr_world_save_camera(playback->world, &entry->camera);
    playback->fed = playback->logged;
}

void vr_playback_input(vr_playback *playback, vr_user_input input)
{
    if (playback->fed < playback->logged && is_mere_move(&input))
        return;
    playback->logged = playback->fed;
    if (playback->logged > playback->taken && is_mere_move(&playback->log[playback->logged - 1].input) &&
        is_mere_move(&input))
        playback->fed = --playback->logged;
    if (playback->host->observer)
        playback->host->observer->input(playback->host->observer, &input);
    log_input(playback, &input);
    feed(playback, &input);
    playback->ticks_due = (unsigned)(playback->fed - playback->taken) + TICKS_TO_SETTLE;
}

void vr_playback_wake(vr_playback *playback)
{
    playback->ticks_due = (unsigned)vr_max_size(playback->ticks_due, TICKS_TO_SETTLE);
}

void vr_playback_move(vr_playback *playback, vr_motion motion)
{
    if (succeeded(playback, vr_world_move(playback->world, motion)) && playback->host->observer)
        playback->host->observer->motion(playback->host->observer, motion);
    vr_playback_wake(playback);
}

bool vr_playback_draw(vr_playback *playback)
{
    return (playback->renderer || vr_renderer_create(playback->world, NULL, &playback->renderer) == VR_OK) &&
           succeeded(playback, vr_renderer_show(playback->renderer));
}

void vr_playback_close(vr_playback *playback)
{
    free_world(playback);
    free(playback->path);
    free(playback->log);
    *playback = (vr_playback){0};
}
