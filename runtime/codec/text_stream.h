/* A file or a text as a stream of clean UTF-8: unzipped, decoded, and with lines that end in a line feed. */
#pragma once

#include "codec/loader_state.h"

#include <zlib.h>

typedef enum vr_charset {
    VR_CHARSET_UTF8, /* bytes that are not UTF-8 count as Windows-1252, which holds Latin-1 */
    VR_CHARSET_UTF16_LITTLE,
    VR_CHARSET_UTF16_BIG,
    VR_CHARSET_DECLARED /* an XML declaration names another, which is left to the XML parser */
} vr_charset;

enum { VR_TEXT_STREAM_BLOCK = 32768 };

typedef struct vr_text_stream {
    vr_loader *loader;
    vr_place place;
    int descriptor; /* -1 for text in memory */
    const char *memory;
    size_t memory_left;

    z_stream zip;
    bool zipped, between_members, ended, after_return;
    vr_charset charset;
    bool failed;
    const char *trouble; /* why it failed, unless that has been reported */

    const char *at, *end; /* decoded and not yet taken; a NUL follows */
    size_t held;          /* bytes at the start of `carry`: a character that the block's end cut */
    unsigned char carry[4];
    unsigned char packed[VR_TEXT_STREAM_BLOCK], raw[VR_TEXT_STREAM_BLOCK + 8];
    char decoded[3 * (VR_TEXT_STREAM_BLOCK + 8)];
} vr_text_stream;

/* Decodes the first block, for a look at it. The descriptor stays the caller's. NULL when memory runs out. */
vr_text_stream *vr_text_stream_open(vr_loader *loader, vr_place place, int descriptor, const char *text,
                                    size_t length);
void vr_text_stream_close(vr_text_stream *input);
/* Replaces `at` and `end` with the next block. False at the end, or on failure. */
bool vr_text_stream_advance(vr_text_stream *input);
/* Takes up to `size` bytes. 0 at the end, or on failure. */
size_t vr_text_stream_read(vr_text_stream *input, char *buffer, size_t size);
/* Counts bytes against the quota. False after an error. */
bool vr_text_stream_charge(vr_text_stream *input, size_t size);
