/* An OpenGL context that needs no display. It has no framebuffer of its own: see render_target.h. */
#pragma once

#include <stdbool.h>

typedef struct vr_headless vr_headless;

typedef enum vr_gl_api { VR_OPENGL_3_3, VR_OPENGL_ES_3_0 } vr_gl_api;

/* The new context is current. On failure: NULL, and `why` gets a lasting string that says what to install. */
vr_headless *vr_headless_create(vr_gl_api api, const char **why);
/* What was made in the context goes with it. Takes NULL. */
void vr_headless_free(vr_headless *headless);
/* Makes it current on this thread. False if another thread has it, or this one has a GLX context. */
bool vr_headless_use(vr_headless *headless);
/* Gives the thread back the context that it had before, so that any thread may use this one next. */
void vr_headless_leave(vr_headless *headless);
