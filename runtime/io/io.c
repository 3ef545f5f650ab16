#include "io/io.h"

#include "base/map.h"
#include "io/file_path.h"

#include <stdio.h>
#include <stdlib.h>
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

bool vr_io_find(vr_io *io, vr_buffer *path)
{
    vr_bytes bytes;
    return io->read ? !path->failed && path->length > 0 && ask_host(io, path->chars, &bytes)
                    : vr_find_in_any_case(&io->folders, path);
}

bool vr_io_real_path(const vr_io *io, const char *path, char real[PATH_MAX])
{
    return io->read ? snprintf(real, PATH_MAX, "%s", path) < PATH_MAX : realpath(path, real) != NULL;
}

/* Sets `folder` to the real path of the folder of `file`. One that does not exist keeps its name, under which
 * no real path lies. */
static void find_real_folder(const vr_io *io, vr_buffer *folder, const char *file)
{
    char real[PATH_MAX];
    vr_io_join(io, folder, file, "");
    if (io->read || folder->failed || !realpath(folder->length > 0 ? folder->chars : ".", real))
        return;
    vr_buffer_clear(folder);
    vr_buffer_format(folder, "%s%s", real, real[1] ? "/" : "");
}

/* A host's path may be relative, and then starts with all the .. that it has. */
static bool lies_under(const char *real, const char *folder)
{
    real += vr_begins_with(real, "./") ? 2 : 0;
    folder += vr_begins_with(folder, "./") ? 2 : 0;
    size_t length = strlen(folder);
    return strncmp(real, folder, length) == 0 && real[length] != '/' && !vr_begins_with(real + length, "../");
}

bool vr_io_is_beside(const vr_io *io, const char *real, const char *neighbour)
{
    vr_buffer folder = {0};
    find_real_folder(io, &folder, neighbour);
    bool is = !folder.failed && lies_under(real, vr_buffer_chars(&folder));
    vr_buffer_free(&folder);
    return is;
}

bool vr_io_is_in_current_folder(const vr_io *io, const char *real)
{
    vr_buffer folder = {0};
    if (!io->read)
        find_real_folder(io, &folder, "./");
    bool is = !folder.failed && folder.length > 1 && lies_under(real, folder.chars) &&
              !strstr(real + folder.length - 1, "/.");
    vr_buffer_free(&folder);
    return is;
}

static bool set_folder(const vr_io *io, vr_buffer *folder, const char *name)
{
    vr_buffer file = {0};
    vr_buffer_format(&file, "%s%s", name, name[strlen(name) - 1] == '/' ? "" : "/");
    find_real_folder(io, folder, vr_buffer_chars(&file));
    bool ok = !file.failed && !folder->failed;
    vr_buffer_free(&file);
    return ok;
}

bool vr_io_confine(vr_io *io, const char *root, const char *data_folder)
{
    return set_folder(io, &io->root, *root ? root : ".") &&
           (!*data_folder || set_folder(io, &io->data_folder, data_folder));
}

bool vr_io_allows(const vr_io *io, const char *real)
{
    return io->root.length == 0 || lies_under(real, io->root.chars) ||
           (io->data_folder.length > 0 && lies_under(real, io->data_folder.chars));
}

void vr_io_free(vr_io *io)
{
    vr_buffer_free(&io->root);
    vr_buffer_free(&io->data_folder);
    vr_folder_cache_free(&io->folders);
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
    stream->identity.inode = vr_hash_string(0, path);
    if (bytes.size > 0 && bytes.size <= most_bytes)
        vr_buffer_add_bytes(&stream->copy, (const char *)bytes.data, bytes.size);
    stream->unread = vr_buffer_bytes(&stream->copy);
    return !stream->copy.failed;
}

bool vr_io_open(const vr_io *io, const char *path, uint64_t most_bytes, vr_stream *stream)
{
    *stream = (vr_stream){.descriptor = -1};
    char real[PATH_MAX];
    if (io->root.length > 0 && vr_io_real_path(io, path, real) && !vr_io_allows(io, real)) {
        stream->trouble = "it lies outside the folder that --root names";
        return true;
    }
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
