/* gzip. A stream that is read may have several members, and padding after them. */
#pragma once

#include "io/stream.h"

#include <zlib.h>

enum { VR_GZIP_BLOCK = 32768 };

typedef struct vr_gunzip {
    z_stream zip;
    bool between_members, out_of_memory;
    unsigned char packed[VR_GZIP_BLOCK];
} vr_gunzip;

static inline bool vr_is_gzip(vr_bytes start)
{
    return start.size >= 2 && start.data[0] == 0x1F && start.data[1] == 0x8B;
}

/* `start` is what has been read of the stream: at most VR_GZIP_BLOCK bytes. NULL when memory runs out. */
vr_gunzip *vr_gunzip_create(vr_bytes start);
/* Fills the buffer, but at the end. 0 there, or with `out_of_memory` or the stream's `trouble` set. */
size_t vr_gunzip_read(vr_gunzip *gunzip, vr_stream *stream, void *buffer, unsigned size);
/* Takes NULL. */
void vr_gunzip_free(vr_gunzip *gunzip);

/* Appends the bytes, deflated. When memory runs out, `out` says so. */
void vr_gzip(vr_bytes bytes, vr_buffer *out);
