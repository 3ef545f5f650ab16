#include "figure/svg/xml_tree.h"

#include "io/libxml.h"

#include <libxml/parser.h>
#include <limits.h>

static void note_first_error(void *user, xmlErrorPtr error)
{
    int *line = user;
    if (*line == 0 && error->level == XML_ERR_FATAL)
        *line = error->line;
}

xmlDoc *vr_xml_tree_parse(vr_bytes text, int *line)
{
    *line = 0;
    if (text.size > INT_MAX)
        return NULL;
    vr_libxml_handler outer = vr_libxml_begin((vr_libxml_handler){note_first_error, line});
    xmlDoc *document = xmlReadMemory((const char *)text.data, (int)text.size, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    vr_libxml_end(outer);
    return document;
}

const char *vr_xml_attribute(const xmlNode *element, const char *name)
{
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
        const xmlNode *value = attribute->children;
        if (strcmp((const char *)attribute->name, name) == 0)
            return value && value->type == XML_TEXT_NODE && !value->next ? (const char *)value->content
                                                                         : NULL;
    }
    return NULL;
}

const char *vr_svg_property(const xmlNode *element, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = vr_xml_attribute(element, "style"); at; at = strchr(at, ';')) {
        at = vr_past_blanks(at + (*at == ';'));
        if (strncmp(at, name, length) == 0 && *vr_past_blanks(at + length) == ':')
            return vr_past_blanks(vr_past_blanks(at + length) + 1);
    }
    return vr_xml_attribute(element, name);
}

xmlNode *vr_xml_next(const xmlNode *top, xmlNode *element)
{
    xmlNode *next = xmlFirstElementChild(element);
    for (; !next && element != top; element = element->parent)
        next = xmlNextElementSibling(element);
    return next;
}
