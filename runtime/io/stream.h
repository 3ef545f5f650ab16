/* The bytes of a file or of memory, read in order. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* Equal for two ways to the same file. */
typedef struct vr_file_identity {
    uint64_t device, inode;
} vr_file_identity;

typedef struct vr_stream {
    uint64_t size;
    vr_file_identity identity;
    const char *trouble; /* why it could not be opened or read; NULL until then */

    int descriptor; /* -1 for memory */
    vr_bytes unread;
    vr_buffer copy; /* of the host's bytes */
} vr_stream;

/* The memory must outlast it. */
vr_stream vr_stream_of_memory(vr_bytes bytes);
/* Up to `size` bytes. 0 at the end, or with `trouble` set. */
size_t vr_stream_read(vr_stream *stream, void *buffer, size_t size);
/* Appends the whole, but no more than its `size` if the file has grown. False if `trouble` is set. */
bool vr_stream_read_all(vr_stream *stream, vr_buffer *out);
void vr_stream_close(vr_stream *stream);
