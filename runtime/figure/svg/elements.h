/* Private to this folder: the elements of an SVG file that become parts, and the file as librsvg gets it. */
#pragma once

#include "figure/svg/drawing.h"
#include "figure/svg/xml_tree.h"

typedef struct vr_svg_element {
    const char *id; /* the tree's; each that is no group has one of its own */
    const char *tag;
    uint32_t name;         /* 1 + where it starts in `names`, or 0 */
    bool is_group;         /* the elements in it follow */
    bool has_made_up_name; /* such as a drawing program gives: path123 */
    uint32_t parent;       /* the innermost group, or VR_NONE. Groups with no name are left out. */
} vr_svg_element;

typedef struct vr_svg_elements {
    VR_ARRAY(vr_svg_element) items; /* in document order */
    vr_buffer names;
} vr_svg_elements;

/* Lists the elements, gives them ids, and puts the images that they name into the tree. False when memory
 * runs out. */
bool vr_list_svg_elements(xmlNode *root, const vr_drawing_request *request, vr_svg_elements *elements);
