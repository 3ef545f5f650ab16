#include "vob/coorder.h"

const vr_system_traits vr_system_traits_of[VR_SYSTEM_TYPE_COUNT] = {
    [VR_SYSTEM_TRANSLATE] = {.quads = 1},
    [VR_SYSTEM_SCALE] = {.quads = 1},
    [VR_SYSTEM_ROTATE] = {.quads = 1},
    [VR_SYSTEM_POLAR] = {.quads = 1},
    [VR_SYSTEM_TRANSFORM] = {.quads = 5},
    [VR_SYSTEM_AFFINE] = {.quads = 4},
    [VR_SYSTEM_BOX] = {.quads = 1, .has_size = true},
    [VR_SYSTEM_FISHEYE] = {.quads = 1},
    [VR_SYSTEM_CONCAT] = {.has_determining = true},
    [VR_SYSTEM_UNDO] = {.has_determining = true},
    [VR_SYSTEM_NADIR] = {.has_determining = true},
    [VR_SYSTEM_BUOY] = {.quads = 1, .has_determining = true},
    [VR_SYSTEM_CONNECTION] = {.quads = 1, .has_determining = true},
    [VR_SYSTEM_MIDDLE] = {.quads = 1},
    [VR_SYSTEM_FROZEN] = {.has_size = true},
};

bool vr_coorder_add(vr_coorder *coorder, vr_system_type type, uint32_t parent)
{
    size_t start = coorder->parameters.count;
    size_t end = start + vr_system_traits_of[type].quads + vr_system_traits_of[type].has_size;
    /* One quad more, so that the address of no parameters is an address too. */
    if (end >= VR_NONE || !VR_RESERVE(coorder->parameters, end + 1) ||
        !VR_PUSH(coorder->systems,
                 (vr_system){parent, VR_NONE, (uint32_t)start, (uint8_t)type, false, false}))
        return false;
    coorder->parameters.count = end;
    return true;
}

bool vr_coorder_replace(vr_coorder *coorder, uint32_t system, vr_system_type type, uint32_t parent)
{
    if (!vr_coorder_add(coorder, type, parent))
        return false;
    coorder->systems.items[system] = coorder->systems.items[--coorder->systems.count];
    return true;
}

bool vr_coorder_copy_systems(vr_coorder *copy, const vr_coorder *coorder)
{
    return VR_RESERVE(copy->parameters, coorder->parameters.count + 1) &&
           VR_RESIZE(copy->parameters, coorder->parameters.count) && VR_COPY(copy->systems, coorder->systems);
}

static bool inputs_come_first(const vr_coorder *coorder)
{
    for (uint32_t i = 1; i < coorder->systems.count; i++) {
        const vr_system *system = &coorder->systems.items[i];
        if (system->parent >= i || (system->determining != VR_NONE && system->determining >= i))
            return false;
    }
    return true;
}

typedef enum visit_state { UNSEEN, AT_PARENT, AT_DETERMINING, AT_END, DONE } visit_state;

/* A depth-first walk over inputs. Parents alone form no cycle, so each cycle passes a determining system. */
typedef struct input_walk {
    vr_coorder *coorder;
    uint32_t *progress, *depths; /* by system */
    uint32_t *path, *leaps; /* stacks: the systems being visited, and those now at their determining one */
    uint32_t depth, leap_count;
} input_walk;

static void follow_input(input_walk *w, uint32_t input)
{
    if (w->progress[input] == UNSEEN) {
        w->progress[input] = AT_PARENT;
        w->depths[input] = w->depth;
        w->path[w->depth++] = input;
        return;
    }
    if (w->progress[input] == DONE)
        return;
    /* A cycle. What was reached through the links that are cut now may need systems that are not done, so
     * the walk backs out to the first of those links. */
    uint32_t depth = w->depth;
    while (w->leap_count > 0 && w->depths[w->leaps[w->leap_count - 1]] >= w->depths[input]) {
        uint32_t cut = w->leaps[--w->leap_count];
        w->coorder->systems.items[cut].determining = VR_NONE;
        w->coorder->systems.items[cut].is_circular = true;
        depth = w->depths[cut] + 1;
    }
    while (w->depth > depth)
        w->progress[w->path[--w->depth]] = UNSEEN;
}

static void advance_walk(input_walk *w)
{
    uint32_t at = w->path[w->depth - 1];
    const vr_system *system = &w->coorder->systems.items[at];
    visit_state now = (visit_state)w->progress[at]++;
    if (now == AT_PARENT) {
        follow_input(w, system->parent);
    } else if (now == AT_END) {
        if (w->leap_count > 0 && w->leaps[w->leap_count - 1] == at)
            w->leap_count--;
        w->coorder->order.items[w->coorder->order.count++] = at;
        w->depth--;
    } else if (system->determining != VR_NONE) {
        w->leaps[w->leap_count++] = at;
        follow_input(w, system->determining);
    }
}

static bool sort(vr_coorder *coorder)
{
    size_t count = coorder->systems.count;
    uint32_t *room = VR_RESERVE(coorder->order, count) ? calloc(4 * count, sizeof *room) : NULL;
    if (!room)
        return false;
    input_walk w = {coorder, room, room + count, room + 2 * count, room + 3 * count, 0, 0};
    w.progress[0] = DONE;
    coorder->order.items[coorder->order.count++] = 0;
    for (uint32_t i = 1; i < count; i++) {
        follow_input(&w, i);
        while (w.depth > 0)
            advance_walk(&w);
    }
    free(room);
    return true;
}

bool vr_coorder_finish(vr_coorder *coorder)
{
    coorder->order.count = coorder->changed.count = 0;
    return VR_RESERVE(coorder->changed, coorder->systems.count) &&
           (inputs_come_first(coorder) || sort(coorder));
}

void vr_coorder_touch(vr_coorder *coorder, uint32_t system)
{
    if (coorder->changed.count == coorder->changed.capacity)
        coorder->changed.count = 0;
    coorder->changed.items[coorder->changed.count++] = system;
    coorder->revision++;
}

void vr_coorder_clear(vr_coorder *coorder)
{
    coorder->systems.count = coorder->parameters.count = coorder->order.count = coorder->changed.count = 0;
}

void vr_coorder_free(vr_coorder *coorder)
{
    VR_FREE(coorder->systems);
    VR_FREE(coorder->parameters);
    VR_FREE(coorder->order);
    VR_FREE(coorder->changed);
}

vr_quad vr_rotate_parameters(vr_vec3 axis, float angle)
{
    if (vr_dot(axis, axis) == 0)
        return (vr_quad){0, 0, 1, 0};
    axis = vr_unit(axis);
    return (vr_quad){axis.x, axis.y, axis.z, angle};
}

static vr_quad quaternion_of(vr_rotation rotation)
{
    if (rotation.angle == 0)
        return (vr_quad){0, 0, 0, 1};
    vr_quat q = vr_quat_of(rotation);
    return (vr_quad){q.x, q.y, q.z, q.w};
}

void vr_transform_parameters(const vr_pose *pose, vr_quad parameters[VR_MOST_QUADS])
{
    parameters[0] = vr_quad_of(pose->translation);
    parameters[1] = quaternion_of(pose->rotation);
    parameters[2] = vr_quad_of(pose->scale);
    parameters[3] = quaternion_of(pose->scale_orientation);
    parameters[4] = vr_quad_of(pose->center);
}
