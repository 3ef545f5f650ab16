/* Where a world's files come from: the local file system, or the host program. Nothing outside io/ opens one.
 * Nothing here touches the network, or waits on a pipe or a device. */
#pragma once

#include "io/letter_case.h"
#include "io/stream.h"

#include <limits.h>

/* All zeroes is the local file system. */
typedef struct vr_io {
    /* False if the host has no such file. The bytes need last only until it is next called. */
    bool (*read)(const char *path, const void **bytes, size_t *size, void *user);
    void *user;
    /* Real paths that end in a slash. Unless `root` is empty, only files under one of the two are opened. */
    vr_buffer root, data_folder;
    vr_folder_cache folders;
} vr_io;

/* Sets `root` and `data_folder`; the second may be empty. False when memory runs out. */
bool vr_io_confine(vr_io *io, const char *root, const char *data_folder);
void vr_io_free(vr_io *io);

/* Sets `path` to `relative` as seen from the folder of the file `base`. When memory runs out, `path` says so.
 */
void vr_io_join(const vr_io *io, vr_buffer *path, const char *base, const char *relative);
/* Whether it names a regular file. A local path's letter case is mended if need be. */
bool vr_io_find(vr_io *io, vr_buffer *path);
/* The path of the file itself, past all symbolic links. A host's path is its own real one. False if there is
 * no such file. */
bool vr_io_real_path(const vr_io *io, const char *path, char real[PATH_MAX]);
/* Whether the real path lies in or under the folder of the file `neighbour`. */
bool vr_io_is_beside(const vr_io *io, const char *real, const char *neighbour);
/* The same for the current folder, unless that is /. Hidden files and folders in it do not count. */
bool vr_io_is_in_current_folder(const vr_io *io, const char *real);
/* Whether `root` lets the real path be opened. */
bool vr_io_allows(const vr_io *io, const char *real);
/* Sets the stream's `trouble` if the file cannot be opened. A host's file of over `most_bytes` gives a stream
 * with that `size` and no bytes, for the caller to refuse. False when memory runs out. Close it either way.
 */
bool vr_io_open(const vr_io *io, const char *path, uint64_t most_bytes, vr_stream *stream);
