/* Finds the animations that can never run. A route test or a host may drive any node, so this is asked for,
 * and no part of loading. */
#pragma once

#include "graph/graph.h"

/* Call after a tick. False when memory runs out. */
bool vr_warn_of_dead_animations(vr_graph *graph);
