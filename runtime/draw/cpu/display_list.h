/* A frame as triangles and glyphs on the screen, sorted into bands that are painted one by one.
 *
 * No two of a pixel's samples lie at one height. So a picture with four samples is an image of four times as
 * many rows, each with its own shift in x, and a shape is a span in each row. Here x counts pixels from the
 * left, and y counts those rows, which lie at whole numbers. */
#pragma once

#include "base/maths/lanes.h"
#include "draw/cpu/glyph_spans.h"
#include "draw/cpu/rasterizer.h"
#include "draw/queue/render_queue.h"

enum { VR_BAND_ROWS = 32, VR_MOST_RASTER_TARGETS = 4 };

/* Depth runs from 0 to this. */
#define VR_FARTHEST_DEPTH 16777215.0f

/* The bytes of red, green, blue and alpha, in that order in memory. */
typedef uint32_t vr_pixel;

typedef enum vr_primitive_kind { VR_FACE_TRIANGLE, VR_LINE_TRIANGLE, VR_UPRIGHT_GLYPH } vr_primitive_kind;

typedef struct vr_screen_glyph {
    const vr_glyph_spans *spans;
    vr_vec3 origin;
    float width;  /* of an em */
    float height; /* of an em; negative, unless the glyph is upside down */
    float slant;  /* in pixels for each row */
} vr_screen_glyph;

typedef struct vr_screen_primitive {
    union {
        vr_vec3 corners[3]; /* the highest first */
        vr_screen_glyph glyph;
    };
    vr_pixel color; /* not premultiplied */
    uint8_t kind;   /* a vr_primitive_kind */
    uint8_t writes; /* a vr_write_mask */
} vr_screen_primitive;

typedef VR_ARRAY(vr_screen_primitive) vr_band;
/* Some of a pass's entries, which one job records. */
typedef VR_ARRAY(vr_band) vr_list_part;

/* The ends are not included. */
typedef struct vr_sample_rect {
    int32_t left, right, top, bottom;
} vr_sample_rect;

typedef struct vr_raster_pass {
    vr_sample_rect rect;
    size_t target, source; /* the output is 0 */
    vr_copy_mode copy;
    uint8_t weight;
    bool clears, has_depth;
    vr_pixel background; /* premultiplied */
    vr_index_range parts;
} vr_raster_pass;

typedef struct vr_display_list {
    uint32_t width, height, samples;
    size_t band_count;
    vr_raster_layout layout;
    VR_ARRAY(vr_raster_pass) passes;
    VR_ARRAY(vr_list_part) parts; /* those that no pass uses keep their memory */
} vr_display_list;

/* The first row or column at or after that place. */
static inline int32_t vr_first_sample_from(float place)
{
    int32_t whole = (int32_t)place;
    return whole + (place > (float)whole);
}

/* A tie goes to the even number, as in Mesa. Adding 2 to the 23rd rounds so, into the lowest bits. */
static inline vr_pixel vr_pixel_of(vr_half_lanes color)
{
    const vr_half_lanes one = {1, 1, 1, 1};
    vr_half_mask is_full = color >= one, is_lit = color > 0;
    vr_half_mask channels = ((vr_half_mask)(color * 255 + 8388608.0f) & is_lit) | is_full;
    union {
        uint8_t bytes[4];
        vr_pixel pixel;
    } both = {{(uint8_t)channels[0], (uint8_t)channels[1], (uint8_t)channels[2], (uint8_t)channels[3]}};
    return both.pixel;
}
