/* In place of libepoxy: each OpenGL function is imported from web/page/gl.js, and the context is OpenGL
 * ES 3.0. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdbool.h>

bool epoxy_has_gl_extension(const char *name);

static inline bool epoxy_is_desktop_gl(void)
{
    return false;
}

static inline int epoxy_gl_version(void)
{
    return 30;
}
