#include "base/map.h"

#include <stdlib.h>
#include <string.h>

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

uint64_t vr_hash_number(uint64_t seed, uint64_t number)
{
    uint64_t mixed = ((seed << 23 | seed >> 41) ^ number) * GOLDEN_RATIO + 1;
    return mixed ^ mixed >> 32;
}

uint64_t vr_hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t hash = vr_hash_number(seed, size);
    uint64_t word = 0;
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = vr_hash_number(hash, word);
    }
    word = 0;
    for (size_t i = 0; i < size; i++)
        word = word << 8 | at[i];
    return vr_hash_number(vr_hash_number(hash, word), 0);
}

uint64_t vr_hash_string(uint64_t seed, const char *string)
{
    return vr_hash_bytes(seed, string, strlen(string));
}

static size_t home_of(const vr_map *map, uint64_t key)
{
    return (size_t)((key ^ key >> 29) * GOLDEN_RATIO >> 32) & (map->capacity - 1);
}

/* The key's slot, or the free one where it belongs. */
static vr_map_slot *probe_key(const vr_map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->slots[at].key != key && map->slots[at].key != 0)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

vr_map_slot *vr_map_find(const vr_map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    vr_map_slot *slot = probe_key(map, key);
    return slot->key ? slot : NULL;
}

static bool grow_map(vr_map *map)
{
    vr_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 4};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            *probe_key(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

vr_map_slot *vr_map_add(vr_map *map, uint64_t key)
{
    vr_map_slot *slot = map->capacity ? probe_key(map, key) : NULL;
    if (slot && slot->key)
        return slot;
    if (!slot || (map->count + 1) * 4 > map->capacity * 3) {
        if (!grow_map(map))
            return NULL;
        slot = probe_key(map, key);
    }
    *slot = (vr_map_slot){.key = key};
    map->count++;
    return slot;
}

void vr_map_remove(vr_map *map, uint64_t key)
{
    const vr_map_slot *slot = vr_map_find(map, key);
    if (!slot)
        return;
    /* Later slots of the run move back into the gap, unless that would put them before their home. */
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot - map->slots);
    for (size_t at = (gap + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap] = (vr_map_slot){0};
    map->count--;
}

void vr_map_clear(vr_map *map)
{
    if (map->count > 0)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void vr_map_free(vr_map *map)
{
    free(map->slots);
    *map = (vr_map){0};
}
