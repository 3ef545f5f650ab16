/* Shading that a vector file cannot describe becomes an image, which then fills the shape's exact outline. */
#include "draw/cairo/painter.h"

/* Pixels this far outside a triangle take its colour too, so that filtering brings in no other. */
#define BLEED 2.0
#define LONGEST_SIDE 4096.0f

typedef struct shaded_sample {
    uint32_t triangle; /* 1 + its number, or 0 */
    float outside;     /* in pixels; 0 within it */
    float depth;
} shaded_sample;

typedef struct raster {
    const vr_screen_vertex *corners;
    vr_vec2 origin;
    float scale;
    size_t width, height;
    shaded_sample *samples;
} raster;

/* How far a pixel lies within each edge is a x + b y + c; `height` is that for the opposite corner. */
typedef struct edges {
    double a[3], b[3], c[3], height[3];
    vr_box box;
} edges;

static bool find_edges(const raster *self, const vr_screen_vertex *corners, edges *found)
{
    vr_vec2 p[3];
    found->box = VR_EMPTY_BOX;
    for (size_t i = 0; i < 3; i++) {
        p[i] = (vr_vec2){(corners[i].screen.x - self->origin.x) * self->scale - 0.5f,
                         (corners[i].screen.y - self->origin.y) * self->scale - 0.5f};
        found->box = vr_box_add(found->box, (vr_vec3){p[i].x, p[i].y, 0});
    }
    double area = vr_screen_area(p[0], p[1], p[2]);
    for (size_t i = 0; area != 0 && i < 3; i++) {
        vr_vec2 from = p[(i + 1) % 3];
        double dx = (double)p[(i + 2) % 3].x - from.x;
        double dy = (double)p[(i + 2) % 3].y - from.y;
        double length = copysign(sqrt(dx * dx + dy * dy), area);
        found->a[i] = -dy / length;
        found->b[i] = dx / length;
        found->c[i] = -(found->a[i] * from.x + found->b[i] * from.y);
        found->height[i] = area / length;
    }
    return area != 0;
}

/* The corners' weights at a pixel, in perspective. Returns how far outside it lies. */
static float weigh(const edges *sides, const vr_screen_vertex *corners, size_t x, size_t y, float weights[3])
{
    double outside = 0;
    double parts[3];
    double sum = 0;
    for (size_t i = 0; i < 3; i++) {
        double within = sides->a[i] * (double)x + sides->b[i] * (double)y + sides->c[i];
        outside = -within > outside ? -within : outside;
        parts[i] = within > 0 ? within / (sides->height[i] * corners[i].w) : 0;
        sum += parts[i];
    }
    for (size_t i = 0; i < 3; i++)
        weights[i] = sum > 0 ? (float)(parts[i] / sum) : 1.0f / 3;
    return (float)outside;
}

static size_t pixel_within(double at, size_t size)
{
    return (size_t)fmin(fmax(ceil(at), 0), (double)size);
}

static void cover_row(raster *self, const edges *sides, uint32_t triangle, size_t y)
{
    double left = sides->box.min.x - BLEED;
    double right = sides->box.max.x + BLEED;
    for (size_t i = 0; i < 3; i++) {
        double limit = (-BLEED - sides->b[i] * (double)y - sides->c[i]) / sides->a[i];
        left = sides->a[i] > 0 ? fmax(left, limit) : left;
        right = sides->a[i] < 0 ? fmin(right, limit) : right;
    }
    const vr_screen_vertex *corners = self->corners + 3 * (size_t)triangle;
    for (size_t x = pixel_within(left, self->width), end = pixel_within(right, self->width); x < end; x++) {
        float weights[3];
        shaded_sample found = {triangle + 1, weigh(sides, corners, x, y, weights), 0};
        for (size_t i = 0; i < 3; i++)
            found.depth -= weights[i] * corners[i].eye.z;
        shaded_sample *held = &self->samples[y * self->width + x];
        if (held->triangle == 0 || found.outside < held->outside ||
            (found.outside == held->outside && found.depth <= held->depth))
            *held = found;
    }
}

static raster frame_raster(const vr_painter *painter)
{
    const vr_screen_vertex *corners = painter->projection.corners.items;
    vr_box box = VR_EMPTY_BOX;
    for (size_t i = 0; i < painter->projection.corners.count; i++)
        box = vr_box_add(box, (vr_vec3){corners[i].screen.x, corners[i].screen.y, 0});
    vr_vec2 origin = {floorf(box.min.x) - 1, floorf(box.min.y) - 1};
    vr_vec2 size = {ceilf(box.max.x) + 1 - origin.x, ceilf(box.max.y) + 1 - origin.y};
    float scale = vr_min(painter->resolution, LONGEST_SIDE / vr_max(size.x, size.y));
    return (raster){.corners = corners,
                    .origin = origin,
                    .scale = scale,
                    .width = (size_t)ceilf(size.x * scale),
                    .height = (size_t)ceilf(size.y * scale)};
}

/* False if the pixels are not all of the one colour that it gives. */
static bool shade_samples(const raster *self, const vr_lighting *lighting, const vr_bitmap *bitmap,
                          vr_vec4 *first)
{
    bool is_plain = true;
    uint32_t latest = 0;
    edges sides = {0};
    for (size_t i = 0; i < self->width * self->height; i++) {
        uint32_t triangle = self->samples[i].triangle;
        if (triangle == 0)
            continue;
        const vr_screen_vertex *corners = self->corners + 3 * (size_t)(triangle - 1);
        if (triangle != latest)
            find_edges(self, corners, &sides);
        float weights[3];
        weigh(&sides, corners, i % self->width, i / self->width, weights);
        vr_screen_vertex here = vr_screen_vertex_blend(corners, weights, 3);
        vr_vec4 color = vr_shade(lighting, &here);
        vr_bitmap_set(bitmap, i % self->width, i / self->width, color);
        *first = latest == 0 ? color : *first;
        is_plain &= vr_colors_match(color, *first);
        latest = triangle;
    }
    return is_plain;
}

bool vr_set_shading(vr_painter *painter, bool *is_plain)
{
    raster self = frame_raster(painter);
    self.samples = calloc(self.width * self.height, sizeof *self.samples);
    vr_bitmap bitmap;
    if (!self.samples || !vr_bitmap_create(&bitmap, self.width, self.height)) {
        free(self.samples);
        return false;
    }
    for (uint32_t triangle = 0; triangle < painter->projection.corners.count / 3; triangle++) {
        edges sides;
        if (!find_edges(&self, self.corners + 3 * (size_t)triangle, &sides))
            continue;
        size_t end = pixel_within(sides.box.max.y + BLEED, self.height);
        for (size_t y = pixel_within(sides.box.min.y - BLEED, self.height); y < end; y++)
            cover_row(&self, &sides, triangle, y);
    }

    vr_vec4 color = {0};
    *is_plain = shade_samples(&self, &painter->lighting, &bitmap, &color);
    free(self.samples);
    cairo_matrix_t matrix;
    cairo_matrix_init_scale(&matrix, self.scale, self.scale);
    cairo_matrix_translate(&matrix, -self.origin.x, -self.origin.y);
    vr_bitmap_set_as_source(&bitmap, painter->cairo, &matrix);
    if (*is_plain)
        vr_set_color(painter->cairo, color);
    return true;
}
