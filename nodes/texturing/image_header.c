#include "nodes/texturing/image_header.h"

#include <string.h>

bool vr_has_tag(const vr_buffer *file, size_t at, const char *tag)
{
    return at + strlen(tag) <= file->length && memcmp(file->chars + at, tag, strlen(tag)) == 0;
}

static uint32_t byte_at(const vr_buffer *file, size_t at)
{
    return vr_big_endian(file, at, 1);
}

static uint32_t little_endian(const vr_buffer *file, size_t at, size_t size)
{
    uint32_t number = 0;
    while (size-- > 0)
        number = number << 8 | byte_at(file, at + size);
    return number;
}

static vr_image_header png_header(const vr_buffer *file)
{
    return (vr_image_header){
        .format = VR_PNG, .width = vr_big_endian(file, 16, 4), .height = vr_big_endian(file, 20, 4)};
}

static vr_image_header jpeg_header(const vr_buffer *file)
{
    for (size_t at = 2; at < file->length;) {
        uint32_t marker = byte_at(file, at + 1);
        bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
        if (byte_at(file, at) != 0xFF || !has_length)
            at++;
        else if (marker < 0xD0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            return (vr_image_header){VR_JPEG, vr_big_endian(file, at + 7, 2), vr_big_endian(file, at + 5, 2),
                                     byte_at(file, at + 9) == 1};
        else
            at += 2 + vr_big_endian(file, at + 2, 2);
    }
    return (vr_image_header){.format = VR_JPEG};
}

static size_t gif_palette_size(uint32_t flags)
{
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

/* That of the first frame, which is the one shown. */
static vr_image_header gif_header(const vr_buffer *file)
{
    enum { CONTROL = 0xF9, WIDEST_CODE = 11 };
    size_t at = 13 + gif_palette_size(byte_at(file, 10));
    while (byte_at(file, at) == '!') {
        /* SDL_image would read on past an empty control block, or a frame with too wide a code, and might
         * come to a frame whose size was never checked. */
        if (byte_at(file, at + 1) == CONTROL && byte_at(file, at + 2) == 0)
            return (vr_image_header){.format = VR_GIF};
        for (at += 2; byte_at(file, at) > 0;)
            at += 1 + byte_at(file, at);
        at++;
    }
    if (byte_at(file, at) != ',' ||
        byte_at(file, at + 10 + gif_palette_size(byte_at(file, at + 9))) > WIDEST_CODE)
        return (vr_image_header){.format = VR_GIF};
    return (vr_image_header){
        .format = VR_GIF, .width = little_endian(file, at + 5, 2), .height = little_endian(file, at + 7, 2)};
}

static vr_image_header bmp_header(const vr_buffer *file)
{
    size_t size = little_endian(file, 14, 4) == 12 ? 2 : 4;
    uint32_t height = little_endian(file, 18 + size, size);
    return (vr_image_header){.format = VR_BMP,
                             .width = little_endian(file, 18, size),
                             .height = height >> 31 ? 0 - height : height};
}

static vr_image_header webp_header(const vr_buffer *file)
{
    vr_image_header header = {.format = VR_WEBP};
    if (vr_has_tag(file, 12, "VP8X")) {
        header.width = little_endian(file, 24, 3) + 1;
        header.height = little_endian(file, 27, 3) + 1;
    } else if (vr_has_tag(file, 12, "VP8L")) {
        header.width = (little_endian(file, 21, 4) & 0x3FFF) + 1;
        header.height = (little_endian(file, 21, 4) >> 14 & 0x3FFF) + 1;
    } else if (vr_has_tag(file, 12, "VP8 ")) {
        header.width = little_endian(file, 26, 2) & 0x3FFF;
        header.height = little_endian(file, 28, 2) & 0x3FFF;
    }
    return header;
}

vr_image_header vr_image_header_of(const vr_buffer *file)
{
    if (vr_has_tag(file, 0, "\x89PNG\r\n\x1A\n") && vr_has_tag(file, 12, "IHDR"))
        return png_header(file);
    if (vr_has_tag(file, 0, "\xFF\xD8"))
        return jpeg_header(file);
    if (vr_has_tag(file, 0, "GIF8"))
        return gif_header(file);
    if (vr_has_tag(file, 0, "BM"))
        return bmp_header(file);
    if (vr_has_tag(file, 0, "RIFF") && vr_has_tag(file, 8, "WEBP"))
        return webp_header(file);
    return (vr_image_header){.format = VR_NO_IMAGE};
}
