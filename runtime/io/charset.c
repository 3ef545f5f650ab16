#include "io/charset.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

/* A scene starts with an ASCII character, so UTF-16 shows by a zero byte even with no mark. */
size_t vr_charset_begin(vr_charset_decoder *decoder, vr_bytes start)
{
    *decoder = (vr_charset_decoder){0};
    if (start.size >= 3 && memcmp(start.data, "\xEF\xBB\xBF", 3) == 0)
        return 3;
    if (start.size < 2)
        return 0;
    bool is_marked = memcmp(start.data, "\xFF\xFE", 2) == 0 || memcmp(start.data, "\xFE\xFF", 2) == 0;
    decoder->is_utf16 = is_marked || !start.data[0] != !start.data[1];
    decoder->is_big_endian = start.data[0] == 0xFE || start.data[0] == 0;
    return is_marked ? 2 : 0;
}

bool vr_charset_needs_no_decoding(const vr_charset_decoder *decoder, vr_bytes bytes)
{
    uint64_t all = 0;
    size_t i = 0;
    for (; i + sizeof all <= bytes.size; i += sizeof all) {
        uint64_t eight = 0;
        memcpy(&eight, bytes.data + i, sizeof eight);
        all |= eight;
    }
    for (; i < bytes.size; i++)
        all |= bytes.data[i];
    return !decoder->is_utf16 && !decoder->after_return && !(all & 0x8080808080808080U) &&
           !memchr(bytes.data, '\r', bytes.size);
}

static bool open_converter(iconv_t *converter, const char *from)
{
    iconv_t opened = *converter ? *converter : iconv_open("UTF-8", from);
    *converter = (intptr_t)opened == -1 ? NULL : opened;
    return *converter != NULL;
}

static size_t unify_line_ends(vr_charset_decoder *decoder, char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_second_half = text[i] == '\n' && decoder->after_return;
        decoder->after_return = text[i] == '\r';
        if (!is_second_half)
            text[kept++] = (char)(decoder->after_return ? '\n' : text[i]);
    }
    return kept;
}

bool vr_charset_decode(vr_charset_decoder *decoder, vr_bytes *bytes, bool is_last, char *out, size_t *length)
{
    static const char replacement[3] = "\xEF\xBF\xBD";
    if (!open_converter(&decoder->converter, !decoder->is_utf16       ? "UTF-8"
                                             : decoder->is_big_endian ? "UTF-16BE"
                                                                      : "UTF-16LE"))
        return false;
    char *from = (char *)bytes->data, *to = out;
    size_t left = bytes->size, room = VR_CHARSET_GROWTH * left;
    while (left > 0 && iconv(decoder->converter, &from, &left, &to, &room) == SIZE_MAX) {
        if (errno == EINVAL && !is_last && left <= VR_CHARSET_MOST_LEFT)
            break;
        /* Old scenes say utf8 and hold Latin-1, which is a part of Windows-1252. */
        size_t bad = decoder->is_utf16 && left > 1 ? 2 : 1;
        left -= bad;
        if (!decoder->is_utf16 && !open_converter(&decoder->windows_1252, "CP1252"))
            return false;
        if (decoder->is_utf16 || iconv(decoder->windows_1252, &from, &bad, &to, &room) == SIZE_MAX) {
            memcpy(to, replacement, sizeof replacement);
            to += sizeof replacement;
            room -= sizeof replacement;
            from += bad;
        }
    }
    *bytes = (vr_bytes){(const unsigned char *)from, left};
    *length = unify_line_ends(decoder, out, (size_t)(to - out));
    return true;
}

void vr_charset_end(vr_charset_decoder *decoder)
{
    if (decoder->converter)
        iconv_close(decoder->converter);
    if (decoder->windows_1252)
        iconv_close(decoder->windows_1252);
}
