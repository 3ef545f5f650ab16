/* The coordinate systems that need more than a matrix: a size, a fisheye or a determining system.
 * Outside a view, each has an animator of its own. */
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

/* clang-format off */
#define FISHEYE_FIELDS(F)                                                           \
    VR_SYSTEM_FIELDS(F)                                                             \
    F(INOUT, SFVec2f, center,        "0 0", .quantity = VR_LENGTH)                  \
    F(INOUT, SFFloat, radius,        "1",   .quantity = VR_LENGTH, .range = "(0,)") \
    F(INOUT, SFFloat, magnification, "1",   .range = "(0,)")
#define CONCAT_FIELDS(F)    \
    VR_DETERMINED_FIELDS(F) \
    F(INOUT, SFBool, inverse, "FALSE", .reshapes = true)
#define BUOY_FIELDS(F)                                         \
    VR_DETERMINED_FIELDS(F)                                    \
    F(INOUT, SFVec2f, center,   "0 0",  .quantity = VR_LENGTH) \
    F(INOUT, SFFloat, radius,   "1",    .quantity = VR_LENGTH) \
    F(INOUT, SFFloat, minScale, "0.25")
/* clang-format on */

#define DEPENDENT_STRUCT(Struct, FIELDS) \
    typedef struct Struct {              \
        VR_NODE_MEMBERS(FIELDS)          \
        vr_animator *animator;           \
    } Struct

DEPENDENT_STRUCT(vob_unit_square, VR_SYSTEM_FIELDS);
DEPENDENT_STRUCT(vob_fisheye, FISHEYE_FIELDS);
DEPENDENT_STRUCT(vob_concat, CONCAT_FIELDS);
DEPENDENT_STRUCT(vob_nadir, VR_DETERMINED_FIELDS);
DEPENDENT_STRUCT(vob_buoy, BUOY_FIELDS);

static void read_fisheye(const vr_node *node, vr_quad *parameters)
{
    const vob_fisheye *self = (const vob_fisheye *)node;
    parameters[0] = (vr_quad){self->center.x, self->center.y, self->radius, self->magnification};
}

static void adjust_concat(const vr_node *node, vr_system *system)
{
    if (((const vob_concat *)node)->inverse)
        system->type = VR_SYSTEM_UNDO;
}

static void read_buoy(const vr_node *node, vr_quad *parameters)
{
    const vob_buoy *self = (const vob_buoy *)node;
    parameters[0] = (vr_quad){self->center.x, self->center.y, self->radius, self->minScale};
}

#define DEPENDENT_ROLE(Struct, ...)                                                               \
    static const vr_system_role Struct##_system = {__VA_ARGS__};                                  \
    static const vr_animator_role Struct##_animator = VR_ANIMATOR_ROLE(Struct, vr_animate_alone); \
    static const vr_role Struct##_role = {                                                        \
        .children = vr_group_children, .director = &Struct##_animator.director, .system = &Struct##_system}

DEPENDENT_ROLE(vob_unit_square, .type = VR_SYSTEM_UNIT_SQUARE);
DEPENDENT_ROLE(vob_fisheye, .type = VR_SYSTEM_FISHEYE, .read = read_fisheye);
DEPENDENT_ROLE(vob_concat, .type = VR_SYSTEM_CONCAT, .adjust = adjust_concat);
DEPENDENT_ROLE(vob_nadir, .type = VR_SYSTEM_NADIR);
DEPENDENT_ROLE(vob_buoy, .type = VR_SYSTEM_BUOY, .read = read_buoy);

#define DEPENDENT VR_VOB_GROUP, .receive = vr_group_receive, .dispose = vr_animator_dispose

VR_NODE_TYPE(VobUnitSquare, vob_unit_square, VR_SYSTEM_FIELDS, DEPENDENT, .role = &vob_unit_square_role);
VR_NODE_TYPE(VobFisheye, vob_fisheye, FISHEYE_FIELDS, DEPENDENT, .role = &vob_fisheye_role);
VR_NODE_TYPE(VobConcat, vob_concat, CONCAT_FIELDS, DEPENDENT, .role = &vob_concat_role);
VR_NODE_TYPE(VobNadir, vob_nadir, VR_DETERMINED_FIELDS, DEPENDENT, .role = &vob_nadir_role);
VR_NODE_TYPE(VobBuoy, vob_buoy, BUOY_FIELDS, DEPENDENT, .role = &vob_buoy_role);
