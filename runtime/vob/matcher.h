/* The matcher: a scene's match tree, which says what its systems are. It has one entry for each system. */
#pragma once

#include "base/array.h"

#include <string.h>

enum { VR_KEY_WORD = 8 };

typedef enum vr_key_state {
    VR_KEYLESS,
    VR_KEYED,
    VR_DUPLICATE_KEY, /* another system has its key path, so it never matches */
    VR_UNMATCHED,     /* it has no key, but enters and leaves in its own way */
    VR_BY_ENDS        /* a connection without a key: it matches one whose ends match its own */
} vr_key_state;

typedef struct vr_identity {
    uint32_t key; /* where its text starts */
    uint32_t hash;
    uint32_t parent;
    vr_key_state key_state;
} vr_identity;

/* Keys that follow each other in the matcher's text. Start from all zeroes. */
typedef struct vr_stored_key_path {
    uint32_t start, count;
} vr_stored_key_path;

/* A match parent that is given by its path. */
typedef struct vr_parent_link {
    uint32_t system;
    vr_stored_key_path parent;
    enum {
        VR_PARENT_LINK_OPEN,
        VR_PARENT_LINK_DONE,
        VR_PARENT_LINK_UNKNOWN,
        VR_PARENT_LINK_CIRCULAR
    } outcome;
} vr_parent_link;

/* Pairs the source's `from` with this scene's `to`, whatever their keys. */
typedef struct vr_forced_match {
    vr_stored_key_path from, to;
} vr_forced_match;

/* All zeroes is an empty one. */
typedef struct vr_matcher {
    VR_ARRAY(vr_identity) identities;
    VR_ARRAY(char) text;
    /* Systems, hashed by parent and key; 0 is a free slot. The bits that no index needs hold those of the
     * hash, so that a search passes other keys without reading them. */
    VR_ARRAY(uint32_t) table;
    VR_ARRAY(vr_parent_link) parent_links;
    VR_ARRAY(vr_forced_match) matches;
    size_t duplicates;
    size_t stale; /* slots of the table that renamed keys still occupy */
} vr_matcher;

/* All that return a bool are false when memory runs out. */

/* Adds an entry with no key; the first is the root's. */
bool vr_matcher_add(vr_matcher *matcher);
/* Parents must form no cycle. */
bool vr_matcher_set_key(vr_matcher *matcher, uint32_t system, uint32_t parent, const char *key);
/* Changes a key in a finished matcher that has no parent links. If `duplicates` is not 0 afterwards, finish
 * the matcher again. */
bool vr_matcher_rename(vr_matcher *matcher, uint32_t system, const char *key);
/* Nothing else may be stored between the keys of one path. */
bool vr_matcher_extend_path(vr_matcher *matcher, vr_stored_key_path *path, const char *key);
/* Resolves the parent links and fills the table. Of systems with the same path, the lowest index keeps it. */
bool vr_matcher_finish(vr_matcher *matcher);
/* Copies a finished matcher's keys, with room for `more` calls of vr_matcher_claim. A claim to a path that is
 * taken is a duplicate. */
bool vr_matcher_copy(vr_matcher *copy, const vr_matcher *matcher, size_t more);
void vr_matcher_claim(vr_matcher *matcher, uint32_t system);
void vr_matcher_clear(vr_matcher *matcher);
void vr_matcher_free(vr_matcher *matcher);

static inline const char *vr_matcher_key(const vr_matcher *matcher, uint32_t system)
{
    return matcher->text.items + matcher->identities.items[system].key;
}

static inline uint32_t vr_child_hash(uint32_t parent, uint32_t key_hash)
{
    return (uint32_t)((((uint64_t)parent << 32 | key_hash) ^ parent) * 0x9E3779B97F4A7C15U >> 32);
}

/* Of a slot, this leaves its system; of a child's hash, where its search starts. */
static inline uint32_t vr_matcher_mask(const vr_matcher *matcher)
{
    return (uint32_t)(matcher->table.count - 1);
}

/* Where the search for a child starts. */
static inline const uint32_t *vr_matcher_home(const vr_matcher *matcher, uint32_t child_hash)
{
    return &matcher->table.items[child_hash & vr_matcher_mask(matcher)];
}

/* The first slot from `at` on that is free or has that hash. */
static inline uint32_t vr_matcher_probe(const vr_matcher *matcher, uint32_t child_hash, uint32_t at)
{
    uint32_t mask = vr_matcher_mask(matcher);
    const uint32_t *table = matcher->table.items;
    for (at &= mask; (table[at] ^ child_hash) > mask && table[at] != 0;)
        at = (at + 1) & mask;
    return at;
}

/* These give VR_NONE if there is none. The child with the key "" is the parent itself. */
uint32_t vr_matcher_child(const vr_matcher *matcher, uint32_t parent, const char *key);
uint32_t vr_matcher_find(const vr_matcher *matcher, const char *const *keys, size_t count);
uint32_t vr_matcher_find_stored(const vr_matcher *matcher, const vr_matcher *store, vr_stored_key_path path);

/* Compares two systems' keys, which are padded with zeroes to whole words. */
static inline bool vr_same_padded_key(const char *a, const char *b)
{
    for (; memcmp(a, b, VR_KEY_WORD) == 0; a += VR_KEY_WORD, b += VR_KEY_WORD)
        if (!a[VR_KEY_WORD - 1])
            return true;
    return false;
}

/* A key from a matcher's text is padded, and can be compared faster. */
typedef enum vr_key_form { VR_ANY_KEY, VR_PADDED_KEY } vr_key_form;

/* The slot of the table that holds that child, or the free one where it belongs. */
static inline uint32_t *vr_matcher_slot(const vr_matcher *matcher, uint32_t parent, uint32_t hash,
                                        const char *key, vr_key_form form)
{
    uint32_t child_hash = vr_child_hash(parent, hash);
    for (uint32_t at = child_hash;; at++) {
        at = vr_matcher_probe(matcher, child_hash, at);
        uint32_t *slot = &matcher->table.items[at];
        const vr_identity *identity = &matcher->identities.items[*slot & vr_matcher_mask(matcher)];
        const char *own = matcher->text.items + identity->key;
        if (*slot == 0 || (identity->hash == hash && identity->parent == parent &&
                           (form == VR_PADDED_KEY ? vr_same_padded_key(own, key) : strcmp(own, key) == 0)))
            return slot;
    }
}

/* As vr_matcher_child, for a key that is hashed and not empty. */
static inline uint32_t vr_matcher_holder(const vr_matcher *matcher, uint32_t parent, uint32_t hash,
                                         const char *key, vr_key_form form)
{
    uint32_t child = *vr_matcher_slot(matcher, parent, hash, key, form) & vr_matcher_mask(matcher);
    return child != 0 && matcher->identities.items[child].key_state == VR_KEYED ? child : VR_NONE;
}
