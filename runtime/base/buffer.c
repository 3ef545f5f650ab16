#include "base/buffer.h"

#include "base/array.h"
#include "base/number.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

static bool reserve_bytes(vr_buffer *text, size_t more)
{
    size_t wanted = text->length + more + 1;
    if (!text->failed && wanted > text->capacity)
        text->failed = !vr_array_grow(&text->chars, &text->capacity, vr_max_size(wanted, 64), 1);
    return !text->failed;
}

void vr_buffer_add_bytes(vr_buffer *text, const char *bytes, size_t length)
{
    if (!reserve_bytes(text, length))
        return;
    if (length > 0)
        memcpy(text->chars + text->length, bytes, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void vr_buffer_add(vr_buffer *text, const char *string)
{
    vr_buffer_add_bytes(text, string, strlen(string));
}

void vr_buffer_format(vr_buffer *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed |= length < 0;
    if (!reserve_bytes(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void vr_buffer_add_float(vr_buffer *text, float number)
{
    char digits[VR_NUMBER_SIZE];
    vr_buffer_add_bytes(text, digits, vr_print_float(digits, number));
}

void vr_buffer_add_double(vr_buffer *text, double number)
{
    char digits[VR_NUMBER_SIZE];
    vr_buffer_add_bytes(text, digits, vr_print_double(digits, number));
}

/* 0 for bytes that are no UTF-8, and for a character that XML does not allow. */
static size_t xml_character_length(const unsigned char *at)
{
    ucs4_t code = at[0];
    int length = code < 0x80 ? 1 : u8_strmbtouc(&code, at);
    return length > 0 && code >= ' ' && code != 0xFFFE && code != 0xFFFF ? (size_t)length : 0;
}

void vr_buffer_add_xml(vr_buffer *text, const char *string)
{
    static const char *const entities['>' + 1] = {
        ['&'] = "&amp;",   ['<'] = "&lt;",  ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\''] = "&apos;", ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;"};
    const char *plain = string;
    const char *at = string;
    while (*at) {
        unsigned char byte = (unsigned char)*at;
        const char *entity = byte < VR_COUNT_OF(entities) ? entities[byte] : NULL;
        size_t length = entity ? 0 : xml_character_length((const unsigned char *)at);
        at += length;
        if (length == 0) {
            vr_buffer_add_bytes(text, plain, (size_t)(at - plain));
            vr_buffer_add(text, entity ? entity : "\xEF\xBF\xBD");
            plain = ++at;
        }
    }
    vr_buffer_add_bytes(text, plain, (size_t)(at - plain));
}

const char *vr_buffer_chars(const vr_buffer *text)
{
    return text->length > 0 ? text->chars : "";
}

void vr_buffer_clear(vr_buffer *text)
{
    text->length = 0;
    if (text->chars)
        text->chars[0] = '\0';
}

void vr_buffer_free(vr_buffer *text)
{
    free(text->chars);
    *text = (vr_buffer){0};
}

void vr_buffer_add_base64(vr_buffer *text, vr_bytes bytes)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.size; at += 3) {
        char digits[] = {'=', '=', '=', '='};
        uint32_t bits = 0;
        size_t count = 0;
        for (; count < 3 && at + count < bytes.size; count++)
            bits |= (uint32_t)bytes.data[at + count] << (16 - 8 * count);
        for (size_t i = 0; i <= count; i++)
            digits[i] = alphabet[bits >> (18 - 6 * i) & 63U];
        vr_buffer_add_bytes(text, digits, sizeof digits);
    }
}
