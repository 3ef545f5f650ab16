/* A graph with a loader and Scripts but no scene, for tests of the cascade. */
#pragma once

#include "codec/loader.h"
#include "graph/cascade.h"
#include "nodes/list.h"
#include "script/engine/engine.h"
#include "tests/unit/unit.h"

#include <string.h>

typedef struct bare_world {
    vr_log log;
    vr_graph *graph;
    vr_buffer told; /* messages, a line each */
} bare_world;

static inline void bare_world_tell(vr_log *log, vr_level level, vr_place place, const char *message)
{
    (void)level;
    (void)place;
    vr_buffer_format(log->user, "%s\n", message);
}

static inline void bare_world_open(bare_world *world)
{
    *world = (bare_world){.log = {.listener = bare_world_tell, .user = &world->told}};
    vr_quotas quotas = vr_quotas_default();
    world->graph = vr_graph_create(&world->log, &quotas, vr_builtin_nodes());
    assert_true(world->graph && vr_loader_create(world->graph) && vr_script_engine_create(world->graph));
}

static inline bool bare_world_load(bare_world *world, const char *text)
{
    vr_source source = {.path = "test.x3dv", .text = text, .length = strlen(text)};
    return vr_load(world->graph->loader, world->graph->root, &source);
}

static inline vr_node *bare_world_node(const bare_world *world, const char *name)
{
    vr_node *node = vr_scope_find(world->graph->root, name);
    assert_non_null(node);
    return node;
}

static inline void bare_world_tick(bare_world *world, double now)
{
    vr_tick_begin(world->graph, now);
    vr_tick_run(world->graph);
    vr_graph_forget_changes(world->graph);
    vr_tick_end(world->graph);
}

static inline void bare_world_close(bare_world *world)
{
    vr_graph *graph = world->graph;
    graph->heard = NULL;
    graph->traced = NULL;
    vr_script_engine_shut_down(graph->scripts);
    vr_graph_clear(graph);
    vr_script_engine_free(graph->scripts);
    vr_loader_free(graph->loader);
    vr_graph_free(graph);
    vr_log_free(&world->log);
    vr_buffer_free(&world->told);
}
