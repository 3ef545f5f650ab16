/* Writes numbers as d3-format's specifiers say, in its English locale but with a plain minus. */
#pragma once

#include "base/buffer.h"

/* `format` is a specifier, or text with one in braces. An empty specifier shows `decimals`. False, having
 * written the number plainly, if it is none. */
bool vr_format_number(vr_buffer *out, const char *format, double value, int decimals);
/* The same for drawing: a hyphen before a figure becomes a minus sign, which is as wide as a plus. */
void vr_write_with_minus_signs(vr_buffer *out, const char *format, double value, int decimals);
/* How many it takes to write the number, up to 12. */
int vr_decimals_of(double value);
