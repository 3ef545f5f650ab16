#include "scene/appearance.h"

#include <stddef.h>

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
