#include "vob/matcher.h"

#include "base/map.h"
#include "vob/coorder.h"

#include <string.h>

/* Giving up on one parent link may mend others. After this many such rounds, all that are left are given
 * up. */
enum { MOST_ROUNDS = 16 };

static uint32_t hash_key(const char *key, size_t *length)
{
    *length = strlen(key);
    return vr_hash_chars(VR_HASH_CHARS_SEED, key, *length);
}

static bool store_key(vr_matcher *matcher, const char *key, size_t length, size_t zeroes)
{
    size_t start = matcher->text.count;
    if (start + length + zeroes >= VR_NONE || !VR_RESIZE(matcher->text, start + length + zeroes))
        return false;
    memcpy(matcher->text.items + start, key, length);
    memset(matcher->text.items + start + length, 0, zeroes);
    return true;
}

bool vr_matcher_add(vr_matcher *matcher)
{
    bool is_root = matcher->identities.count == 0;
    return (!is_root || store_key(matcher, "", 0, VR_KEY_WORD)) &&
           VR_PUSH(matcher->identities, (vr_identity){.key_state = is_root ? VR_KEYED : VR_KEYLESS});
}

bool vr_matcher_set_key(vr_matcher *matcher, uint32_t system, uint32_t parent, const char *key)
{
    size_t length;
    vr_identity identity = {(uint32_t)matcher->text.count, hash_key(key, &length), parent, VR_KEYED};
    if (!store_key(matcher, key, length, VR_KEY_WORD - length % VR_KEY_WORD))
        return false;
    matcher->identities.items[system] = identity;
    return true;
}

bool vr_matcher_extend_path(vr_matcher *matcher, vr_stored_key_path *path, const char *key)
{
    if (path->count++ == 0)
        path->start = (uint32_t)matcher->text.count;
    return store_key(matcher, key, strlen(key), 1);
}

uint32_t vr_matcher_child(const vr_matcher *matcher, uint32_t parent, const char *key)
{
    if (parent == VR_NONE || !*key)
        return parent;
    size_t length;
    return vr_matcher_holder(matcher, parent, hash_key(key, &length), key, VR_ANY_KEY);
}

uint32_t vr_matcher_find(const vr_matcher *matcher, const char *const *keys, size_t count)
{
    uint32_t at = count ? 0 : VR_NONE;
    for (size_t i = 0; i < count; i++)
        at = vr_matcher_child(matcher, at, keys[i]);
    return at;
}

/* `missing` gets the key at which the path breaks off. */
static uint32_t follow_key_path(const vr_matcher *matcher, const char *key, uint32_t count,
                                const char **missing)
{
    uint32_t at = count ? 0 : VR_NONE;
    for (uint32_t i = 0; i < count && at != VR_NONE; i++, key += strlen(key) + 1) {
        at = vr_matcher_child(matcher, at, key);
        *missing = key;
    }
    return at;
}

uint32_t vr_matcher_find_stored(const vr_matcher *matcher, const vr_matcher *store, vr_stored_key_path path)
{
    const char *missing;
    return follow_key_path(matcher, store->text.items + path.start, path.count, &missing);
}

static bool open_table(vr_matcher *matcher, size_t more)
{
    size_t size = 4;
    while (size < 2 * (matcher->identities.count + more))
        size *= 2;
    if (!VR_RESIZE(matcher->table, size))
        return false;
    memset(matcher->table.items, 0, size * sizeof *matcher->table.items);
    matcher->duplicates = matcher->stale = 0;
    return true;
}

static uint32_t *own_place(const vr_matcher *matcher, uint32_t system)
{
    const vr_identity *identity = &matcher->identities.items[system];
    return vr_matcher_slot(matcher, identity->parent, identity->hash, vr_matcher_key(matcher, system),
                           VR_ANY_KEY);
}

static uint32_t slot_for(const vr_matcher *matcher, uint32_t system)
{
    const vr_identity *identity = &matcher->identities.items[system];
    return (vr_child_hash(identity->parent, identity->hash) & ~vr_matcher_mask(matcher)) | system;
}

void vr_matcher_claim(vr_matcher *matcher, uint32_t system)
{
    uint32_t *place = own_place(matcher, system);
    uint32_t own = slot_for(matcher, system);
    bool is_free = *place == 0 || *place == own;
    matcher->identities.items[system].key_state = is_free ? VR_KEYED : VR_DUPLICATE_KEY;
    matcher->duplicates += !is_free;
    if (is_free)
        *place = own;
}

static void claim_all(vr_matcher *matcher)
{
    for (uint32_t i = 1; i < matcher->identities.count; i++) {
        if (i + VR_FETCH_AHEAD < matcher->identities.count) {
            const vr_identity *soon = &matcher->identities.items[i + VR_FETCH_AHEAD];
            __builtin_prefetch(vr_matcher_home(matcher, vr_child_hash(soon->parent, soon->hash)));
        }
        vr_key_state key_state = matcher->identities.items[i].key_state;
        if (key_state == VR_KEYED || key_state == VR_DUPLICATE_KEY)
            vr_matcher_claim(matcher, i);
    }
}

static bool has_room(const vr_matcher *matcher, size_t more)
{
    return 4 * (matcher->identities.count + matcher->stale + more) < 3 * matcher->table.count;
}

bool vr_matcher_copy(vr_matcher *copy, const vr_matcher *matcher, size_t more)
{
    if (!VR_COPY(copy->identities, matcher->identities) || !VR_COPY(copy->text, matcher->text))
        return false;
    if (has_room(matcher, more))
        return VR_COPY(copy->table, matcher->table);
    if (!open_table(copy, more))
        return false;
    claim_all(copy);
    return true;
}

/* Its old place stays taken, but no search stops there.  */
bool vr_matcher_rename(vr_matcher *matcher, uint32_t system, const char *key)
{
    if (!vr_matcher_set_key(matcher, system, matcher->identities.items[system].parent, key))
        return false;
    matcher->stale++;
    if (!has_room(matcher, 0))
        return vr_matcher_finish(matcher);
    vr_matcher_claim(matcher, system);
    return true;
}

/* An adopted system comes to the table late, but may stand earlier in the document than the holder. */
static void claim_late(vr_matcher *matcher, uint32_t system)
{
    vr_matcher_claim(matcher, system);
    uint32_t *place = own_place(matcher, system);
    uint32_t holder = *place & vr_matcher_mask(matcher);
    if (holder > system) {
        matcher->identities.items[holder].key_state = VR_DUPLICATE_KEY;
        matcher->identities.items[system].key_state = VR_KEYED;
        *place = slot_for(matcher, system);
    }
}

/* Returns how many stay open. */
static size_t adopt_where_possible(vr_matcher *matcher)
{
    size_t open = SIZE_MAX;
    for (size_t before = 0; open != before && open > 0;) {
        before = open;
        open = 0;
        for (size_t i = 0; i < matcher->parent_links.count; i++) {
            vr_parent_link *parent_link = &matcher->parent_links.items[i];
            if (parent_link->outcome != VR_PARENT_LINK_OPEN)
                continue;
            uint32_t parent = vr_matcher_find_stored(matcher, matcher, parent_link->parent);
            open += parent == VR_NONE;
            if (parent == VR_NONE)
                continue;
            parent_link->outcome = VR_PARENT_LINK_DONE;
            matcher->identities.items[parent_link->system].parent = parent;
            claim_late(matcher, parent_link->system);
        }
    }
    return open;
}

static uint64_t key_number(const char *key)
{
    return vr_hash_string(0, key) | 1;
}

static uint64_t awaited_key(const vr_matcher *matcher, const vr_parent_link *parent_link)
{
    const char *missing = "";
    follow_key_path(matcher, matcher->text.items + parent_link->parent.start, parent_link->parent.count,
                    &missing);
    return key_number(missing);
}

/* Gives up on the parent links that wait for no other open one; if there are none, the rest go in circles. */
static bool give_up_links(vr_matcher *matcher, vr_map *open_keys, bool on_all)
{
    vr_parent_link *all = matcher->parent_links.items;
    size_t count = matcher->parent_links.count;
    vr_map_clear(open_keys);
    for (size_t i = 0; i < count; i++)
        if (all[i].outcome == VR_PARENT_LINK_OPEN &&
            !vr_map_add(open_keys, key_number(vr_matcher_key(matcher, all[i].system))))
            return false;

    bool some_are_unknown = false;
    for (size_t i = 0; i < count && !some_are_unknown; i++)
        some_are_unknown =
            all[i].outcome == VR_PARENT_LINK_OPEN && !vr_map_find(open_keys, awaited_key(matcher, &all[i]));
    for (size_t i = 0; i < count; i++) {
        if (all[i].outcome != VR_PARENT_LINK_OPEN)
            continue;
        bool waits = vr_map_find(open_keys, awaited_key(matcher, &all[i])) != NULL;
        if (!waits || on_all || !some_are_unknown)
            all[i].outcome = waits ? VR_PARENT_LINK_CIRCULAR : VR_PARENT_LINK_UNKNOWN;
    }
    for (size_t i = 0; i < count; i++)
        if (all[i].outcome != VR_PARENT_LINK_OPEN &&
            matcher->identities.items[all[i].system].key_state == VR_KEYLESS)
            claim_late(matcher, all[i].system);
    return true;
}

bool vr_matcher_finish(vr_matcher *matcher)
{
    if (!open_table(matcher, 0))
        return false;
    /* Until its parent is found, an adopted system stands aside. */
    for (size_t i = 0; i < matcher->parent_links.count; i++)
        matcher->identities.items[matcher->parent_links.items[i].system].key_state = VR_KEYLESS;
    claim_all(matcher);

    vr_map open_keys = {0};
    bool ok = true;
    for (int round = 1; ok && adopt_where_possible(matcher) > 0; round++)
        ok = give_up_links(matcher, &open_keys, round >= MOST_ROUNDS);
    vr_map_free(&open_keys);
    return ok;
}

void vr_matcher_clear(vr_matcher *matcher)
{
    matcher->identities.count = matcher->text.count = matcher->table.count = 0;
    matcher->parent_links.count = matcher->matches.count = 0;
}

void vr_matcher_free(vr_matcher *matcher)
{
    VR_FREE(matcher->identities);
    VR_FREE(matcher->text);
    VR_FREE(matcher->table);
    VR_FREE(matcher->parent_links);
    VR_FREE(matcher->matches);
}
