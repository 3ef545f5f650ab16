#include "draw/gl/render_target.h"

#include "draw/gl/driver.h"

#include <string.h>

enum { DRAWN, RESOLVED };
enum { COLOR, DEPTH, RESOLVED_COLOR };

static void attach_renderbuffer(const vr_render_target *target, int buffer, GLsizei samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, target->renderbuffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                     buffer == DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                                     (GLsizei)target->width, (GLsizei)target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, buffer == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_RENDERBUFFER, target->renderbuffers[buffer]);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
}

static bool make_target(vr_render_target *target, vr_log *log)
{
    if (!vr_gl_can_draw(target->width, target->height, (size_t)vr_gl_integer(GL_MAX_RENDERBUFFER_SIZE), log))
        return false;

    GLsizei samples = 0;
    glGenFramebuffers(VR_COUNT_OF(target->framebuffers), target->framebuffers);
    glGenRenderbuffers(VR_COUNT_OF(target->renderbuffers), target->renderbuffers);
    if (target->samples > 1) {
        samples = (GLsizei)vr_min_size(target->samples, (size_t)vr_gl_integer(GL_MAX_SAMPLES));
        samples = samples > 1 ? samples : 0; /* to OpenGL, 1 means some kind of multisampling */
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffers[RESOLVED]);
        attach_renderbuffer(target, RESOLVED_COLOR, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffers[DRAWN]);
    attach_renderbuffer(target, COLOR, samples);
    attach_renderbuffer(target, DEPTH, samples);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return vr_fail(log, (vr_place){0}, "OpenGL has no room for %u by %u pixels; choose a smaller size",
                       target->width, target->height);
    return vr_gl_succeeded(log, "making a framebuffer");
}

static void bind_outer(const vr_render_target *target)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)target->outer_draw);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)target->outer_read);
}

bool vr_render_target_begin(vr_render_target *target, uint32_t width, uint32_t height, uint32_t samples,
                            vr_log *log)
{
    vr_gl_forget_errors();
    if (target->width != width || target->height != height || target->samples != samples) {
        vr_render_target_free(target);
        *target = (vr_render_target){.width = width, .height = height, .samples = samples};
    }
    target->outer_draw = vr_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    target->outer_read = vr_gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    if (!target->framebuffers[DRAWN] && !make_target(target, log)) {
        bind_outer(target);
        vr_render_target_free(target);
        return false;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffers[DRAWN]);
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

static void read_back(const vr_render_target *target, uint8_t *rgba)
{
    GLsizei width = (GLsizei)target->width, height = (GLsizei)target->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffers[DRAWN]);
    if (target->samples > 1) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffers[RESOLVED]);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffers[RESOLVED]);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);

    size_t row = (size_t)target->width * 4;
    for (size_t y = 0; y < target->height / 2; y++)
        swap_rows(rgba + y * row, rgba + (target->height - 1 - y) * row, row);
}

bool vr_render_target_end(vr_render_target *target, uint8_t *rgba, vr_log *log)
{
    if (rgba)
        read_back(target, rgba);
    else
        glFinish();
    bind_outer(target);
    return vr_gl_succeeded(log, "reading the picture");
}

void vr_render_target_free(vr_render_target *target)
{
    if (target->framebuffers[DRAWN]) {
        glDeleteFramebuffers(VR_COUNT_OF(target->framebuffers), target->framebuffers);
        glDeleteRenderbuffers(VR_COUNT_OF(target->renderbuffers), target->renderbuffers);
    }
    *target = (vr_render_target){0};
}
