/* VobSwitch. Its clock and events run in the cascade; its picture catches up with them when it is wanted. */
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

/* clang-format off */
#define SWITCH_FIELDS(F)                         \
    VR_ANIMATOR_FIELDS_AS(F, "\"ease\"")         \
    F(INOUT, SFInt32, whichChoice,      "-1")    \
    F(INOUT, SFTime,  duration,         "0.5")   \
    F(IN,    SFBool,  next,             "FALSE") \
    F(IN,    SFBool,  previous,         "FALSE") \
    F(INOUT, SFBool,  loop,             "FALSE") \
    F(INOUT, SFBool,  animateChanges,   "FALSE") \
    F(OUT,   SFBool,  isActive,         "FALSE") \
    F(OUT,   SFFloat, fraction_changed, "0")
/* clang-format on */

/* Times near the present are only this exact. */
#define TIME_GRAIN 5e-7

/* From so many interruptions on, the changes are a stream. */
enum { CHANGES_IN_A_STREAM = 3 };

/* One transition. It keeps the duration and easing that it started with. */
typedef struct leg {
    int32_t choice;
    double start, duration;
    vr_easing easing;
    uint32_t changes; /* how many in a row have each interrupted the one before, under animateChanges */
} leg;

typedef struct vob_switch {
    VR_NODE_MEMBERS(SWITCH_FIELDS)
    vr_animator *animator;
    leg latest, shown;
    bool is_behind; /* the picture has yet to turn to the latest */
    bool is_running;
} vob_switch;

static float progress(const leg *of, double now)
{
    double elapsed = now - of->start;
    return elapsed < of->duration - TIME_GRAIN ? (float)(elapsed / of->duration) : 1;
}

static void set_out(vob_switch *self, int32_t choice)
{
    self->latest = (leg){choice, self->base.graph->now, self->duration > 0 ? self->duration : 0,
                         vr_player_easing(&self->base), 0};
    self->is_behind = self->is_running = true;
    vr_node_set_awake(&self->base, true);
}

/* In a stream each transition gets only its first moments. So it must not ease in or make newcomers wait, or
 * the picture would lag far behind and they would never show. */
static void follow_change(vob_switch *self)
{
    float reached = progress(&self->shown, self->base.graph->now);
    uint32_t changes = reached < 1 ? self->shown.changes + (self->shown.changes < CHANGES_IN_A_STREAM) : 0;
    set_out(self, self->shown.choice);
    self->latest.changes = changes;
    if (changes == CHANGES_IN_A_STREAM && reached < 0.5f)
        self->latest.easing = (vr_easing){.kind = VR_EASING_LINEAR};
}

static vr_vob_clock go_along(vr_animator *animator, const leg *along, double now)
{
    animator->chosen[VR_DESTINATION] = along->choice < 0 ? VR_NONE : (uint32_t)along->choice;
    vr_vob_clock clock = vr_animator_clock(animator, progress(along, now), along->easing);
    clock.enter_at = along->changes == CHANGES_IN_A_STREAM ? 0 : clock.enter_at;
    return clock;
}

static bool seek(vr_animator *animator, const leg *along, double now, bool hold)
{
    vr_vob_clock clock = go_along(animator, along, now);
    return vr_animator_seek(animator, &clock, hold);
}

static bool is_rearranged(const vr_animator *animator)
{
    const vr_vob_view *view = vr_animator_view(animator, VR_DESTINATION);
    return view && vr_vob_view_is_held(view);
}

/* From rest, the scene that is left stays live. Otherwise the picture is frozen. */
static bool start_transition(vob_switch *self)
{
    vr_animator *animator = self->animator;
    leg before = self->shown;
    self->shown = self->latest;
    self->is_behind = false;
    vr_vob_clock clock = go_along(animator, &before, self->latest.start);
    bool is_outdated;
    if (!vr_animator_seek_as_shown(animator, &clock, &is_outdated))
        return false;
    bool goes_on = animator->chosen[VR_DESTINATION] == (uint32_t)self->latest.choice;
    if (clock.t < 1 || goes_on || is_outdated)
        return vr_animator_freeze(animator, before.duration, self->latest.duration);
    vr_animator_thaw(animator);
    animator->chosen[VR_SOURCE] = animator->chosen[VR_DESTINATION];
    return true;
}

static bool play_by_choice(vr_animator *animator)
{
    vob_switch *self = (vob_switch *)animator->node;
    double now = self->base.graph->now;
    animator->holds_shapes = self->animateChanges;
    vr_vob_view *shown = vr_animator_view(animator, VR_DESTINATION);
    if (self->animateChanges && shown && vr_vob_view_notice_changes(shown) && !self->is_behind) {
        follow_change(self);
        vr_node_request_events_processed(&self->base);
    }
    if (!self->is_behind) {
        if (!seek(animator, &self->shown, now, true))
            return false;
        if (!is_rearranged(animator))
            return true;
        set_out(self, self->shown.choice);
        vr_node_request_events_processed(&self->base);
    }
    return start_transition(self) && seek(animator, &self->shown, now, false);
}

static void events_processed(vr_node *node)
{
    vob_switch *self = (vob_switch *)node;
    vr_animator_check(node);
    if (self->whichChoice != self->latest.choice) {
        /* Only a switch that is not shown falls so far behind. */
        if (self->is_behind && self->latest.start < node->graph->now && node->graph->scene)
            vr_animator_catch_up(node);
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
    vr_player_easing(node);
    return true;
}

/* From no scene, it steps to the first or the last. */
static void step(vob_switch *self, int32_t by)
{
    int32_t count = (int32_t)self->children.count;
    int32_t choice = (self->whichChoice < 0       ? -1
                      : self->whichChoice < count ? self->whichChoice
                                                  : count) +
                     by;
    if (self->loop && (choice < 0 || choice >= count))
        choice = by > 0 ? 0 : count - 1;
    if (choice >= 0 && choice < count)
        vr_deliver(&self->base, vr_node_field_at(&self->base, &self->whichChoice), &choice);
}

static void receive(vr_node *node, const void *field)
{
    vob_switch *self = (vob_switch *)node;
    if (field == &self->whichChoice)
        vr_node_request_events_processed(node);
    else if ((field == &self->next || field == &self->previous) && *(const bool *)field)
        step(self, field == &self->next ? 1 : -1);
    else
        vr_group_receive(node, field);
}

static const vr_animator_role animator_role = VR_ANIMATOR_ROLE(vob_switch, play_by_choice);
static const vr_role role = {.director = &animator_role.director};

VR_NODE_TYPE(VobSwitch, vob_switch, SWITCH_FIELDS, VR_VOB_GROUP, .finish = finish,
             .initialize = vr_node_request_events_processed, .receive = receive,
             .tick = vr_node_request_events_processed, .events_processed = events_processed,
             .dispose = vr_animator_dispose, .role = &role);
