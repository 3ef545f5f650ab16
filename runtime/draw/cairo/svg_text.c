/* Cairo's SVG surface turns all text into outlines. So a Text is drawn as a mark, which is a stroke with a
 * miter limit that nothing else has, and the mark's element is afterwards replaced by <text> elements. These
 * then have its place in the order and in the clips. */
#include "draw/cairo/painter.h"

#include "base/number.h"

#include <string.h>

enum { FIRST_MARK = 1000000, FONT_SIZE = 100 };

static void add_number(vr_buffer *out, const char *before, float number)
{
    vr_buffer_add(out, before);
    vr_buffer_add_float(out, number);
}

/* Text has one colour: that of its corners on average. */
static vr_vec4 mean_color(const vr_painter *painter)
{
    enum { SAMPLES = 32 };
    vr_vec4 sum = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        vr_vec4 color =
            vr_shade(&painter->lighting,
                     &painter->projection.corners.items[i * painter->projection.corners.count / SAMPLES]);
        sum = (vr_vec4){sum.x + color.x, sum.y + color.y, sum.z + color.z, sum.w + color.w};
    }
    return (vr_vec4){sum.x / SAMPLES, sum.y / SAMPLES, sum.z / SAMPLES, sum.w / SAMPLES};
}

/* A matrix cannot foreshorten, so under perspective only the two ends of the baseline are exact. */
static bool line_matrix(const vr_projection *projection, const vr_text_line *run, float length,
                        float matrix[6])
{
    vr_vec2 start;
    vr_vec2 end;
    vr_vec2 foot;
    vr_vec2 head;
    float middle = run->origin.x + run->width / 2;
    if (!(length > 0 && isfinite(length)) ||
        !vr_projection_find_on_screen(projection, run->origin.x, run->origin.y, &start) ||
        !vr_projection_find_on_screen(projection, run->origin.x + run->width, run->origin.y, &end) ||
        !vr_projection_find_on_screen(projection, middle, run->origin.y, &foot) ||
        !vr_projection_find_on_screen(projection, middle, run->origin.y + run->size, &head))
        return false;
    const float found[6] = {(end.x - start.x) / length,
                            (end.y - start.y) / length,
                            (foot.x - head.x) / FONT_SIZE,
                            (foot.y - head.y) / FONT_SIZE,
                            start.x,
                            start.y};
    memcpy(matrix, found, sizeof found);
    return true;
}

static void add_text_element(vr_buffer *out, const vr_painter *painter, const vr_text_line *run,
                             vr_vec4 color)
{
    const vr_glyph_run *glyph_run = painter->glyph_run;
    float length = FONT_SIZE * run->width / (run->size * run->stretch);
    float matrix[6];
    if (!line_matrix(&painter->projection, run, length, matrix))
        return;
    matrix[4] += (float)painter->pass->viewport.left;
    matrix[5] += (float)painter->pass->viewport.top;
    for (size_t i = 0; i < VR_COUNT_OF(matrix); i++)
        add_number(out, i == 0 ? "<text transform=\"matrix(" : " ", matrix[i]);
    vr_buffer_add(out, ")\" font-family=\"");
    vr_buffer_add_xml(out, glyph_run->font_family);
    vr_buffer_format(out, "\" font-size=\"%d\"%s%s fill=\"#%02lx%02lx%02lx", FONT_SIZE,
                     glyph_run->bold ? " font-weight=\"bold\"" : "",
                     glyph_run->italic ? " font-style=\"italic\"" : "", lroundf(color.x * 255),
                     lroundf(color.y * 255), lroundf(color.z * 255));
    if (color.w < 1)
        add_number(out, "\" fill-opacity=\"", color.w);
    if (run->right_to_left)
        vr_buffer_add(out, "\" direction=\"rtl\" text-anchor=\"end");
    if (run->is_forced)
        vr_buffer_add(out, "\" unicode-bidi=\"bidi-override");
    add_number(out, "\" textLength=\"", length);
    vr_buffer_add(out, "\" lengthAdjust=\"spacingAndGlyphs\" xml:space=\"preserve\">");
    vr_buffer_add_xml(out, run->utf8);
    vr_buffer_add(out, "</text>");
}

bool vr_mark_text(vr_painter *painter)
{
    vr_svg_texts *texts = painter->texts;
    vr_vec4 color = mean_color(painter);
    for (size_t i = 0; i < painter->glyph_run->lines.count; i++)
        add_text_element(&texts->elements, painter, &painter->glyph_run->lines.items[i], color);
    if (texts->elements.failed || !VR_PUSH(texts->ends, texts->elements.length) ||
        !vr_trace_room_for_text(painter))
        return false;

    cairo_t *cairo = painter->cairo;
    if (painter->lighting.around->planes.count > 0)
        cairo_clip_preserve(cairo);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_miter_limit(cairo, FIRST_MARK + (double)texts->ends.count - 1);
    cairo_stroke(cairo);
    return true;
}

/* Cairo writes the limit in a style, or from version 1.18 as an attribute. */
void vr_svg_insert_texts(const vr_svg_texts *texts, const char *svg, vr_buffer *out)
{
    static const char property[] = "stroke-miterlimit";
    const char *copied = svg;
    for (const char *at = svg; (at = strstr(at, property)) != NULL;) {
        at += strlen(property);
        at += strspn(at, ":=\"");
        double limit = 0;
        if (!vr_parse_double(at, &limit) || limit < FIRST_MARK ||
            limit - FIRST_MARK >= (double)texts->ends.count)
            continue;
        size_t mark = (size_t)(limit - FIRST_MARK);
        const char *element = at;
        while (element > copied && *element != '<')
            element--;
        vr_buffer_add_bytes(out, copied, (size_t)(element - copied));
        size_t first = mark > 0 ? texts->ends.items[mark - 1] : 0;
        vr_buffer_add_bytes(out, vr_buffer_chars(&texts->elements) + first, texts->ends.items[mark] - first);
        at += strcspn(at, ">");
        copied = at + (*at == '>');
    }
    vr_buffer_add(out, copied);
}
