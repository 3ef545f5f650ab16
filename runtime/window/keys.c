/* A scene that takes keys gets them all, but for the player's own while Ctrl is held. */
#include "api/unpublished.h"
#include "window/play.h"

#include <math.h>

static const double frame = 1.0 / 60, slowest = 1.0 / 64, fastest = 64;
static const float glide_time = 0.6F, longest_transition = 60, turn_rate = 1.4F;

static void send_key(vr_play *play, const char *key, bool pressed)
{
    vr_user_input input = {.pressed = pressed};
    snprintf(input.key, sizeof input.key, "%s", key);
    vr_playback_input(&play->playback, input);
}

static void press_in_scene(vr_play *play, SDL_Scancode scancode, const char *key)
{
    snprintf(play->keyboard.sent[scancode], VR_KEY_NAME_SIZE, "%s", key);
    send_key(play, key, true);
}

/* NULL for a key that types text, or that scenes do not know. */
static const char *name_of(SDL_Keycode code)
{
    /* clang-format off */
    static const struct { SDL_Keycode code; const char *name; } names[] = {
        {SDLK_LEFT, "Left"}, {SDLK_RIGHT, "Right"}, {SDLK_UP, "Up"}, {SDLK_DOWN, "Down"},
        {SDLK_HOME, "Home"}, {SDLK_END, "End"}, {SDLK_PAGEUP, "PageUp"}, {SDLK_PAGEDOWN, "PageDown"},
        {SDLK_LSHIFT, "Shift"}, {SDLK_RSHIFT, "Shift"}, {SDLK_LCTRL, "Control"}, {SDLK_RCTRL, "Control"},
        {SDLK_LALT, "Alt"}, {SDLK_RALT, "Alt"}, {SDLK_RETURN, "Enter"}, {SDLK_KP_ENTER, "Enter"},
        {SDLK_BACKSPACE, "Backspace"}, {SDLK_DELETE, "Delete"}, {SDLK_TAB, "Tab"}, {SDLK_ESCAPE, "Escape"},
    };
    /* clang-format on */
    for (size_t i = 0; i < VR_COUNT_OF(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return code >= SDLK_F1 && code <= SDLK_F12 ? SDL_GetKeyName(code) : NULL;
}

static void give_to_scene(vr_play *play, SDL_Keysym key)
{
    const char *name = name_of(key.sym);
    if (name)
        press_in_scene(play, key.scancode, name);
    else if ((key.mod & KMOD_CTRL) && key.sym >= ' ' && key.sym < 0x7F) /* with Ctrl, no text follows */
        press_in_scene(play, key.scancode, (char[]){(char)key.sym, '\0'});
    else
        play->keyboard.typing = key.scancode;
}

void vr_play_take_text(vr_play *play, const char *text)
{
    vr_keyboard *keyboard = &play->keyboard;
    while (*text && !keyboard->drops_text && vr_play_viewer(play).takes_keys) {
        char character[5] = {*text++};
        for (size_t i = 1; i < 4 && ((unsigned char)*text & 0xC0U) == 0x80; i++)
            character[i] = *text++;
        if (*text ||
            keyboard->typing == SDL_SCANCODE_UNKNOWN) { /* an input method's text has no key to let go */
            send_key(play, character, true);
            send_key(play, character, false);
        } else {
            press_in_scene(play, keyboard->typing, character);
        }
    }
    keyboard->typing = SDL_SCANCODE_UNKNOWN;
}

static void seek_by(vr_play *play, double seconds)
{
    vr_play_seek(play,
                 (isnan(play->seek_goal) ? play->playback.time + play->unplayed : play->seek_goal) + seconds);
}

static void set_pace(vr_play *play, double speed, bool paused)
{
    vr_playback_set_pace(&play->playback, fmin(fastest, fmax(slowest, speed)), paused);
    vr_play_wake_bar(play);
}

/* False if the key is none of these. */
static bool work_clock(vr_play *play, SDL_Keysym key)
{
    const vr_playback *playback = &play->playback;
    double jump = key.mod & KMOD_SHIFT ? 10 : 1;
    switch (key.sym) {
    case SDLK_SPACE:
        set_pace(play, playback->speed, !playback->paused);
        return true;
    case SDLK_LEFT:
    case SDLK_RIGHT:
        seek_by(play, key.sym == SDLK_LEFT ? -jump : jump);
        return true;
    case SDLK_COMMA:
    case SDLK_PERIOD:
        set_pace(play, playback->speed, true);
        seek_by(play, key.sym == SDLK_COMMA ? -frame : frame);
        return true;
    case SDLK_HOME:
        vr_play_seek(play, 0);
        return true;
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
        set_pace(play, playback->speed / 2, playback->paused);
        return true;
    case SDLK_EQUALS:
    case SDLK_PLUS:
    case SDLK_KP_PLUS:
        set_pace(play, playback->speed * 2, playback->paused);
        return true;
    case SDLK_0:
        set_pace(play, 1, playback->paused);
        return true;
    default:
        return false;
    }
}

static void change_mode(vr_play *play)
{
    static const char *const names[] = {[VR_NAVIGATE_NONE] = "No navigation",
                                        [VR_NAVIGATE_EXAMINE] = "Examine",
                                        [VR_NAVIGATE_WALK] = "Walk",
                                        [VR_NAVIGATE_FLY] = "Fly"};
    unsigned allowed = vr_play_viewer(play).modes;
    vr_navigation_mode old = play->mode;
    do
        play->mode = (play->mode + 1) % VR_COUNT_OF(names);
    while (play->mode != old && !(allowed & 1U << play->mode));
    vr_play_notify(play, play->mode == old ? "%s: the scene allows nothing else" : "%s", names[play->mode]);
}

/* A glide runs on the scene's clock, so while that is paused the camera jumps. */
static void glide(vr_play *play, vr_motion_kind kind, float seconds)
{
    vr_playback_move(
        &play->playback,
        (vr_motion){.kind = kind,
                    .seconds = play->playback.paused ? 0 : seconds * (float)play->playback.speed});
}

static bool work_view(vr_play *play, SDL_Keysym key)
{
    switch (key.sym) {
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        glide(play, key.sym == SDLK_PAGEUP ? VR_MOTION_PREVIOUS_VIEWPOINT : VR_MOTION_NEXT_VIEWPOINT,
              longest_transition);
        vr_play_notify(play, "%s", vr_play_viewer(play).viewpoint);
        return true;
    case SDLK_v:
        glide(play, VR_MOTION_VIEW_ALL, glide_time);
        return true;
    case SDLK_r:
        glide(play, VR_MOTION_RESET, glide_time);
        return true;
    case SDLK_m:
        change_mode(play);
        return true;
    default:
        return false;
    }
}

static bool work_window(vr_play *play, SDL_Keysym key)
{
    switch (key.sym) {
    case SDLK_h:
    case SDLK_F1:
    case SDLK_SLASH:
    case SDLK_QUESTION:
        play->shows_help = !play->shows_help;
        return true;
    case SDLK_x:
        play->explains = !play->explains;
        return true;
    case SDLK_f:
    case SDLK_F11:
        vr_window_set_full(&play->window, !vr_window_is_full(&play->window));
        return true;
    case SDLK_F5:
        play->wants_reload = true;
        return true;
    case SDLK_q:
        play->is_done = true;
        return true;
    default:
        return false;
    }
}

/* Escape closes what lies over the scene, and only then counts as a key. */
static bool escape(vr_play *play)
{
    if (play->shows_help)
        play->shows_help = false;
    else if (*play->playback.error)
        play->playback.error[0] = '\0';
    else if (vr_window_is_full(&play->window))
        vr_window_set_full(&play->window, false);
    else
        return false;
    return true;
}

/* By their places on the keyboard, whatever its layout. */
static const struct {
    SDL_Scancode key;
    float right, up, forward, turn;
} steering_keys[] = {
    {SDL_SCANCODE_W, 0, 0, 1, 0},     {SDL_SCANCODE_S, 0, 0, -1, 0},    {SDL_SCANCODE_A, -1, 0, 0, 0},
    {SDL_SCANCODE_D, 1, 0, 0, 0},     {SDL_SCANCODE_E, 0, 1, 0, 0},     {SDL_SCANCODE_C, 0, -1, 0, 0},
    {SDL_SCANCODE_UP, 0, 0, 1, 0},    {SDL_SCANCODE_DOWN, 0, 0, -1, 0}, {SDL_SCANCODE_LEFT, 0, 0, 0, -1},
    {SDL_SCANCODE_RIGHT, 0, 0, 0, 1},
};

static bool travels(const vr_play *play)
{
    return play->mode == VR_NAVIGATE_WALK || play->mode == VR_NAVIGATE_FLY;
}

static bool start_steering(vr_play *play, SDL_Scancode scancode)
{
    for (size_t i = 0; travels(play) && i < VR_COUNT_OF(steering_keys); i++)
        if (steering_keys[i].key == scancode)
            play->keyboard.steering[scancode] = true;
    return play->keyboard.steering[scancode];
}

bool vr_play_steer(vr_play *play, float seconds)
{
    const float points_for_full_pace = 100;
    if (!travels(play))
        return false;
    vr_motion motion = {.kind = play->mode == VR_NAVIGATE_WALK ? VR_MOTION_WALK : VR_MOTION_FLY,
                        .seconds = seconds};
    float pace = SDL_GetModState() & KMOD_SHIFT ? 6 : 2;
    float turn = 0;
    bool is_steered = play->mouse.drag == VR_DRAG_SLIDE;
    if (is_steered) {
        turn = (play->mouse.at.x - play->mouse.pressed_at.x) / points_for_full_pace / 2;
        motion.z = (play->mouse.pressed_at.y - play->mouse.at.y) / points_for_full_pace * pace;
    }
    for (size_t i = 0; i < VR_COUNT_OF(steering_keys); i++) {
        if (!play->keyboard.steering[steering_keys[i].key])
            continue;
        is_steered = true;
        motion.x += steering_keys[i].right * pace;
        motion.y += steering_keys[i].up * pace;
        motion.z += steering_keys[i].forward * pace;
        turn += steering_keys[i].turn;
    }
    /* One more step, of no length, finishes a fall and tells a Collision that the push is over. */
    if (!is_steered && !play->keyboard.was_steered && !vr_play_viewer(play).falling)
        return false;
    play->keyboard.was_steered = is_steered;
    if (turn != 0)
        vr_playback_move(&play->playback,
                         (vr_motion){.kind = VR_MOTION_LOOK, .x = turn * turn_rate * seconds});
    vr_playback_move(&play->playback, motion);
    return true;
}

static bool may_repeat(SDL_Keycode code)
{
    return code == SDLK_LEFT || code == SDLK_RIGHT || code == SDLK_COMMA || code == SDLK_PERIOD;
}

/* Under a layout such as the Russian or the Greek one, a key stands for what a US keyboard has in its place.
 */
static SDL_Keysym as_latin(SDL_Keysym key)
{
    enum { FIRST_NON_LATIN = 0x370 };
    if (key.sym != SDLK_UNKNOWN && (key.sym < FIRST_NON_LATIN || (key.sym & SDLK_SCANCODE_MASK)))
        return key;
    if (key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        key.sym = SDLK_a + (SDL_Keycode)(key.scancode - SDL_SCANCODE_A);
    else if (key.scancode == SDL_SCANCODE_COMMA || key.scancode == SDL_SCANCODE_PERIOD)
        key.sym = key.scancode == SDL_SCANCODE_COMMA ? SDLK_COMMA : SDLK_PERIOD;
    return key;
}

static vr_deck_step step_of_key(SDL_Keysym key, bool scene_listens)
{
    switch (key.sym) {
    case SDLK_RIGHT:
    case SDLK_DOWN:
    case SDLK_PAGEDOWN:
        return VR_STEP_NEXT;
    case SDLK_SPACE:
        return key.mod & KMOD_SHIFT ? VR_STEP_PREVIOUS : VR_STEP_NEXT;
    case SDLK_LEFT:
    case SDLK_UP:
    case SDLK_PAGEUP:
        return VR_STEP_PREVIOUS;
    case SDLK_HOME:
    case SDLK_END:
        return scene_listens ? VR_NO_STEP : key.sym == SDLK_HOME ? VR_STEP_FIRST : VR_STEP_LAST;
    default:
        return VR_NO_STEP;
    }
}

/* The keys that step are not the scene's too, or a deck with a KeySensor of its own would step twice. A
 * remote control's other button sends F5 and Escape, so those do no harm. */
static bool work_presentation(vr_play *play, SDL_Keysym key, bool is_repeat, bool scene_listens)
{
    vr_deck_step step = step_of_key(key, scene_listens);
    if (step != VR_NO_STEP && vr_world_first_player(play->playback.world, false).index != 0) {
        vr_play_step(play, step);
        return true;
    }
    bool is_window_key = key.sym == SDLK_q || key.sym == SDLK_f || key.sym == SDLK_F11;
    if (key.sym == SDLK_F5)
        vr_window_set_full(&play->window, true);
    return is_window_key && (!scene_listens || (key.mod & KMOD_CTRL)) &&
           (is_repeat || work_window(play, key));
}

void vr_play_take_key(vr_play *play, const SDL_KeyboardEvent *event)
{
    vr_keyboard *keyboard = &play->keyboard;
    SDL_Keysym key = as_latin(event->keysym);
    if (event->state == SDL_RELEASED) {
        keyboard->steering[key.scancode] = false;
        if (*keyboard->sent[key.scancode])
            send_key(play, keyboard->sent[key.scancode], false);
        keyboard->sent[key.scancode][0] = '\0';
        return;
    }

    bool scene_listens = vr_play_viewer(play).takes_keys;
    bool is_ours = key.sym == SDLK_ESCAPE && escape(play);
    if (!is_ours && vr_play_presents(play))
        is_ours = work_presentation(play, key, event->repeat, scene_listens);
    else if (!is_ours && (!scene_listens || (key.mod & KMOD_CTRL)))
        is_ours = start_steering(play, key.scancode) || (event->repeat && !may_repeat(key.sym)) ||
                  work_clock(play, key) || work_view(play, key) || work_window(play, key);
    keyboard->drops_text = is_ours;
    if (!is_ours && scene_listens)
        give_to_scene(play, key);
}
