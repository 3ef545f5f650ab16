#include "base/dedent.h"

#include "base/array.h"
#include "base/ascii.h"

#include <string.h>

static const char *end_of_line(const char *line, const char *end)
{
    const char *feed = memchr(line, '\n', (size_t)(end - line));
    return feed ? feed : end;
}

void vr_buffer_add_dedented(vr_buffer *out, const char *text, size_t length)
{
    const char *end = text + length;
    while (end > text && vr_is_blank(end[-1]))
        end--;
    for (const char *at = text; at < end && vr_is_blank(*at); at++)
        text = *at == '\n' ? at + 1 : text;

    size_t common = SIZE_MAX;
    for (const char *line = text; line < end; line = end_of_line(line, end) + 1) {
        size_t indentation = 0, shared = 0;
        while (line[indentation] == ' ' || line[indentation] == '\t')
            indentation++;
        while (shared < vr_min_size(indentation, common) && line[shared] == text[shared])
            shared++;
        common = line[indentation] == '\n' ? common : shared;
    }
    for (const char *line = text; line < end; line = end_of_line(line, end) + 1) {
        const char *stop = end_of_line(line, end), *start = line + vr_min_size(common, (size_t)(stop - line));
        vr_buffer_add_bytes(out, start, (size_t)(stop - start) + (stop < end));
    }
}
