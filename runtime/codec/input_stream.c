#include "codec/input_stream.h"

#include "base/ascii.h"

#include <string.h>

static size_t fail_stream(vr_input_stream *input, const char *trouble)
{
    input->failed = true;
    input->trouble = trouble;
    return 0;
}

static size_t stream_lacks_memory(vr_input_stream *input)
{
    vr_out_of_memory(input->loader->graph->log);
    return fail_stream(input, NULL);
}

bool vr_input_stream_charge(vr_input_stream *input, size_t size)
{
    vr_graph *graph = input->loader->graph;
    input->loader->bytes_read += size;
    if (!input->failed &&
        !vr_within(&graph->quotas, VR_QUOTA_BYTES, input->loader->bytes_read, graph->log, input->place))
        fail_stream(input, NULL);
    return !input->failed;
}

static size_t read_block(vr_input_stream *input, unsigned char *buffer)
{
    size_t size = input->gunzip ? vr_gunzip_read(input->gunzip, input->source, buffer, VR_INPUT_STREAM_BLOCK)
                                : vr_stream_read(input->source, buffer, VR_INPUT_STREAM_BLOCK);
    if (input->gunzip && input->gunzip->out_of_memory)
        return stream_lacks_memory(input);
    return input->source->trouble ? fail_stream(input, input->source->trouble) : size;
}

static char *put_character(vr_input_stream *input, char *out, uint32_t code)
{
    bool is_second_half = code == '\n' && input->after_return;
    input->after_return = code == '\r';
    if (code < 0x80) {
        if (!is_second_half)
            *out++ = (char)(code == '\r' ? '\n' : code);
        return out;
    }
    unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)((0xFF80U >> more & 0xFF) | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

static uint32_t windows_1252(unsigned char byte)
{
    static const uint16_t high[32] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                      0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                      0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                      0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return byte < 0xA0 ? high[byte - 0x80] : byte;
}

/* These two read one character of the `left` bytes at `at`, and return its length. */
static size_t take_utf8(const unsigned char *at, size_t left, uint32_t *code)
{
    *code = at[0];
    if (at[0] < 0x80)
        return 1;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    bool valid = at[0] >= 0xC0 && at[0] < 0xF8 && length <= left;
    *code &= 0x7FU >> length;
    for (size_t i = 1; valid && i < length; i++) {
        valid = (at[i] & 0xC0) == 0x80;
        *code = *code << 6 | (at[i] & 0x3FU);
    }
    if (valid && *code >= least[length] && *code <= 0x10FFFF && (*code < 0xD800 || *code > 0xDFFF))
        return length;
    *code = windows_1252(at[0]);
    return 1;
}

static size_t take_utf16(const unsigned char *at, size_t left, bool big, uint32_t *code)
{
    *code = 0xFFFD;
    if (left < 2)
        return left;
    uint32_t first = (uint32_t)at[!big] << 8 | at[big];
    uint32_t second = left < 4 ? 0 : (uint32_t)at[2 + !big] << 8 | at[2 + big];
    if ((first & 0xFC00) == 0xD800 && (second & 0xFC00) == 0xDC00) {
        *code = 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
        return 4;
    }
    if ((first & 0xF800) != 0xD800)
        *code = first;
    return 2;
}

static bool is_clean_ascii(const unsigned char *bytes, size_t size)
{
    uint64_t all = 0;
    size_t i = 0;
    for (; i + sizeof all <= size; i += sizeof all) {
        uint64_t eight = 0;
        memcpy(&eight, bytes + i, sizeof eight);
        all |= eight;
    }
    for (; i < size; i++)
        all |= bytes[i];
    return !(all & 0x8080808080808080U) && !memchr(bytes, '\r', size);
}

/* Decodes `raw` from `start` to `size`. Unless the input has ended, it may hold back the last few bytes. */
static void decode_block(vr_input_stream *input, size_t start, size_t size)
{
    bool is_utf8 = input->charset == VR_CHARSET_UTF8;
    input->held = 0;
    if (input->charset == VR_CHARSET_RAW ||
        (is_utf8 && !input->after_return && is_clean_ascii(input->raw + start, size - start))) {
        input->raw[size] = '\0';
        input->at = (const char *)input->raw + start;
        input->end = (const char *)input->raw + size;
        return;
    }

    char *out = input->decoded;
    while (start < size && (input->ended || size - start >= sizeof input->carry)) {
        uint32_t code = 0;
        const unsigned char *at = input->raw + start;
        start += is_utf8 ? take_utf8(at, size - start, &code)
                         : take_utf16(at, size - start, input->charset == VR_CHARSET_UTF16_BIG, &code);
        out = put_character(input, out, code);
    }
    input->held = size - start;
    memcpy(input->carry, input->raw + start, input->held);
    *out = '\0';
    input->at = input->decoded;
    input->end = out;
}

static bool declares_other_charset(const char *text)
{
    const char *end = vr_begins_with(text, "<?xml") ? strstr(text, "?>") : NULL;
    const char *name = end ? strstr(text, "encoding") : NULL;
    if (!name || name > end)
        return false;
    name += strcspn(name, "\"'");
    return *name && !vr_begins_with(name + 1, "utf") && !vr_begins_with(name + 1, "us-ascii") &&
           !vr_begins_with(name + 1, "ascii");
}

/* Returns the length of the byte order mark. */
static size_t find_charset(vr_input_stream *input, size_t size)
{
    unsigned char *raw = input->raw;
    if (size >= 3 && !memcmp(raw, "\xEF\xBB\xBF", 3))
        return 3;
    if (size < 2)
        return 0;
    bool marked = (raw[0] == 0xFF && raw[1] == 0xFE) || (raw[0] == 0xFE && raw[1] == 0xFF);
    if (marked || !raw[0] != !raw[1])
        input->charset = raw[0] == 0xFE || !raw[0] ? VR_CHARSET_UTF16_BIG : VR_CHARSET_UTF16_LITTLE;
    else if (declares_other_charset((const char *)raw))
        input->charset = VR_CHARSET_RAW;
    return marked ? 2 : 0;
}

vr_input_stream *vr_input_stream_open(vr_loader *loader, vr_place place, vr_stream *source)
{
    vr_input_stream *input = malloc(sizeof *input);
    if (!input)
        return NULL;
    /* The buffers stay untouched, since most inputs are small. */
    memset(input, 0, offsetof(vr_input_stream, raw));
    input->loader = loader;
    input->place = place;
    input->source = source;

    size_t size = read_block(input, input->raw);
    if (vr_is_gzip((vr_bytes){input->raw, size})) {
        input->gunzip = vr_gunzip_create((vr_bytes){input->raw, size});
        size = input->gunzip ? read_block(input, input->raw) : stream_lacks_memory(input);
    }
    input->ended = size < VR_INPUT_STREAM_BLOCK;
    vr_input_stream_charge(input, size);
    decode_block(input, 0, size);
    return input;
}

void vr_input_stream_begin_text(vr_input_stream *input)
{
    size_t size = (size_t)(input->end - input->at);
    input->charset = VR_CHARSET_UTF8;
    decode_block(input, find_charset(input, size), size);
}

void vr_input_stream_close(vr_input_stream *input)
{
    if (input)
        vr_gunzip_free(input->gunzip);
    free(input);
}

bool vr_input_stream_advance(vr_input_stream *input)
{
    input->at = input->end;
    while (input->at == input->end && !input->ended && !input->failed) {
        memcpy(input->raw, input->carry, input->held);
        unsigned char *rest = input->raw + input->held;
        size_t size = read_block(input, rest);
        input->ended = size == 0;
        vr_input_stream_charge(input, size);
        decode_block(input, 0, input->held + size);
    }
    return input->at != input->end && !input->failed;
}

size_t vr_input_stream_read(vr_input_stream *input, char *buffer, size_t size)
{
    if (input->failed || (input->at == input->end && !vr_input_stream_advance(input)))
        return 0;
    size = vr_min_size(size, (size_t)(input->end - input->at));
    memcpy(buffer, input->at, size);
    input->at += size;
    return size;
}
