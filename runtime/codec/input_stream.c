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

/* Makes the first `size` bytes of `raw` the block. It may hold the last few back for the next one. */
static void decode_block(vr_input_stream *input, size_t start, size_t size)
{
    vr_bytes bytes = {input->raw + start, size - start};
    input->held = 0;
    if (!input->is_converted || vr_charset_needs_no_decoding(&input->decoder, bytes)) {
        input->raw[size] = '\0';
        input->at = (const char *)bytes.data;
        input->end = input->at + bytes.size;
        return;
    }
    size_t length = 0;
    if (!vr_charset_decode(&input->decoder, &bytes, input->ended, input->decoded, &length))
        fail_stream(input, "this system's iconv cannot convert its character set; save it as UTF-8");
    input->held = input->failed ? 0 : bytes.size;
    memcpy(input->carry, bytes.data, input->held);
    input->decoded[length] = '\0';
    input->at = input->decoded;
    input->end = input->decoded + length;
}

static void copy_block(const vr_input_stream *input)
{
    if (input->copy)
        vr_buffer_add_bytes(input->copy, input->at, (size_t)(input->end - input->at));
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
    input->is_converted = !declares_other_charset(input->at);
    decode_block(input, vr_charset_begin(&input->decoder, (vr_bytes){input->raw, size}), size);
    copy_block(input);
}

void vr_input_stream_close(vr_input_stream *input)
{
    if (!input)
        return;
    vr_gunzip_free(input->gunzip);
    vr_charset_end(&input->decoder);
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
        copy_block(input);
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
