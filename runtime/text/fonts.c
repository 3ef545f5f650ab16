#include "text/families.h"
#include "text/font.h"

#include <hb-ot.h>
#include <string.h>

vr_fonts *vr_fonts_create(void)
{
    return calloc(1, sizeof(vr_fonts));
}

static void close_font(vr_font *font)
{
    hb_font_destroy(font->shaper);
    if (font->outlines)
        FT_Done_Face(font->outlines);
    vr_font_free_glyphs(font);
}

static void close_typeface(vr_typeface *typeface)
{
    if (typeface->pattern)
        FcPatternDestroy(typeface->pattern);
    if (typeface->fallbacks)
        FcFontSetDestroy(typeface->fallbacks);
    vr_map_free(&typeface->fallback_of);
}

void vr_fonts_free(vr_fonts *fonts)
{
    if (!fonts)
        return;
    for (size_t i = 0; i < fonts->files.capacity; i++)
        if (fonts->files.slots[i].key && fonts->files.slots[i].pointer)
            close_font(fonts->files.slots[i].pointer);
    for (size_t i = 0; i < fonts->typefaces.capacity; i++)
        if (fonts->typefaces.slots[i].key && fonts->typefaces.slots[i].pointer)
            close_typeface(fonts->typefaces.slots[i].pointer);
    hb_buffer_destroy(fonts->buffer);
    if (fonts->freetype)
        FT_Done_FreeType(fonts->freetype);
    if (fonts->config)
        FcConfigDestroy(fonts->config);
    vr_fonts_free_memory(fonts);
}

static bool open_config(vr_fonts *fonts)
{
    if (!fonts->config)
        fonts->config = FcInitLoadConfigAndFonts();
    return fonts->config != NULL;
}

static vr_map_slot *slot_for_name(vr_map *map, const char *name, uint64_t variant)
{
    return vr_map_add(map, vr_key_of_name(name, variant));
}

static bool is_installed(FcConfig *config, const char *name)
{
    const FcFontSet *all = FcConfigGetFonts(config, FcSetSystem);
    for (int i = 0; all && i < all->nfont; i++) {
        FcChar8 *family;
        for (int k = 0; FcPatternGetString(all->fonts[i], FC_FAMILY, k, &family) == FcResultMatch; k++)
            if (vr_same_letters((const char *)family, name))
                return true;
    }
    return false;
}

bool vr_fonts_has_family(vr_fonts *fonts, const char *name, bool *has)
{
    *has = vr_family_of(name).is_standard;
    if (*has)
        return true;
    vr_map_slot *slot = open_config(fonts) ? slot_for_name(&fonts->installed, name, 0) : NULL;
    if (!slot)
        return false;
    if (slot->number == VR_FAMILY_UNKNOWN)
        slot->number = is_installed(fonts->config, name) ? VR_FAMILY_PRESENT : VR_FAMILY_ABSENT;
    *has = slot->number == VR_FAMILY_PRESENT;
    return true;
}

static void load_font(vr_font *font)
{
    hb_blob_t *blob = hb_blob_create_from_file(font->path);
    hb_face_t *face = hb_face_create(blob, (unsigned)font->index);
    font->shaper = hb_font_create(face);
    font->unit = 1 / (float)hb_face_get_upem(face);
    font->has_pictures = hb_ot_color_has_png(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);

    hb_font_extents_t extents;
    bool known = hb_font_get_h_extents(font->shaper, &extents) && extents.ascender > extents.descender;
    font->ascent = known ? (float)extents.ascender / (float)(extents.ascender - extents.descender) : 0.8f;
}

/* Leaves `font` alone if the pattern names no file that can be read. */
static bool open_any_font(vr_fonts *fonts, const FcPattern *found, vr_font **font)
{
    FcChar8 *file;
    if (FcPatternGetString(found, FC_FILE, 0, &file) != FcResultMatch)
        return true;
    const char *path = (const char *)file;
    int index = 0;
    FcPatternGetInteger(found, FC_INDEX, 0, &index);
    vr_map_slot *slot = slot_for_name(&fonts->files, path, (uint64_t)index);
    if (!slot)
        return false;
    if (!slot->pointer) {
        vr_font *made = vr_arena_take(&fonts->memory, sizeof *made);
        const char *kept_path = vr_arena_copy_text(&fonts->memory, path, strlen(path));
        if (!made || !kept_path)
            return false;
        int slant = FC_SLANT_ROMAN;
        FcPatternGetInteger(found, FC_SLANT, 0, &slant);
        *made = (vr_font){.key = (uint32_t)slot->key,
                          .path = kept_path,
                          .index = index,
                          .is_slanted = slant != FC_SLANT_ROMAN};
        load_font(made);
        slot->pointer = made;
    }
    /* HarfBuzz reads no Type 1 or WOFF font, though fontconfig lists them. */
    vr_font *opened = slot->pointer;
    if (hb_face_get_glyph_count(hb_font_get_face(opened->shaper)) > 0)
        *font = opened;
    return true;
}

static bool open_font(vr_fonts *fonts, const FcPattern *found, vr_font **font)
{
    FcBool has_outlines = FcFalse;
    FcPatternGetBool(found, FC_OUTLINE, 0, &has_outlines);
    return !has_outlines || open_any_font(fonts, found, font);
}

bool vr_fonts_seek_emoji(vr_fonts *fonts)
{
    if (!open_config(fonts))
        return false;
    const FcFontSet *all = fonts->has_sought_emoji ? NULL : FcConfigGetFonts(fonts->config, FcSetSystem);
    for (int i = 0; all && i < all->nfont && !fonts->emoji; i++) {
        FcBool is_colored = FcFalse;
        vr_font *font = NULL;
        FcPatternGetBool(all->fonts[i], FC_COLOR, 0, &is_colored);
        if (is_colored && !open_any_font(fonts, all->fonts[i], &font))
            return false;
        fonts->emoji = font && font->has_pictures ? font : NULL;
    }
    fonts->has_sought_emoji = true;
    return true;
}

static bool list_fallbacks(vr_fonts *fonts, vr_typeface *typeface)
{
    FcResult result = FcResultMatch;
    typeface->fallbacks = FcFontSort(fonts->config, typeface->pattern, FcFalse, NULL, &result);
    return result != FcResultOutOfMemory;
}

static bool describe_typeface(vr_fonts *fonts, vr_typeface *typeface, const char *name, int weight,
                              bool italic)
{
    vr_family family = vr_family_of(name);
    typeface->family = vr_family_css(family, &fonts->memory);
    FcPattern *pattern = typeface->pattern = FcPatternCreate();
    bool ok = typeface->family && pattern &&
              FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family.preferred) &&
              FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family.generic) &&
              FcPatternAddInteger(pattern, FC_WEIGHT, FcWeightFromOpenType(weight)) &&
              FcPatternAddInteger(pattern, FC_SLANT, italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN) &&
              FcPatternAddBool(pattern, FC_OUTLINE, FcTrue) &&
              FcConfigSubstitute(fonts->config, pattern, FcMatchPattern);
    if (ok)
        FcDefaultSubstitute(pattern);
    return ok;
}

static bool choose_font(vr_fonts *fonts, vr_typeface *typeface)
{
    const FcFontSet *sorted = typeface->fallbacks;
    for (int i = 0; sorted && i < sorted->nfont && !typeface->font; i++)
        if (!open_font(fonts, sorted->fonts[i], &typeface->font))
            return false;
    return true;
}

vr_typeface *vr_fonts_typeface(vr_fonts *fonts, const char *name, int weight, bool italic)
{
    vr_map_slot *slot =
        open_config(fonts) ? slot_for_name(&fonts->typefaces, name, vr_style_number(weight, italic)) : NULL;
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    vr_typeface *typeface = vr_arena_take(&fonts->memory, sizeof *typeface);
    if (!typeface)
        return NULL;
    typeface->key = slot->key;
    if (describe_typeface(fonts, typeface, name, weight, italic) && list_fallbacks(fonts, typeface) &&
        choose_font(fonts, typeface))
        slot->pointer = typeface;
    else
        close_typeface(typeface);
    return slot->pointer;
}

vr_font *vr_typeface_font_for(vr_fonts *fonts, vr_typeface *typeface, uint32_t character)
{
    hb_codepoint_t glyph;
    if (hb_font_get_nominal_glyph(typeface->font->shaper, character, &glyph))
        return typeface->font;
    vr_map_slot *slot = vr_map_add(&typeface->fallback_of, (uint64_t)character + 1);
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;

    vr_font *font = NULL;
    for (int i = 0; i < typeface->fallbacks->nfont && !font; i++) {
        const FcPattern *other = typeface->fallbacks->fonts[i];
        FcCharSet *characters;
        if (FcPatternGetCharSet(other, FC_CHARSET, 0, &characters) == FcResultMatch &&
            FcCharSetHasChar(characters, character) && !open_font(fonts, other, &font))
            return NULL;
    }
    slot->pointer = font ? font : typeface->font;
    return slot->pointer;
}
