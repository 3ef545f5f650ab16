#include "base/names.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

/* A count of holds that reaches this stays there. */
#define FOR_GOOD UINT32_MAX

/* In use, the room holds a count of holds and then the text. */
struct vr_name {
    struct vr_name *next_spare;
};

struct vr_name_slot {
    const char *text;
    uint32_t hash, length;
};

static struct vr_name_slot *probe_name(const vr_names *names, struct vr_name_slot wanted)
{
    size_t mask = names->capacity - 1;
    for (size_t at = wanted.hash & mask;; at = (at + 1) & mask) {
        struct vr_name_slot *slot = &names->slots[at];
        if (!slot->text || (slot->hash == wanted.hash && slot->length == wanted.length &&
                            memcmp(slot->text, wanted.text, wanted.length) == 0))
            return slot;
    }
}

static struct vr_name_slot slot_for(const char *text, size_t length)
{
    return (struct vr_name_slot){text, (uint32_t)vr_hash_bytes(0, text, length), (uint32_t)length};
}

static bool grow_names(vr_names *names)
{
    vr_names grown = *names;
    grown.capacity = names->capacity ? names->capacity * 2 : 256;
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i].text)
            *probe_name(&grown, names->slots[i]) = names->slots[i];
    free(names->slots);
    *names = grown;
    return true;
}

static uint32_t *holds_of(const char *name)
{
    return (uint32_t *)name - 1;
}

static unsigned room_log(size_t length)
{
    unsigned log = 4;
    while ((size_t)1 << log < sizeof(uint32_t) + length + 1)
        log++;
    return log;
}

static const char *store_name(vr_names *names, const char *text, size_t length)
{
    unsigned log = room_log(length);
    void *room = names->spare[log];
    if (room) {
        memcpy(&names->spare[log], room, sizeof(struct vr_name));
    } else {
        room = vr_arena_take(&names->text, (size_t)1 << log);
        if (!room)
            return NULL;
        names->text_bytes += (size_t)1 << log;
    }
    char *name = memcpy((uint32_t *)room + 1, text, length);
    name[length] = '\0';
    *holds_of(name) = 0;
    return name;
}

const char *vr_names_hold(vr_names *names, const char *text, size_t length)
{
    if (length > INT32_MAX / 2 || ((names->count + 1) * 4 > names->capacity * 3 && !grow_names(names)))
        return NULL;
    struct vr_name_slot wanted = slot_for(text, length);
    struct vr_name_slot *slot = probe_name(names, wanted);
    if (!slot->text) {
        wanted.text = store_name(names, text, length);
        if (!wanted.text)
            return NULL;
        *slot = wanted;
        names->count++;
    }
    vr_names_hold_again(slot->text);
    return slot->text;
}

const char *vr_names_intern(vr_names *names, const char *text, size_t length)
{
    const char *name = vr_names_hold(names, text, length);
    if (name)
        *holds_of(name) = FOR_GOOD;
    return name;
}

void vr_names_hold_again(const char *name)
{
    if (name && *holds_of(name) != FOR_GOOD)
        ++*holds_of(name);
}

void vr_names_release(vr_names *names, const char *name)
{
    if (!name || *holds_of(name) == FOR_GOOD || --*holds_of(name) > 0)
        return;
    size_t length = strlen(name);
    struct vr_name_slot *slot = probe_name(names, slot_for(name, length));
    slot->text = NULL;
    names->count--;
    /* The rest of the run finds its places anew. */
    for (size_t at = (size_t)(slot - names->slots);;) {
        at = (at + 1) & (names->capacity - 1);
        struct vr_name_slot moved = names->slots[at];
        if (!moved.text)
            break;
        names->slots[at].text = NULL;
        *probe_name(names, moved) = moved;
    }
    struct vr_name **spare = &names->spare[room_log(length)];
    *spare = memcpy(holds_of(name), spare, sizeof(struct vr_name));
}

const char *vr_names_find(const vr_names *names, const char *text, size_t length)
{
    return names->count > 0 && length <= UINT32_MAX ? probe_name(names, slot_for(text, length))->text : NULL;
}

void vr_names_free(vr_names *names)
{
    free(names->slots);
    vr_arena_free(&names->text);
    *names = (vr_names){0};
}
