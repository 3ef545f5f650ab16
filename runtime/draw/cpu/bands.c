#include "draw/cpu/bands.h"

#include "base/maths/lanes.h"
#include "draw/pixels.h"

#include <string.h>

typedef uint32_t pixel_lanes __attribute__((vector_size(VR_LANES * sizeof(uint32_t)), aligned(4), may_alias));
/* Every other byte of those, with room for a product. */
typedef uint16_t channel_lanes
    __attribute__((vector_size(VR_LANES * sizeof(uint32_t)), aligned(4), may_alias));

#define PIXELS_AT(pixels) (*(pixel_lanes *)(pixels))
#define PIXELS_OF(pixel) ((pixel) + (pixel_lanes){0})
#define EVEN_BYTES(pixels) ((channel_lanes)(pixels)&0xff)
#define ODD_BYTES(pixels) ((channel_lanes)(pixels) >> 8)
#define JOIN_BYTES(even, odd) ((pixel_lanes)((even) | (odd) << 8))
/* Takes sums of products of bytes, with 128 added. */
#define OVER_255(sums) (((sums) + ((sums) >> 8)) >> 8)
/* All ones where a number is negative. Comparing would be done lane by lane where vectors are narrower. */
#define IF_NEGATIVE(numbers) ((pixel_lanes)((vr_lane_mask)(numbers) >> 31))
#define PICK_PIXELS(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))

enum { CLEAR_DEPTH = 1 << 30, ALPHA_BYTE = 3 };

typedef struct band_canvas {
    vr_pixel *colors;
    uint32_t *depths; /* NULL in a pass that writes none */
    size_t stride;
    int32_t top;         /* the band's first row */
    vr_sample_rect rect; /* what the pass may touch of the band */
    float shifts[4];     /* of the rows' samples from their pixels' left edges */
} band_canvas;

/* How one primitive is painted. */
typedef struct span_paint {
    pixel_lanes color;
    channel_lanes even, odd; /* a translucent colour's share of the sums */
    uint16_t clearness;
    uint8_t writes;
    double depth, depth_by_row; /* at the origin, and its slopes */
    float depth_by_column;
    vr_vec2 origin;
} span_paint;

static size_t stride_of(uint32_t width)
{
    /* Rows a power of two apart would compete for the same lines of the cache. */
    return (((size_t)width + 15) / 16 | 1) * 16;
}

bool vr_band_samples_fit(vr_band_samples *samples, uint32_t width)
{
    size_t count = stride_of(width) * VR_BAND_ROWS * (VR_MOST_RASTER_TARGETS + 1) + VR_LANES;
    if (samples->count == count)
        return true;
    free(samples->items);
    samples->items = calloc(count, sizeof *samples->items);
    samples->count = samples->capacity = samples->items ? count : 0;
    return samples->items != NULL;
}

VR_LANE_INLINE void begin_paint(span_paint *paint, const vr_screen_primitive *primitive)
{
    uint8_t bytes[sizeof(vr_pixel)];
    memcpy(bytes, &primitive->color, sizeof bytes);
    uint16_t alpha = bytes[ALPHA_BYTE];
    paint->color = PIXELS_OF(primitive->color | vr_pixel_of((vr_half_lanes){0, 0, 0, 1}));
    paint->even = EVEN_BYTES(paint->color) * alpha + 128;
    paint->odd = ODD_BYTES(paint->color) * alpha + 128;
    paint->clearness = (uint16_t)(UINT8_MAX - alpha);
    paint->writes = primitive->writes;
}

VR_LANE_INLINE void paint_span(const band_canvas *canvas, const span_paint *paint, int32_t row, float from,
                               float to)
{
    const vr_lane_mask lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    float shift = canvas->shifts[row & 3], left = (float)canvas->rect.left, right = (float)canvas->rect.right;
    int32_t first = vr_first_sample_from(vr_clamp(from - shift, left, right)),
            end = vr_first_sample_from(vr_clamp(to - shift, left, right));
    if (first >= end)
        return;
    size_t start = (size_t)(row - canvas->top) * canvas->stride;
    uint32_t first_depth = 0;
    if (canvas->depths) {
        double depth = paint->depth + paint->depth_by_row * ((float)row - paint->origin.y) +
                       (double)paint->depth_by_column * ((float)first + shift - paint->origin.x);
        first_depth =
            (uint32_t)(depth > 0 ? depth < 4.0 * VR_FARTHEST_DEPTH ? depth : 4.0 * VR_FARTHEST_DEPTH : 0);
    }
    for (int32_t x = first & -VR_LANES; x < end; x += VR_LANES) {
        vr_lane_mask along = lanes + (x - first);
        pixel_lanes covered = IF_NEGATIVE(~along & (along - (end - first)));
        if (canvas->depths) {
            vr_lanes rise = __builtin_convertvector(along, vr_lanes) * paint->depth_by_column;
            pixel_lanes depths = (pixel_lanes) __builtin_convertvector(rise, vr_lane_mask) + first_depth;
            pixel_lanes *held = &PIXELS_AT(canvas->depths + start + x);
            covered &= ~IF_NEGATIVE(*held - depths);
            if (paint->writes & VR_WRITES_DEPTH)
                *held = PICK_PIXELS(covered, depths, *held);
            if (!(paint->writes & VR_WRITES_COLOR))
                continue;
        }
        pixel_lanes *held = &PIXELS_AT(canvas->colors + start + x), color = paint->color;
        if (paint->clearness > 0) {
            channel_lanes even = EVEN_BYTES(*held) * paint->clearness + paint->even;
            channel_lanes odd = ODD_BYTES(*held) * paint->clearness + paint->odd;
            color = JOIN_BYTES(OVER_255(even), OVER_255(odd));
        }
        *held = PICK_PIXELS(covered, color, *held);
    }
}

VR_LANE_INLINE int32_t row_within(const band_canvas *canvas, float y)
{
    return vr_first_sample_from(vr_clamp(y, (float)canvas->rect.top, (float)canvas->rect.bottom));
}

VR_LANE_INLINE void find_depth_plane(span_paint *paint, const vr_screen_primitive *triangle, double area,
                                     uint32_t samples)
{
    const vr_vec3 *corners = triangle->corners;
    vr_vec3 b = vr_sub(corners[1], corners[0]), c = vr_sub(corners[2], corners[0]);
    double rate = 1 / area;
    /* A face that is seen edge-on could overflow the depths of a span. */
    paint->depth_by_column = vr_clamp((float)(((double)b.z * c.y - (double)c.z * b.y) * rate),
                                      -4 * VR_FARTHEST_DEPTH, 4 * VR_FARTHEST_DEPTH);
    paint->depth_by_row = ((double)c.z * b.x - (double)b.z * c.x) * rate;
    paint->origin = (vr_vec2){corners[0].x, corners[0].y};
    paint->depth = corners[0].z;
    if (triangle->kind == VR_FACE_TRIANGLE && (paint->writes & VR_WRITES_DEPTH))
        paint->depth +=
            VR_OFFSET_UNITS + VR_OFFSET_FACTOR * vr_max(fabsf(paint->depth_by_column),
                                                        fabsf((float)paint->depth_by_row) * (float)samples);
}

/* Each edge is followed from its upper end, so two triangles that share it part each row at the same place.
 */
VR_LANE_INLINE void paint_triangle(const band_canvas *canvas, span_paint *paint,
                                   const vr_screen_primitive *triangle, uint32_t samples)
{
    vr_vec3 a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
    double area = (double)(b.x - a.x) * (c.y - a.y) - (double)(b.y - a.y) * (c.x - a.x);
    if (area == 0)
        return;
    if (canvas->depths)
        find_depth_plane(paint, triangle, area, samples);
    float long_slope = (c.x - a.x) / (c.y - a.y), upper_slope = (b.x - a.x) / (b.y - a.y),
          lower_slope = (c.x - b.x) / (c.y - b.y);
    for (int32_t row = row_within(canvas, a.y), end = row_within(canvas, c.y); row < end; row++) {
        float y = (float)row;
        const float sides[] = {a.x + (y - a.y) * upper_slope, b.x + (y - b.y) * lower_slope};
        float one = a.x + (y - a.y) * long_slope, other = sides[y >= b.y];
        paint_span(canvas, paint, row, vr_min(one, other), vr_max(one, other));
    }
}

VR_LANE_INLINE void paint_glyph(const band_canvas *canvas, span_paint *paint, const vr_screen_glyph *glyph)
{
    const vr_glyph_spans *spans = glyph->spans;
    paint->depth = glyph->origin.z + (paint->writes & VR_WRITES_DEPTH ? VR_OFFSET_UNITS : 0);
    paint->depth_by_row = paint->depth_by_column = 0;
    float top = glyph->origin.y + spans->top * glyph->height,
          bottom = glyph->origin.y + spans->bottom * glyph->height;
    float rate = spans->rate / glyph->height, last = (float)(spans->row_count - 1);
    for (int32_t row = row_within(canvas, vr_min(top, bottom)), end = row_within(canvas, vr_max(top, bottom));
         row < end; row++) {
        const uint32_t *start = &spans->starts[(int32_t)vr_clamp(((float)row - bottom) * rate, 0, last)];
        float left = glyph->origin.x + ((float)row - glyph->origin.y) * glyph->slant;
        for (const vr_vec2 *span = spans->spans + start[0], *after = spans->spans + start[1]; span < after;
             span++)
            paint_span(canvas, paint, row, left + span->x * glyph->width, left + span->y * glyph->width);
    }
}

VR_LANE_KERNEL(paint_primitives, (const band_canvas *shared, const vr_band *band, uint32_t samples),
               (shared, band, samples))
{
    /* A copy, which no store of a pixel can change. */
    const band_canvas canvas = *shared;
    span_paint paint = {0};
    for (size_t i = 0; i < band->count; i++) {
        const vr_screen_primitive *primitive = &band->items[i];
        begin_paint(&paint, primitive);
        if (primitive->kind == VR_UPRIGHT_GLYPH)
            paint_glyph(&canvas, &paint, &primitive->glyph);
        else
            paint_triangle(&canvas, &paint, primitive, samples);
    }
}

VR_LANE_KERNEL(fill_samples, (uint32_t * samples, size_t count, uint32_t value), (samples, count, value))
{
    size_t at = 0;
    for (; at + VR_LANES <= count; at += VR_LANES)
        PIXELS_AT(samples + at) = PIXELS_OF(value);
    for (; at < count; at++)
        samples[at] = value;
}

static void fill_canvas(const band_canvas *canvas, uint32_t *samples, uint32_t value)
{
    for (int32_t row = canvas->rect.top; row < canvas->rect.bottom; row++)
        fill_samples(samples + (size_t)(row - canvas->top) * canvas->stride + canvas->rect.left,
                     (size_t)(canvas->rect.right - canvas->rect.left), value);
}

/* The mean of the samples of some pixels. */
VR_LANE_INLINE void resolve_lanes(pixel_lanes *mean, const vr_pixel *first, size_t stride, uint32_t samples)
{
    *mean = PIXELS_AT(first);
    if (samples == 1)
        return;
    pixel_lanes b = PIXELS_AT(first + stride), c = PIXELS_AT(first + 2 * stride),
                d = PIXELS_AT(first + 3 * stride);
    *mean = JOIN_BYTES((EVEN_BYTES(*mean) + EVEN_BYTES(b) + EVEN_BYTES(c) + EVEN_BYTES(d) + 2) >> 2,
                       (ODD_BYTES(*mean) + ODD_BYTES(b) + ODD_BYTES(c) + ODD_BYTES(d) + 2) >> 2);
}

VR_LANE_INLINE void spread_alphas(channel_lanes *alphas, const pixel_lanes *pixels)
{
    pixel_lanes alpha = *pixels >> (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 24 : 0) & 0xff;
    *alphas = (channel_lanes)(alpha | alpha << 16);
}

VR_LANE_KERNEL(copy_target,
               (const band_canvas *canvas, const vr_raster_pass *pass, const vr_pixel *source,
                uint32_t samples),
               (canvas, pass, source, samples))
{
    const vr_lane_mask lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    vr_sample_rect rect = canvas->rect;
    uint16_t weight = pass->copy == VR_COPY_MIXED ? pass->weight : UINT8_MAX;
    for (int32_t row = rect.top; row < rect.bottom; row += (int32_t)samples) {
        for (int32_t x = rect.left & -VR_LANES; x < rect.right; x += VR_LANES) {
            size_t at = (size_t)(row - canvas->top) * canvas->stride + (size_t)x;
            pixel_lanes covered = IF_NEGATIVE(~(lanes + (x - rect.left)) & (lanes + (x - rect.right))), mean;
            resolve_lanes(&mean, source + at, canvas->stride, samples);
            channel_lanes taken = weight + (channel_lanes){0};
            if (pass->copy == VR_COPY_OVER)
                spread_alphas(&taken, &mean);
            for (size_t sample = 0; sample < samples; sample++) {
                pixel_lanes *held = &PIXELS_AT(canvas->colors + at + sample * canvas->stride);
                channel_lanes even =
                    EVEN_BYTES(mean) * weight + EVEN_BYTES(*held) * (UINT8_MAX - taken) + 128;
                channel_lanes odd = ODD_BYTES(mean) * weight + ODD_BYTES(*held) * (UINT8_MAX - taken) + 128;
                *held = PICK_PIXELS(covered, JOIN_BYTES(OVER_255(even), OVER_255(odd)), *held);
            }
        }
    }
}

VR_LANE_KERNEL(resolve_row, (const vr_pixel *first, const vr_display_list *list, uint8_t *rgba),
               (first, list, rgba))
{
    size_t stride = stride_of(list->width), width = list->width;
    uint32_t samples = list->samples;
    pixel_lanes mean, common = PIXELS_OF(UINT32_MAX);
    size_t x = 0;
    for (; x + VR_LANES <= width; x += VR_LANES) {
        resolve_lanes(&mean, first + x, stride, samples);
        memcpy(rgba + 4 * x, &mean, sizeof mean);
        common &= mean;
    }
    if (x < width) {
        resolve_lanes(&mean, first + x, stride, samples);
        memcpy(rgba + 4 * x, &mean, 4 * (width - x));
    }
    uint32_t alpha = vr_pixel_of((vr_half_lanes){0, 0, 0, 1}), opaque = alpha;
    for (int i = 0; i < VR_LANES; i++)
        opaque &= common[i];
    x = opaque == alpha ? x : 0;
    if (list->layout == VR_RASTER_FOR_FILE)
        vr_unpremultiply(rgba + 4 * x, width - x);
}

static void paint_parts(const vr_display_list *list, const vr_raster_pass *pass, size_t band,
                        const band_canvas *canvas)
{
    bool needs_clear_depths = canvas->depths != NULL;
    for (uint32_t i = 0; i < pass->parts.count; i++) {
        const vr_band *primitives = &list->parts.items[pass->parts.first + i].items[band];
        if (primitives->count == 0)
            continue;
        if (needs_clear_depths)
            fill_canvas(canvas, canvas->depths, CLEAR_DEPTH);
        needs_clear_depths = false;
        paint_primitives(canvas, primitives, list->samples);
    }
}

void vr_paint_band(const vr_display_list *list, size_t band, vr_band_samples *samples, uint8_t *rgba)
{
    /* The standard pattern, from the top down. */
    static const float shifts[2][4] = {{0.5f, 0.5f, 0.5f, 0.5f}, {0.625f, 0.125f, 0.875f, 0.375f}};
    band_canvas canvas = {.stride = stride_of(list->width), .top = (int32_t)(band * VR_BAND_ROWS)};
    memcpy(canvas.shifts, shifts[list->samples > 1], sizeof canvas.shifts);
    size_t size = canvas.stride * VR_BAND_ROWS;
    /* So that no store of several lanes lies in two lines of the cache. */
    uint32_t *first = samples->items + (0 - (uintptr_t)samples->items) % sizeof(pixel_lanes) / sizeof *first;
    for (size_t i = 0; i < list->passes.count; i++) {
        const vr_raster_pass *pass = &list->passes.items[i];
        canvas.rect = pass->rect;
        canvas.rect.top = pass->rect.top > canvas.top ? pass->rect.top : canvas.top;
        canvas.rect.bottom =
            pass->rect.bottom < canvas.top + VR_BAND_ROWS ? pass->rect.bottom : canvas.top + VR_BAND_ROWS;
        canvas.colors = first + pass->target * size;
        canvas.depths = pass->has_depth ? first + VR_MOST_RASTER_TARGETS * size : NULL;
        if (pass->clears)
            fill_canvas(&canvas, canvas.colors, pass->background);
        if (pass->copy != VR_NO_COPY)
            copy_target(&canvas, pass, first + pass->source * size, list->samples);
        paint_parts(list, pass, band, &canvas);
    }
    size_t height = VR_BAND_ROWS / list->samples;
    for (size_t y = 0; y < height && band * height + y < list->height; y++) {
        size_t row =
            list->layout == VR_RASTER_FOR_FILE ? band * height + y : list->height - 1 - (band * height + y);
        resolve_row(first + y * list->samples * canvas.stride, list, rgba + 4 * row * list->width);
    }
}
