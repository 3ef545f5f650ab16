#include "draw/gl/render_target.h"

#include "draw/gl/driver.h"

#include <string.h>

enum { DRAWN, RESOLVED };
enum { COLOR, DEPTH, RESOLVED_COLOR };

static void attach(const vr_canvas *canvas, int buffer, GLsizei samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, canvas->renderbuffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                     buffer == DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                                     (GLsizei)canvas->width, (GLsizei)canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, buffer == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_RENDERBUFFER, canvas->renderbuffers[buffer]);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
}

static bool make(vr_canvas *canvas, vr_log *log)
{
    if (!vr_gl_can_draw(canvas->width, canvas->height, (size_t)vr_gl_integer(GL_MAX_RENDERBUFFER_SIZE), log))
        return false;

    GLsizei samples = 0;
    glGenFramebuffers(VR_COUNT_OF(canvas->framebuffers), canvas->framebuffers);
    glGenRenderbuffers(VR_COUNT_OF(canvas->renderbuffers), canvas->renderbuffers);
    if (canvas->samples > 1) {
        samples = (GLsizei)vr_min_size(canvas->samples, (size_t)vr_gl_integer(GL_MAX_SAMPLES));
        samples = samples > 1 ? samples : 0; /* to OpenGL, 1 means some kind of multisampling */
        glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[RESOLVED]);
        attach(canvas, RESOLVED_COLOR, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    attach(canvas, COLOR, samples);
    attach(canvas, DEPTH, samples);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return vr_fail(log, (vr_place){0}, "OpenGL has no room for %u by %u pixels; choose a smaller size",
                       canvas->width, canvas->height);
    return vr_gl_succeeded(log, "making a framebuffer");
}

static void bind_outer(const vr_canvas *canvas)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)canvas->outer_draw);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)canvas->outer_read);
}

bool vr_canvas_begin(vr_canvas *canvas, uint32_t width, uint32_t height, uint32_t samples, vr_log *log)
{
    vr_gl_forget_errors();
    if (canvas->width != width || canvas->height != height || canvas->samples != samples) {
        vr_canvas_free(canvas);
        *canvas = (vr_canvas){.width = width, .height = height, .samples = samples};
    }
    canvas->outer_draw = vr_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    canvas->outer_read = vr_gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    if (!canvas->framebuffers[DRAWN] && !make(canvas, log)) {
        bind_outer(canvas);
        vr_canvas_free(canvas);
        return false;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    return true;
}

static void swap_rows(uint8_t *a, uint8_t *b, size_t size)
{
    uint8_t kept[4096];
    for (size_t at = 0; at < size; at += sizeof kept) {
        size_t part = vr_min_size(sizeof kept, size - at);
        memcpy(kept, a + at, part);
        memcpy(a + at, b + at, part);
        memcpy(b + at, kept, part);
    }
}

static void read_back(const vr_canvas *canvas, uint8_t *rgba)
{
    GLsizei width = (GLsizei)canvas->width, height = (GLsizei)canvas->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    if (canvas->samples > 1) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffers[RESOLVED]);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[RESOLVED]);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);

    size_t row = (size_t)canvas->width * 4;
    for (size_t y = 0; y < canvas->height / 2; y++)
        swap_rows(rgba + y * row, rgba + (canvas->height - 1 - y) * row, row);
}

bool vr_canvas_end(vr_canvas *canvas, uint8_t *rgba, vr_log *log)
{
    if (rgba)
        read_back(canvas, rgba);
    else
        glFinish();
    bind_outer(canvas);
    return vr_gl_succeeded(log, "reading the picture");
}

void vr_canvas_free(vr_canvas *canvas)
{
    if (canvas->framebuffers[DRAWN]) {
        glDeleteFramebuffers(VR_COUNT_OF(canvas->framebuffers), canvas->framebuffers);
        glDeleteRenderbuffers(VR_COUNT_OF(canvas->renderbuffers), canvas->renderbuffers);
    }
    *canvas = (vr_canvas){0};
}
