/* Text in a pack: each line that was shaped, its glyphs, and an alphabet for the lines that a page sets
 * itself. */
#pragma once

#include "base/pack.h"
#include "text/font.h"

/* The kerning of a typeface is a square of floats, for the pairs of these characters. */
enum { VR_FIRST_KERNED = ' ', VR_KERNED_COUNT = '~' - ' ' + 1 };

/* With a `stride` of 0, the line's first typeface serves for all, as in vr_shape_line. */
static inline uint64_t vr_key_of_line(const vr_styled_line *line, size_t stride, const char *language)
{
    uint64_t key = vr_hash_bytes(vr_hash_string(stride, language), line->utf8.data, line->utf8.size);
    key = vr_hash_number(vr_hash_number(key, line->flow), line->direction);
    for (size_t i = 0; i < (stride > 0 ? line->utf8.size : 1); i++)
        key = vr_hash_number(key, line->typefaces[i]->key);
    return key;
}

static inline uint64_t vr_key_of_glyph(const vr_font *font, uint32_t number)
{
    return (uint64_t)font->key << 32U | number;
}

/* Its glyphs follow. */
static inline void vr_transfer_line(vr_pack_record *record, vr_shaped_line *line)
{
    VR_TRANSFER(record, line->length);
    VR_TRANSFER(record, line->right_to_left);
    line->count = vr_transfer_count(record, line->count);
}

static inline void vr_transfer_glyph(vr_pack_record *record, uint32_t *font, vr_shaped_glyph *glyph)
{
    vr_transfer(record, font, sizeof *font);
    VR_TRANSFER(record, glyph->number);
    VR_TRANSFER(record, glyph->byte);
    VR_TRANSFER(record, glyph->end);
    VR_TRANSFER(record, glyph->at);
    VR_TRANSFER(record, glyph->advance);
}

static inline void vr_transfer_font(vr_pack_record *record, vr_font *font)
{
    VR_TRANSFER(record, font->ascent);
    VR_TRANSFER(record, font->is_slanted);
    VR_TRANSFER(record, font->has_pictures);
}

static inline void vr_transfer_curves(vr_pack_record *record, vr_path *path)
{
    VR_TRANSFER_LENGTH(record, *path);
    for (size_t i = 0; !record->failed && i < path->count; i++) {
        vr_path_segment *segment = &path->items[i];
        uint8_t verb = record->is_reading ? 0 : (uint8_t)segment->verb;
        VR_TRANSFER(record, verb);
        if (record->is_reading)
            *segment = (vr_path_segment){.verb = verb};
        vr_transfer(record, segment->points, (verb == VR_PATH_CUBIC ? 3 : 1) * sizeof *segment->points);
    }
}

/* The line that was shaped last. It does nothing unless the fonts have a pack. */
void vr_pack_line(vr_fonts *fonts, const vr_styled_line *line, size_t stride, const char *language);
/* When all has been shaped: the families and the typefaces, each with its alphabet. */
void vr_pack_typefaces(vr_fonts *fonts);
