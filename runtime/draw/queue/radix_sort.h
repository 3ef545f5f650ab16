/* A stable radix sort. Ours because qsort is not stable, allocates, and is several times slower. */
#pragma once

#include "base/array.h"

#include <string.h>

typedef struct vr_sort_entry {
    uint64_t key;
    uint32_t index;
} vr_sort_entry;

typedef VR_ARRAY(vr_sort_entry) vr_sort_entries;

/* Sorts by rising key. The two arrays may be swapped. False when memory runs out. */
bool vr_radix_sort(vr_sort_entries *array, vr_sort_entries *scratch);

/* A key that falls as the number rises. */
static inline uint32_t vr_falling_key(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? bits : ~bits & 0x7FFFFFFFU;
}
