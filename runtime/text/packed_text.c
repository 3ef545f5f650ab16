#include "text/packed_text.h"

#include <unistr.h>

#define DIGITS "0123456789"
/* What numbers and charts write besides ASCII: the minus, times, degree and micro signs, dots, dashes,
 * bullets, currencies, and two spaces that do not break. */
#define SIGNS "\u2212\u00D7\u00B0\u00B5\u2026\u2013\u2022\u20AC\u00A3\u00A0\u202F"

static void pack_font(vr_pack *pack, vr_font *font)
{
    vr_pack_record record = {0};
    vr_transfer_font(&record, font);
    vr_pack_store(pack, VR_RECORD_FONT, font->key, &record);
}

/* A picture's record is its box. Its image is packed when it is decoded. */
static void pack_glyph(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    uint64_t key = vr_key_of_glyph(font, number);
    if (vr_pack_has(fonts->pack, VR_RECORD_GLYPH, key))
        return;
    vr_pack_record record = {0};
    vr_picture_glyph *picture = font->has_pictures ? vr_font_picture(fonts, font, number) : NULL;
    if (picture)
        VR_TRANSFER(&record, picture->box);
    else if (!font->has_pictures && vr_trace_glyph(fonts, font, number))
        vr_transfer_curves(&record, &fonts->path);
    else
        record.failed = true;
    vr_pack_store(fonts->pack, VR_RECORD_GLYPH, key, &record);
    pack_font(fonts->pack, font);
}

/* A page sets a number as well from the alphabet, and a counter makes thousands. */
static bool is_number(const vr_styled_line *line)
{
    size_t digits = 0;
    while (digits < line->utf8.size && line->utf8.data[digits] &&
           strchr(DIGITS ".,", line->utf8.data[digits]))
        digits++;
    return line->flow == VR_FLOW_FIGURES && digits > 1 && digits == line->utf8.size;
}

void vr_pack_line(vr_fonts *fonts, const vr_styled_line *line, size_t stride, const char *language)
{
    uint64_t key = fonts->pack ? vr_key_of_line(line, stride, language) : 0;
    if (!fonts->pack || is_number(line) || vr_pack_has(fonts->pack, VR_RECORD_LINE, key))
        return;
    vr_pack_record record = {0};
    vr_shaped_line *shaped = &VR_LAST(fonts->lines);
    vr_transfer_line(&record, shaped);
    for (size_t i = shaped->first; i < shaped->first + shaped->count; i++) {
        vr_shaped_glyph *glyph = &fonts->shaped.items[i];
        vr_transfer_glyph(&record, &glyph->font->key, glyph);
        pack_glyph(fonts, glyph->font, glyph->number);
    }
    vr_pack_store(fonts->pack, VR_RECORD_LINE, key, &record);
}

static float length_of_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, vr_flow flow)
{
    fonts->shaped.count = fonts->lines.count = 0;
    return vr_shape_line(fonts, typeface, utf8, "", flow) && fonts->shaped.count == strlen(utf8)
               ? VR_LAST(fonts->lines).length
               : NAN;
}

/* A pair that makes a ligature gets none. */
static void pack_kerning(vr_fonts *fonts, vr_typeface *typeface, const float widths[VR_KERNED_COUNT])
{
    vr_pack *pack = fonts->pack;
    vr_pack_record record = {0};
    fonts->pack = NULL;
    for (int i = 0; i < VR_KERNED_COUNT * VR_KERNED_COUNT; i++) {
        int first = i / VR_KERNED_COUNT, second = i % VR_KERNED_COUNT;
        const char pair[] = {(char)(VR_FIRST_KERNED + first), (char)(VR_FIRST_KERNED + second), '\0'};
        float kerning =
            length_of_line(fonts, typeface, pair, VR_FLOW_NATURAL) - widths[first] - widths[second];
        kerning = fabsf(kerning) > 1e-5f ? kerning : 0;
        VR_TRANSFER(&record, kerning);
    }
    fonts->pack = pack;
    vr_pack_store(pack, VR_RECORD_KERNING, typeface->key, &record);
}

/* The alphabet is a line for each character. */
static void pack_alphabet(vr_fonts *fonts, vr_typeface *typeface)
{
    float widths[VR_KERNED_COUNT];
    for (int i = 0; i < VR_KERNED_COUNT; i++)
        widths[i] = length_of_line(fonts, typeface, (const char[]){(char)(VR_FIRST_KERNED + i), '\0'},
                                   VR_FLOW_NATURAL);
    for (const char *digit = DIGITS; *digit; digit++)
        length_of_line(fonts, typeface, (const char[]){*digit, '\0'}, VR_FLOW_FIGURES);
    for (const char *at = SIGNS; *at;) {
        char sign[5] = "";
        size_t length = (size_t)u8_strmblen((const uint8_t *)at);
        length_of_line(fonts, typeface, memcpy(sign, at, length), VR_FLOW_NATURAL);
        at += length;
    }
    pack_kerning(fonts, typeface, widths);
}

void vr_pack_typefaces(vr_fonts *fonts)
{
    for (size_t i = 0; i < fonts->installed.capacity; i++) {
        const vr_map_slot *slot = &fonts->installed.slots[i];
        if (slot->key && slot->number == VR_FAMILY_ABSENT)
            vr_pack_put(fonts->pack, VR_RECORD_MISSING_FAMILY, slot->key, vr_string_bytes(""));
    }
    for (size_t i = 0; i < fonts->typefaces.capacity; i++) {
        vr_typeface *typeface = fonts->typefaces.slots[i].key ? fonts->typefaces.slots[i].pointer : NULL;
        if (!typeface || !typeface->font)
            continue;
        vr_pack_record record = {0};
        VR_TRANSFER(&record, typeface->font->key);
        vr_pack_store(fonts->pack, VR_RECORD_TYPEFACE, typeface->key, &record);
        pack_alphabet(fonts, typeface);
    }
}
