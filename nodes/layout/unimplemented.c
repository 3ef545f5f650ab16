/* The nodes of the Layout component that only hold their fields. */
#include "nodes/grouping/fallback.h"

#define NOT_IMPLEMENTED .component = "Layout", .not_implemented = true

/* clang-format off */
#define LAYOUT_FIELDS(F) \
    F(INOUT, MFString, align, "[\"CENTER\" \"CENTER\"]") \
    F(INOUT, MFFloat, offset, "[0 0]") \
    F(INOUT, MFString, offsetUnits, "[\"WORLD\" \"WORLD\"]") \
    F(INOUT, MFString, scaleMode, "[\"NONE\" \"NONE\"]") \
    F(INOUT, MFFloat, size, "[1 1]") \
    F(INOUT, MFString, sizeUnits, "[\"WORLD\" \"WORLD\"]")
VR_NODE_STRUCT(layout, LAYOUT_FIELDS);
VR_NODE_TYPE(Layout, layout, LAYOUT_FIELDS, NOT_IMPLEMENTED, .container = "layout",
             .is_a = "X3DLayoutNode|X3DChildNode");

#define LAYOUT_GROUP_FIELDS(F) \
    VR_GROUP_FIELDS(F) \
    F(INOUT, SFNode, layout, "NULL", .accepts = "X3DLayoutNode") \
    F(INOUT, SFNode, viewport, "NULL", .accepts = "X3DViewportNode")
VR_NODE_STRUCT(layout_group, LAYOUT_GROUP_FIELDS);
VR_NODE_TYPE(LayoutGroup, layout_group, LAYOUT_GROUP_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DGroupingNode|X3DChildNode", VR_SHOWN_AS_GROUP);

#define LAYOUT_LAYER_FIELDS(F) \
    VR_LAYER_FIELDS(F) \
    F(INOUT, SFNode, layout, "NULL", .accepts = "X3DLayoutNode")
VR_NODE_STRUCT(layout_layer, LAYOUT_LAYER_FIELDS);
VR_NODE_TYPE(LayoutLayer, layout_layer, LAYOUT_LAYER_FIELDS, NOT_IMPLEMENTED, .container = "layers",
             .is_a = "X3DLayerNode", VR_SHOWN_AS_LAYER);

#define SCREEN_FONT_STYLE_FIELDS(F) \
    F(INOUT, MFString, family, "[\"SERIF\"]") \
    F(INOUT, SFBool, horizontal, "TRUE") \
    F(INOUT, MFString, justify, "[\"BEGIN\"]") \
    F(INOUT, SFString, language, "\"\"") \
    F(INOUT, SFBool, leftToRight, "TRUE") \
    F(INOUT, SFFloat, pointSize, "12", .range = "(0,)") \
    F(INOUT, SFFloat, spacing, "1", .range = "[0,)") \
    F(INOUT, SFString, style, "\"PLAIN\"") \
    F(INOUT, SFBool, topToBottom, "TRUE")
VR_NODE_STRUCT(screen_font_style, SCREEN_FONT_STYLE_FIELDS);
VR_NODE_TYPE(ScreenFontStyle, screen_font_style, SCREEN_FONT_STYLE_FIELDS, NOT_IMPLEMENTED,
             .container = "fontStyle", .is_a = "X3DFontStyleNode");

#define SCREEN_GROUP_FIELDS(F) VR_GROUP_FIELDS(F)
VR_NODE_STRUCT(screen_group, SCREEN_GROUP_FIELDS);
VR_NODE_TYPE(ScreenGroup, screen_group, SCREEN_GROUP_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DGroupingNode|X3DChildNode", VR_SHOWN_AS_GROUP);
/* clang-format on */
