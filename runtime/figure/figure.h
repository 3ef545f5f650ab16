/* A figure is what one node draws by itself: marks, which lie in parts that can move on their own. It is
 * counted, and never changes once it is made. */
#pragma once

#include "figure/form.h"
#include "text/fonts.h"

/* A figure with more parts is made as one part. */
enum { VR_MOST_PARTS = 20000 };

typedef enum vr_part_kind {
    VR_PART_NAMELESS,
    VR_PART_BY_DIFF,
    VR_PART_BY_LIKENESS,
    VR_PART_BY_NAME_OR_LIKENESS,
    VR_PART_BY_NAME,
    VR_PART_BY_NAME_OUTSIDE /* its key belongs to the scope around the figure */
} vr_part_kind;

typedef struct vr_part {
    vr_part_kind kind;
    uint32_t parent,
        scope;      /* earlier parts, or VR_NONE for the figure. One that is a parent has a scale of 1. */
    uint32_t key;   /* where it starts in `keys` */
    vr_vec2 origin; /* in the figure's frame */
    float scale;
    bool has_frame; /* `frame` stands for those two, in it and in its children */
    vr_plane_map frame;
    vr_box box; /* in its own frame; a parent's takes in its children when the figure ends */
} vr_part;

typedef struct vr_figure_mark {
    vr_mark mark;
    uint32_t part; /* or VR_NONE */
} vr_figure_mark;

typedef struct vr_figure {
    uint32_t refs;
    VR_ARRAY(vr_figure_mark) marks; /* bottom first; each holds a reference to its form */
    VR_ARRAY(vr_part) parts;
    vr_buffer keys;
    vr_buffer text;      /* as it reads; with no chars if it is no text */
    vr_box box;          /* the room that it takes in a layout */
    vr_contours border;  /* one contour, where connections stop; if empty, they stop at `box` */
    bool has_plain_size; /* it is a rectangle around the origin, so it needs no border */
    bool failed;         /* memory ran out, or a limit was passed */
    vr_quotas *quotas;
    uint64_t memory;
} vr_figure;

/* Takes NULL. */
void vr_figure_release(vr_figure *figure);

static inline const char *vr_part_key(const vr_figure *figure, const vr_part *part)
{
    return vr_buffer_chars(&figure->keys) + part->key;
}

/* From a part's frame to its parent's. */
static inline vr_plane_map vr_part_frame(const vr_figure *figure, const vr_part *part)
{
    if (part->has_frame)
        return part->frame;
    return vr_plane_map_of(part->scale,
                           part->parent == VR_NONE
                               ? part->origin
                               : vr_sub2(part->origin, figure->parts.items[part->parent].origin));
}

typedef struct vr_paint {
    vr_vec4 fill, stroke_color;
    vr_stroke stroke;
    bool is_even_odd;
    vr_outline_family family;
    vr_vec2 turn; /* as in a vr_mark */
} vr_paint;

/* The arguments common to all makers of figures. Each adds to the figure, and warns of mistakes. */
typedef struct vr_figure_job {
    vr_figure *figure;
    vr_paint paint;
    vr_fonts *fonts;
    struct vr_answers *answers;
    struct vr_pack *pack; /* that an export writes; else NULL */
    vr_log *log;
    vr_place place;
    const char *label; /* of its node, for messages */
} vr_figure_job;

/* Gives the job an empty figure. False after an error. */
bool vr_figure_begin(vr_figure_job *job, vr_quotas *quotas);
/* The figure, with a reference for the caller. NULL after an error. */
vr_figure *vr_figure_end(const vr_figure_job *job);
void vr_figure_warn(const vr_figure_job *job, const char *format, ...) VR_PRINTF(2, 3);
void vr_warn_of_number_format(const vr_figure_job *job, const char *format);

/* Returns its index. After a failure, the figure's parts must not be read. */
uint32_t vr_figure_add_part(vr_figure *figure, vr_part part, const char *key, size_t length);
/* Takes the mark's reference over; a NULL form is a failure. */
void vr_figure_add_mark(const vr_figure_job *job, uint32_t part, vr_mark mark);
/* Adds a mark for the fill and one for the stroke, even if they are clear, so that any two outlines pair.
 * Returns the box of what shows. */
vr_box vr_figure_add_outline(const vr_figure_job *job, uint32_t part, const vr_spline *spline,
                             const vr_paint *paint);
/* Has the marks from `first` on drawn on part by part, each overlapping the next, all within that turn. */
void vr_figure_deal_turns(vr_figure *figure, size_t first, vr_vec2 turn);
/* Moves all that is in it so that this point of its box, from -1 -1 to 1 1, lies at the origin. */
void vr_figure_anchor(vr_figure *figure, vr_vec2 anchor);

/* shapes.c */
void vr_make_path(const vr_figure_job *job, const char *data);
void vr_make_circle(const vr_figure_job *job, float radius);
void vr_make_box(const vr_figure_job *job, vr_box box, float corner_radius);
/* The words of a Text's glyphs. */
void vr_make_words(const vr_figure_job *job, const vr_glyph_run *run);
/* The form of a Shape's mesh, for morphing: with `is_flat`, its outline if it has one. NULL when memory runs
 * out. */
vr_form *vr_form_of_geometry(const vr_mesh *mesh, bool is_flat);
