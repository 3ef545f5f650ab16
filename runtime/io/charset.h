/* Converts text that names no character set to UTF-8, block by block, through iconv. Lines come to end in a
 * line feed. */
#pragma once

#include "base/buffer.h"

#include <iconv.h>

enum {
    VR_CHARSET_GROWTH = 3,   /* the most bytes that one becomes */
    VR_CHARSET_MOST_LEFT = 3 /* of a character that is cut */
};

typedef struct vr_charset_decoder {
    bool is_utf16, is_big_endian, after_return;
    iconv_t converter, windows_1252; /* NULL until first needed */
} vr_charset_decoder;

/* Returns the length of the byte order mark, which the caller skips. */
size_t vr_charset_begin(vr_charset_decoder *decoder, vr_bytes start);
/* True for ASCII with no carriage return, which most large files are. */
bool vr_charset_needs_no_decoding(const vr_charset_decoder *decoder, vr_bytes bytes);
/* Unless the block is the last, a character that its end cuts is left in `bytes`. False if iconv lacks the
 * character set, or memory. */
bool vr_charset_decode(vr_charset_decoder *decoder, vr_bytes *bytes, bool is_last, char *out, size_t *length);
/* Also takes one that is all zeroes. */
void vr_charset_end(vr_charset_decoder *decoder);
