/* A light as it shines now: its own, or on the way to its twin's. */
#include "scene/state.h"

vr_twin vr_twin_of(const vr_view *view, const vr_node *node, const vr_mat4 *to_world)
{
    vr_twin twin = {0};
    if (!view->twin || !node->type->role->light || !view->twin(view, node, &twin))
        return (vr_twin){0};
    twin.matrix = vr_mat4_mul(to_world, &twin.matrix);
    return twin;
}

static void blend(vr_light *light, const vr_light *other, float f)
{
    light->color = vr_lerp3(light->color, other->color, f);
    light->location = vr_lerp3(light->location, other->location, f);
    light->attenuation = vr_lerp3(light->attenuation, other->attenuation, f);
    vr_quat turn = vr_quat_between(light->direction, other->direction);
    light->direction = vr_quat_turn(vr_quat_slerp((vr_quat){0, 0, 0, 1}, turn, f), light->direction);
    light->intensity = vr_lerp(light->intensity, other->intensity, f);
    light->ambient = vr_lerp(light->ambient, other->ambient, f);
    light->radius = vr_lerp(light->radius, other->radius, f);
    light->beam_width = vr_lerp(light->beam_width, other->beam_width, f);
    light->cut_off = vr_lerp(light->cut_off, other->cut_off, f);
}

bool vr_light_of(const vr_mark *mark, vr_light *light)
{
    const vr_role *role = mark->node->type->role;
    *light = (vr_light){0};
    if (!role->light || !role->light(mark->node, &mark->matrix, light))
        return false;
    const vr_twin *twin = &mark->twin;
    if (!(twin->weight > 0))
        return true;

    vr_light other = {0};
    if (twin->node && twin->node->type == mark->node->type &&
        role->light(twin->node, &twin->matrix, &other)) {
        blend(light, &other, twin->weight);
    } else {
        /* It is out by the middle, where the other view's lights take over. */
        light->intensity *= 1 - 2 * twin->weight;
        light->ambient *= 1 - 2 * twin->weight;
    }
    return true;
}
