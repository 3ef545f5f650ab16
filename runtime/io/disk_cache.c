/* A file is named by its question's hash, and holds the question, a NUL, the answer and another NUL. */
#include "io/disk_cache.h"

#include "base/map.h"
#include "io/io.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 64 << 20 };

static bool find_cache_file(const char *question, char path[PATH_MAX])
{
    const char *folder = getenv("XDG_CACHE_HOME");
    bool is_given = folder && *folder == '/';
    folder = is_given ? folder : getenv("HOME");
    return folder && *folder == '/' &&
           snprintf(path, PATH_MAX, "%s%s/vobroute/%016llx", folder, is_given ? "" : "/.cache",
                    (unsigned long long)vr_hash_string(0, question)) < PATH_MAX;
}

bool vr_disk_cache_get(const char *question, vr_buffer *answer)
{
    char path[PATH_MAX];
    if (!find_cache_file(question, path))
        return false;
    vr_stream stream;
    vr_buffer file = {0};
    bool is_read = vr_io_open(&(vr_io){0}, path, MOST_BYTES, &stream) && !stream.trouble &&
                   stream.size <= MOST_BYTES && vr_stream_read_all(&stream, &file) && !file.failed;
    vr_stream_close(&stream);
    size_t start = strlen(question) + 1;
    bool is_kept = is_read && file.length > start && memcmp(file.chars, question, start) == 0 &&
                   file.chars[file.length - 1] == '\0';
    if (is_kept)
        vr_buffer_add(answer, file.chars + start);
    vr_buffer_free(&file);
    return is_kept;
}

/* Makes the last two folders of the path. */
static void make_cache_folders(char *path)
{
    char *last = strrchr(path, '/');
    *last = '\0';
    char *before = strrchr(path, '/');
    *before = '\0';
    mkdir(path, S_IRWXU);
    *before = '/';
    mkdir(path, S_IRWXU);
    *last = '/';
}

void vr_disk_cache_put(const char *question, const char *answer)
{
    char path[PATH_MAX], draft[PATH_MAX + 8];
    if (!find_cache_file(question, path))
        return;
    make_cache_folders(path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkstemp(draft);
    if (file < 0)
        return;
    bool is_written = dprintf(file, "%s%c%s%c", question, 0, answer, 0) > 0;
    if (close(file) != 0 || !is_written || rename(draft, path) != 0)
        unlink(draft);
}
