#include "nodes/vob/explain/key_paths.h"

#include "base/nearest.h"

/* Every system of a scene may hold a mistake, so the larger it is, the fewer keys each guess may try. */
enum { GUESSES_IN_A_SCENE = 1000000 };

uint32_t vr_key_path_find(const vr_matcher *matcher, const vr_MFString *path)
{
    uint32_t at = path->count ? 0 : VR_NONE;
    for (size_t i = 0; i < path->count; i++)
        at = vr_matcher_child(matcher, at, vr_chars(path->items[i]));
    return at;
}

bool vr_key_path_list(const vr_matcher *matcher, uint32_t system, vr_key_list *keys)
{
    size_t depth = 0;
    for (uint32_t at = system; at != 0; at = matcher->identities.items[at].parent)
        depth++;
    if (!VR_RESIZE(*keys, depth))
        return false;
    for (uint32_t at = system; at != 0; at = matcher->identities.items[at].parent)
        keys->items[--depth] = vr_matcher_key(matcher, at);
    return true;
}

static void write_key(vr_buffer *text, const char *key, size_t index, size_t count)
{
    vr_buffer_add(text, index > 0 ? " \"" : count > 1 ? "[\"" : "\"");
    for (; *key; key++) {
        if (*key == '"' || *key == '\\')
            vr_buffer_add(text, "\\");
        vr_buffer_add_bytes(text, key, 1);
    }
    vr_buffer_add(text, count > 1 && index + 1 == count ? "\"]" : "\"");
}

void vr_key_path_print_of(vr_buffer *text, const vr_matcher *matcher, uint32_t system)
{
    vr_key_list keys = {0};
    if (!vr_key_path_list(matcher, system, &keys))
        text->failed = true;
    for (size_t i = 0; i < keys.count; i++)
        write_key(text, keys.items[i], i, keys.count);
    VR_FREE(keys);
}

void vr_key_path_print(vr_buffer *text, const vr_MFString *path)
{
    if (path->count == 0)
        vr_buffer_add(text, "[]");
    for (size_t i = 0; i < path->count; i++)
        write_key(text, vr_chars(path->items[i]), i, path->count);
}

uint32_t vr_guess_system(const vr_matcher *matcher, const char *key)
{
    vr_nearest nearest = {.wanted = key};
    uint32_t best = VR_NONE;
    size_t count = matcher->identities.count;
    for (uint32_t i = 1; i < vr_min_size(count, GUESSES_IN_A_SCENE / count); i++) {
        if (matcher->identities.items[i].key_state != VR_KEYED)
            continue;
        vr_nearest_offer(&nearest, vr_matcher_key(matcher, i));
        if (nearest.best == vr_matcher_key(matcher, i))
            best = i;
    }
    return best != VR_NONE && vr_nearest_is_close(&nearest) ? best : VR_NONE;
}
