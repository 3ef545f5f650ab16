#include "player/window/playback.h"

#include "player/print.h"
#include "player/session.h"
#include "player/window/window.h"

#include <math.h>
#include <time.h>

enum { MOST_LOGGED = 1 << 18, TICKS_TO_SETTLE = 3 };

static const double tick_time = 1.0 / 60;
static const double replay_budget = 0.25; /* real seconds; past it, a replay takes longer steps */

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

static void report(const vr_diagnostic *diagnostic, void *user)
{
    static const char unread[] = "file not loaded";
    vr_show *show = user;
    /* To a scene, a broken Inline is only a warning. To one who has just saved it, it is a broken save. */
    bool is_unread =
        diagnostic->severity == VR_WARNING && strncmp(diagnostic->message, unread, strlen(unread)) == 0;
    bool is_error = diagnostic->severity == VR_ERROR || (is_unread && ++show->unread > show->most_unread);
    if (is_error)
        keep_message(show->error, diagnostic);
    if (diagnostic->severity < show->least_reported || (is_error && show->repeats_error))
        return;
    vr_cli_report(diagnostic, NULL);
    if (diagnostic->severity == VR_WARNING && !is_error)
        keep_message(show->warning, diagnostic);
}

static bool out_of_memory(vr_show *show)
{
    report(&(vr_diagnostic){VR_ERROR, {"", 0, 0}, "out of memory"}, show);
    return false;
}

static bool is_mere_move(const vr_input *input)
{
    return !*input->key && (input->action == VR_POINTER_MOVE || input->action == VR_POINTER_LEAVE);
}

static void feed(vr_show *show, const vr_input *input)
{
    if (*input->key)
        vr_world_key(show->world, input->key, input->pressed);
    else
        vr_world_pointer(show->world, input->action, input->x, input->y);
}

/* While the clock is paused, each tick is later than the last by the least that a double can tell. */
static bool tick(vr_show *show, double time)
{
    show->time = time;
    show->furthest = fmax(show->furthest, time);
    show->ticked = fmax(show->epoch + time, nextafter(show->ticked, INFINITY));
    for (; show->taken < show->fed; show->taken++)
        show->log[show->taken].time = time;
    return vr_cli_succeeded(show->world, vr_world_tick(show->world, show->ticked));
}

static double next_logged_time(const vr_show *show)
{
    return show->fed < show->logged ? show->log[show->fed].time : INFINITY;
}

/* A pixel means what it did only in the picture that the user saw. */
static bool replay_one_tick(vr_show *show)
{
    double time = next_logged_time(show);
    for (bool more = true; more && next_logged_time(show) == time;) {
        const vr_logged_input *entry = &show->log[show->fed++];
        more = is_mere_move(&entry->input);
        if (!*entry->input.key) {
            vr_world_set_viewport(show->world, entry->width, entry->height);
            vr_world_restore_camera(show->world, &entry->camera);
        }
        feed(show, &entry->input);
    }
    bool ok = tick(show, time);
    vr_world_set_viewport(show->world, show->width, show->height);
    return ok;
}

/* Passes over each move of the pointer that another follows by that time. */
static void skip_moves(vr_show *show, double time)
{
    while (show->fed + 1 < show->logged && show->log[show->fed + 1].time <= time &&
           is_mere_move(&show->log[show->fed].input) && is_mere_move(&show->log[show->fed + 1].input))
        show->taken = ++show->fed;
}

static bool run_to(vr_show *show, double goal)
{
    double start = vr_real_time();
    for (unsigned long ticks = 0; show->time < goal || next_logged_time(show) <= goal; ticks++) {
        double spent = vr_real_time() - start;
        double affordable =
            spent > replay_budget / 8 ? (replay_budget - spent) / spent * (double)ticks : INFINITY;
        double step = fmax(tick_time, (goal - show->time) / fmax(1, affordable));
        double time = fmin(goal, fmax(show->time + step, vr_world_next_tick(show->world) - show->epoch));
        if (step > tick_time)
            skip_moves(show, time);
        if (!(next_logged_time(show) <= time ? replay_one_tick(show) : tick(show, time)))
            return false;
    }
    return true;
}

static void free_world(vr_show *show)
{
    vr_renderer_free(show->renderer);
    vr_world_free(show->world);
    show->renderer = NULL;
    show->world = NULL;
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

/* Loads the source and plays it up to a time. On failure all is as it was, but for `error`. */
static bool restart(vr_show *show, vr_cli_source source, double time, size_t logged)
{
    vr_show old = *show;
    show->error[0] = '\0';
    show->renderer = NULL;
    show->most_unread = source.name == old.name ? old.unread : SIZE_MAX;
    show->unread = 0;
    show->world = vr_cli_open(show->call, source, report, show);
    if (show->world && source.name != old.name)
        show->epoch = starting_date(show->world);
    show->logged = logged;
    show->fed = show->taken = 0;
    show->ticked = 0;
    bool ok = show->world && vr_world_set_viewport(show->world, show->width, show->height) == VR_OK &&
              tick(show, 0) && show->unread <= show->most_unread;
    show->most_unread = SIZE_MAX;
    if (show->least_reported == VR_NOTE && time > 0)
        show->least_reported = VR_WARNING; /* what Scripts print on the way has been printed before */
    ok = ok && run_to(show, time);
    show->least_reported = old.least_reported;
    if (!ok) {
        free_world(show);
        memcpy(old.error, show->error, sizeof old.error);
        *show = old;
        return false;
    }
    show->error[0] = '\0';
    free_world(&old);
    vr_show_set_pace(show, show->speed, show->paused);
    return true;
}

bool vr_show_open(vr_show *show, vr_cli_source source)
{
    char *name = strdup(source.name);
    if (!name)
        return out_of_memory(show);
    source.name = name;
    if (!restart(show, source, 0, 0)) {
        free(name);
        return false;
    }
    free(show->name);
    show->name = name;
    show->text = source.text;
    show->furthest = 0;
    return true;
}

static bool go_back(vr_show *show, double time)
{
    vr_camera_state camera;
    vr_world_save_camera(show->world, &camera);
    if (!restart(show, (vr_cli_source){.name = show->name, .text = show->text}, time, show->logged))
        return false;
    vr_world_restore_camera(show->world, &camera);
    show->owed = TICKS_TO_SETTLE;
    return true;
}

bool vr_show_reload(vr_show *show)
{
    return go_back(show, show->time);
}

bool vr_show_seek(vr_show *show, double time)
{
    time = fmax(0, time);
    bool ok = true;
    if (time < show->time) {
        show->least_reported = VR_ERROR;
        show->repeats_error = *show->error != '\0';
        ok = go_back(show, time);
        show->least_reported = VR_NOTE;
        show->repeats_error = false;
        while (show->logged > show->fed && is_mere_move(&show->log[show->logged - 1].input))
            show->logged--;
        return ok;
    }

    vr_camera_state camera;
    vr_world_save_camera(show->world, &camera);
    size_t fed = show->fed;
    ok = run_to(show, time);
    if (show->fed > fed)
        vr_world_restore_camera(show->world, &camera);
    show->owed = TICKS_TO_SETTLE;
    return ok;
}

bool vr_show_advance(vr_show *show, double seconds)
{
    double time = show->time + seconds;
    while (next_logged_time(show) <= time)
        if (!replay_one_tick(show))
            return false;

    bool is_due = (seconds > 0 || show->owed > 0) &&
                  vr_world_next_tick(show->world) <= fmax(show->epoch + time, show->ticked);
    show->owed = is_due && show->owed > 0 ? show->owed - 1 : 0;
    show->time = time;
    show->furthest = fmax(show->furthest, time);
    return !is_due || tick(show, time);
}

double vr_show_rest(const vr_show *show)
{
    if (show->owed > 0)
        return 0;
    if (show->paused)
        return INFINITY;
    double next = fmin(vr_world_next_tick(show->world) - show->epoch, next_logged_time(show));
    return fmax(0, (next - show->time) / show->speed);
}

void vr_show_set_pace(vr_show *show, double speed, bool paused)
{
    show->speed = speed;
    show->paused = paused;
    vr_world_play_sound(show->world, paused ? 0 : speed);
}

void vr_show_resize(vr_show *show, uint32_t width, uint32_t height)
{
    show->width = width;
    show->height = height;
    show->owed = TICKS_TO_SETTLE;
    vr_world_set_viewport(show->world, width, height);
}

/* Input that finds no room still reaches the scene. It is only not replayed. */
static void log_input(vr_show *show, const vr_input *input)
{
    if (show->logged == show->room) {
        size_t room = show->room > 0 ? 2 * show->room : 64;
        vr_logged_input *log = room <= MOST_LOGGED ? realloc(show->log, room * sizeof *log) : NULL;
        if (!log)
            return;
        show->log = log;
        show->room = room;
    }
    vr_logged_input *entry = &show->log[show->logged++];
    *entry =
        (vr_logged_input){.input = *input, .time = show->time, .width = show->width, .height = show->height};
    vr_world_save_camera(show->world, &entry->camera);
    show->fed = show->logged;
}

void vr_show_input(vr_show *show, vr_input input)
{
    if (show->fed < show->logged && is_mere_move(&input))
        return;
    show->logged = show->fed;
    if (show->logged > show->taken && is_mere_move(&show->log[show->logged - 1].input) &&
        is_mere_move(&input))
        show->fed = --show->logged;
    log_input(show, &input);
    feed(show, &input);
    show->owed = (unsigned)(show->fed - show->taken) + TICKS_TO_SETTLE;
}

void vr_show_move(vr_show *show, vr_motion motion)
{
    vr_cli_succeeded(show->world, vr_world_move(show->world, motion));
    show->owed = SDL_max(show->owed, TICKS_TO_SETTLE);
}

bool vr_show_draw(vr_show *show)
{
    return (show->renderer || vr_renderer_create(show->world, NULL, &show->renderer) == VR_OK) &&
           vr_cli_succeeded(show->world, vr_renderer_draw(show->renderer));
}

void vr_show_close(vr_show *show)
{
    free_world(show);
    free(show->name);
    free(show->log);
    *show = (vr_show){0};
}
