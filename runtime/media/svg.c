/* librsvg brings GLib and Pango with it, which would slow every start. So it is optional, and is loaded only
 * when a scene has an SVG. */
#include "media/svg.h"

#include "base/array.h"
#include "media/image_decoders.h"

#include <string.h>

bool vr_is_svg(vr_bytes file)
{
    enum { LONGEST_PROLOGUE = 16384 };
    size_t at = file.size >= 3 && memcmp(file.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (at < file.size && vr_is_blank((char)file.data[at]))
        at++;
    for (bool is_xml = at < file.size && file.data[at] == '<';
         is_xml && at + 4 < vr_min_size(file.size, LONGEST_PROLOGUE); at++)
        if (memcmp(file.data + at, "<svg", 4) == 0)
            return true;
    return false;
}

#ifdef HAVE_RSVG

#include "media/shared_library.h"

#define RSVG_DISABLE_DEPRECATION_WARNINGS
#include <cairo-svg.h>
#include <librsvg/rsvg.h>

/* clang-format off */
#define RSVG_FUNCTIONS(F) \
    F(g_object_unref) F(rsvg_handle_get_dimensions) F(rsvg_handle_get_intrinsic_size_in_pixels) \
    F(rsvg_handle_new_from_data) F(rsvg_handle_render_layer) F(rsvg_handle_set_dpi)
/* clang-format on */

typedef struct rsvg_functions {
    RSVG_FUNCTIONS(VR_FUNCTION_MEMBER)
} rsvg_functions;

struct vr_svg {
    rsvg_functions rsvg;
    RsvgHandle *handle;
    RsvgRectangle page;
};

static bool load_rsvg(rsvg_functions *functions)
{
    void *library = vr_open_library("librsvg-2.so.2");
    if (!library)
        return false;
    bool found = true RSVG_FUNCTIONS(VR_FIND_FUNCTION);
    return dlclose(library) == 0 && found;
}

/* A size in per cent is that of the viewBox, or else of what is drawn. */
static bool measure_page(vr_svg *svg)
{
    enum { CSS_DPI = 96 };
    svg->rsvg.rsvg_handle_set_dpi(svg->handle, CSS_DPI);
    if (!svg->rsvg.rsvg_handle_get_intrinsic_size_in_pixels(svg->handle, &svg->page.width,
                                                            &svg->page.height)) {
        RsvgDimensionData size = {0};
        svg->rsvg.rsvg_handle_get_dimensions(svg->handle, &size);
        svg->page = (RsvgRectangle){0, 0, size.width, size.height};
    }
    return fmin(svg->page.width, svg->page.height) > 1e-6 && fmax(svg->page.width, svg->page.height) < 1e9;
}

vr_media_result vr_svg_open(vr_bytes file, vr_svg **svg)
{
    rsvg_functions rsvg;
    *svg = NULL;
    if (file.size > VR_MOST_SVG_BYTES || !load_rsvg(&rsvg))
        return file.size > VR_MOST_SVG_BYTES ? VR_MEDIA_TOO_LARGE : VR_MEDIA_UNSUPPORTED;
    vr_svg *made = malloc(sizeof *made);
    if (!made)
        return VR_MEDIA_OUT_OF_MEMORY;
    *made = (vr_svg){.rsvg = rsvg, .handle = rsvg.rsvg_handle_new_from_data(file.data, file.size, NULL)};
    if (made->handle && measure_page(made))
        *svg = made;
    else
        vr_svg_close(made);
    return *svg ? VR_MEDIA_DECODED : VR_MEDIA_DAMAGED;
}

void vr_svg_close(vr_svg *svg)
{
    if (svg && svg->handle)
        svg->rsvg.g_object_unref(svg->handle);
    free(svg);
}

vr_vec2 vr_svg_size(const vr_svg *svg)
{
    return (vr_vec2){(float)svg->page.width, (float)svg->page.height};
}

/* `corner` is the point of the page that comes to lie at the surface's origin. */
static vr_media_result render_onto(cairo_surface_t *surface, const vr_svg *svg, const char *id, double scale,
                                   vr_vec2 corner)
{
    vr_buffer name = {0};
    vr_buffer_format(&name, "#%s", id ? id : "");
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, scale, scale);
    cairo_translate(cairo, -corner.x, -corner.y);
    bool has_room = !name.failed && cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
    bool is_drawn = has_room && svg->rsvg.rsvg_handle_render_layer(svg->handle, cairo, id ? name.chars : NULL,
                                                                   &svg->page, NULL);
    cairo_destroy(cairo);
    vr_buffer_free(&name);
    return is_drawn ? VR_MEDIA_DECODED : has_room ? VR_MEDIA_DAMAGED : VR_MEDIA_OUT_OF_MEMORY;
}

static cairo_status_t append_output(void *user, const unsigned char *bytes, unsigned length)
{
    vr_buffer *out = user;
    vr_buffer_add_bytes(out, (const char *)bytes, length);
    return out->failed || out->length > 4 * (size_t)VR_MOST_SVG_BYTES ? CAIRO_STATUS_WRITE_ERROR
                                                                      : CAIRO_STATUS_SUCCESS;
}

vr_media_result vr_svg_simplify(const vr_svg *svg, const char *id, float scale, vr_buffer *out)
{
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        append_output, out, svg->page.width * scale, svg->page.height * scale);
    vr_media_result result = render_onto(surface, svg, id, scale, (vr_vec2){0, 0});
    cairo_surface_finish(surface);
    if (result == VR_MEDIA_DECODED && cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        result = out->failed ? VR_MEDIA_OUT_OF_MEMORY : VR_MEDIA_TOO_LARGE;
    cairo_surface_destroy(surface);
    return result;
}

static vr_media_result find_painted_area(const vr_svg *svg, const char *id, float scale, vr_box *area)
{
    cairo_rectangle_t page = {0, 0, svg->page.width * scale, svg->page.height * scale}, ink = page;
    vr_media_result result = VR_MEDIA_DECODED;
    if (id) {
        cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &page);
        result = render_onto(surface, svg, id, scale, (vr_vec2){0, 0});
        cairo_recording_surface_ink_extents(surface, &ink.x, &ink.y, &ink.width, &ink.height);
        cairo_surface_destroy(surface);
    }
    *area = (vr_box){{(float)ink.x, (float)ink.y, 0},
                     {(float)(ink.x + ink.width), (float)(ink.y + ink.height), 0}};
    return result;
}

static void take_pixels(cairo_surface_t *surface, vr_image *image)
{
    cairo_surface_flush(surface);
    size_t stride = (size_t)cairo_image_surface_get_stride(surface);
    for (size_t y = 0; y < image->height; y++)
        vr_unpack_argb(cairo_image_surface_get_data(surface) + y * stride, image->width,
                       vr_image_row_from_top(image, y));
    image->components = 4;
    image->translucent = true;
}

vr_media_result vr_svg_rasterize(const vr_svg *svg, const char *id, float scale, uint64_t most_pixels,
                                 vr_box *area, vr_image *image)
{
    vr_media_result result = find_painted_area(svg, id, scale, area);
    vr_vec2 size = vr_box_size2(*area);
    if (result != VR_MEDIA_DECODED || !(size.x > 0 && size.y > 0))
        return result;
    float shrunk = vr_min(1, sqrtf((float)most_pixels / (size.x * size.y)));
    result = vr_image_allocate(image, (uint32_t)vr_max(1, roundf(size.x * shrunk)),
                               (uint32_t)vr_max(1, roundf(size.y * shrunk)), UINT64_MAX);
    if (result != VR_MEDIA_DECODED)
        return result;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)image->width, (int)image->height);
    result =
        render_onto(surface, svg, id, scale * shrunk, (vr_vec2){area->min.x / scale, area->min.y / scale});
    if (result == VR_MEDIA_DECODED)
        take_pixels(surface, image);
    cairo_surface_destroy(surface);
    return result;
}

#else

vr_media_result vr_svg_open(vr_bytes file, vr_svg **svg)
{
    (void)file;
    *svg = NULL;
    return VR_MEDIA_UNSUPPORTED;
}

/* With no document, none of these is reached. */

void vr_svg_close(vr_svg *svg)
{
    (void)svg;
}

vr_vec2 vr_svg_size(const vr_svg *svg)
{
    (void)svg;
    return (vr_vec2){1, 1};
}

vr_media_result vr_svg_simplify(const vr_svg *svg, const char *id, float scale, vr_buffer *out)
{
    (void)svg, (void)id, (void)scale, (void)out;
    return VR_MEDIA_UNSUPPORTED;
}

vr_media_result vr_svg_rasterize(const vr_svg *svg, const char *id, float scale, uint64_t most_pixels,
                                 vr_box *area, vr_image *image)
{
    (void)svg, (void)id, (void)scale, (void)most_pixels, (void)area, (void)image;
    return VR_MEDIA_UNSUPPORTED;
}

#endif

/* An icon's own size would be far too coarse for a texture. */
vr_media_result vr_decode_svg(vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    const float shortest = 1024, longest = 4096;
    vr_svg *svg;
    vr_media_result result = vr_svg_open(file, &svg);
    if (result == VR_MEDIA_DECODED) {
        float side = vr_max(vr_svg_size(svg).x, vr_svg_size(svg).y);
        result = vr_svg_rasterize(svg, NULL, vr_clamp(side, shortest, longest) / side, most_pixels,
                                  &(vr_box){0}, image);
    }
    vr_svg_close(svg);
    return result == VR_MEDIA_TOO_LARGE ? VR_MEDIA_DAMAGED : result;
}
