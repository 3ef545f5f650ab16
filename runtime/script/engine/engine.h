/* The ECMAScript engine of one world. It takes no heap until the first Script starts. */
#pragma once

#include "graph/graph.h"

typedef struct vr_script_engine vr_script_engine;

/* Sets graph->scripts. NULL when memory runs out. */
vr_script_engine *vr_script_engine_create(vr_graph *graph);
/* Runs every Script's shutdown(). Call before vr_graph_clear, while the nodes are whole. Takes NULL. */
void vr_script_engine_shut_down(vr_script_engine *engine);
/* After vr_graph_clear, before vr_graph_free. Takes NULL. */
void vr_script_engine_free(vr_script_engine *engine);
