#include "player/commands/route_graph.h"

#include "player/output.h"
#include "player/print.h"
#include "player/session.h"

#include <stdlib.h>
#include <string.h>

typedef struct drawing {
    FILE *out;
    bool *is_drawn; /* by node index */
} drawing;

static const char *fill_for(const char *type)
{
    return strstr(type, "Sensor")                                      ? "#fde7c2"
           : strstr(type, "Vob") == type                               ? "#d9f0d3"
           : strstr(type, "Interpolator") || strstr(type, "Sequencer") ? "#d6e6f7"
           : strcmp(type, "Script") == 0                               ? "#ecdcf3"
                                                                       : "#f2f2f2";
}

static void draw_node(drawing *graph, vr_world *world, vr_node_id node)
{
    vr_node_info info;
    if (graph->is_drawn[node.index] || vr_world_describe_node(world, node, &info) != VR_OK)
        return;
    graph->is_drawn[node.index] = true;
    fprintf(graph->out, "  n%u [label=\"", node.index);
    vr_cli_put_dot(graph->out, info.name);
    fputs(*info.name ? "\\n" : "", graph->out);
    vr_cli_put_dot(graph->out, info.type);
    fprintf(graph->out, "\", fillcolor=\"%s\", tooltip=\"", fill_for(info.type));
    vr_cli_put_dot(graph->out, info.origin.file);
    fprintf(graph->out, ":%u\"];\n", info.origin.line);
}

static void draw_route(vr_world *world, const vr_connection *route, void *user)
{
    drawing *graph = user;
    draw_node(graph, world, route->from);
    draw_node(graph, world, route->to);
    fprintf(graph->out, "  n%u -> n%u [label=\"", route->from.index, route->to.index);
    vr_cli_put_dot(graph->out, route->output);
    fputs(route->is_link ? "\\nIS " : "\\nTO ", graph->out);
    vr_cli_put_dot(graph->out, route->input);
    fprintf(graph->out, "\"%s];\n", route->is_link ? ", style=dashed" : "");
}

bool vr_cli_save_route_graph(vr_world *world, const char *path)
{
    vr_node_id last = {0};
    while (vr_world_next_node(world, &last))
        continue;
    vr_cli_memory_stream memory;
    drawing graph = {.is_drawn = calloc((size_t)last.index + 1, sizeof(bool))};
    if (!graph.is_drawn)
        vr_cli_fail("out of memory");
    if (!graph.is_drawn || !vr_cli_memory_stream_open(&memory)) {
        free(graph.is_drawn);
        return false;
    }
    graph.out = memory.stream;
    fputs("digraph routes {\n"
          "  rankdir=LR;\n"
          "  node [shape=box, style=\"rounded,filled\", color=\"#888888\", fontname=\"sans-serif\", "
          "fontsize=12];\n"
          "  edge [color=\"#555555\", fontname=\"sans-serif\", fontsize=9];\n",
          graph.out);
    bool drawn = vr_cli_succeeded(world, vr_world_visit_routes(world, draw_route, &graph));
    fputs("}\n", graph.out);
    free(graph.is_drawn);
    return vr_cli_memory_stream_finish(&memory, drawn, path);
}
