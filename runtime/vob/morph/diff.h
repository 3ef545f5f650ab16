/* Pairs the items of two sequences as a diff does. */
#pragma once

#include "base/array.h"

typedef struct vr_sequence {
    const uint64_t *items; /* hashes */
    size_t count;
} vr_sequence;

/* Gives each item of `after` its partner in `before`, or VR_NONE: a longest common subsequence first, and
 * then equal items that are left, in order. Sequences that repeat themselves too much for the first get only
 * the second. False when memory runs out. */
bool vr_diff(vr_sequence before, vr_sequence after, uint32_t *partners);
