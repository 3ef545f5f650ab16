#include "draw/gl/driver.h"

/* A lost context reports errors for ever. */
enum { MOST_PENDING_ERRORS = 16 };

void vr_gl_forget_errors(void)
{
    for (int i = 0; i < MOST_PENDING_ERRORS; i++) {
        if (glGetError() == GL_NO_ERROR)
            break;
    }
}

bool vr_gl_succeeded(vr_log *log, const char *doing)
{
    GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return true;
    vr_gl_forget_errors();
    if (error == GL_OUT_OF_MEMORY)
        return vr_out_of_memory(log);
    if (error == GL_INVALID_FRAMEBUFFER_OPERATION)
        return vr_fail(log, (vr_place){0}, "there is no complete framebuffer to draw into; bind one first");
    return vr_fail(log, (vr_place){0}, "OpenGL reported error 0x%04X while %s", error, doing);
}

bool vr_gl_can_draw(uint32_t width, uint32_t height, size_t most, vr_log *log)
{
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    most = vr_min_size(most, vr_min_size((size_t)viewport[0], (size_t)viewport[1]));
    return (width > 0 && height > 0 && width <= most && height <= most) ||
           vr_fail(log, (vr_place){0},
                   "this OpenGL driver cannot draw %u by %u pixels; choose sides from 1 to %zu", width,
                   height, most);
}
