/* Finds a file whose name is written in another letter case, as Windows and macOS do. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"

/* The folders that have been listed, so that each is read once. All zeroes is empty. */
typedef struct vr_folder_cache {
    vr_map entries; /* a folder's key, and a key for each name in it, to where that starts in `names` */
    vr_buffer names;
} vr_folder_cache;

/* Whether the path names a regular file, if need be after its letter case has been mended. */
bool vr_find_in_any_case(vr_folder_cache *cache, vr_buffer *path);
void vr_folder_cache_free(vr_folder_cache *cache);
