/* Color and ColorRGBA. */
#include "nodes/rendering/properties.h"

/* clang-format off */
#define COLOR_FIELDS(F)      F(INOUT, MFColor,     color, "[]", .range = "[0,1]")
#define COLOR_RGBA_FIELDS(F) F(INOUT, MFColorRGBA, color, "[]", .range = "[0,1]")
/* clang-format on */
VR_NODE_STRUCT(color_rgb, COLOR_FIELDS);
VR_NODE_STRUCT(color_rgba, COLOR_RGBA_FIELDS);

VR_NODE_TYPE(Color, color_rgb, COLOR_FIELDS, .component = "Rendering", .container = "color",
             .is_a = "X3DColorNode");
VR_NODE_TYPE(ColorRGBA, color_rgba, COLOR_RGBA_FIELDS, .component = "Rendering", .container = "color",
             .is_a = "X3DColorNode");

void vr_read_colors(const vr_node *node, vr_indexed_attribute *colors)
{
    const color_rgb *rgb = vr_node_as(node, vr_type_Color());
    const color_rgba *rgba = vr_node_as(node, vr_type_ColorRGBA());
    if (rgb) {
        colors->values = (const float *)rgb->color.items;
        colors->count = rgb->color.count;
        colors->width = 3;
    } else if (rgba) {
        colors->values = (const float *)rgba->color.items;
        colors->count = rgba->color.count;
        colors->width = 4;
    }
}
