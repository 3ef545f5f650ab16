#include "io/url.h"

#include <stdint.h>
#include <string.h>

/* One letter and a colon is a Windows drive, and no scheme. */
static bool has_scheme(const char *url)
{
    size_t length = 0;
    while (vr_is_letter(url[length]) || (length > 0 && (vr_is_digit(url[length]) || url[length] == '+')))
        length++;
    return length > 1 && url[length] == ':';
}

const char *vr_url_local_part(const char *url)
{
    if (vr_begins_with(url, "file://localhost/"))
        return url + strlen("file://localhost");
    if (vr_begins_with(url, "file://"))
        return url + strlen("file://");
    if (vr_begins_with(url, "file:"))
        return url + strlen("file:");
    return has_scheme(url) || vr_begins_with(url, "//") ? NULL : url;
}

void vr_url_unescape(vr_buffer *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == '%' && i + 2 < length && vr_hex_digit(text[i + 1]) >= 0 && vr_hex_digit(text[i + 2]) >= 0) {
            c = (char)(vr_hex_digit(text[i + 1]) * 16 + vr_hex_digit(text[i + 2]));
            i += 2;
        }
        vr_buffer_add_bytes(out, &c, 1);
    }
}

static void add_base64(vr_buffer *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    unsigned count = 0;
    for (; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit)
            continue;
        bits = (bits & 0xFFFF) << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            char byte = (char)(bits >> count & 0xFF);
            vr_buffer_add_bytes(out, &byte, 1);
        }
    }
}

bool vr_url_is_data(const char *url)
{
    return vr_begins_with(url, "data:") && strchr(url, ',');
}

void vr_url_decode_data(vr_buffer *out, const char *url)
{
    const char *data = strchr(url, ',') + 1;
    if (data - url > 8 && vr_begins_with(data - 8, ";base64,"))
        add_base64(out, data);
    else
        vr_url_unescape(out, data, strlen(data));
}
