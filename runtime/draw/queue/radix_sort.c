#include "draw/queue/radix_sort.h"

static void sort_by_byte(const vr_sort_entry *from, vr_sort_entry *to, size_t count, unsigned shift)
{
    size_t starts[256] = {0};
    for (size_t i = 0; i < count; i++)
        starts[from[i].key >> shift & 255]++;
    for (size_t byte = 0, sum = 0; byte < 256; byte++) {
        size_t these = starts[byte];
        starts[byte] = sum;
        sum += these;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & 255]++] = from[i];
}

bool vr_radix_sort(vr_sort_entries *array, vr_sort_entries *scratch)
{
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < array->count; i++) {
        differing |= array->items[i].key ^ array->items[0].key;
        sorted &= array->items[i - 1].key <= array->items[i].key;
    }
    if (sorted)
        return true;
    if (!VR_RESIZE(*scratch, array->count))
        return false;

    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((differing >> shift & 255) == 0)
            continue;
        sort_by_byte(array->items, scratch->items, array->count, shift);
        vr_sort_entries result = *scratch;
        *scratch = *array;
        *array = result;
    }
    return true;
}
