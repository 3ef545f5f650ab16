/* A growing string or block of bytes, with a NUL after it. All zeroes is an empty one. Once memory runs out,
 * `failed` stays set. */
#pragma once

#include "base/ascii.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define VR_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct vr_buffer {
    char *chars;
    size_t length, capacity;
    bool failed;
} vr_buffer;

void vr_buffer_add(vr_buffer *text, const char *string);
void vr_buffer_add_bytes(vr_buffer *text, const char *bytes, size_t length);
/* %f and %g follow the locale, so numbers for files go through the next two. */
void vr_buffer_format(vr_buffer *text, const char *format, ...) VR_PRINTF(2, 3);
void vr_buffer_add_float(vr_buffer *text, float number);
void vr_buffer_add_double(vr_buffer *text, double number);
/* Escaped for XML content and for attributes in either quotes. What XML cannot hold becomes U+FFFD. */
void vr_buffer_add_xml(vr_buffer *text, const char *string);
/* Never NULL. */
const char *vr_buffer_chars(const vr_buffer *text);
void vr_buffer_clear(vr_buffer *text);
void vr_buffer_free(vr_buffer *text);

/* Bytes that belong to someone else. */
typedef struct vr_bytes {
    const unsigned char *data;
    size_t size;
} vr_bytes;

static inline vr_bytes vr_buffer_bytes(const vr_buffer *text)
{
    return (vr_bytes){(const unsigned char *)vr_buffer_chars(text), text->length};
}

static inline vr_bytes vr_string_bytes(const char *string)
{
    return (vr_bytes){(const unsigned char *)string, strlen(string)};
}

void vr_buffer_add_base64(vr_buffer *text, vr_bytes bytes);
