/* Field values as text that parses back exactly. Node values are the writers' business. */
#pragma once

#include "base/buffer.h"
#include "field/parse.h"

/* XML syntax gives the attribute's value before XML escaping. */
void vr_value_print(vr_buffer *out, vr_type type, const void *value, vr_syntax syntax);
