/* What a file says before its scene: version, profile, components, meta data and units. */
#include "codec/build/builder.h"

#include "base/ascii.h"

#include <float.h>

bool vr_build_version(vr_builder *builder, vr_version version)
{
    builder->version = version;
    if (builder->stands_at_origin)
        return true;
    if (builder->is_main)
        builder->graph->version = builder->loader->head.version = version;
    vr_file_record *record = vr_loader_record(builder->loader, builder->file);
    if (record)
        record->version = version;
    return record && vr_graph_set_version(builder->graph, builder->file, version);
}

bool vr_build_x3d_version(vr_builder *builder, const char *text, vr_place place)
{
    text = vr_past_blanks(text);
    int version = 0;
    if (vr_is_digit(text[0]))
        version = 10 * (text[0] - '0') + (text[1] == '.' && vr_is_digit(text[2]) ? text[2] - '0' : 0);
    if (version < VR_X3D_3_0 || version > 49) {
        vr_build_warn(builder, place, "there is no X3D version \"%.3s\", so the file is read as 4.0", text);
        version = VR_X3D_4_0;
    }
    return vr_build_version(builder, (vr_version)version);
}

bool vr_build_profile(vr_builder *builder, const char *name)
{
    if (!builder->is_main)
        return true;
    builder->loader->head.profile = vr_build_intern(builder, name);
    return builder->loader->head.profile != NULL;
}

bool vr_build_component(vr_builder *builder, const char *name, int32_t level)
{
    if (!builder->is_main)
        return true;
    vr_component component = {vr_build_intern(builder, name), level};
    return component.name &&
           (VR_PUSH(builder->loader->head.components, component) || vr_out_of_memory(builder->graph->log));
}

bool vr_build_meta(vr_builder *builder, const char *name, const char *content)
{
    if (!builder->is_main)
        return true;
    vr_meta meta = {vr_build_intern(builder, name), vr_build_intern(builder, content)};
    return meta.name && meta.content &&
           (VR_PUSH(builder->loader->head.metas, meta) || vr_out_of_memory(builder->graph->log));
}

bool vr_build_unit(vr_builder *builder, const char *category, double factor, vr_place place)
{
    if (!(factor > 0))
        return vr_build_warn(builder, place, "UNIT ignored: its conversion factor must be a number above 0");
    if (vr_same_letters(category, "length"))
        builder->length_factor = factor;
    else if (vr_same_letters(category, "angle"))
        builder->angle_factor = factor;
    else if (!vr_same_letters(category, "mass") && !vr_same_letters(category, "force"))
        vr_build_warn(builder, place, "UNIT ignored: \"%.60s\" is not angle, force, length or mass",
                      category);
    else if (factor != 1)
        vr_build_warn(builder, place, "UNIT ignored: no implemented node has a %s", category);
    return true;
}

bool vr_build_convert_units(vr_builder *builder, const vr_node_type *owner, vr_slot slot)
{
    if (builder->length_factor == 1 && builder->angle_factor == 1)
        return true;
    vr_type type = slot.field->type;
    const vr_type_info *info = &vr_types[type];
    bool is_rotation = vr_type_item(type) == VR_SFRotation;
    vr_quantity quantity = is_rotation ? VR_ANGLE : vr_innermost_field(owner, slot.field)->quantity;
    if (quantity == VR_UNITLESS || (info->scalar != VR_SCALAR_FLOAT && info->scalar != VR_SCALAR_DOUBLE))
        return true;

    vr_list all = {slot.value, 1};
    if (vr_type_is_list(type)) {
        if (!vr_list_edit(type, slot.value, ((vr_list *)slot.value)->count))
            return vr_out_of_memory(builder->graph->log);
        all = *(vr_list *)slot.value;
    }
    double factor = quantity == VR_ANGLE ? builder->angle_factor : builder->length_factor;
    for (size_t i = is_rotation ? 3 : 0; i < all.count * info->width; i += is_rotation ? 4 : 1) {
        if (info->scalar == VR_SCALAR_FLOAT) {
            float *number = (float *)all.items + i;
            *number = (float)fmax(-FLT_MAX, fmin(FLT_MAX, *number * factor));
        } else {
            double *number = (double *)all.items + i;
            *number = fmax(-DBL_MAX, fmin(DBL_MAX, *number * factor));
        }
    }
    return true;
}
