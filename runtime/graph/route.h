/* Live routes and listeners. A route keeps neither of its nodes alive. */
#pragma once

#include "graph/node.h"

/* Finds the output and the input by name and compares their types. False after a warning that says why not.
 */
bool vr_route_check(vr_log *log, vr_place place, const vr_node *from, const char *output_name,
                    const vr_node *to, const char *input_name, const vr_field **output,
                    const vr_field **input);
/* Both take fields that passed vr_route_check, and may be called during a cascade. Adding is false after an
 * error, and does nothing if the route exists. Removing is false if it does not. */
bool vr_route_add(vr_node *from, const vr_field *output, vr_node *to, const vr_field *input);
bool vr_route_remove(vr_node *from, const vr_field *output, vr_node *to, const vr_field *input);

typedef struct vr_route_info {
    vr_node *from, *to;
    const vr_field *output, *input;
    bool is_link; /* made by IS */
} vr_route_info;

typedef void vr_route_visitor(const vr_route_info *route, void *user);
void vr_graph_visit_routes(const vr_graph *graph, vr_route_visitor *visit, void *user);

/* From now on the graph's `heard` callback runs for each event that this output sends. */
bool vr_node_listen(vr_node *node, const vr_field *output);

/* Whether a route, a link or a listener takes the events of the output at that offset. */
bool vr_output_is_wired(const vr_node *node, size_t offset);
