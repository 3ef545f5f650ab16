#include "text/text_layout.h"

#include "geom/flat/outline.h"
#include "text/font.h"

#include <string.h>
#include <unistr.h>

/* Lines run along the major axis and follow each other along the minor one. A line's `start` is its left end,
 * or in a column its first end; its `offset` is its baseline, or the middle of the column. */
typedef struct layout_job {
    const vr_text_layout *text;
    vr_fonts *fonts;
    vr_typeface *typeface;
    float ascent;
    float major_low, major_high, minor_low, minor_high;
} layout_job;

bool vr_text_layout_is_allowed(const vr_mesh_job *job, const vr_text_layout *text)
{
    uint64_t characters = 0;
    for (size_t i = 0; i < text->lines.count; i++) {
        const char *line = vr_chars(text->lines.items[i]);
        size_t starts = 0;
        size_t bytes = 0;
        for (; line[bytes]; bytes++)
            starts += ((unsigned char)line[bytes] & 0xC0U) != 0x80U;
        characters += vr_max_size(starts, bytes / 4 + (bytes == 0));
        if (!vr_within(job->quotas, VR_QUOTA_TEXT, characters, job->log, job->place))
            return false;
    }
    return true;
}

static bool choose_typeface(layout_job *self, const vr_mesh_job *job)
{
    const vr_text_layout *text = self->text;
    const char *family = "";
    bool found = false;
    for (size_t i = 0; i < text->families.count && !found; i++) {
        family = vr_chars(text->families.items[i]);
        if (!vr_fonts_has_family(self->fonts, family, &found))
            return false;
    }
    if (!found && *family)
        vr_warn(job->log, text->style_place,
                "no font family \"%s\" is installed, so SERIF is used; end the list of families with "
                "\"SERIF\", \"SANS\" or \"TYPEWRITER\"",
                family);
    self->typeface = vr_fonts_typeface(self->fonts, found ? family : "SERIF",
                                       text->bold ? VR_BOLD_WEIGHT : VR_REGULAR_WEIGHT, text->italic);
    if (self->typeface && !self->typeface->font)
        vr_warn(job->log, (vr_place){0},
                "no font is installed, so no Text is drawn; install fonts-dejavu-core");
    return self->typeface != NULL;
}

/* Where the glyphs of the character at `first` stop. */
static size_t end_of_cluster(const vr_shaped_glyph *glyphs, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && glyphs[end].byte == glyphs[first].byte)
        end++;
    return end;
}

static float span_width(const vr_shaped_glyph *glyphs, size_t first, size_t end)
{
    float width = 0;
    for (size_t i = first; i < end; i++)
        width += glyphs[i].advance;
    return width;
}

/* Gives each character a square of its own. */
static void stack_line(const layout_job *self, vr_shaped_line *line)
{
    vr_shaped_glyph *glyphs = self->fonts->shaped.items;
    size_t stop = line->first + line->count;
    float pen = 0;
    line->length = 0;
    for (size_t first = line->first, end; first < stop; first = end) {
        end = end_of_cluster(glyphs, first, stop);
        float width = span_width(glyphs, first, end);
        float top = self->text->top_to_bottom ? -line->length : line->length + 1;
        for (size_t i = first; i < end; i++)
            glyphs[i].at = (vr_vec2){glyphs[i].at.x - pen - width / 2, glyphs[i].at.y + top - self->ascent};
        pen += width;
        line->length += 1;
    }
}

/* One is enough for a text. */
static void warn_of_missing_character(const layout_job *self, const vr_mesh_job *job)
{
    size_t warnings = job->log->warnings;
    for (size_t i = 0; i < self->fonts->lines.count && job->log->warnings == warnings; i++) {
        const vr_shaped_line *line = &self->fonts->lines.items[i];
        if (line->count > 0)
            vr_warn_of_missing_glyph(self->fonts->shaped.items + line->first, line->count,
                                     vr_chars(self->text->lines.items[i]), job->log, job->place);
    }
}

static bool shape_lines(layout_job *self, const vr_mesh_job *job)
{
    const vr_text_layout *text = self->text;
    vr_flow flow = !text->horizontal     ? VR_FLOW_STACKED
                   : text->left_to_right ? VR_FLOW_NATURAL
                                         : VR_FLOW_LEFTWARD;
    self->ascent = self->typeface->font->ascent;
    for (size_t i = 0; i < text->lines.count; i++) {
        if (!vr_shape_line(self->fonts, self->typeface, vr_chars(text->lines.items[i]), text->language, flow))
            return false;
        if (flow == VR_FLOW_STACKED)
            stack_line(self, &VR_LAST(self->fonts->lines));
    }
    warn_of_missing_character(self, job);
    return true;
}

/* `stretch` takes ems along a line to the scene's units. */
static void fit_lines(const layout_job *self)
{
    const vr_text_layout *text = self->text;
    vr_shaped_line *lines = self->fonts->lines.items;
    float longest = 0;
    for (size_t i = 0; i < self->fonts->lines.count; i++) {
        bool is_given = i < text->lengths.count && text->lengths.items[i] > 0 && lines[i].length > 0;
        lines[i].stretch = is_given ? text->lengths.items[i] / lines[i].length : text->size;
        longest = vr_max(longest, lines[i].length * lines[i].stretch);
    }
    if (text->max_extent > 0 && longest > text->max_extent)
        for (size_t i = 0; i < self->fonts->lines.count; i++)
            lines[i].stretch *= text->max_extent / longest;
}

/* The low end of something that long, which advances toward the high end or else away from it. */
static float low_end(float length, vr_justify justify, bool ascending)
{
    if (justify == VR_JUSTIFY_MIDDLE)
        return -length / 2;
    return (justify == VR_JUSTIFY_END) == ascending ? -length : 0;
}

static void justify_lines(layout_job *self)
{
    const vr_text_layout *text = self->text;
    size_t count = self->fonts->lines.count;
    bool major_ascends = text->horizontal ? text->left_to_right : !text->top_to_bottom;
    bool minor_ascends = text->horizontal ? !text->top_to_bottom : text->left_to_right;
    float pitch = text->size * vr_max(0, text->spacing);
    float depth = text->size + pitch * (float)(count - 1);
    float inset = text->size * (text->horizontal ? 1 - self->ascent : 0.5f);

    self->minor_low = low_end(depth, text->minor, minor_ascends);
    if (text->horizontal && text->minor == VR_JUSTIFY_FIRST)
        self->minor_low = -inset - (minor_ascends ? 0 : depth - text->size);
    self->minor_high = self->minor_low + depth;

    for (size_t i = 0; i < count; i++) {
        vr_shaped_line *line = &self->fonts->lines.items[i];
        float length = line->length * line->stretch;
        float low = low_end(length, text->major, major_ascends);
        line->start = text->horizontal || major_ascends ? low : low + length;
        line->offset = self->minor_low + inset + pitch * (float)(minor_ascends ? i : count - 1 - i);
        self->major_low = vr_min(self->major_low, low);
        self->major_high = vr_max(self->major_high, low + length);
    }
}

/* Leaves the lines in the font store, or none if there is nothing to show. */
static bool lay_out(layout_job *self, const vr_mesh_job *job)
{
    self->fonts->shaped.count = self->fonts->lines.count = 0;
    if (self->text->lines.count == 0 || !(self->text->size > 0))
        return true;
    if (!vr_text_layout_is_allowed(job, self->text))
        return false;
    if (!choose_typeface(self, job) || (self->typeface->font && !shape_lines(self, job)))
        return vr_out_of_memory(job->log);
    if (self->typeface->font) {
        fit_lines(self);
        justify_lines(self);
    }
    return true;
}

static vr_vec2 in_plane(const layout_job *self, float major, float minor)
{
    return self->text->horizontal ? (vr_vec2){major, minor} : (vr_vec2){minor, major};
}

bool vr_text_layout_measure(const vr_mesh_job *job, vr_fonts *fonts, const vr_text_layout *text,
                            vr_text_layout_bounds *bounds)
{
    layout_job self = {.text = text, .fonts = fonts};
    if (!lay_out(&self, job))
        return false;
    vr_vec2 low = in_plane(&self, self.major_low, self.minor_low);
    vr_vec2 high = in_plane(&self, self.major_high, self.minor_high);
    bounds->top_left = (vr_vec2){low.x, high.y};
    bounds->size = (vr_vec2){high.x - low.x, high.y - low.y};
    const vr_shaped_line *lines = fonts->lines.items;
    for (size_t i = 0; i < text->lines.count; i++)
        bounds->lines[i] = i < fonts->lines.count
                               ? in_plane(&self, lines[i].length * lines[i].stretch, text->size)
                               : (vr_vec2){0, 0};
    return true;
}

static bool add_glyphs(const layout_job *self, vr_glyph_run *glyph_run, const vr_shaped_line *line,
                       const char *utf8)
{
    const vr_shaped_glyph *glyphs = self->fonts->shaped.items;
    for (size_t i = line->first, stop = i + line->count; i < stop; i++) {
        vr_shaped_glyph shaped_glyph = glyphs[i];
        vr_placed_glyph placed = {.glyph = vr_font_glyph(self->fonts, shaped_glyph.font, shaped_glyph.number),
                                  .origin = in_plane(self, line->start, line->offset),
                                  .scale = in_plane(self, line->stretch, self->text->size),
                                  .at = shaped_glyph.at,
                                  .slant =
                                      self->text->italic && !shaped_glyph.font->is_slanted ? VR_SLANT : 0};
        bool is_alone = (i == line->first || glyphs[i - 1].byte != glyphs[i].byte) &&
                        end_of_cluster(glyphs, i, stop) == i + 1;
        if (is_alone && glyphs[i].end - glyphs[i].byte < sizeof placed.letters)
            memcpy(placed.letters, utf8 + glyphs[i].byte, glyphs[i].end - glyphs[i].byte);
        if (!placed.glyph || !VR_PUSH(glyph_run->glyphs, placed))
            return false;
    }
    return true;
}

/* Where characters do not follow their script's own flow, each is a run of its own. */
static bool add_character_runs(const layout_job *self, vr_glyph_run *glyph_run, const vr_shaped_line *line,
                               const char *utf8)
{
    const vr_shaped_glyph *glyphs = self->fonts->shaped.items;
    vr_vec2 origin = in_plane(self, line->start, line->offset);
    vr_vec2 scale = in_plane(self, line->stretch, self->text->size);
    size_t stop = line->first + line->count;
    for (size_t first = line->first, end; first < stop; first = end) {
        end = end_of_cluster(glyphs, first, stop);
        vr_text_line run = {
            .origin = {origin.x + glyphs[first].at.x * scale.x, origin.y + glyphs[first].at.y * scale.y},
            .size = scale.y,
            .width = span_width(glyphs, first, end) * scale.x,
            .stretch = scale.x / scale.y};
        if (!vr_glyph_run_add_line(glyph_run, utf8 + glyphs[first].byte,
                                   glyphs[first].end - glyphs[first].byte, run))
            return false;
    }
    return true;
}

static bool add_runs(const layout_job *self, vr_glyph_run *glyph_run, const vr_shaped_line *line,
                     const char *utf8)
{
    if (!self->text->horizontal || (!self->text->left_to_right && !line->right_to_left))
        return add_character_runs(self, glyph_run, line, utf8);
    vr_text_line run = {.origin = {line->start, line->offset},
                        .size = self->text->size,
                        .width = line->length * line->stretch,
                        .stretch = line->stretch / self->text->size,
                        .right_to_left = line->right_to_left,
                        .is_forced = !self->text->left_to_right};
    return line->count == 0 || vr_glyph_run_add_line(glyph_run, utf8, strlen(utf8), run);
}

static bool write_glyph_run(const layout_job *self, vr_glyph_run *glyph_run)
{
    const vr_text_layout *text = self->text;
    const vr_shaped_line *lines = self->fonts->lines.items;
    *glyph_run =
        (vr_glyph_run){.font_family = self->typeface->family, .bold = text->bold, .italic = text->italic};
    bool ok = VR_RESERVE(glyph_run->glyphs, self->fonts->shaped.count);
    float largest = text->size;
    for (size_t i = 0; ok && i < self->fonts->lines.count; i++) {
        ok = add_glyphs(self, glyph_run, &lines[i], vr_chars(text->lines.items[i])) &&
             add_runs(self, glyph_run, &lines[i], vr_chars(text->lines.items[i]));
        largest = vr_max(largest, lines[i].stretch);
    }
    glyph_run->coarse_error = VR_COARSE_GLYPH_ERROR * largest;
    return ok;
}

bool vr_mesh_text(vr_mesh_job *job, vr_fonts *fonts, const vr_text_layout *text)
{
    layout_job self = {.text = text, .fonts = fonts};
    vr_mesh_reset(job->mesh);
    if (!lay_out(&self, job))
        return false;
    if (fonts->lines.count == 0)
        return true;
    vr_outline *outline = vr_outline_begin(job, VR_TRIANGLES);
    if (!outline)
        return false;
    /* The texture's origin is that of the first line, and it covers one square of the font's size. */
    outline->texture_rate = job->textured ? 1 / text->size : 0;
    outline->texture_origin = in_plane(&self, fonts->lines.items[0].start, fonts->lines.items[0].offset);
    outline->glyph_run = malloc(sizeof *outline->glyph_run);
    if (!outline->glyph_run || !write_glyph_run(&self, outline->glyph_run))
        return vr_out_of_memory(job->log);
    return vr_outline_end(job);
}
