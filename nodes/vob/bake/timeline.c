/* Writes keyframes as interpolators, and ranges of visibility as Switches. */
#include "nodes/vob/bake/keyframes.h"

#include <string.h>

void vr_visibility_add(vr_baker *baker, vr_visibility *visibility, vr_time_range stretch)
{
    if (visibility->count > 0 && stretch.on <= VR_LAST(*visibility).off)
        VR_LAST(*visibility).off = vr_max(VR_LAST(*visibility).off, stretch.off);
    else if (stretch.on < stretch.off)
        vr_bake_check(baker, VR_PUSH(*visibility, stretch));
}

void vr_visibility_join(vr_baker *baker, vr_visibility *visibility, const vr_visibility *more)
{
    vr_visibility joined = {0};
    for (size_t i = 0, k = 0; i < visibility->count || k < more->count;) {
        bool is_own =
            k == more->count || (i < visibility->count && visibility->items[i].on < more->items[k].on);
        vr_visibility_add(baker, &joined, is_own ? visibility->items[i++] : more->items[k++]);
    }
    VR_FREE(*visibility);
    *visibility = joined;
}

bool vr_visibility_equal(const vr_visibility *a, const vr_visibility *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->items[i].on != b->items[i].on || a->items[i].off != b->items[i].off)
            return false;
    return a->count == b->count;
}

void vr_bake_fill_field(vr_baker *baker, vr_node *node, const char *name, const void *items, size_t count)
{
    const vr_field *field = node ? vr_node_type_field(node->type, name) : NULL;
    vr_list *list = vr_node_value_named(node, name);
    if (field && vr_bake_check(baker, vr_list_renew(field->type, list, count)))
        memcpy(list->items, items, count * vr_types[field->type].item_size);
}

static void animate(vr_timeline *timeline, const char *kind, const float *keys, const void *values,
                    size_t count, vr_node *node, const char *field)
{
    vr_baker *baker = timeline->baker;
    vr_node *interpolator = vr_bake_make(baker, kind);
    vr_bake_fill_field(baker, interpolator, "key", keys, count);
    const vr_field *input = node ? vr_node_type_field(node->type, field) : NULL;
    vr_bake_fill_field(baker, interpolator, "keyValue", values,
                       input ? count * vr_value_items(input->type, vr_node_value(node, input)).count : 0);
    vr_map_slot *slot =
        baker->failed ? NULL : vr_map_add(&timeline->interpolators, vr_node_hash(interpolator) | 1);
    if (!vr_bake_check(baker, slot != NULL))
        return;
    if (slot->pointer && vr_node_equal(slot->pointer, interpolator)) {
        interpolator = slot->pointer;
    } else {
        slot->pointer = interpolator;
        vr_bake_add_undrawn(baker, interpolator);
        vr_bake_route(baker, timeline->driver, timeline->output, interpolator, "set_fraction");
    }
    vr_bake_route(baker, interpolator, "value_changed", node, field);
}

static vr_any keyframe_value(const vr_keyframes *curve, vr_type type, float key)
{
    const float *keys = curve->keys.items;
    size_t width = vr_types[type].width;
    size_t from = 0;
    while (from + 1 < curve->keys.count && keys[from + 1] <= key)
        from++;
    vr_any value = VR_ZERO_VALUE;
    const float *a = curve->numbers.items + from * width;
    memcpy(&value, a, width * sizeof *a);
    if (from + 1 == curve->keys.count || !(key > keys[from]))
        return value;
    vr_any next = VR_ZERO_VALUE;
    memcpy(&next, a + width, width * sizeof *a);
    float f = (key - keys[from]) / (keys[from + 1] - keys[from]);
    if (type == VR_SFRotation)
        value.SFRotation =
            vr_rotation_of(vr_quat_slerp(vr_quat_of(value.SFRotation), vr_quat_of(next.SFRotation), f));
    else
        value.SFVec3f = vr_lerp3(value.SFVec3f, next.SFVec3f, f);
    return value;
}

void vr_timeline_drive(vr_timeline *timeline, const vr_keyframes *curve, vr_node *node, const char *name)
{
    const vr_field *field = node ? vr_node_type_field(node->type, name) : NULL;
    if (!field || curve->keys.count == 0 || timeline->baker->failed)
        return;
    vr_type type = field->type;
    vr_any first = keyframe_value(curve, type, timeline->start);
    vr_bake_set(node, name, &first);
    const char *kind = type == VR_SFFloat      ? "ScalarInterpolator"
                       : type == VR_SFColor    ? "ColorInterpolator"
                       : type == VR_SFRotation ? "OrientationInterpolator"
                                               : "PositionInterpolator";
    if (!vr_keyframes_are_always(curve, type, curve->numbers.items))
        animate(timeline, kind, curve->keys.items, curve->numbers.items, curve->keys.count, node, name);
}

void vr_timeline_morph(vr_timeline *timeline, const vr_keyframes *points, vr_node *coordinate)
{
    const float *keys = points->keys.items;
    size_t width = points->numbers.count / points->keys.count, from = 0;
    while (from + 1 < points->keys.count && keys[from + 1] <= timeline->start)
        from++;
    vr_bake_fill_field(timeline->baker, coordinate, "point", points->numbers.items + from * width, width / 3);
    animate(timeline, "CoordinateInterpolator", keys, points->numbers.items, points->keys.count, coordinate,
            "point");
}

void vr_timeline_move(vr_timeline *timeline, const vr_pose_keyframes *motion, vr_node *transform)
{
    vr_timeline_drive(timeline, &motion->translation, transform, "translation");
    vr_timeline_drive(timeline, &motion->rotation, transform, "rotation");
    vr_timeline_drive(timeline, &motion->scale, transform, "scale");
    vr_timeline_drive(timeline, &motion->scale_orientation, transform, "scaleOrientation");
}

vr_node *vr_timeline_gate(vr_timeline *timeline, const vr_visibility *visibility, vr_node *node)
{
    vr_baker *baker = timeline->baker;
    if (!node || visibility->count == 0)
        return NULL;
    if (isinf(visibility->items[0].on) && isinf(visibility->items[0].off))
        return node;

    size_t room = 2 * visibility->count + 1;
    float *keys = malloc(room * sizeof *keys);
    int32_t *choices = malloc(room * sizeof *choices);
    vr_node *gate = vr_bake_check(baker, keys && choices) ? vr_bake_make(baker, "Switch") : NULL;
    size_t count = 0;
    for (size_t i = 0; gate && i < room; i++) {
        float key = i == 0  ? -INFINITY
                    : i % 2 ? visibility->items[i / 2].on
                            : visibility->items[i / 2 - 1].off;
        count -= i == 1 && isinf(key);
        if (key < INFINITY) {
            keys[count] = key;
            choices[count++] = i % 2 ? 0 : -1;
        }
        if (key <= timeline->start)
            vr_bake_set(gate, "whichChoice", &choices[count - 1]);
    }
    if (gate) {
        keys[0] = keys[1] > 0 ? 0 : keys[1] - 1;
        vr_bake_add_child(baker, gate, node);
        animate(timeline, "IntegerSequencer", keys, choices, count, gate, "whichChoice");
    }
    free(keys);
    free(choices);
    return gate;
}
