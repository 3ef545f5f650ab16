/* What an exported page will need later, as far as the nodes tell. */
#pragma once

#include "graph/graph.h"

/* Appends, in the Classic encoding, a node that loads each image, sound or scene that a Script names in full.
 */
void vr_write_loaders_for_scripts(const vr_graph *graph, vr_buffer *text);
/* Of what plays in the window, but not in a page. */
void vr_warn_of_page_limits(const vr_graph *graph);
