/* A line of characters becomes glyphs: it is cut into runs of one font, script and direction for HarfBuzz. */
#include "text/font.h"

/* Levels as in Unicode's bidirectional algorithm, with no embeddings. */
enum { RIGHTWARD, LEFTWARD, RIGHTWARD_WITHIN_LEFTWARD, NEUTRAL };

static bool is_common(hb_script_t script)
{
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

static uint8_t direction_of(hb_unicode_funcs_t *unicode, uint32_t code, hb_script_t script)
{
    if (hb_unicode_general_category(unicode, code) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER)
        return RIGHTWARD_WITHIN_LEFTWARD;
    if (is_common(script))
        return NEUTRAL;
    return hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL ? LEFTWARD : RIGHTWARD;
}

static bool decode_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8)
{
    hb_buffer_clear_contents(fonts->buffer);
    hb_buffer_add_utf8(fonts->buffer, utf8, -1, 0, -1);
    unsigned count;
    const hb_glyph_info_t *decoded = hb_buffer_get_glyph_infos(fonts->buffer, &count);
    if (!hb_buffer_allocation_successful(fonts->buffer) || !VR_RESIZE(fonts->codes, count) ||
        !VR_RESIZE(fonts->characters, count))
        return false;

    hb_unicode_funcs_t *unicode = hb_buffer_get_unicode_funcs(fonts->buffer);
    vr_character *characters = fonts->characters.items;
    for (unsigned i = 0; i < count; i++) {
        uint32_t code = fonts->codes.items[i] = vr_max_size(decoded[i].codepoint, ' ') & 0x1FFFFFU;
        hb_script_t script = hb_unicode_script(unicode, code);
        vr_character *made = &characters[i];
        *made = (vr_character){decoded[i].cluster, vr_typeface_font_for(fonts, typeface, code), script,
                               direction_of(unicode, code, script)};
        if (!made->font)
            return false;
        hb_codepoint_t glyph;
        if (i > 0 && script == HB_SCRIPT_INHERITED) {
            made->level = characters[i - 1].level;
            if (hb_font_get_nominal_glyph(characters[i - 1].font->shaper, code, &glyph))
                made->font = characters[i - 1].font;
        }
        if (i > 0 && is_common(script))
            made->script = characters[i - 1].script;
    }
    return true;
}

/* Numbers take the side of the letter before them, and one separator between two digits joins them. */
static void resolve_numbers(vr_character *characters, const uint32_t *codes, size_t count, uint8_t base)
{
    uint8_t placed = base;
    for (size_t i = 0; i < count; i++) {
        bool separates = (codes[i] == '.' || codes[i] == ',' || codes[i] == ':') && i > 0 && i + 1 < count &&
                         characters[i - 1].level == RIGHTWARD_WITHIN_LEFTWARD &&
                         characters[i + 1].level == RIGHTWARD_WITHIN_LEFTWARD;
        if (characters[i].level <= LEFTWARD)
            placed = characters[i].level;
        else if (separates || characters[i].level == RIGHTWARD_WITHIN_LEFTWARD)
            characters[i].level = placed == RIGHTWARD ? RIGHTWARD : RIGHTWARD_WITHIN_LEFTWARD;
    }
}

/* What is neutral goes the way of its two neighbours if they agree, and else the way of the line, which is
 * that of its first letter. Returns that. */
static uint8_t resolve_levels(vr_character *characters, const uint32_t *codes, size_t count)
{
    size_t first_glyph = 0;
    while (first_glyph < count && characters[first_glyph].level > LEFTWARD)
        first_glyph++;
    uint8_t base = first_glyph < count ? characters[first_glyph].level : RIGHTWARD;
    resolve_numbers(characters, codes, count, base);

    for (size_t i = 0, end; i < count; i = end + 1) {
        for (end = i; end < count && characters[end].level == NEUTRAL;)
            end++;
        uint8_t before = i > 0 ? characters[i - 1].level != RIGHTWARD : base;
        uint8_t after = end < count ? characters[end].level != RIGHTWARD : base;
        for (size_t k = i; k < end; k++)
            characters[k].level = before == after ? before : base;
    }
    for (size_t i = 0; base == LEFTWARD && i < count; i++)
        if (characters[i].level == RIGHTWARD)
            characters[i].level = RIGHTWARD_WITHIN_LEFTWARD;
    return base;
}

static bool shape_run(vr_fonts *fonts, size_t first, size_t count, hb_language_t language, vr_flow flow)
{
    static const hb_feature_t apart[] = {{HB_TAG('l', 'i', 'g', 'a'), 0, 0, HB_FEATURE_GLOBAL_END},
                                         {HB_TAG('k', 'e', 'r', 'n'), 0, 0, HB_FEATURE_GLOBAL_END}};
    const vr_character *lead = &fonts->characters.items[first];
    hb_buffer_t *buffer = fonts->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf32(buffer, fonts->codes.items, (int)fonts->codes.count, (unsigned)first, (int)count);
    hb_buffer_set_direction(buffer, lead->level == LEFTWARD ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, lead->script);
    hb_buffer_set_language(buffer, language);
    hb_shape(lead->font->shaper, buffer, apart, flow == VR_FLOW_NATURAL ? 0 : VR_COUNT_OF(apart));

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
    return true;
}

static void reverse_from(vr_fonts *fonts, size_t first)
{
    vr_shaped_glyph *glyphs = fonts->shaped.items;
    for (size_t last = fonts->shaped.count; first + 1 < last; first++, last--) {
        vr_shaped_glyph held = glyphs[first];
        glyphs[first] = glyphs[last - 1];
        glyphs[last - 1] = held;
    }
}

static bool are_one_run(const vr_character *a, const vr_character *b)
{
    return a->font == b->font && a->script == b->script && a->level == b->level;
}

/* Each run comes out from left to right. A leftward passage is turned round whole at its end, so its parts
 * are turned round once beforehand. */
static bool shape_runs(vr_fonts *fonts, hb_language_t language, vr_flow flow)
{
    const vr_character *characters = fonts->characters.items;
    size_t count = fonts->characters.count;
    size_t passage = fonts->shaped.count;
    size_t part = passage;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && are_one_run(&characters[first], &characters[end]);)
            end++;
        if (!shape_run(fonts, first, end - first, language, flow))
            return false;
        uint8_t level = characters[first].level;
        uint8_t next = end < count ? characters[end].level : RIGHTWARD;
        if (level == RIGHTWARD_WITHIN_LEFTWARD && next == level)
            continue;
        if (level != RIGHTWARD)
            reverse_from(fonts, part);
        if (level != RIGHTWARD && next == RIGHTWARD)
            reverse_from(fonts, passage);
        part = fonts->shaped.count;
        if (level == RIGHTWARD || next == RIGHTWARD)
            passage = part;
    }
    return true;
}

bool vr_shape_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, const char *language,
                   vr_flow flow)
{
    if (!fonts->buffer)
        fonts->buffer = hb_buffer_create();
    if (fonts->buffer == hb_buffer_get_empty())
        fonts->buffer = NULL; /* which is how HarfBuzz fails */
    if (!fonts->buffer || !decode_line(fonts, typeface, utf8))
        return false;
    vr_shaped_line line = {.first = fonts->shaped.count};
    if (flow == VR_FLOW_NATURAL)
        line.right_to_left =
            resolve_levels(fonts->characters.items, fonts->codes.items, fonts->codes.count) == LEFTWARD;
    for (size_t i = 0; flow != VR_FLOW_NATURAL && i < fonts->characters.count; i++)
        fonts->characters.items[i].level = flow == VR_FLOW_LEFTWARD ? LEFTWARD : RIGHTWARD;

    if (!shape_runs(fonts, hb_language_from_string(language, -1), flow))
        return false;
    line.count = fonts->shaped.count - line.first;
    for (size_t i = line.first; i < fonts->shaped.count; i++) {
        fonts->shaped.items[i].at.x += line.length;
        line.length += fonts->shaped.items[i].advance;
    }
    return VR_PUSH(fonts->lines, line);
}
