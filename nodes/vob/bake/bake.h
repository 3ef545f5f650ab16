/* Turns this runtime's own nodes into standard ones, so that the scene plays in any X3D browser. */
#pragma once

#include "graph/graph.h"

/* Rewrites the root scope in place, for a writer. Call after loading and before any tick; the graph must
 * have a scene. What cannot be baked gets a warning. False after an error. */
bool vr_bake(vr_graph *graph);
