#include "io/stream.h"

#include "base/array.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

vr_stream vr_stream_of_memory(vr_bytes bytes)
{
    return (vr_stream){.size = bytes.size, .descriptor = -1, .unread = bytes};
}

size_t vr_stream_read(vr_stream *stream, void *buffer, size_t size)
{
    if (stream->descriptor < 0) {
        size = vr_min_size(size, stream->unread.size);
        if (size > 0) {
            memcpy(buffer, stream->unread.data, size);
            stream->unread = (vr_bytes){stream->unread.data + size, stream->unread.size - size};
        }
        return size;
    }
    ssize_t got = 0;
    do {
        got = read(stream->descriptor, buffer, size);
    } while (got < 0 && errno == EINTR);
    if (got < 0)
        stream->trouble = "the file cannot be read to its end";
    return got < 0 ? 0 : (size_t)got;
}

bool vr_stream_read_all(vr_stream *stream, vr_buffer *out)
{
    char block[16384];
    for (size_t left = (size_t)stream->size, got = 1; left > 0 && got > 0 && !out->failed; left -= got) {
        got = vr_stream_read(stream, block, vr_min_size(sizeof block, left));
        vr_buffer_add_bytes(out, block, got);
    }
    return !stream->trouble;
}

void vr_stream_close(vr_stream *stream)
{
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    stream->descriptor = -1;
    vr_buffer_free(&stream->copy);
}
