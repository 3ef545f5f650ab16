/* A chaser answers each new destination with half a cosine that takes `duration`, and adds the answers up:
 * ISO/IEC 19775-1, 39.3.1. */
#include "nodes/followers/follower.h"

#include <string.h>

#define CHASER_FIELDS(F, ...) \
    VR_FOLLOWER_FIELDS(F, __VA_ARGS__) F(INIT, SFTime, duration, "1", .range = "[0,)")

/* Destinations that come closer together than this part of the duration count as one. */
enum { MOST_STEPS = 64 };

/* A change of destination that is still being answered. */
typedef struct destination_step {
    vr_followed from;
    double time;
} destination_step;

typedef struct chaser {
    VR_ARRAY(destination_step) steps; /* oldest first */
    vr_follower follower;
} chaser;

static chaser *chaser_state_of(const vr_node *node)
{
    return (chaser *)((char *)node + node->type->size) - 1;
}

static double duration_of(const vr_node *node)
{
    return *(const double *)vr_follower_field(node, VR_FOLLOWER_OWN);
}

static void forget_steps(const vr_node *node, double up_to)
{
    chaser *self = chaser_state_of(node);
    size_t done = 0;
    while (done < self->steps.count && self->steps.items[done].time <= up_to)
        vr_value_clear(vr_follower_type(node), &self->steps.items[done++].from);
    self->steps.count -= done;
    if (done > 0)
        memmove(self->steps.items, self->steps.items + done, self->steps.count * sizeof(destination_step));
}

static void rest(vr_node *node, const void *value)
{
    (void)value;
    forget_steps(node, INFINITY);
}

static bool head_for(vr_node *node)
{
    chaser *self = chaser_state_of(node);
    double now = node->graph->now;
    double duration = duration_of(node);
    if (!(duration > 0))
        return false;
    forget_steps(node, now - duration);
    if (self->steps.count == MOST_STEPS ||
        (self->steps.count > 0 && now - VR_LAST(self->steps).time < duration / MOST_STEPS))
        return true;
    if (!VR_PUSH(self->steps, (destination_step){.time = now}))
        return vr_out_of_memory(node->graph->log);
    vr_value_assign(vr_follower_type(node), &VR_LAST(self->steps).from, &self->follower.destination);
    return true;
}

static bool move(vr_node *node)
{
    chaser *self = chaser_state_of(node);
    double now = node->graph->now;
    double duration = duration_of(node);
    forget_steps(node, now - duration);
    size_t count = self->steps.count;
    if (count == 0)
        return false;
    vr_weighted terms[MOST_STEPS + 1];
    double answered = 1;
    for (size_t i = 0; i < count; i++) {
        double answer = (1 - cos(VR_PI * (now - self->steps.items[i].time) / duration)) / 2;
        terms[i] = (vr_weighted){&self->steps.items[i].from, answered - answer};
        answered = answer;
    }
    terms[count] = (vr_weighted){&self->follower.destination, answered};
    vr_follower_send_mean(node, terms, count + 1);
    return true;
}

static void dispose(vr_node *node)
{
    forget_steps(node, INFINITY);
    VR_FREE(chaser_state_of(node)->steps);
    vr_follower_dispose(node);
}

static const vr_follower_family family = {.rest = rest, .head_for = head_for, .move = move};

static bool finish(vr_node *node)
{
    vr_follower_finish(node, &family);
    return true;
}

#define CHASER_NODE(name, FIELDS) \
    typedef struct name {         \
        VR_NODE_MEMBERS(FIELDS)   \
        chaser state;             \
    } name

#define CHASER                                                                                         \
    .component = "Followers", .is_a = "X3DChaserNode|X3DFollowerNode|X3DChildNode", VR_FOLLOWER_HOOKS, \
    .finish = finish, .dispose = dispose

#define COLOR_FIELDS(F) VR_FOLLOW_COLOR(CHASER_FIELDS, F)
CHASER_NODE(color, COLOR_FIELDS);
VR_NODE_TYPE(ColorChaser, color, COLOR_FIELDS, CHASER);

#define COORDINATE_FIELDS(F) VR_FOLLOW_COORDINATE(CHASER_FIELDS, F)
CHASER_NODE(coordinate, COORDINATE_FIELDS);
VR_NODE_TYPE(CoordinateChaser, coordinate, COORDINATE_FIELDS, CHASER);

#define ORIENTATION_FIELDS(F) VR_FOLLOW_ORIENTATION(CHASER_FIELDS, F)
CHASER_NODE(orientation, ORIENTATION_FIELDS);
VR_NODE_TYPE(OrientationChaser, orientation, ORIENTATION_FIELDS, CHASER);

#define POSITION_FIELDS(F) VR_FOLLOW_POSITION(CHASER_FIELDS, F)
CHASER_NODE(position, POSITION_FIELDS);
VR_NODE_TYPE(PositionChaser, position, POSITION_FIELDS, CHASER);

#define POSITION_2D_FIELDS(F) VR_FOLLOW_POSITION_2D(CHASER_FIELDS, F)
CHASER_NODE(position_2d, POSITION_2D_FIELDS);
VR_NODE_TYPE(PositionChaser2D, position_2d, POSITION_2D_FIELDS, CHASER);

#define SCALAR_FIELDS(F) VR_FOLLOW_SCALAR(CHASER_FIELDS, F)
CHASER_NODE(scalar, SCALAR_FIELDS);
VR_NODE_TYPE(ScalarChaser, scalar, SCALAR_FIELDS, CHASER);

#define TEX_COORD_FIELDS(F) VR_FOLLOW_TEX_COORD(CHASER_FIELDS, F)
CHASER_NODE(tex_coord, TEX_COORD_FIELDS);
VR_NODE_TYPE(TexCoordChaser2D, tex_coord, TEX_COORD_FIELDS, CHASER);
