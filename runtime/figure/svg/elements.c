#include "figure/svg/elements.h"

#include "media/svg.h"

#include <stdio.h>

typedef struct element_lister {
    vr_svg_elements *elements;
    vr_map ids;
    bool failed;
} element_lister;

static bool is_one_of(const xmlNode *element, const char *const *tags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (vr_xml_is(element, tags[i]))
            return true;
    return false;
}

static bool is_container(const xmlNode *element)
{
    static const char *const tags[] = {"g", "a", "svg"};
    return is_one_of(element, tags, VR_COUNT_OF(tags));
}

static bool is_graphic(const xmlNode *element)
{
    static const char *const tags[] = {"path",    "rect", "circle", "ellipse", "line",  "polyline",
                                       "polygon", "text", "image",  "use",     "switch"};
    return is_one_of(element, tags, VR_COUNT_OF(tags));
}

/* Returns 1 + where it starts, or 0 for one that is blank. */
static uint32_t keep_name(element_lister *self, const char *name)
{
    vr_buffer *names = &self->elements->names;
    name = vr_past_blanks(name ? name : "");
    size_t length = strlen(name), start = names->length;
    while (length > 0 && vr_is_blank(name[length - 1]))
        length--;
    if (length == 0)
        return 0;
    vr_buffer_add_bytes(names, name, length);
    vr_buffer_add_bytes(names, "", 1);
    self->failed |= names->failed;
    return (uint32_t)start + 1;
}

static bool is_made_up(const char *id, const char *tag)
{
    const char *stem = vr_begins_with(id, "layer") ? "layer" : tag;
    const char *number = vr_begins_with(id, stem) ? id + strlen(stem) : "";
    return *number && !number[strspn(number, "0123456789-_")];
}

static vr_svg_element name_element(element_lister *self, xmlNode *node, uint32_t parent)
{
    vr_svg_element element = {.tag = (const char *)node->name, .parent = parent};
    for (xmlNode *child = xmlFirstElementChild(node); child && element.name == 0;
         child = xmlNextElementSibling(child))
        if (vr_xml_is(child, "title") && child->children && child->children->type != XML_ENTITY_REF_NODE)
            element.name = keep_name(self, (const char *)child->children->content);
    if (element.name == 0)
        element.name = keep_name(self, vr_xml_attribute(node, "label"));
    const char *id = vr_xml_attribute(node, "id");
    if (element.name == 0 && id) {
        element.name = keep_name(self, id);
        element.has_made_up_name = is_made_up(id, element.tag);
    }
    return element;
}

/* An id that something else may refer to stays. */
static const char *own_id(element_lister *self, xmlNode *node)
{
    const char *id = vr_xml_attribute(node, "id");
    const vr_map_slot *slot =
        id && !strchr(id, '#') ? vr_map_find(&self->ids, vr_hash_string(0, id) | 1) : NULL;
    if (slot && slot->pointer == node)
        return id;
    char fresh[48];
    snprintf(fresh, sizeof fresh, "vobroute-part-%zu", self->elements->items.count);
    self->failed |= !xmlSetProp(node, (const xmlChar *)"id", (const xmlChar *)fresh);
    return vr_xml_attribute(node, "id");
}

static bool has_effect(const xmlNode *node, const char *property, const char *plain)
{
    const char *value = vr_svg_property(node, property);
    return value && !vr_begins_with(value, plain);
}

/* A filter, a mask or an opacity acts on all of a group at once. */
static bool is_one_picture(const xmlNode *node)
{
    return has_effect(node, "filter", "none") || has_effect(node, "mask", "none") ||
           has_effect(node, "opacity", "1");
}

/* libxml2 refuses elements nested more than 256 deep. */
static void list_children(element_lister *self, xmlNode *container, uint32_t parent)
{
    for (xmlNode *node = xmlFirstElementChild(container); node && !self->failed;
         node = xmlNextElementSibling(node)) {
        if ((!is_container(node) && !is_graphic(node)) ||
            (vr_svg_property(node, "display") && !has_effect(node, "display", "none")))
            continue;
        vr_svg_element element = name_element(self, node, parent);
        element.is_group = is_container(node) && !is_one_picture(node);
        element.id = element.is_group ? NULL : own_id(self, node);
        bool is_listed = !element.is_group || element.name > 0;
        self->failed = self->failed || (is_listed && !VR_PUSH(self->elements->items, element));
        if (element.is_group)
            list_children(self, node, is_listed ? (uint32_t)self->elements->items.count - 1 : parent);
    }
}

/* librsvg opens no file, so the scene's rules decide what is read. Returns the bytes that it adds. */
static size_t embed_image(element_lister *self, xmlNode *image, const vr_drawing_request *request)
{
    const char *href = vr_xml_attribute(image, "href");
    vr_buffer bytes = {0}, url = {0};
    if (href && !vr_begins_with(vr_past_blanks(href), "data:") &&
        request->read_image(request->user, href, &bytes)) {
        vr_buffer_add(&url,
                      vr_is_svg(vr_buffer_bytes(&bytes)) ? "data:image/svg+xml;base64," : "data:;base64,");
        vr_buffer_add_base64(&url, vr_buffer_bytes(&bytes));
        for (xmlAttr *attribute = image->properties; attribute && !url.failed; attribute = attribute->next)
            if (strcmp((const char *)attribute->name, "href") == 0)
                self->failed |=
                    !xmlSetNsProp(image, attribute->ns, attribute->name, (const xmlChar *)url.chars);
    }
    size_t added = url.length;
    self->failed |= url.failed;
    vr_buffer_free(&bytes);
    vr_buffer_free(&url);
    return added;
}

bool vr_list_svg_elements(xmlNode *root, const vr_drawing_request *request, vr_svg_elements *elements)
{
    element_lister self = {.elements = elements};
    size_t embedded = 0;
    for (xmlNode *node = root; node && !self.failed; node = vr_xml_next(root, node)) {
        const char *id = vr_xml_attribute(node, "id");
        vr_map_slot *slot = id ? vr_map_add(&self.ids, vr_hash_string(0, id) | 1) : NULL;
        self.failed = id && !slot;
        if (slot && !slot->pointer)
            slot->pointer = node;
        if (vr_xml_is(node, "image") && embedded <= VR_MOST_SVG_BYTES)
            embedded += embed_image(&self, node, request);
    }
    list_children(&self, root, VR_NONE);
    vr_map_free(&self.ids);
    return !self.failed;
}
