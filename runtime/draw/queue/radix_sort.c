#include "draw/queue/radix_sort.h"

static void sort_by_byte(const vr_keyed *from, vr_keyed *to, size_t count, unsigned shift)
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

bool vr_sort_keyed(vr_keyed_array *array, vr_keyed_array *scratch)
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
        vr_keyed_array result = *scratch;
        *scratch = *array;
        *array = result;
    }
    return true;
}
