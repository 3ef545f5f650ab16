/* VobSwitch. Its clock and events run in the cascade; its picture catches up with them when it is wanted. */
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

/* clang-format off */
#define SWITCH_FIELDS(F)                             \
    VR_PLAYER_FIELDS(F)                              \
    F(INOUT, SFInt32,  whichChoice,      "-1")       \
    F(INOUT, SFTime,   duration,         "0.5")      \
    F(INOUT, SFString, easing,           "\"ease\"") \
    F(OUT,   SFBool,   isActive,         "FALSE")    \
    F(OUT,   SFFloat,  fraction_changed, "0")
/* clang-format on */

/* Times near the present are only this exact. */
#define TIME_GRAIN 5e-7

/* One transition. It keeps the duration and easing that it started with. */
typedef struct leg {
    int32_t choice;
    double start, duration;
    vr_easing easing;
} leg;

typedef struct vob_switch {
    VR_NODE_MEMBERS(SWITCH_FIELDS)
    vr_player *player;
    leg latest, shown;
    bool is_behind; /* the picture has yet to turn to the latest */
    bool is_running;
} vob_switch;

vr_easing vr_switch_easing(const vr_node *node)
{
    const char *name = vr_chars(((const vob_switch *)node)->easing);
    if (vr_same_letters(name, "linear"))
        return VR_EASING_LINEAR;
    if (vr_same_letters(name, "spring"))
        return VR_EASING_SPRING;
    if (!vr_same_letters(name, "ease"))
        vr_node_warn(node,
                     "easing \"%s\" is unknown, so \"ease\" is used; try \"ease\", \"linear\" or \"spring\"",
                     name);
    return VR_EASING_EASE;
}

static float progress(const leg *of, double now)
{
    double elapsed = now - of->start;
    return elapsed < of->duration - TIME_GRAIN ? (float)(elapsed / of->duration) : 1;
}

static void set_out(vob_switch *self, int32_t choice)
{
    self->latest = (leg){choice, self->base.graph->now, self->duration > 0 ? self->duration : 0,
                         vr_switch_easing(&self->base)};
    self->is_behind = self->is_running = true;
    vr_node_set_awake(&self->base, true);
}

static vr_vob_clock go_along(vr_player *player, const leg *along, double now)
{
    player->chosen[VR_DESTINATION] = along->choice < 0 ? VR_NONE : (uint32_t)along->choice;
    return vr_player_clock(player, progress(along, now), along->easing);
}

static bool seek(vr_player *player, const leg *along, double now, bool hold)
{
    vr_vob_clock clock = go_along(player, along, now);
    return vr_player_seek(player, &clock, hold);
}

static bool is_rearranged(const vr_player *player)
{
    const vr_vob_view *view = vr_player_view(player, VR_DESTINATION);
    return view && vr_vob_view_is_held(view);
}

/* From rest, the scene that is left stays live. Otherwise the picture is frozen. */
static bool turn(vob_switch *self)
{
    vr_player *player = self->player;
    leg before = self->shown;
    self->shown = self->latest;
    self->is_behind = false;
    vr_vob_clock clock = go_along(player, &before, self->latest.start);
    bool is_outdated;
    if (!vr_player_seek_as_shown(player, &clock, &is_outdated))
        return false;
    bool goes_on = player->chosen[VR_DESTINATION] == (uint32_t)self->latest.choice;
    if (clock.t < 1 || goes_on || is_outdated)
        return vr_player_freeze(player, before.duration, self->latest.duration);
    vr_player_thaw(player);
    player->chosen[VR_SOURCE] = player->chosen[VR_DESTINATION];
    return true;
}

static bool play(vr_player *player)
{
    vob_switch *self = (vob_switch *)player->node;
    double now = self->base.graph->now;
    if (!self->is_behind) {
        if (!seek(player, &self->shown, now, true))
            return false;
        if (!is_rearranged(player))
            return true;
        set_out(self, self->shown.choice);
        vr_node_request_settle(&self->base);
    }
    return turn(self) && seek(player, &self->shown, now, false);
}

static void settle(vr_node *node)
{
    vob_switch *self = (vob_switch *)node;
    vr_player_check(node);
    if (self->whichChoice != self->latest.choice) {
        /* Only a switch that is not shown falls so far behind. */
        if (self->is_behind && self->latest.start < node->graph->now && node->graph->scene)
            vr_player_catch_up(node);
        set_out(self, self->whichChoice);
    }
    float t = progress(&self->latest, node->graph->now);
    if (self->isActive != (t < 1))
        VR_EMIT(self, isActive, t < 1);
    if (self->is_running)
        VR_EMIT(self, fraction_changed, t);
    /* An output that has sent in this tick already makes up for it in the next. */
    self->is_running = t < 1 || (self->is_running && self->fraction_changed != 1);
    vr_node_set_awake(node, self->is_running || self->isActive);
}

static bool finish(vr_node *node)
{
    vob_switch *self = (vob_switch *)node;
    self->latest = self->shown = (leg){.choice = self->whichChoice, .start = -INFINITY};
    vr_switch_easing(node);
    return true;
}

static void receive(vr_node *node, const void *field)
{
    if (field == &((vob_switch *)node)->whichChoice)
        vr_node_request_settle(node);
    else
        vr_group_receive(node, field);
}

static const vr_player_role player_role = VR_PLAYER_ROLE(vob_switch, play);
static const vr_role role = {.director = &player_role.director};

VR_NODE_TYPE(VobSwitch, vob_switch, SWITCH_FIELDS, VR_VOB_GROUP, .finish = finish,
             .initialize = vr_node_request_settle, .receive = receive, .tick = vr_node_request_settle,
             .settle = settle, .dispose = vr_player_dispose, .role = &role);
