#include "nodes/page_limits.h"

#include "graph/route.h"

#include <string.h>

#define ADVICE "to pack more, send them with \"export --events\""

static bool is_of_type(const vr_node *node, const char *name)
{
    return !node->type->proto && strcmp(node->type->name, name) == 0;
}

static const void *value_named(const vr_node *node, const char *field)
{
    return vr_node_value(node, vr_node_type_field(node->type, field));
}

static const char *string_named(const vr_node *node, const char *field)
{
    return vr_chars(*(const vr_string *)value_named(node, field));
}

static void warn_of_anchor(const vr_node *node)
{
    const vr_MFString *url = value_named(node, "url");
    bool stays = url->count == 0;
    for (size_t i = 0; i < url->count; i++)
        stays |= *vr_chars(url->items[i]) == '#';
    if (!stays)
        vr_node_warn(
            node, "a page does not open \"%.200s\"; export that too, and link to it from a page of your own",
            vr_chars(url->items[0]));
}

static void warn_of_script(const vr_node *node)
{
    static const char *const signs[] = {"FromURL", "loadURL", ".url", ".set_url"};
    const vr_MFString *url = value_named(node, "url");
    bool names_files = false;
    for (size_t i = 0; i < url->count; i++)
        for (size_t k = 0; k < VR_COUNT_OF(signs); k++)
            names_files |= strstr(vr_chars(url->items[i]), signs[k]) != NULL;
    if (names_files)
        vr_node_warn(
            node, "a page has only the files that it has asked for during the export; to pack more, set it "
                  "off with \"export --events\"");
}

/* What the input takes that a page cannot make for itself, or NULL. */
static const char *unmade_content(const vr_node *node, const char *input)
{
    bool is_text = is_of_type(node, "VobText") && strcmp(input, "string") == 0;
    if (is_of_type(node, "VobMath") && strcmp(input, "tex") == 0)
        return "formulas";
    if (is_text && *string_named(node, "language"))
        return "colours of the code";
    if (is_text && vr_same_letters(string_named(node, "markup"), "markdown"))
        return "styles of the Markdown texts";
    return !node->type->proto && !is_of_type(node, "Anchor") && strcmp(input, "url") == 0 ? "files" : NULL;
}

static void warn_of_route(const vr_route_info *route, void *user)
{
    (void)user;
    if (route->is_link || (route->to->flags & VR_NODE_TEMPLATE))
        return;
    const char *content = unmade_content(route->to, route->input->name);
    if (content)
        vr_node_warn(
            route->to,
            "a ROUTE changes its %s, and a page has only the %s that it got during the export; " ADVICE,
            route->input->name, content);
}

void vr_warn_of_page_limits(const vr_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const vr_node *node = graph->nodes.items[i];
        if (!node || !vr_node_is_live(node) || (node->flags & VR_NODE_TEMPLATE))
            continue;
        if (is_of_type(node, "Anchor"))
            warn_of_anchor(node);
        else if (is_of_type(node, "Script"))
            warn_of_script(node);
        else if (is_of_type(node, "LineProperties") && *(const bool *)value_named(node, "applied") &&
                 *(const float *)value_named(node, "linewidthScaleFactor") > 1)
            vr_node_warn(
                node,
                "web browsers draw lines one pixel wide; for wider ones, use a VobPath or an Extrusion");
    }
    vr_graph_visit_routes(graph, warn_of_route, NULL);
}
