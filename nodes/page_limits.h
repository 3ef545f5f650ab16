/* What plays in the window, but not in an exported page. */
#pragma once

#include "graph/graph.h"

void vr_warn_of_page_limits(const vr_graph *graph);
