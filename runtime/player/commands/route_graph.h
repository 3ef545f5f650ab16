/* The routes of a world, in the language of Graphviz. */
#pragma once

#include "vobroute.h"

/* False after a message. */
bool vr_cli_save_route_graph(vr_world *world, const char *path);
