/* A form is the geometry of one thing that a figure draws in one colour. It is counted, and never changes
 * once it is finished. */
#pragma once

#include "geom/flat/outline.h"
#include "media/image.h"

typedef enum vr_form_kind {
    VR_FORM_FILL,
    VR_FORM_STROKE,
    VR_FORM_LINES, /* a spline as thin as a Shape's lines */
    VR_FORM_GLYPHS,
    VR_FORM_IMAGE,
    VR_FORM_MESH /* a copy of a Shape's */
} vr_form_kind;

/* What an outline may become. */
typedef enum vr_outline_family {
    VR_ANY_OUTLINE,
    VR_BOX_OUTLINE,    /* with another box, it goes corner to corner */
    VR_SECTOR_OUTLINE, /* with another sector, it goes by their angles */
    VR_LETTER_OUTLINE /* it becomes only one with the same commands, since letters that melt cannot be read */
} vr_outline_family;

typedef struct vr_form {
    uint32_t refs;
    vr_form_kind kind;
    uint64_t hash; /* equal for equal forms */
    vr_box box;

    /* Of the first three kinds. */
    vr_spline spline;
    uint64_t spline_hash;
    vr_outline_family family;
    bool is_even_odd, is_translucent;
    bool keeps_start; /* it or its twin is dashed or partly drawn, so a morph must not turn it */
    float texture_rate;
    vr_stroke stroke;
    vr_vec2 angles;         /* of a sector: its start and its sweep */
    vr_plane_map to_circle; /* from a sector's frame to its unit circle's */

    vr_image *image;
    bool owns_image;
    struct vr_form *lender;     /* the form that its image belongs to, or NULL */
    struct vr_counter *counter; /* the number that its glyphs show, or NULL */

    vr_mesh mesh; /* of a spline: empty until vr_form_mesh */
    bool has_mesh;
    uint64_t first_list; /* its drawer's */
} vr_form;

/* All that return a form give the caller a reference, or NULL when memory runs out. */

vr_form *vr_form_create(vr_form_kind kind);
/* Call when its members are filled in: sets the hashes and the box. Takes NULL, and frees a form that has
 * failed. */
vr_form *vr_form_finish(vr_form *form);
/* An unfinished one with the settings of a spline's form, and no spline. */
vr_form *vr_form_like(const vr_form *form);
/* A copy of a spline's form, whose contours no morph will turn. */
vr_form *vr_form_keeping_start(const vr_form *form);
/* A filled sector, in the frame that `to_circle` gives. With NULL, it fills the square from -1 -1 to 1 1, as
 * a chart's bars and points do, so that those keep their size on the way to it. */
vr_form *vr_form_of_sector(vr_vec2 angles, const vr_plane_map *to_circle);
/* Takes the run over. */
vr_form *vr_form_of_glyphs(vr_glyph_run *run);
vr_form *vr_form_of_image(vr_image *image, bool takes_it_over, vr_box box);
vr_form *vr_form_of_mesh(const vr_mesh *mesh);
/* Takes NULL. */
void vr_form_release(vr_form *form);

static inline vr_form *vr_form_retain(vr_form *form)
{
    if (form)
        form->refs++;
    return form;
}

/* It has no id until its drawer gives it one. NULL when memory runs out. */
vr_mesh *vr_form_mesh(vr_form *form);
uint64_t vr_form_bytes(const vr_form *form);

#define VR_NO_PEN ((vr_vec3){-1, -1, -1})

/* A form in a colour. */
typedef struct vr_mark {
    vr_form *form;
    vr_vec4 color;
    vr_vec3 pen;  /* the colour with which a filled outline is drawn on if it has no stroke; else VR_NO_PEN */
    vr_vec2 turn; /* the shares of its figure's drawing on between which it appears */
    float word_width; /* of its part, if that is paired by its text; else 0 */
    bool is_pickable; /* its node hears of the pointer, with the key of its part */
} vr_mark;
