#include "player/whole_file.h"

#include "player/output.h"
#include "player/print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int vr_cli_copy_stream(FILE *from, FILE *to, size_t most, size_t *size)
{
    char block[65536];
    *size = 0;
    for (size_t count; *size <= most && (count = fread(block, 1, sizeof block, from)) > 0; *size += count)
        fwrite(block, 1, count, to);
    return ferror(from) ? errno : 0;
}

char *vr_cli_read_whole(const char *path, size_t most, const char *advice, size_t *size)
{
    bool is_piped = strcmp(path, "-") == 0;
    const char *name = is_piped ? "standard input" : path;
    if (is_piped && isatty(STDIN_FILENO)) {
        vr_cli_fail("- stands for standard input, which is a terminal; pipe something in, or name a file");
        return NULL;
    }
    FILE *file = is_piped ? stdin : fopen(path, "rb");
    int error = file ? 0 : errno;
    vr_cli_memory_stream memory = {0};
    bool ok = file && vr_cli_memory_stream_open(&memory);
    *size = 0;
    if (ok)
        error = vr_cli_copy_stream(file, memory.stream, most, size);
    if (error)
        vr_cli_fail("cannot read %s: %s", name, strerror(error));
    else if (*size > most)
        vr_cli_fail("%s has over %zu bytes; %s", name, most, advice);
    if (file && !is_piped)
        fclose(file);
    if (ok && vr_cli_memory_stream_close(&memory) && !error && *size <= most)
        return memory.bytes;
    free(memory.bytes);
    return NULL;
}
