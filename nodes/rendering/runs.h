/* Indices for geometry that has counts in place of them, such as LineSet's vertexCount. */
#pragma once

#include "nodes/rendering/properties.h"

typedef VR_ARRAY(int32_t) vr_index_list;

/* Writes a coordIndex for consecutive runs of those lengths. Warns if there are too few points. False after
 * an error. */
bool vr_list_runs(const vr_node *node, const char *field, vr_indices lengths, size_t point_count,
                  vr_index_list *corners);
