/* What a format's reader reads: a stream that is unzipped, and counted against the quota of bytes. For a text
 * format it is also converted to UTF-8, with lines that end in a line feed. */
#pragma once

#include "codec/loader_state.h"
#include "io/charset.h"
#include "io/gzip.h"

enum { VR_INPUT_STREAM_BLOCK = VR_GZIP_BLOCK };

typedef struct vr_input_stream {
    vr_loader *loader;
    vr_place place;
    vr_stream *source;
    vr_gunzip *gunzip; /* NULL unless the source is zipped */
    bool ended;
    bool is_converted; /* false for a binary format, and for XML that names a character set to libxml2 */
    vr_charset_decoder decoder;
    vr_buffer *copy; /* unless NULL, it gets all the text, for an export */
    bool failed;
    const char *trouble; /* why it failed, unless that has been reported */

    const char *at, *end; /* the part of the block that is not yet taken; a NUL follows */
    size_t held;          /* bytes at the start of `carry`: a character that the block's end cut */
    unsigned char carry[VR_CHARSET_MOST_LEFT];
    unsigned char raw[VR_INPUT_STREAM_BLOCK + 8];
    char decoded[VR_CHARSET_GROWTH * (VR_INPUT_STREAM_BLOCK + 8)];
} vr_input_stream;

/* Reads the first block, unconverted. The source stays the caller's. NULL when memory runs out. */
vr_input_stream *vr_input_stream_open(vr_loader *loader, vr_place place, vr_stream *source);
/* Call before taking anything: converts the first block and all later ones. */
void vr_input_stream_begin_text(vr_input_stream *input);
void vr_input_stream_close(vr_input_stream *input);
/* Replaces `at` and `end` with the next block. False at the end, or on failure. */
bool vr_input_stream_advance(vr_input_stream *input);
/* Takes up to `size` bytes. 0 at the end, or on failure. */
size_t vr_input_stream_read(vr_input_stream *input, char *buffer, size_t size);
/* Counts bytes against the quota. False after an error. */
bool vr_input_stream_charge(vr_input_stream *input, size_t size);
