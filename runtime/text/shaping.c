/* A line of characters becomes glyphs: it is cut into runs of one font, script and direction for HarfBuzz. */
#include "text/packed_text.h"

#include <string.h>
#include <unistr.h>

static bool is_common(hb_script_t script)
{
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

enum { JOINER = 0x200D, AS_TEXT = 0xFE0E, AS_EMOJI = 0xFE0F, FIRST_SYMBOL = 0x2190, FIRST_EMOJI = 0x1F000 };

static bool font_has(const vr_font *font, uint32_t code)
{
    hb_codepoint_t glyph;
    return hb_font_get_nominal_glyph(font->shaper, code, &glyph);
}

/* A symbol that is also an emoji stays text if the typeface has it, unless a selector follows. */
static bool choose_emoji(vr_fonts *fonts, const vr_styled_line *line)
{
    const uint32_t *codes = fonts->codes.items;
    for (size_t i = 0; i < fonts->codes.count; i++) {
        vr_character *character = &fonts->characters.items[i];
        uint32_t next = i + 1 < fonts->codes.count ? codes[i + 1] : 0;
        bool goes_on = i > 0 && character[-1].font->has_pictures &&
                       (codes[i] == JOINER || codes[i] == AS_EMOJI || codes[i - 1] == JOINER);
        bool is_wanted =
            next == AS_EMOJI ||
            (next != AS_TEXT &&
             (codes[i] >= FIRST_EMOJI ||
              (codes[i] >= FIRST_SYMBOL && !font_has(line->typefaces[character->byte]->font, codes[i]))));
        if (is_wanted && !vr_fonts_seek_emoji(fonts))
            return false;
        if (goes_on || (is_wanted && fonts->emoji && font_has(fonts->emoji, codes[i])))
            character->font = fonts->emoji;
    }
    return true;
}

/* With a `stride` of 0, the first typeface serves for all. */
static bool decode_line(vr_fonts *fonts, const vr_styled_line *line, size_t stride)
{
    if (!fonts->buffer)
        fonts->buffer = hb_buffer_create();
    if (fonts->buffer == hb_buffer_get_empty())
        fonts->buffer = NULL; /* which is how HarfBuzz fails */
    if (!fonts->buffer)
        return false;
    hb_buffer_clear_contents(fonts->buffer);
    hb_buffer_add_utf8(fonts->buffer, (const char *)line->utf8.data, (int)line->utf8.size, 0, -1);
    unsigned count;
    const hb_glyph_info_t *decoded = hb_buffer_get_glyph_infos(fonts->buffer, &count);
    if (!hb_buffer_allocation_successful(fonts->buffer) || !VR_RESIZE(fonts->codes, count) ||
        !VR_RESIZE(fonts->characters, count + 1))
        return false;
    fonts->characters.items[count].byte = (uint32_t)line->utf8.size;

    hb_unicode_funcs_t *unicode = hb_buffer_get_unicode_funcs(fonts->buffer);
    vr_character *characters = fonts->characters.items;
    for (unsigned i = 0; i < count; i++) {
        uint32_t code = fonts->codes.items[i] = vr_max_size(decoded[i].codepoint, ' ') & 0x1FFFFFU;
        hb_script_t script = hb_unicode_script(unicode, code);
        vr_character *made = &characters[i];
        *made = (vr_character){
            decoded[i].cluster,
            vr_typeface_font_for(fonts, line->typefaces[stride * decoded[i].cluster], code), script};
        if (!made->font)
            return false;
        if (i > 0 && script == HB_SCRIPT_INHERITED && font_has(characters[i - 1].font, code))
            made->font = characters[i - 1].font;
        if (i > 0 && is_common(script))
            made->script = characters[i - 1].script;
    }
    return true;
}

/* Fills in the levels and the visual order. In natural flow that is Unicode's bidirectional algorithm, where
 * the first letter gives the line's direction. */
static bool order_characters(vr_fonts *fonts, vr_flow flow, FriBidiParType direction, bool *right_to_left)
{
    size_t count = fonts->codes.count;
    if (!VR_RESIZE(fonts->levels, count) || !VR_RESIZE(fonts->visual_order, count) ||
        !VR_RESIZE(fonts->bidi_types, count) || !VR_RESIZE(fonts->brackets, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        fonts->levels.items[i] = (FriBidiLevel)(flow == VR_FLOW_LEFTWARD);
        fonts->visual_order.items[i] = (FriBidiStrIndex)(flow == VR_FLOW_LEFTWARD ? count - 1 - i : i);
    }
    if (flow == VR_FLOW_STACKED || count == 0)
        return true;

    FriBidiStrIndex length = (FriBidiStrIndex)count;
    FriBidiCharType *types = fonts->bidi_types.items;
    fribidi_get_bidi_types(fonts->codes.items, length, types);
    FriBidiCharType all = 0;
    for (size_t i = 0; i < count; i++)
        all |= types[i];
    /* Most lines have nothing that could turn them round. */
    *right_to_left = FRIBIDI_IS_RTL(all | direction) || FRIBIDI_IS_ARABIC(all);
    if (!*right_to_left || flow == VR_FLOW_LEFTWARD)
        return true;

    fribidi_get_bracket_types(fonts->codes.items, length, types, fonts->brackets.items);
    bool ok = fribidi_get_par_embedding_levels_ex(types, fonts->brackets.items, length, &direction,
                                                  fonts->levels.items) &&
              fribidi_reorder_line(0, types, length, 0, direction, fonts->levels.items, NULL,
                                   fonts->visual_order.items);
    *right_to_left = FRIBIDI_IS_RTL(direction);
    return ok;
}

static bool shape_run(vr_fonts *fonts, size_t first, size_t count, hb_language_t language, vr_flow flow)
{
    static const hb_feature_t features[] = {{HB_TAG('t', 'n', 'u', 'm'), 1, 0, HB_FEATURE_GLOBAL_END},
                                            {HB_TAG('k', 'e', 'r', 'n'), 0, 0, HB_FEATURE_GLOBAL_END},
                                            {HB_TAG('l', 'i', 'g', 'a'), 0, 0, HB_FEATURE_GLOBAL_END}};
    static const unsigned last_so_many[] = {[VR_FLOW_NATURAL] = 0,
                                            [VR_FLOW_UNJOINED] = 1,
                                            [VR_FLOW_LEFTWARD] = 2,
                                            [VR_FLOW_STACKED] = 2,
                                            [VR_FLOW_FIGURES] = 3};
    const vr_character *lead = &fonts->characters.items[first];
    hb_buffer_t *buffer = fonts->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf32(buffer, fonts->codes.items, (int)fonts->codes.count, (unsigned)first, (int)count);
    hb_buffer_set_direction(buffer, FRIBIDI_LEVEL_IS_RTL(fonts->levels.items[first]) ? HB_DIRECTION_RTL
                                                                                     : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, lead->script);
    hb_buffer_set_language(buffer, language);
    hb_shape(lead->font->shaper, buffer, features + VR_COUNT_OF(features) - last_so_many[flow],
             last_so_many[flow]);

    unsigned glyphs;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &glyphs);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    if (!hb_buffer_allocation_successful(buffer) || !VR_RESERVE(fonts->shaped, fonts->shaped.count + glyphs))
        return false;
    float unit = lead->font->unit;
    for (unsigned i = 0; i < glyphs; i++) {
        fonts->shaped.items[fonts->shaped.count++] = (vr_shaped_glyph){
            .font = lead->font,
            .number = infos[i].codepoint,
            .byte = fonts->characters.items[infos[i].cluster].byte,
            .at = {(float)positions[i].x_offset * unit, (float)positions[i].y_offset * unit},
            .advance = (float)positions[i].x_advance * unit};
    }
    /* From the last character back to the first. */
    vr_shaped_glyph *made = fonts->shaped.items + fonts->shaped.count - glyphs;
    uint32_t start = fonts->characters.items[first + count].byte, end = start;
    for (unsigned i = 0; i < glyphs; i++) {
        vr_shaped_glyph *glyph = &made[FRIBIDI_LEVEL_IS_RTL(fonts->levels.items[first]) ? i : glyphs - 1 - i];
        end = glyph->end = glyph->byte == start ? end : start;
        start = glyph->byte;
    }
    return true;
}

static bool are_one_run(const vr_fonts *fonts, FriBidiStrIndex a, FriBidiStrIndex b)
{
    const vr_character *characters = fonts->characters.items;
    return abs(a - b) == 1 && fonts->levels.items[a] == fonts->levels.items[b] &&
           characters[a].font == characters[b].font && characters[a].script == characters[b].script;
}

/* The runs are shaped from left to right, and HarfBuzz gives the glyphs of each in that order too. */
static bool shape_runs(vr_fonts *fonts, hb_language_t language, vr_flow flow)
{
    const FriBidiStrIndex *order = fonts->visual_order.items;
    size_t count = fonts->visual_order.count;
    for (size_t left = 0, end; left < count; left = end) {
        for (end = left + 1; end < count && are_one_run(fonts, order[end - 1], order[end]);)
            end++;
        if (!shape_run(fonts, vr_min_size((size_t)order[left], (size_t)order[end - 1]), end - left, language,
                       flow))
            return false;
    }
    return true;
}

static bool shape_decoded(vr_fonts *fonts, const vr_styled_line *styled, const char *language)
{
    vr_shaped_line line = {.first = fonts->shaped.count};
    if (!order_characters(fonts, styled->flow, styled->direction, &line.right_to_left) ||
        !shape_runs(fonts, hb_language_from_string(language, -1), styled->flow))
        return false;
    line.count = fonts->shaped.count - line.first;
    return VR_PUSH(fonts->lines, line);
}

bool vr_shape_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, const char *language,
                   vr_flow flow)
{
    vr_styled_line styled = {{(const unsigned char *)utf8, strlen(utf8)}, &typeface, flow, FRIBIDI_PAR_ON};
    if (!decode_line(fonts, &styled, 0) || !shape_decoded(fonts, &styled, language))
        return false;
    vr_shaped_line *line = &VR_LAST(fonts->lines);
    for (size_t i = line->first; i < fonts->shaped.count; i++) {
        fonts->shaped.items[i].at.x += line->length;
        line->length += fonts->shaped.items[i].advance;
    }
    vr_pack_line(fonts, &styled, 0, language);
    return true;
}

bool vr_shape_styled(vr_fonts *fonts, const vr_styled_line *line)
{
    if (!decode_line(fonts, line, 1) || !choose_emoji(fonts, line) || !shape_decoded(fonts, line, ""))
        return false;
    vr_pack_line(fonts, line, 1, "");
    return true;
}

void vr_warn_of_missing_glyph(const vr_shaped_glyph *glyphs, size_t count, const char *utf8, vr_log *log,
                              vr_place place)
{
    for (const vr_shaped_glyph *glyph = glyphs; glyph < glyphs + count; glyph++) {
        if (glyph->number != 0)
            continue;
        /* In a cluster it may be a mark, and not the first character. */
        ucs4_t code = 0;
        for (size_t at = glyph->byte; at < glyph->end && (code == 0 || font_has(glyph->font, code));)
            at += (size_t)u8_mbtouc(&code, (const uint8_t *)utf8 + at, glyph->end - at);
        vr_warn(log, place,
                "Text: no installed font has the character U+%04X, so a box is drawn; install one that "
                "has, such as fonts-noto",
                (unsigned)code);
        return;
    }
}
