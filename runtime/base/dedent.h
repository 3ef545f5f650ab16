#pragma once

#include "base/buffer.h"

/* Appends the text without its blank lines at either end, and without the indentation that all its other
 * lines share. */
void vr_buffer_add_dedented(vr_buffer *out, const char *text, size_t length);
