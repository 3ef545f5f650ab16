#include "scene/appearance.h"

#include "base/map.h"

#include <stddef.h>
#include <string.h>

_Static_assert(offsetof(vr_appearance, texture) == sizeof(vr_material) &&
                   offsetof(vr_appearance, textured) + sizeof(bool) == sizeof(vr_appearance),
               "appearances are compared as bytes, so they must have no padding");

vr_appearance vr_appearance_default(void)
{
    return (vr_appearance){.shading = VR_UNLIT,
                           .material = {.emissive = {1, 1, 1}},
                           .texture_matrix = {{1, 0, 0, 0, 1, 0, 0, 0, 1}},
                           .line_width = 1,
                           .point_size = 1};
}

vr_vec4 vr_appearance_color(const vr_appearance *appearance)
{
    const vr_material *material = &appearance->material;
    vr_vec3 color = appearance->shading == VR_UNLIT ? material->emissive : material->diffuse;
    float alpha = appearance->alpha_mode == VR_ALPHA_OPAQUE ? 1 : 1 - vr_clamp(material->transparency, 0, 1);
    return (vr_vec4){color.x, color.y, color.z, alpha};
}

const vr_texture *vr_appearance_texture(const vr_appearance *appearance, unsigned unit)
{
    if (unit >= VR_COMBINER_UNITS)
        return appearance->combiners ? &appearance->combiners->items[unit - VR_COMBINER_UNITS].texture : NULL;
    if (unit >= VR_MAP_UNITS)
        return appearance->maps ? &appearance->maps->textures[unit - VR_MAP_UNITS] : NULL;
    return &appearance->texture;
}

vr_mat3 vr_appearance_matrix(const vr_appearance *appearance, unsigned unit)
{
    unsigned transform = appearance->transform_of[unit];
    if (transform == VR_NO_TRANSFORM)
        return vr_appearance_default().texture_matrix;
    return appearance->texture_matrices ? appearance->texture_matrices[transform]
                                        : appearance->texture_matrix;
}

uint64_t vr_mapping_of(const char *name)
{
    return *name ? vr_hash_string(0, name) | 1 : 0;
}

bool vr_same_material(const vr_material *a, const vr_material *b)
{
    enum { MATERIAL_NUMBERS = sizeof(vr_material) / sizeof(float) };
    float numbers[2][MATERIAL_NUMBERS];
    memcpy(numbers, (vr_material[]){*a, *b}, sizeof numbers);
    for (size_t i = 0; i < MATERIAL_NUMBERS; i++)
        if (numbers[0][i] != numbers[1][i])
            return false;
    return true;
}
