/* The subsequence is by Hunt and Szymanski's method, whose time follows the number of equal pairs. */
#include "vob/morph/diff.h"

#include "base/map.h"

#include <string.h>

enum { MOST_EQUAL_PAIRS = 4 << 20 };

/* The last pair of a common subsequence. */
typedef struct diff_link {
    uint32_t before, after, previous;
} diff_link;

typedef struct differ {
    vr_sequence before, after;
    uint32_t *partners;
    bool *is_taken;       /* by the item of `before` */
    uint32_t *next_equal; /* likewise */
    vr_map first_equal;   /* by hash: 1 + an item of `before` */
    VR_ARRAY(diff_link) links;
    VR_ARRAY(uint32_t) tails; /* by length: the link of the subsequence that ends earliest in `before` */
} differ;

static void take_pair(const differ *self, size_t before, size_t after)
{
    self->partners[after] = (uint32_t)before;
    self->is_taken[before] = true;
}

/* Chains the equal items of `before` that are free, rising or falling. */
static bool chain_equals(differ *self, bool is_rising)
{
    vr_map_clear(&self->first_equal);
    for (size_t k = 0; k < self->before.count; k++) {
        size_t i = is_rising ? self->before.count - 1 - k : k;
        if (self->is_taken[i])
            continue;
        vr_map_slot *slot = vr_map_add(&self->first_equal, self->before.items[i] | 1);
        if (!slot)
            return false;
        self->next_equal[i] = (uint32_t)slot->number - 1;
        slot->number = i + 1;
    }
    return true;
}

static vr_map_slot *equals_of(const differ *self, size_t after)
{
    return self->partners[after] == VR_NONE ? vr_map_find(&self->first_equal, self->after.items[after] | 1)
                                            : NULL;
}

static bool extend_subsequences(differ *self, uint32_t before, uint32_t after)
{
    size_t low = 0, high = self->tails.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->links.items[self->tails.items[middle]].before < before)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < self->tails.count && self->links.items[self->tails.items[low]].before == before)
        return true;
    if (!VR_PUSH(self->links, (diff_link){before, after, low > 0 ? self->tails.items[low - 1] : VR_NONE}) ||
        (low == self->tails.count && !VR_RESIZE(self->tails, low + 1)))
        return false;
    self->tails.items[low] = (uint32_t)self->links.count - 1;
    return true;
}

static bool pair_subsequence(differ *self)
{
    size_t pairs = 0;
    if (!chain_equals(self, false))
        return false;
    for (uint32_t after = 0; after < self->after.count; after++) {
        const vr_map_slot *slot = equals_of(self, after);
        for (uint32_t before = slot ? (uint32_t)slot->number - 1 : VR_NONE; before != VR_NONE;
             before = self->next_equal[before]) {
            if (++pairs > MOST_EQUAL_PAIRS)
                return true;
            if (!extend_subsequences(self, before, after))
                return false;
        }
    }
    for (uint32_t at = self->tails.count > 0 ? VR_LAST(self->tails) : VR_NONE; at != VR_NONE;
         at = self->links.items[at].previous)
        take_pair(self, self->links.items[at].before, self->links.items[at].after);
    return true;
}

static bool pair_leftovers(differ *self)
{
    if (!chain_equals(self, true))
        return false;
    for (size_t after = 0; after < self->after.count; after++) {
        vr_map_slot *slot = equals_of(self, after);
        if (slot && slot->number > 0) {
            take_pair(self, slot->number - 1, after);
            slot->number = (uint32_t)(self->next_equal[slot->number - 1] + 1);
        }
    }
    return true;
}

static void pair_common_ends(const differ *self)
{
    vr_sequence a = self->before, b = self->after;
    size_t most = vr_min_size(a.count, b.count), head = 0;
    for (; head < most && a.items[head] == b.items[head]; head++)
        take_pair(self, head, head);
    for (size_t tail = 1; head + tail <= most && a.items[a.count - tail] == b.items[b.count - tail]; tail++)
        take_pair(self, a.count - tail, b.count - tail);
}

bool vr_diff(vr_sequence before, vr_sequence after, uint32_t *partners)
{
    for (size_t i = 0; i < after.count; i++)
        partners[i] = VR_NONE;
    differ self = {before,
                   after,
                   partners,
                   calloc(before.count + 1, sizeof(bool)),
                   calloc(before.count + 1, sizeof(uint32_t)),
                   {0},
                   {0},
                   {0}};
    bool ok = self.is_taken && self.next_equal;
    if (ok)
        pair_common_ends(&self);
    ok = ok && pair_subsequence(&self) && pair_leftovers(&self);
    free(self.is_taken);
    free(self.next_equal);
    vr_map_free(&self.first_equal);
    VR_FREE(self.links);
    VR_FREE(self.tails);
    return ok;
}
