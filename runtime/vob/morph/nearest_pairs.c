#include "vob/morph/nearest_pairs.h"

#include <math.h>

typedef struct costed_pair {
    float cost;
    uint16_t before, after;
} costed_pair;

static int by_cost(const void *first, const void *second)
{
    const costed_pair *a = first, *b = second;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->before != b->before ? a->before - b->before : a->after - b->after;
}

bool vr_pair_nearest(const size_t counts[2], vr_pair_cost *cost, const void *user,
                     uint32_t *const partners[2])
{
    VR_ARRAY(costed_pair) pairs = {0};
    bool ok = true;
    for (uint32_t before = 0; ok && before < counts[0]; before++) {
        for (uint32_t after = 0; ok && partners[0][before] == VR_NONE && after < counts[1]; after++) {
            float price = partners[1][after] == VR_NONE ? cost(before, after, user) : INFINITY;
            ok = !isfinite(price) || VR_PUSH(pairs, (costed_pair){price, (uint16_t)before, (uint16_t)after});
        }
    }
    if (pairs.count > 0)
        qsort(pairs.items, pairs.count, sizeof *pairs.items, by_cost);
    for (size_t i = 0; i < pairs.count; i++) {
        costed_pair pair = pairs.items[i];
        if (partners[0][pair.before] == VR_NONE && partners[1][pair.after] == VR_NONE) {
            partners[0][pair.before] = pair.after;
            partners[1][pair.after] = pair.before;
        }
    }
    VR_FREE(pairs);
    return ok;
}
