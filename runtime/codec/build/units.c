/* Brings values from a file's units into metres and radians: ISO/IEC 19775-1, 4.3.6. */
#include "codec/build/builder.h"

#include <float.h>
#include <string.h>

static double factor_of(const vr_builder *builder, vr_quantity quantity)
{
    return quantity == VR_ANGLE ? builder->angle_factor : quantity == VR_LENGTH ? builder->length_factor : 1;
}

static bool scale_value(vr_builder *builder, vr_slot slot, double factor)
{
    vr_type type = slot.field->type;
    const vr_type_info *info = &vr_types[type];
    bool is_rotation = vr_type_item(type) == VR_SFRotation;
    if (factor == 1 || (info->scalar != VR_SCALAR_FLOAT && info->scalar != VR_SCALAR_DOUBLE))
        return true;

    vr_list all = {slot.value, 1};
    if (vr_type_is_list(type)) {
        if (!vr_list_edit(type, slot.value, ((vr_list *)slot.value)->count))
            return vr_out_of_memory(builder->graph->log);
        all = *(vr_list *)slot.value;
    }
    for (size_t i = is_rotation ? 3 : 0; i < all.count * info->width; i += is_rotation ? 4 : 1) {
        if (info->scalar == VR_SCALAR_FLOAT) {
            float *number = (float *)all.items + i;
            *number = isnan(*number) ? NAN : (float)fmax(-FLT_MAX, fmin(FLT_MAX, *number * factor));
        } else {
            double *number = (double *)all.items + i;
            *number = isnan(*number) ? NAN : fmax(-DBL_MAX, fmin(DBL_MAX, *number * factor));
        }
    }
    return true;
}

static bool has_units(const vr_builder *builder)
{
    return builder->length_factor != 1 || builder->angle_factor != 1;
}

bool vr_build_convert_units(vr_builder *builder, const vr_node_type *owner, vr_slot slot)
{
    if (!has_units(builder))
        return true;
    bool is_rotation = vr_type_item(slot.field->type) == VR_SFRotation;
    return scale_value(
        builder, slot,
        factor_of(builder, is_rotation ? VR_ANGLE : vr_innermost_field(owner, slot.field)->quantity));
}

/* The field in which an interpolator or a follower keeps what it sends, or NULL for another node. */
static const vr_field *animated_values(const vr_node *node)
{
    if (node->type->proto || node->type->declares_fields)
        return NULL;
    const vr_field *field = vr_node_type_field(node->type, "keyValue");
    field = field ? field : vr_node_type_field(node->type, "initialValue");
    return field && vr_type_item(field->type) != VR_SFRotation ? field : NULL;
}

/* What the route's destination measures, if that is known. `known` has it for the animators so far. */
static bool find_quantity(const vr_map *known, vr_route_end to, vr_quantity *quantity)
{
    if (!to.node || !to.field)
        return false;
    if (animated_values(to.node) && strcmp(to.field->name, "set_fraction") != 0) {
        const vr_map_slot *slot = vr_map_find(known, vr_key(to.node));
        *quantity = slot ? (vr_quantity)slot->number : VR_UNITLESS;
        return slot != NULL;
    }
    const vr_field *field = vr_innermost_field(to.node->type, to.field);
    bool is_declared = field == to.field && (to.node->type->proto || to.node->type->declares_fields);
    *quantity = field->quantity;
    return !is_declared && (field->access == VR_INOUT || field->quantity != VR_UNITLESS);
}

static bool convert_animator(vr_builder *builder, vr_node *node, vr_quantity quantity)
{
    static const char *const names[] = {"keyValue", "keyVelocity", "initialValue", "initialDestination"};
    double factor = factor_of(builder, quantity) / factor_of(builder, animated_values(node)->quantity);
    for (size_t i = 0; i < VR_COUNT_OF(names); i++) {
        const vr_field *field = vr_node_type_field(node->type, names[i]);
        if (field && !scale_value(builder, (vr_slot){field, vr_node_value(node, field)}, factor))
            return false;
    }
    /* Its output and its state come from those fields. */
    return factor == 1 || (node->flags & VR_NODE_TEMPLATE) || !node->type->finish || node->type->finish(node);
}

bool vr_build_convert_animators(vr_builder *builder)
{
    enum { LONGEST_CHAIN = 4 }; /* of followers after an interpolator */
    const vr_scope *scope = VR_LAST(builder->scopes).scope;
    vr_map known = {0};
    bool ok = true;
    for (int round = 0; has_units(builder) && round < LONGEST_CHAIN; round++) {
        for (size_t i = 0; ok && i < scope->routes.count; i++) {
            const vr_route_statement *route = &scope->routes.items[i];
            vr_node *from = route->from.node;
            vr_quantity quantity;
            if (!from || from->place.file != builder->file || !animated_values(from) ||
                strcmp(route->from.field->name, "value_changed") != 0 || vr_map_find(&known, vr_key(from)) ||
                !find_quantity(&known, route->to, &quantity))
                continue;
            vr_map_slot *slot = vr_map_add(&known, vr_key(from));
            if (slot)
                slot->number = quantity;
            ok = slot ? convert_animator(builder, from, quantity) : vr_out_of_memory(builder->graph->log);
        }
    }
    vr_map_free(&known);
    return ok;
}
