/* The steps that are off the fast path: those that need a size, a determining system or a fisheye. */
#include "vob/plan/local.h"
#include "vob/plan/plan.h"
#include "vob/scene.h"

static vr_spacemap within(const vr_spacemap *parent, vr_affine local)
{
    return (vr_spacemap){vr_affine_mul(&parent->matrix, &local), parent->distortion};
}

/* The determining system's origin in the parent's frame, in x and y. Not finite if that has no inverse. */
static vr_quad anchor_in(const vr_spacemap *parent, const vr_spacemap *determining)
{
    vr_affine inverse;
    if (!vr_spacemap_invert(parent, &inverse))
        return VR_NO_AFFINE.origin;
    vr_quad anchor = vr_affine_apply(&inverse, vr_spacemap_apply(determining, (vr_quad){0, 0, 0, 0}));
    return (vr_quad){anchor[0], anchor[1], 0, 0};
}

/* Below this share of the coordinates involved, a direction is only rounding. */
static float distance_between(vr_quad a, vr_quad b, const vr_spacemap *parent)
{
    const vr_affine *m = &parent->matrix;
    vr_quad apart = a - b;
    vr_quad in_scene = vr_axes_apply(&m->basis, apart);
    if (vr_quad_dot(in_scene, in_scene) < 1e-13f * vr_quad_dot(m->origin, m->origin))
        return 0;
    return hypotf(apart[0], apart[1]);
}

static vr_affine nadir(const vr_spacemap *parent, const vr_spacemap *determining)
{
    vr_quad anchor = anchor_in(parent, determining);
    float distance = distance_between(anchor, (vr_quad){0, 0, 0, 0}, parent);
    if (distance == 0)
        return VR_UNIT_AFFINE;
    vr_quad down = anchor / distance;
    return (vr_affine){.basis = {{-down[1], down[0], 0, 0}, -down, {0, 0, 1, 0}}};
}

static vr_affine buoy(const vr_spacemap *parent, const vr_spacemap *determining, vr_quad parameters)
{
    vr_quad center = {parameters[0], parameters[1], 0, 0};
    float radius = parameters[2];
    vr_quad anchor = anchor_in(parent, determining);
    float distance = distance_between(anchor, center, parent);
    vr_quad outwards = distance == 0 ? (vr_quad){1, 0, 0, 0} : (anchor - center) / distance;
    float scale = vr_max(parameters[3], 1 - distance / radius);
    return (vr_affine){vr_axes_scaled(&VR_UNIT_AXES, (vr_quad){scale, scale, scale, 0}),
                       center + outwards * radius};
}

/* The share of `line`, from the centre of the slot's border, that lies inside that. */
static float inside_border(const vr_vob_plan *plan, uint32_t slot, const vr_affine *frame, vr_quad line)
{
    vr_affine inverse;
    if (!vr_spacemap_invert(&(vr_spacemap){*frame, NULL}, &inverse))
        return 0;
    vr_quad local = vr_axes_apply(&inverse.basis, line);
    return vr_min(vr_border_share_inside(plan, slot, (vr_vec2){local[0], local[1]}), 1);
}

/* A bent one leaves each end towards the control point of its curve. */
static vr_affine connection(const vr_vob_plan *plan, const uint32_t ends[2], float gap, float bend)
{
    vr_affine frames[2];
    for (int i = 0; i < 2; i++) {
        vr_spacemap map = vr_vob_plan_map(plan, ends[i]);
        frames[i] = vr_spacemap_tangent(&map);
        frames[i].origin +=
            vr_axes_apply(&frames[i].basis, vr_quad_of(vr_in_plane(vr_border_center(plan, ends[i]))));
    }
    vr_quad line = frames[1].origin - frames[0].origin, bow = vr_arc_offset(line, 4 * bend, 0.5f);
    const vr_quad ways[] = {line + bow, bow - line};
    float length = sqrtf(vr_quad_dot(ways[0], ways[0]));
    float cuts[2];
    for (int i = 0; i < 2; i++)
        cuts[i] = inside_border(plan, ends[i], &frames[i], ways[i]) + (length > 0 ? gap / length : 0);
    float cut = cuts[0] + cuts[1];
    vr_quad rest = line * vr_max(0, 1 - cut) + bow * (cut < 1 ? cuts[1] - cuts[0] : 0);
    vr_vec3 across = vr_unit((vr_vec3){-line[1], line[0], 0});
    return (vr_affine){{rest, vr_quad_of(across), {0, 0, 1, 0}},
                       frames[0].origin + ways[0] * (cuts[0] / vr_max(1, cut))};
}

static vr_spacemap distorted_pointwise(const vr_vob_plan *plan, uint32_t slot, vr_distortion room[3])
{
    const vr_vob_clock *clock = &plan->clock;
    const uint32_t *systems = plan->steps.items[slot].systems;
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    vr_end last = vr_vob_plan_side(plan, slot);
    vr_spacemap from = vr_vob_scene_map(source, systems[VR_SOURCE]);
    vr_spacemap to = vr_vob_scene_map(plan->scenes[last], systems[last]);
    if (clock->t == 0 || clock->t == 1)
        return clock->t == 0 ? from : to;

    float f = vr_vob_plan_fraction(plan, slot);
    vr_spacemap map = last == VR_SOURCE ? from : vr_spacemap_sum(&from, 1 - f, &to, f, &room[0]);
    if (plan->has_rates && vr_clock_momentum(clock) != 0)
        map = vr_spacemap_sum(&map, 1, &source->maps.items[systems[VR_SOURCE]].rate, vr_clock_momentum(clock),
                              &room[1]);
    if (vr_vob_plan_arc(plan, slot) != 0) {
        vr_quad origin = {0, 0, 0, 0};
        vr_quad travel = vr_spacemap_apply(&to, origin) - vr_spacemap_apply(&from, origin);
        vr_spacemap bow = {.matrix.origin = vr_arc_offset(travel, vr_vob_plan_arc(plan, slot), f)};
        map = vr_spacemap_sum(&map, 1, &bow, 1, &room[2]);
    }
    return map;
}

static vr_spacemap determined(const vr_vob_plan *plan, vr_system_type type, uint32_t slot,
                              const vr_quad *parameters, vr_distortion *room)
{
    uint32_t inputs[2] = {plan->parents.items[slot], vr_vob_plan_determining(plan, slot)};
    vr_spacemap parent = vr_vob_plan_map(plan, inputs[0]);
    if (inputs[1] == VR_NONE)
        return type == VR_SYSTEM_CONNECTION ? (vr_spacemap){.distortion = NULL} : parent;
    vr_spacemap determining = vr_vob_plan_map(plan, inputs[1]);
    vr_affine inverse;
    switch (type) {
    case VR_SYSTEM_CONCAT:
        return vr_spacemap_chain(&parent, &determining, room);
    case VR_SYSTEM_UNDO:
        return within(&parent, vr_spacemap_invert(&determining, &inverse) ? inverse : VR_NO_AFFINE);
    case VR_SYSTEM_NADIR:
        return within(&parent, nadir(&parent, &determining));
    case VR_SYSTEM_BUOY:
        return within(&parent, buoy(&parent, &determining, parameters[0]));
    default:
        return (vr_spacemap){connection(plan, inputs, parameters[0][0], parameters[0][1]), NULL};
    }
}

vr_distortion *vr_vob_plan_place_special(vr_vob_plan *plan, const vr_step_run *run, uint32_t slot,
                                         const vr_quad *parameters, vr_distortion *room)
{
    uint32_t parent = plan->parents.items[slot];
    vr_spacemap map = vr_vob_plan_map(plan, parent);
    if (run->kind == VR_SYSTEM_UNIT_SQUARE) {
        vr_quad size = vr_vob_plan_size(plan, parent);
        map.matrix.basis = vr_axes_scaled(&map.matrix.basis, (vr_quad){size[0], size[1], 1, 0});
    } else if (run->kind == VR_SYSTEM_MIDDLE) {
        vr_quad line = map.matrix.basis.x;
        map.matrix = (vr_affine){VR_UNIT_AXES,
                                 map.matrix.origin + line / 2 + vr_arc_offset(line, parameters[0][0], 0.5f)};
    } else if (run->kind == VR_SYSTEM_FISHEYE) {
        map = vr_spacemap_fisheye(&map, parameters[0], room++);
    } else if (run->kind == VR_STEP_DISTORTED_POINTWISE) {
        map = distorted_pointwise(plan, slot, room);
        room += 3;
    } else {
        map = determined(plan, (vr_system_type)run->kind, slot, parameters, room);
        if (room && map.distortion == room)
            room++;
    }
    plan->bases.items[plan->basis_of.items[slot]] = map.matrix.basis;
    plan->origins.items[slot] = map.matrix.origin;
    if (plan->distortions.count)
        plan->distortions.items[slot] = map.distortion;
    return room;
}
