/* Where a world's files come from: the local file system, or the host program. Nothing outside io/ opens one.
 * Nothing here touches the network, or waits on a pipe or a device. */
#pragma once

#include "io/stream.h"

/* All zeroes is the local file system. */
typedef struct vr_io {
    /* False if the host has no such file. The bytes need last only until it is next called. */
    bool (*read)(const char *path, const void **bytes, size_t *size, void *user);
    void *user;
} vr_io;

/* Sets `path` to `relative` as seen from the folder of the file `base`. When memory runs out, `path` says so.
 */
void vr_io_join(const vr_io *io, vr_buffer *path, const char *base, const char *relative);
/* Whether it names a regular file. A local path's letter case is mended if need be. */
bool vr_io_find(const vr_io *io, vr_buffer *path);
/* Sets the stream's `trouble` if the file cannot be opened. A host's file of over `most_bytes` gives a stream
 * with that `size` and no bytes, for the caller to refuse. False when memory runs out. Close it either way.
 */
bool vr_io_open(const vr_io *io, const char *path, uint64_t most_bytes, vr_stream *stream);
