/* A hash table from a number or an address to a number or an address. All zeroes is an empty one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct vr_map_slot {
    uint64_t key; /* 0 marks a free slot, so it is no key */
    union {
        void *pointer;
        size_t number;
        uint32_t pair[2]; /* `number` has only 32 bits in a web page */
    };
} vr_map_slot;

typedef struct vr_map {
    vr_map_slot *slots;
    size_t count, capacity;
} vr_map;

static inline uint64_t vr_key(const void *address)
{
    return (uintptr_t)address;
}

/* A slot lasts until the map next changes. */
vr_map_slot *vr_map_find(const vr_map *map, uint64_t key);
/* The key's slot, which holds zero if it is new. NULL when memory runs out. */
vr_map_slot *vr_map_add(vr_map *map, uint64_t key);
void vr_map_remove(vr_map *map, uint64_t key);
void vr_map_clear(vr_map *map);
void vr_map_free(vr_map *map);

/* FNV-1a, for short names. Start from VR_HASH_CHARS_SEED; a name may be hashed in several parts. */
#define VR_HASH_CHARS_SEED 2166136261U
static inline uint32_t vr_hash_chars(uint32_t hash, const char *chars, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)chars[i]) * 16777619U;
    return hash;
}

uint64_t vr_hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t vr_hash_number(uint64_t seed, uint64_t number);
uint64_t vr_hash_string(uint64_t seed, const char *string);
