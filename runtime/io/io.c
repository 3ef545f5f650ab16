#include "io/io.h"

#include "base/map.h"
#include "io/file_path.h"

#include <string.h>

void vr_io_join(const vr_io *io, vr_buffer *path, const char *base, const char *relative)
{
    vr_file_path_join(path, base, relative, io->read ? VR_NO_LINKS : VR_HEED_LINKS);
}

static bool ask_host(const vr_io *io, const char *path, vr_bytes *bytes)
{
    const void *data = NULL;
    size_t size = 0;
    bool found = io->read(path, &data, &size, io->user);
    *bytes = (vr_bytes){data, data ? size : 0};
    return found;
}

bool vr_io_find(const vr_io *io, vr_buffer *path)
{
    vr_bytes bytes;
    return io->read ? !path->failed && path->length > 0 && ask_host(io, path->chars, &bytes)
                    : vr_file_path_find(path);
}

/* The bytes are copied, since the host is asked for a scene's Inlines while that scene is still being read.
 */
static bool open_from_host(const vr_io *io, const char *path, uint64_t most_bytes, vr_stream *stream)
{
    vr_bytes bytes;
    if (!ask_host(io, path, &bytes)) {
        stream->trouble = "there is no such file";
        return true;
    }
    stream->size = bytes.size;
    stream->identity.inode = vr_hash_bytes(0, path, strlen(path));
    if (bytes.size > 0 && bytes.size <= most_bytes)
        vr_buffer_add_bytes(&stream->copy, (const char *)bytes.data, bytes.size);
    stream->unread = vr_buffer_bytes(&stream->copy);
    return !stream->copy.failed;
}

bool vr_io_open(const vr_io *io, const char *path, uint64_t most_bytes, vr_stream *stream)
{
    *stream = (vr_stream){.descriptor = -1};
    if (io->read)
        return open_from_host(io, path, most_bytes, stream);
    struct stat status;
    const char *why = NULL;
    stream->descriptor = vr_file_path_open(path, &status, &why);
    if (stream->descriptor < 0) {
        stream->trouble = why;
    } else {
        stream->size = (uint64_t)status.st_size;
        stream->identity = (vr_file_identity){status.st_dev, status.st_ino};
    }
    return true;
}
