/* Small helpers for libxml2's trees. */
#pragma once

#include "base/buffer.h"

#include <libxml/tree.h>
#include <string.h>

/* It opens nothing else, and prints nothing. NULL if it is not well-formed, with the line of the first
 * mistake. */
xmlDoc *vr_xml_tree_parse(vr_bytes text, int *line);
/* By its name in any namespace. NULL if it has none, or one with an entity in it. */
const char *vr_xml_attribute(const xmlNode *element, const char *name);
/* Its value in the `style` attribute, up to a ; or the end, or else the attribute of that name. */
const char *vr_svg_property(const xmlNode *element, const char *name);
/* The next element in document order under `top`, or NULL. */
xmlNode *vr_xml_next(const xmlNode *top, xmlNode *element);

static inline bool vr_xml_is(const xmlNode *element, const char *name)
{
    return strcmp((const char *)element->name, name) == 0;
}
