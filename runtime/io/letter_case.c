#include "io/letter_case.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_CACHED_BYTES = 16 << 20 };

void vr_folder_cache_free(vr_folder_cache *cache)
{
    vr_map_free(&cache->entries);
    vr_buffer_free(&cache->names);
    *cache = (vr_folder_cache){0};
}

/* A folder that has changed has another key. */
static uint64_t folder_key(const struct stat *status)
{
    const uint64_t facts[] = {status->st_dev, status->st_ino, (uint64_t)status->st_mtim.tv_sec,
                              (uint64_t)status->st_mtim.tv_nsec};
    return vr_hash_bytes(0, facts, sizeof facts) | 1;
}

static uint64_t name_key(uint64_t folder, const char *name)
{
    char lower[NAME_MAX];
    size_t length = strnlen(name, sizeof lower);
    for (size_t i = 0; i < length; i++)
        lower[i] = vr_lower_case(name[i]);
    return vr_hash_bytes(folder, lower, length) | 1;
}

/* Of several spellings, the first in byte order wins. */
static bool add_name(vr_folder_cache *cache, uint64_t folder, const char *name)
{
    size_t known = cache->entries.count;
    vr_map_slot *slot = vr_map_add(&cache->entries, name_key(folder, name));
    if (slot && (cache->entries.count > known || strcmp(name, cache->names.chars + slot->number) < 0)) {
        slot->number = cache->names.length;
        vr_buffer_add_bytes(&cache->names, name, strlen(name) + 1);
    }
    return slot && !cache->names.failed;
}

/* The folder's key, or 0. */
static uint64_t list_folder(vr_folder_cache *cache, const char *path, bool *lacks_memory)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t key = folder_key(&status);
    if (vr_map_find(&cache->entries, key))
        return key;
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    if (cache->names.length > MOST_CACHED_BYTES)
        vr_folder_cache_free(cache);
    bool ok = vr_map_add(&cache->entries, key) != NULL;
    for (const struct dirent *entry = readdir(folder); ok && entry; entry = readdir(folder))
        ok = add_name(cache, key, entry->d_name);
    closedir(folder);
    if (!ok)
        vr_folder_cache_free(cache);
    *lacks_memory = !ok;
    return ok ? key : 0;
}

/* `name` points into the path, at its last part. */
static bool mend_case(vr_folder_cache *cache, vr_buffer *path, char *name)
{
    char first = *name;
    *name = '\0';
    uint64_t folder = list_folder(cache, name == path->chars ? "." : path->chars, &path->failed);
    *name = first;
    const vr_map_slot *slot = folder ? vr_map_find(&cache->entries, name_key(folder, name)) : NULL;
    if (!slot || !vr_same_letters(cache->names.chars + slot->number, name))
        return false;
    memcpy(name, cache->names.chars + slot->number, strlen(name) + 1);
    return true;
}

bool vr_find_in_any_case(vr_folder_cache *cache, vr_buffer *path)
{
    if (path->failed || path->length == 0 || path->length >= PATH_MAX)
        return false;
    struct stat status;
    if (stat(path->chars, &status) == 0)
        return S_ISREG(status.st_mode);

    for (char *name = path->chars; *name;) {
        char *end = name + strcspn(name, "/");
        char after = *end;
        *end = '\0';
        bool exists = end == name || stat(path->chars, &status) == 0 || mend_case(cache, path, name);
        *end = after;
        if (!exists)
            return false;
        name = after ? end + 1 : end;
    }
    return stat(path->chars, &status) == 0 && S_ISREG(status.st_mode);
}
