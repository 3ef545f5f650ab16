/* In place of fontconfig, FreeType and HarfBuzz. A line that the export has shaped is read from the pack. Any
 * other is set from its typeface's alphabet, and what that lacks in the browser's fonts. */
#include "text/breaks.h"
#include "text/families.h"
#include "text/packed_text.h"
#include "web/media.h"
#include "web/page.h"

#include <unistr.h>

#define USUAL_ASCENT 0.8f

typedef struct page_typeface {
    vr_typeface base;
    int weight;
    bool italic;
    vr_font browsers; /* whose key is 0 */
} page_typeface;

vr_fonts *vr_fonts_create(void)
{
    return calloc(1, sizeof(vr_fonts));
}

void vr_fonts_free(vr_fonts *fonts)
{
    if (!fonts)
        return;
    for (size_t i = 0; i < fonts->files.capacity; i++)
        if (fonts->files.slots[i].key && fonts->files.slots[i].pointer)
            vr_font_free_glyphs(fonts->files.slots[i].pointer);
    for (size_t i = 0; i < fonts->typefaces.capacity; i++)
        if (fonts->typefaces.slots[i].key && fonts->typefaces.slots[i].pointer)
            vr_font_free_glyphs(&((page_typeface *)fonts->typefaces.slots[i].pointer)->browsers);
    vr_fonts_free_memory(fonts);
}

bool vr_fonts_has_family(vr_fonts *fonts, const char *name, bool *has)
{
    (void)fonts;
    *has = !vr_pack_has(&vr_web_pack, VR_RECORD_MISSING_FAMILY, vr_key_of_name(name, 0));
    return true;
}

static vr_font *packed_font(vr_fonts *fonts, uint32_t key)
{
    vr_map_slot *slot = vr_map_add(&fonts->files, key | 1U);
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    vr_font *font = slot->pointer = vr_arena_take(&fonts->memory, sizeof *font);
    if (font) {
        vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_FONT, key);
        font->key = key;
        vr_transfer_font(&record, font);
    }
    return font;
}

vr_typeface *vr_fonts_typeface(vr_fonts *fonts, const char *name, int weight, bool italic)
{
    vr_map_slot *slot = vr_map_add(&fonts->typefaces, vr_key_of_name(name, vr_style_number(weight, italic)));
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    page_typeface *made = vr_arena_take(&fonts->memory, sizeof *made);
    if (!made)
        return NULL;
    uint32_t font = 0;
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_TYPEFACE, slot->key);
    VR_TRANSFER(&record, font);
    *made = (page_typeface){{.key = slot->key,
                             .family = vr_family_css(vr_family_of(name), &fonts->memory),
                             .font = font ? packed_font(fonts, font) : &made->browsers},
                            weight,
                            italic,
                            {.ascent = USUAL_ASCENT, .is_slanted = italic}};
    return slot->pointer = made->base.family && made->base.font ? made : NULL;
}

static bool trace_cluster(vr_path *path, uint32_t number)
{
    vr_buffer points = {0};
    vr_page_trace_cluster(number, &points);
    bool ok = !points.failed, starts = true;
    for (size_t at = 0; ok && at < points.length; at += sizeof(vr_vec2)) {
        vr_path_segment segment = {.verb = starts ? VR_PATH_MOVE : VR_PATH_LINE};
        memcpy(segment.points, points.chars + at, sizeof(vr_vec2));
        starts = isnan(segment.points[0].x);
        ok = VR_PUSH(*path, starts ? (vr_path_segment){.verb = VR_PATH_CLOSE} : segment);
    }
    vr_buffer_free(&points);
    return ok;
}

bool vr_trace_glyph(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    fonts->path.count = 0;
    if (font->key == 0)
        return trace_cluster(&fonts->path, number);
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_GLYPH, vr_key_of_glyph(font, number));
    if (record.failed || font->has_pictures)
        return true;
    vr_transfer_curves(&record, &fonts->path);
    return !record.failed;
}

vr_picture_glyph *vr_font_picture(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    vr_map_slot *slot = vr_map_add(&font->pictures, (uint64_t)number + 1);
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    vr_picture_glyph *made = slot->pointer = vr_arena_take(&fonts->memory, sizeof *made);
    if (!made)
        return NULL;
    uint64_t key = vr_key_of_glyph(font, number);
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_GLYPH, key);
    VR_TRANSFER(&record, made->box);
    return vr_web_read_image(key, UINT64_MAX, &made->image) == VR_MEDIA_OUT_OF_MEMORY ? NULL : made;
}

/* Appends its glyphs to `shaped`, with their bytes counted from `start`. */
static bool read_packed_line(vr_fonts *fonts, vr_pack_record *record, uint32_t start, vr_shaped_line *line)
{
    vr_transfer_line(record, line);
    for (size_t i = 0; i < line->count; i++) {
        uint32_t font = 0;
        vr_shaped_glyph glyph = {0};
        vr_transfer_glyph(record, &font, &glyph);
        glyph.font = packed_font(fonts, font);
        glyph.byte += start;
        glyph.end += start;
        if (!glyph.font || !VR_PUSH(fonts->shaped, glyph))
            return false;
    }
    return true;
}

static vr_pack_record find_in_alphabet(vr_typeface *typeface, vr_bytes character, vr_flow flow)
{
    bool is_figure = flow == VR_FLOW_FIGURES && vr_is_digit((char)character.data[0]);
    vr_styled_line line = {character, &typeface, is_figure ? VR_FLOW_FIGURES : VR_FLOW_NATURAL,
                           FRIBIDI_PAR_ON};
    return vr_pack_find(&vr_web_pack, VR_RECORD_LINE, vr_key_of_line(&line, 0, ""));
}

static float kerning_of(const vr_typeface *typeface, unsigned char first, unsigned char second)
{
    size_t row = (size_t)first - VR_FIRST_KERNED, column = (size_t)second - VR_FIRST_KERNED;
    vr_bytes table = vr_pack_find(&vr_web_pack, VR_RECORD_KERNING, typeface->key).unread;
    float kerning = 0;
    if (row < VR_KERNED_COUNT && column < VR_KERNED_COUNT &&
        table.size == sizeof kerning * VR_KERNED_COUNT * VR_KERNED_COUNT)
        memcpy(&kerning, table.data + sizeof kerning * (row * VR_KERNED_COUNT + column), sizeof kerning);
    return kerning;
}

/* Appends the glyphs of the cluster at `*at`, and steps past it. */
static bool set_cluster(vr_fonts *fonts, const vr_styled_line *line, size_t stride, uint32_t *at)
{
    page_typeface *typeface = (page_typeface *)line->typefaces[stride * *at];
    vr_bytes rest = {line->utf8.data + *at, line->utf8.size - *at}, cluster = {rest.data, 1};
    if (rest.data[0] >= 0x80 || (rest.size > 1 && rest.data[1] >= 0x80))
        cluster.size = vr_page_cluster_size(rest.data, rest.size);
    uint32_t start = *at;
    *at += (uint32_t)cluster.size;
    if (rest.data[0] < ' ')
        cluster = vr_string_bytes(" ");

    vr_pack_record record = find_in_alphabet(&typeface->base, cluster, line->flow);
    if (record.failed) {
        vr_shaped_glyph glyph = {.font = &typeface->browsers, .byte = start, .end = *at};
        glyph.number = vr_page_set_cluster(typeface->base.family, typeface->weight, typeface->italic,
                                           cluster.data, cluster.size, &glyph.advance);
        return VR_PUSH(fonts->shaped, glyph);
    }
    vr_shaped_line alone = {0};
    if (!read_packed_line(fonts, &record, start, &alone))
        return false;
    bool is_kerned = line->flow == VR_FLOW_NATURAL || line->flow == VR_FLOW_UNJOINED;
    if (is_kerned && alone.count == 1 && rest.size > 1 &&
        line->typefaces[stride * (start + 1)] == &typeface->base)
        VR_LAST(fonts->shaped).advance += kerning_of(&typeface->base, rest.data[0], rest.data[1]);
    return true;
}

static bool set_new_line(vr_fonts *fonts, const vr_styled_line *styled, size_t stride, vr_shaped_line *line)
{
    for (uint32_t at = 0; at < styled->utf8.size;)
        if (!set_cluster(fonts, styled, stride, &at))
            return false;
    vr_shaped_glyph *glyphs = fonts->shaped.items + line->first;
    line->count = fonts->shaped.count - line->first;
    for (size_t i = 0; styled->flow == VR_FLOW_LEFTWARD && i < line->count / 2; i++) {
        vr_shaped_glyph kept = glyphs[i];
        glyphs[i] = glyphs[line->count - 1 - i];
        glyphs[line->count - 1 - i] = kept;
    }
    for (size_t i = 0; stride == 0 && i < line->count; i++) {
        glyphs[i].at.x += line->length;
        line->length += glyphs[i].advance;
    }
    return true;
}

static bool add_shaped_line(vr_fonts *fonts, const vr_styled_line *styled, size_t stride,
                            const char *language)
{
    vr_shaped_line line = {.first = fonts->shaped.count};
    vr_pack_record record =
        vr_pack_find(&vr_web_pack, VR_RECORD_LINE, vr_key_of_line(styled, stride, language));
    return (record.failed ? set_new_line(fonts, styled, stride, &line)
                          : read_packed_line(fonts, &record, 0, &line)) &&
           VR_PUSH(fonts->lines, line);
}

bool vr_shape_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, const char *language,
                   vr_flow flow)
{
    return add_shaped_line(fonts, &(vr_styled_line){vr_string_bytes(utf8), &typeface, flow, FRIBIDI_PAR_ON},
                           0, language);
}

bool vr_shape_styled(vr_fonts *fonts, const vr_styled_line *line)
{
    return add_shaped_line(fonts, line, 1, "");
}

void vr_warn_of_missing_glyph(const vr_shaped_glyph *glyphs, size_t count, const char *utf8, vr_log *log,
                              vr_place place)
{
    const vr_shaped_glyph *glyph = glyphs;
    while (glyph < glyphs + count && glyph->number != 0)
        glyph++;
    if (glyph == glyphs + count)
        return;
    ucs4_t code = 0;
    u8_mbtouc(&code, (const uint8_t *)utf8 + glyph->byte, glyph->end - glyph->byte);
    vr_warn(log, place, "Text: the export found no font that has the character U+%04X, so a box is drawn",
            (unsigned)code);
}

bool vr_find_breaks(vr_bytes utf8, uint8_t *breaks)
{
    vr_pack_record record =
        vr_pack_find(&vr_web_pack, VR_RECORD_BREAKS, vr_hash_bytes(0, utf8.data, utf8.size));
    vr_transfer(&record, breaks, utf8.size);
    if (record.failed)
        vr_page_find_breaks(utf8.data, utf8.size, breaks);
    return true;
}
