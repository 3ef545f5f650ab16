#include "nodes/hanim/motion.h"

#include <string.h>

/* clang-format off */
#define MOTION_FIELDS(F)                                           \
    VR_HANIM_NAME_FIELDS(F)                                        \
    F(INOUT, SFString, channels,        "\"\"")                    \
    F(INOUT, MFBool,   channelsEnabled, "[]")                      \
    F(INOUT, SFString, joints,          "\"\"")                    \
    F(INOUT, MFFloat,  values,          "[]")                      \
    F(INOUT, SFBool,   enabled,         "TRUE")                    \
    F(INOUT, SFBool,   loop,            "FALSE")                   \
    F(INOUT, SFTime,   frameDuration,   "0.1", .range = "(0,)")    \
    F(INOUT, SFInt32,  frameIncrement,  "1")                       \
    F(INOUT, SFInt32,  frameIndex,      "0",   .range = "[0,)")    \
    F(INOUT, SFInt32,  startFrame,      "0",   .range = "[0,)")    \
    F(INOUT, SFInt32,  endFrame,        "0",   .range = "[0,)")    \
    F(INOUT, SFInt32,  loa,             "-1",  .range = "[-1,4]")  \
    F(IN,    SFBool,   next,            "FALSE")                   \
    F(IN,    SFBool,   previous,        "FALSE")                   \
    F(OUT,   SFTime,   cycleTime,       "0")                       \
    F(OUT,   SFTime,   elapsedTime,     "0")                       \
    F(OUT,   SFInt32,  frameCount,      "0")
/* clang-format on */

typedef struct motion {
    VR_NODE_MEMBERS(MOTION_FIELDS)
    VR_ARRAY(uint8_t) kinds;  /* of each channel */
    VR_ARRAY(size_t) groups;  /* where each joint's channels start */
    double started, frame_at; /* when it began to play, and when its frame came due */
    uint32_t steps;
    vr_dependent *dependents;
} motion;

/* Moves `at` to the next word and gives its length, which is 0 at the end. */
static size_t find_word(const char **at)
{
    static const char separators[] = " \t\r\n,\"";
    *at += strspn(*at, separators);
    return strcspn(*at, separators);
}

uint64_t vr_hanim_joint_key(const char *name, size_t length)
{
    uint64_t key = 0;
    for (size_t i = 0; i < length; i++)
        if (name[i] != '_')
            key = vr_hash_number(key, (unsigned char)name[i] | 0x20U);
    return key | 1U;
}

static uint8_t channel_kind(const motion *self, const char *word, size_t length)
{
    static const char names[VR_CHANNEL_KINDS][10] = {"Xposition", "Yposition", "Zposition",
                                                     "Xrotation", "Yrotation", "Zrotation"};
    uint8_t kind = 0;
    while (kind < VR_CHANNEL_KINDS &&
           vr_hanim_joint_key(word, length) != vr_hanim_joint_key(names[kind], strlen(names[kind])))
        kind++;
    if (kind == VR_CHANNEL_KINDS)
        vr_node_warn(&self->base,
                     "the channel \"%.*s\" is ignored; use Xposition to Zposition and Xrotation to Zrotation",
                     (int)vr_min_size(length, 40), word);
    return kind;
}

/* Each number starts the channels of the next joint. */
static bool read_channels(vr_node *node)
{
    motion *self = (motion *)node;
    self->kinds.count = self->groups.count = 0;
    const char *at = vr_chars(self->channels);
    for (size_t length; (length = find_word(&at)) > 0; at += length) {
        bool is_number = *at >= '0' && *at <= '9';
        if (!(is_number ? VR_PUSH(self->groups, self->kinds.count)
                        : VR_PUSH(self->kinds, channel_kind(self, at, length))))
            return vr_out_of_memory(node->graph->log);
    }
    return true;
}

static int32_t count_frames(const motion *self)
{
    return self->kinds.count > 0 ? (int32_t)vr_min_size(self->values.count / self->kinds.count, INT32_MAX)
                                 : 0;
}

/* Moves that many frames on. False if it stopped at an end, as it does unless it wraps. */
static bool step_frames(motion *self, double frames, bool wraps)
{
    double count = count_frames(self);
    if (count == 0)
        return false;
    double last = self->endFrame > 0 ? fmin(self->endFrame, count - 1) : count - 1;
    double first = fmin(fmax(self->startFrame, 0), last);
    double wanted = fmin(fmax(self->frameIndex, first), last) + frames;
    bool is_past = wanted < first || wanted > last;
    if (is_past && wraps) {
        double length = last - first + 1;
        wanted = first + fmod(fmod(wanted - first, length) + length, length);
        VR_EMIT(self, cycleTime, self->base.graph->now);
    }
    VR_EMIT(self, frameIndex, (int32_t)fmin(fmax(wanted, first), last));
    self->steps++;
    vr_dependents_notify(self->dependents, false);
    return wraps || !is_past;
}

static bool can_play(const motion *self)
{
    return self->enabled && self->frameIncrement != 0 && self->frameDuration > 0 && count_frames(self) > 0;
}

static void start_or_stop(motion *self)
{
    bool was_playing = self->base.flags & VR_NODE_AWAKE;
    vr_node_set_awake(&self->base, can_play(self));
    if (can_play(self) && !was_playing) {
        self->started = self->frame_at = self->base.graph->now;
        VR_EMIT(self, cycleTime, self->started);
        step_frames(self, 0, false);
    }
}

static void initialize(vr_node *node)
{
    motion *self = (motion *)node;
    VR_EMIT(self, frameCount, count_frames(self));
    start_or_stop(self);
}

static void tick(vr_node *node)
{
    motion *self = (motion *)node;
    double now = node->graph->now;
    /* The clock is good to a fraction of a microsecond. */
    double due = fmin(floor((now - self->frame_at + 1e-6) / self->frameDuration), INT32_MAX);
    if (!(due >= 1))
        return;
    self->frame_at = fmin(now, self->frame_at + due * self->frameDuration);
    VR_EMIT(self, elapsedTime, now - self->started);
    if (!step_frames(self, due * self->frameIncrement, self->loop))
        vr_node_set_awake(node, false);
}

static void receive(vr_node *node, const void *field)
{
    motion *self = (motion *)node;
    if (field == &self->next || field == &self->previous) {
        double stride = self->frameIncrement != 0 ? self->frameIncrement : 1;
        if (*(const bool *)field)
            step_frames(self, field == &self->next ? stride : -stride, true);
        return;
    }
    if (field == &self->channels)
        read_channels(node);
    if (count_frames(self) != self->frameCount)
        VR_EMIT(self, frameCount, count_frames(self));
    self->steps += field == &self->frameIndex;
    vr_dependents_notify(self->dependents, field == &self->channels || field == &self->joints);
    start_or_stop(self);
}

static void dispose(vr_node *node)
{
    motion *self = (motion *)node;
    vr_dependents_dismiss(&self->dependents);
    VR_FREE(self->kinds);
    VR_FREE(self->groups);
}

VR_NODE_TYPE(HAnimMotion, motion, MOTION_FIELDS, .component = "HAnim", .container = "motions",
             .finish = read_channels, .initialize = initialize, .receive = receive, .tick = tick,
             .dispose = dispose);

bool vr_motion_bind(vr_motion_binding *binding, const vr_node *node, const vr_map *joints,
                    vr_dependencies *dependencies, vr_node *dependent)
{
    motion *self = vr_node_as(node, vr_type_HAnimMotion());
    if (!self)
        return true;
    binding->motion = &self->base;
    const char *at = vr_chars(self->joints);
    for (size_t i = 0, length; i < self->groups.count && (length = find_word(&at)) > 0; i++, at += length) {
        const vr_map_slot *found = vr_map_find(joints, vr_hanim_joint_key(at, length));
        size_t first = self->groups.items[i];
        size_t end = i + 1 < self->groups.count ? self->groups.items[i + 1] : self->kinds.count;
        if (found && !VR_PUSH(binding->tracks, (vr_motion_track){found->pointer, first, end - first}))
            return false;
        if (!found && strncmp(at, "IGNORED", length) != 0)
            vr_node_warn(&self->base,
                         "the humanoid has no joint named \"%.*s\", so its channels are skipped; "
                         "write IGNORED if that is meant",
                         (int)vr_min_size(length, 40), at);
    }
    return vr_dependencies_add(dependencies, dependent, &self->dependents);
}

/* Angles are in degrees, and each turns the axes of those after it. */
static void pose_joint(const motion *self, const float *frame, vr_motion_track track)
{
    vr_hanim_joint *joint = track.joint;
    float place[3] = {joint->translation.x, joint->translation.y, joint->translation.z};
    vr_quat turn = {0, 0, 0, 1};
    bool moves = false;
    bool turns = false;
    for (size_t i = track.first; i < track.first + track.count; i++) {
        uint8_t kind = self->kinds.items[i];
        if (kind == VR_CHANNEL_KINDS || (i < self->channelsEnabled.count && !self->channelsEnabled.items[i]))
            continue;
        if (kind < VR_X_ROTATION) {
            place[kind] = frame[i];
            moves = true;
            continue;
        }
        vr_vec3 axis = {kind == VR_X_ROTATION, kind == VR_X_ROTATION + 1, kind == VR_X_ROTATION + 2};
        turn = vr_quat_mul(turn, vr_quat_of((vr_rotation){axis, frame[i] * (VR_PI_F / 180)}));
        turns = true;
    }
    vr_node *node = &joint->base;
    vr_rotation rotation = vr_rotation_of(turn);
    if (moves)
        vr_deliver(node, vr_node_field_at(node, &joint->translation),
                   &(vr_vec3){place[0], place[1], place[2]});
    if (turns)
        vr_deliver(node, vr_node_field_at(node, &joint->rotation), &rotation);
}

void vr_motion_pose_joints(vr_motion_binding *binding)
{
    const motion *self = (const motion *)binding->motion;
    if (!self || binding->shown == self->steps || count_frames(self) == 0)
        return;
    binding->shown = self->steps;
    size_t frame =
        vr_min_size(self->frameIndex > 0 ? (size_t)self->frameIndex : 0, (size_t)count_frames(self) - 1);
    for (size_t i = 0; i < binding->tracks.count; i++)
        pose_joint(self, self->values.items + frame * self->kinds.count, binding->tracks.items[i]);
}
