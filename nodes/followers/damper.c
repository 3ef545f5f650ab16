/* A damper is `order` filters in series, each of which closes in on the one before it as e to the -t/tau:
 * ISO/IEC 19775-1, 39.3.2. They are solved exactly, so the frame rate has no say in the path. */
#include "nodes/followers/follower.h"

/* clang-format off */
#define DAMPER_FIELDS(F, ...)                               \
    VR_FOLLOWER_FIELDS(F, __VA_ARGS__)                      \
    F(INIT,  SFInt32, order,     "3", .range = "[0,5]")     \
    F(INOUT, SFTime,  tau,       "0.3", .range = "[0,)")    \
    F(INOUT, SFFloat, tolerance, "-1")
/* clang-format on */

enum { ORDER_ROW = VR_FOLLOWER_OWN, TAU_ROW, TOLERANCE_ROW };
enum { MOST_FILTERS = 5 };

typedef struct damper {
    vr_followed filters[MOST_FILTERS];
    double time; /* that the filters stand at */
    double headed_at;
    vr_follower follower;
} damper;

static damper *damper_state_of(const vr_node *node)
{
    return (damper *)((char *)node + node->type->size) - 1;
}

/* 0 if it passes its input straight on. */
static size_t filter_count(const vr_node *node)
{
    int32_t order = *(const int32_t *)vr_follower_field(node, ORDER_ROW);
    double tau = *(const double *)vr_follower_field(node, TAU_ROW);
    return order > 0 && tau > 0 ? vr_min_size((size_t)order, MOST_FILTERS) : 0;
}

static void rest(vr_node *node, const void *value)
{
    for (size_t i = 0; i < MOST_FILTERS; i++)
        vr_value_assign(vr_follower_type(node), &damper_state_of(node)->filters[i], value);
}

/* What a filter holds now came from those before it, in Poisson's proportions, and the rest from the input.
 */
static void advance_filters(vr_node *node)
{
    damper *self = damper_state_of(node);
    double taus = (node->graph->now - self->time) / *(const double *)vr_follower_field(node, TAU_ROW);
    self->time = node->graph->now;
    if (!self->follower.moving || !(taus > 0))
        return;
    taus = fmin(taus, 100);
    for (size_t filter = filter_count(node); filter-- > 0;) {
        vr_weighted terms[MOST_FILTERS + 1];
        double weight = exp(-taus);
        double left = 1;
        for (size_t back = 0; back <= filter; back++) {
            terms[back] = (vr_weighted){&self->filters[filter - back], weight};
            left -= weight;
            weight *= taus / (double)(back + 1);
        }
        terms[filter + 1] = (vr_weighted){&self->follower.destination, left};
        vr_follower_mean(node, &self->filters[filter], terms, filter + 2);
    }
}

static bool head_for(vr_node *node)
{
    advance_filters(node);
    damper_state_of(node)->headed_at = node->graph->now;
    return filter_count(node) > 0;
}

static bool are_close(vr_type type, const vr_followed *a, const vr_followed *b, float tolerance)
{
    vr_list first = vr_value_items(type, a);
    vr_list second = vr_value_items(type, b);
    if (type == VR_SFRotation) {
        vr_quat undo = vr_quat_inverse(vr_quat_of(*(const vr_rotation *)first.items));
        return vr_rotation_of(vr_quat_mul(undo, vr_quat_of(*(const vr_rotation *)second.items))).angle <=
               tolerance;
    }
    size_t width = vr_types[type].width;
    for (size_t i = 0; i < first.count; i++) {
        float squared = 0;
        for (size_t k = i * width; k < (i + 1) * width; k++) {
            float apart = ((const float *)first.items)[k] - ((const float *)second.items)[k];
            squared += apart * apart;
        }
        if (!(squared <= tolerance * tolerance))
            return false;
    }
    return true;
}

static bool move(vr_node *node)
{
    /* After so many times tau, what is left is rounding, which might never get within the tolerance. */
    const double longest = 30;
    damper *self = damper_state_of(node);
    advance_filters(node);
    if (self->time - self->headed_at > longest * *(const double *)vr_follower_field(node, TAU_ROW))
        return false;
    float tolerance = *(const float *)vr_follower_field(node, TOLERANCE_ROW);
    size_t order = filter_count(node);
    for (size_t i = 0; i < order; i++) {
        if (!are_close(vr_follower_type(node), &self->filters[i], &self->follower.destination,
                       tolerance >= 0 ? tolerance : 0.001f)) {
            vr_follower_send_mean(node, &(vr_weighted){&self->filters[order - 1], 1}, 1);
            return true;
        }
    }
    return false;
}

static void dispose(vr_node *node)
{
    rest(node, &(vr_followed){0});
    vr_follower_dispose(node);
}

static const vr_follower_family family = {.rest = rest, .head_for = head_for, .move = move};

static bool finish(vr_node *node)
{
    vr_follower_finish(node, &family);
    return true;
}

#define DAMPER_NODE(name, FIELDS) \
    typedef struct name {         \
        VR_NODE_MEMBERS(FIELDS)   \
        damper state;             \
    } name

#define DAMPER                                                                                         \
    .component = "Followers", .is_a = "X3DDamperNode|X3DFollowerNode|X3DChildNode", VR_FOLLOWER_HOOKS, \
    .finish = finish, .dispose = dispose

#define COLOR_FIELDS(F) VR_FOLLOW_COLOR(DAMPER_FIELDS, F)
DAMPER_NODE(color, COLOR_FIELDS);
VR_NODE_TYPE(ColorDamper, color, COLOR_FIELDS, DAMPER);

#define COORDINATE_FIELDS(F) VR_FOLLOW_COORDINATE(DAMPER_FIELDS, F)
DAMPER_NODE(coordinate, COORDINATE_FIELDS);
VR_NODE_TYPE(CoordinateDamper, coordinate, COORDINATE_FIELDS, DAMPER);

#define ORIENTATION_FIELDS(F) VR_FOLLOW_ORIENTATION(DAMPER_FIELDS, F)
DAMPER_NODE(orientation, ORIENTATION_FIELDS);
VR_NODE_TYPE(OrientationDamper, orientation, ORIENTATION_FIELDS, DAMPER);

#define POSITION_FIELDS(F) VR_FOLLOW_POSITION(DAMPER_FIELDS, F)
DAMPER_NODE(position, POSITION_FIELDS);
VR_NODE_TYPE(PositionDamper, position, POSITION_FIELDS, DAMPER);

#define POSITION_2D_FIELDS(F) VR_FOLLOW_POSITION_2D(DAMPER_FIELDS, F)
DAMPER_NODE(position_2d, POSITION_2D_FIELDS);
VR_NODE_TYPE(PositionDamper2D, position_2d, POSITION_2D_FIELDS, DAMPER);

#define SCALAR_FIELDS(F) VR_FOLLOW_SCALAR(DAMPER_FIELDS, F)
DAMPER_NODE(scalar, SCALAR_FIELDS);
VR_NODE_TYPE(ScalarDamper, scalar, SCALAR_FIELDS, DAMPER);

#define TEX_COORD_FIELDS(F) VR_FOLLOW_TEX_COORD(DAMPER_FIELDS, F)
DAMPER_NODE(tex_coord, TEX_COORD_FIELDS);
VR_NODE_TYPE(TexCoordDamper2D, tex_coord, TEX_COORD_FIELDS, DAMPER);
