/* VobPath, VobCircle and VobBox. */
#include "nodes/choice.h"
#include "nodes/vob/figures/figure_node.h"

/* clang-format off */
#define PATH_FIELDS(F)                          \
    VR_FIGURE_FIELDS(F)                         \
    F(INOUT, SFString, d,        "\"\"")        \
    F(INOUT, SFString, fillRule, "\"nonzero\"")
#define CIRCLE_FIELDS(F) \
    VR_FIGURE_FIELDS(F)  \
    F(INOUT, SFFloat, radius, "1", .quantity = VR_LENGTH, .range = "[0,)")
#define BOX_FIELDS(F)                                                                  \
    VR_FIGURE_FIELDS_AS(F, "0 0 0 0")                                                  \
    F(INOUT, SFVec2f, size,         "1 1",     .quantity = VR_LENGTH, .range = "[0,)") \
    F(INOUT, SFBool,  clip,         "FALSE",   .reshapes = true)                       \
    F(INOUT, SFFloat, cornerRadius, "0",       .quantity = VR_LENGTH, .range = "[0,)") \
    F(INOUT, SFBool,  fit,          "FALSE",   .reshapes = true)                       \
    F(INOUT, SFVec2f, padding,      "0.2 0.2", .quantity = VR_LENGTH)
/* clang-format on */

VR_FIGURE_STRUCT(vob_path, PATH_FIELDS);
VR_FIGURE_STRUCT(vob_circle, CIRCLE_FIELDS);
VR_FIGURE_STRUCT(vob_box, BOX_FIELDS);

static void make_path(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    const vob_path *self = (const vob_path *)node;
    static const char *const rules[] = {"nonzero", "evenodd", NULL};
    vr_figure_job own = *job;
    own.paint.is_even_odd = VR_CHOOSE(self, fillRule, rules) == 1;
    vr_make_path(&own, vr_chars(self->d));
}

static void make_circle(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    vr_make_circle(job, vr_max(((const vob_circle *)node)->radius, 0));
}

bool vr_box_fits_children(const vr_node *node)
{
    return node->type == vr_type_VobBox() && ((const vob_box *)node)->fit;
}

vr_box vr_rectangle_of_box(const vr_node *node, vr_box around)
{
    const vob_box *self = (const vob_box *)node;
    vr_vec2 half = self->fit ? vr_add2(vr_scale2(vr_box_size2(around), 0.5f), self->padding)
                             : vr_scale2(self->size, 0.5f);
    vr_vec3 center = self->fit ? vr_in_plane(vr_box_center2(around)) : (vr_vec3){0, 0, 0};
    return vr_box_padded((vr_box){center, center}, (vr_vec2){vr_max(half.x, 0), vr_max(half.y, 0)});
}

static void make_box(vr_node *node, const vr_figure_job *job, vr_box around)
{
    vr_make_box(job, vr_rectangle_of_box(node, around), vr_max(((const vob_box *)node)->cornerRadius, 0));
}

static void read_box(const vr_node *node, vr_quad *parameters)
{
    const vob_box *self = (const vob_box *)node;
    parameters[0] = vr_quad_of(self->translation);
    parameters[1] = (vr_quad){self->size.x, self->size.y, 1, 0};
}

/* One that fits its children has nothing to cut off. */
static void adjust_box(const vr_node *node, vr_system *system)
{
    system->clips = ((const vob_box *)node)->clip && !vr_box_fits_children(node);
}

VR_FIGURE_ROLE(vob_path, make_path);
VR_FIGURE_ROLE(vob_circle, make_circle);
VR_FIGURE_ROLE_AS(vob_box, make_box, .type = VR_SYSTEM_BOX, .read = read_box, .adjust = adjust_box);

VR_NODE_TYPE(VobPath, vob_path, PATH_FIELDS, VR_FIGURE_NODE, .role = &vob_path_role);
VR_NODE_TYPE(VobCircle, vob_circle, CIRCLE_FIELDS, VR_FIGURE_NODE, .role = &vob_circle_role);
VR_NODE_TYPE(VobBox, vob_box, BOX_FIELDS, VR_FIGURE_NODE, .role = &vob_box_role);
