#include "nodes/time/time_dependent.h"

/* clang-format off */
#define TIME_SENSOR_FIELDS(F)                                 \
    VR_TIME_FIELDS(F)                                         \
    F(INOUT, SFTime,  cycleInterval,    "1", .range = "[0,)") \
    F(OUT,   SFTime,  cycleTime,        "0", .range = "[0,)") \
    F(OUT,   SFFloat, fraction_changed, "0")                  \
    F(OUT,   SFTime,  time,             "0", .range = "[0,)")
/* clang-format on */

typedef struct time_sensor {
    VR_NODE_MEMBERS(TIME_SENSOR_FIELDS)
    vr_run run;
    bool cycle_time_is_pending;
} time_sensor;

static bool finish(vr_node *node)
{
    const time_sensor *self = (time_sensor *)node;
    if (self->cycleInterval == 0 && self->enabled && self->loop)
        vr_node_warn(node, "its cycleInterval is 0, so it does not run; give the seconds that a cycle takes");
    return true;
}

/* Its first step waits until the events that were queued for that tick have come. */
static void initialize(vr_node *node)
{
    vr_node_set_awake(node, true);
}

static void advance_sensor(vr_node *node)
{
    time_sensor *self = (time_sensor *)node;
    vr_time_step step = vr_time_advance(node, &self->run, self->cycleInterval);
    if (!step.ran)
        return;
    if (step.new_cycle || self->cycle_time_is_pending) {
        self->cycle_time_is_pending = !vr_may_send(node, &self->cycleTime);
        VR_EMIT(self, cycleTime, step.cycle_start);
    }
    VR_EMIT(self, fraction_changed, (float)step.fraction);
    VR_EMIT(self, time, step.stopped ? self->run.shown_at : node->graph->now);
}

static bool accept_event(vr_node *node, const void *field, const void *value)
{
    time_sensor *self = (time_sensor *)node;
    if (field == &self->cycleInterval)
        return vr_node_version(node) >= VR_X3D_4_0 || !vr_time_is_running(node, &self->run);
    return vr_time_accept_event(node, &self->run, field, value);
}

static void receive(vr_node *node, const void *field)
{
    (void)field;
    vr_time_receive(node);
}

VR_NODE_TYPE(TimeSensor, time_sensor, TIME_SENSOR_FIELDS, .component = "Time",
             .is_a = "X3DTimeDependentNode|X3DSensorNode|X3DChildNode", .finish = finish,
             .initialize = initialize, .accept_event = accept_event, .receive = receive,
             .tick = advance_sensor, .events_processed = advance_sensor);
