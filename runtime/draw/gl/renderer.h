/* Draws a draw list with OpenGL 3.3 core. A renderer belongs to one context, which must be current in every
 * call, and to one world, whose meshes and images it keeps by id. */
#pragma once

#include "base/log.h"
#include "scene/list/draw_list.h"

typedef struct vr_gl vr_gl;

/* All zeroes fills the picture from the lower left corner. The size is the camera's. */
typedef struct vr_gl_options {
    int32_t x, y;
    bool over; /* keeps the colours that are there: no backdrop is drawn, and only depth is cleared */
} vr_gl_options;

/* The log must outlive it. NULL after an error, such as no current context or too old a one. */
vr_gl *vr_gl_create(vr_log *log);
void vr_gl_free(vr_gl *gl);
/* The same for when the context is gone or not current: its objects are left to it. Both take NULL. */
void vr_gl_abandon(vr_gl *gl);

/* Into the bound framebuffer, which needs a depth buffer. It sets all the state that it needs, and leaves
 * the viewport on the picture and the rest at OpenGL's defaults. False after an error. */
bool vr_gl_draw(vr_gl *gl, const vr_draw_list *list, vr_gl_options options);
/* The driver's name for the card. */
const char *vr_gl_device(const vr_gl *gl);
