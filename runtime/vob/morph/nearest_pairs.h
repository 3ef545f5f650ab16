/* Pairs the items of two sets, the cheapest pair first. */
#pragma once

#include "base/array.h"

/* It compares all with all, so neither set may be larger. */
enum { VR_MOST_NEAREST = 1000 };

/* Infinite for two that must not be paired. */
typedef float vr_pair_cost(uint32_t before, uint32_t after, const void *user);

/* `partners` are by side and item. Fills in those that are VR_NONE on both sides. False when memory runs out.
 */
bool vr_pair_nearest(const size_t counts[2], vr_pair_cost *cost, const void *user,
                     uint32_t *const partners[2]);
