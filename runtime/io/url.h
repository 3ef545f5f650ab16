/* The syntax of urls. When memory runs out, the buffer says so. */
#pragma once

#include "base/buffer.h"

/* The path in a url with no scheme or with file:, or NULL for any other. */
const char *vr_url_local_part(const char *url);
/* Appends the text with its percent escapes decoded. */
void vr_url_unescape(vr_buffer *out, const char *text, size_t length);
bool vr_url_is_data(const char *url);
/* Appends the content of a data: url. */
void vr_url_decode_data(vr_buffer *out, const char *url);
