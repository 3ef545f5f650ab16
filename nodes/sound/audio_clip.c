#include "nodes/sound/sound.h"
#include "nodes/time/time_dependent.h"

/* clang-format off */
#define AUDIO_CLIP_FIELDS(F)                                          \
    VR_TIME_FIELDS(F)                                                 \
    F(INOUT, MFString, url,                  "[]")                    \
    F(INOUT, SFBool,   load,                 "TRUE")                  \
    F(INOUT, SFTime,   autoRefresh,          "0",    .range = "[0,)") \
    F(INOUT, SFTime,   autoRefreshTimeLimit, "3600", .range = "[0,)") \
    F(INOUT, SFFloat,  gain,                 "1")                     \
    F(INOUT, SFFloat,  pitch,                "1",    .range = "(0,)") \
    F(OUT,   SFTime,   duration_changed,     "-1",   .range = "[-1,)")
/* clang-format on */

typedef struct audio_clip {
    VR_NODE_MEMBERS(AUDIO_CLIP_FIELDS)
    vr_run run;
    vr_sound_samples *recording;
    uint64_t memory; /* held against the quota */
    double fraction;
} audio_clip;

static double duration(const audio_clip *self)
{
    return self->recording ? (double)self->recording->frames / self->recording->rate : -1;
}

static void advance_clip(vr_node *node)
{
    audio_clip *self = (audio_clip *)node;
    vr_time_step step = vr_time_advance(node, &self->run, self->pitch > 0 ? duration(self) / self->pitch : 0);
    if (step.ran)
        self->fraction = step.fraction;
}

static void drop_recording(audio_clip *self)
{
    vr_return_memory(&self->base.graph->quotas, self->memory);
    self->memory = 0;
    vr_sound_samples_release(self->recording);
    self->recording = NULL;
}

static void load_clip(vr_node *node)
{
    audio_clip *self = (audio_clip *)node;
    vr_graph *graph = node->graph;
    drop_recording(self);
    if (self->load && graph->log->fault < VR_FAULT_LIMIT)
        self->recording = vr_sound_samples_load(node, &self->url);
    if (self->recording &&
        !vr_hold_memory(&graph->quotas, &self->memory,
                        self->recording->frames * self->recording->channels * sizeof(int16_t), graph->log,
                        node->place))
        drop_recording(self);
    if (self->recording || self->duration_changed >= 0)
        VR_EMIT(self, duration_changed, duration(self));
    advance_clip(node);
}

static bool accept_event(vr_node *node, const void *field, const void *value)
{
    audio_clip *self = (audio_clip *)node;
    return !(field == &self->pitch && self->run.active) &&
           vr_time_accept_event(node, &self->run, field, value);
}

static void receive(vr_node *node, const void *field)
{
    const audio_clip *self = (audio_clip *)node;
    if (field == &self->url || (field == &self->load && self->load != (self->recording != NULL)))
        load_clip(node);
    else
        vr_time_receive(node);
}

static void dispose(vr_node *node)
{
    drop_recording((audio_clip *)node);
}

vr_clip_playback vr_audio_clip_playback(const vr_node *source)
{
    const audio_clip *self = vr_node_as(source, vr_type_AudioClip());
    if (!self || !self->run.active || self->run.paused)
        return (vr_clip_playback){0};
    return (vr_clip_playback){self->recording, self->fraction, self->pitch, self->gain, self->loop};
}

VR_NODE_TYPE(AudioClip, audio_clip, AUDIO_CLIP_FIELDS, .component = "Sound", .container = "source",
             .is_a = "X3DSoundSourceNode|X3DTimeDependentNode|X3DChildNode|X3DUrlObject",
             .missing = "formats other than WAV, autoRefresh", .initialize = load_clip,
             .accept_event = accept_event, .receive = receive, .tick = advance_clip,
             .events_processed = advance_clip, .dispose = dispose);
