/* Draws the sky, the ground and the panorama. */
#pragma once

#include "draw/gl/programs.h"
#include "draw/gl/resources.h"
#include "scene/frame.h"

/* The OpenGL objects for that. Start from all zeroes. */
typedef struct vr_gl_background {
    GLuint vertex_array, ramp;
    uint64_t ramp_hash;
} vr_gl_background;

/* Binds an empty vertex array, for a shader that makes its own corners. */
void vr_gl_bind_no_vertices(vr_gl_background *self);
/* Draws the pass's background in the scissor box, which must lie in the viewport. False after an error. */
bool vr_gl_draw_background(vr_gl_background *self, const vr_pass *pass, vr_programs *programs,
                           vr_gl_resources *resources, vr_log *log);
void vr_gl_background_delete_objects(vr_gl_background *self);
