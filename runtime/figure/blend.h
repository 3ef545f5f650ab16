/* Forms on their way: from one to another, and being drawn on. */
#pragma once

#include "base/map.h"
#include "figure/form.h"
#include "text/fonts.h"

/* Keeps the morphs of pairs of outlines from frame to frame. All zeroes is an empty one. */
typedef struct vr_form_blender {
    vr_map morphs;
    uint64_t round;
} vr_form_blender;

typedef enum vr_form_relation {
    VR_FORMS_DIFFER,
    VR_FORMS_BLEND,
    VR_FORMS_TOO_LARGE /* to blend */
} vr_form_relation;

vr_form_relation vr_relate_forms(const vr_form *a, const vr_form *b);
/* For forms that blend. The caller gets a reference. NULL when memory runs out. */
vr_form *vr_blend_forms(vr_form_blender *blender, vr_fonts *fonts, vr_form *const ends[2], float f);
/* Drops the morphs that have not been used since the last call. */
void vr_form_blender_sweep(vr_form_blender *blender);
void vr_form_blender_free(vr_form_blender *blender);

vr_stroke vr_blend_strokes(const vr_stroke *a, const vr_stroke *b, float f);
/* Premultiplied, so that a colour does not grey on its way from none. */
vr_vec4 vr_blend_paints(vr_vec4 a, vr_vec4 b, float f);
/* The mark when its figure has been drawn on so far: outlines are drawn and then filled, and text is typed.
 * The caller gets a reference to its form, which is NULL when memory runs out. */
vr_mark vr_mark_drawn_on(const vr_mark *mark, float progress);
