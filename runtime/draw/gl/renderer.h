/* Draws frames with OpenGL 3.3 core or OpenGL ES 3.0. A renderer belongs to one context, which must be
 * current in every call, and to one world, whose meshes and images it keeps by id. */
#pragma once

#include "base/log.h"
#include "scene/frame.h"

typedef struct vr_gl vr_gl;

/* The log must outlive it. NULL after an error, such as no current context or too old a one. */
vr_gl *vr_gl_create(vr_log *log);
void vr_gl_free(vr_gl *gl);
/* The same for when the context is gone or not current: its objects are left to it. Both take NULL. */
void vr_gl_abandon(vr_gl *gl);

/* The host's target is the bound framebuffer, which needs a depth buffer. It sets all the state that it
 * needs, and leaves the viewport on the last pass's and the rest at OpenGL's defaults. False after an error.
 */
bool vr_gl_draw(vr_gl *gl, const vr_frame *frame);
/* Fills the host's framebuffer with these pixels, the bottom row first. False after an error. */
bool vr_gl_draw_picture(vr_gl *gl, const uint8_t *rgba, uint32_t width, uint32_t height);
/* For another world: drops what it keeps by id, and keeps its programs. */
void vr_gl_start_over(vr_gl *gl, vr_log *log);
/* Copies out an offscreen target that has been drawn: four bytes a pixel, the top row first. */
bool vr_gl_read(vr_gl *gl, uint32_t target, uint8_t *rgba);
/* The driver's name for the card. */
const char *vr_gl_device(const vr_gl *gl);
/* Whether the driver draws on the processor. */
bool vr_gl_is_software(const vr_gl *gl);
