/* What a file says before its scene: version, profile, components, meta data and units. */
#include "codec/build/builder.h"

#include "base/ascii.h"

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
