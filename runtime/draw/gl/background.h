/* Draws the sky, the ground and the panorama. */
#pragma once

#include "draw/gl/resources.h"
#include "scene/list/draw_list.h"

/* All zeroes is one that has made nothing yet. */
typedef struct vr_backdrop_painter {
    GLuint sky_program, panorama_program, vertex_array, ramp;
    uint64_t ramp_hash;
} vr_backdrop_painter;

/* Fills the viewport, which the scissor box must equal. False after an error. */
bool vr_backdrop_paint(vr_backdrop_painter *painter, const vr_draw_list *list, vr_store *store, vr_log *log);
void vr_backdrop_delete_objects(vr_backdrop_painter *painter);
