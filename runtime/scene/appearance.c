#include "scene/appearance.h"

#include <stddef.h>

_Static_assert(offsetof(vr_look, texture) == sizeof(vr_material) &&
                   offsetof(vr_look, textured) + sizeof(bool) == sizeof(vr_look),
               "looks are compared as bytes, so they must have no padding");

vr_look vr_look_default(void)
{
    return (vr_look){.shading = VR_UNLIT,
                     .material = {.emissive = {1, 1, 1}},
                     .texture_matrix = {{1, 0, 0, 0, 1, 0, 0, 0, 1}},
                     .line_width = 1,
                     .point_size = 1};
}

vr_vec4 vr_look_color(const vr_look *look)
{
    const vr_material *material = &look->material;
    vr_vec3 color = look->shading == VR_UNLIT ? material->emissive : material->diffuse;
    float alpha = look->alpha_mode == VR_ALPHA_OPAQUE ? 1 : 1 - vr_clamp(material->transparency, 0, 1);
    return (vr_vec4){color.x, color.y, color.z, alpha};
}
