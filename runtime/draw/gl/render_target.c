#include "draw/gl/render_target.h"

#include "draw/pixels.h"

#include <string.h>

enum { DRAWN, RESOLVED };
enum { COLOR, DEPTH };

static void attach_renderbuffer(const vr_render_target *target, int buffer, GLsizei samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, target->renderbuffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                     buffer == DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                                     (GLsizei)target->made_for.width, (GLsizei)target->made_for.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, buffer == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_RENDERBUFFER, target->renderbuffers[buffer]);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
}

/* A texture that is read by comparing, with the four nearest results mixed. */
static void attach_depth_texture(vr_render_target *target)
{
    glGenTextures(1, &target->resolved);
    vr_gl_bind_table(target->resolved);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, (GLsizei)target->made_for.width,
                 (GLsizei)target->made_for.height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, target->resolved, 0);
    glDrawBuffers(1, &(const GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

/* Leaves it bound. */
static bool make_target(vr_render_target *target, vr_log *log)
{
    if (!vr_gl_can_draw(target->made_for.width, target->made_for.height,
                        (size_t)vr_gl_integer(GL_MAX_RENDERBUFFER_SIZE), log))
        return false;

    GLsizei samples = 0;
    glGenFramebuffers(VR_COUNT_OF(target->framebuffers), target->framebuffers);
    glGenRenderbuffers(VR_COUNT_OF(target->renderbuffers), target->renderbuffers);
    if (target->made_for.samples > 1) {
        samples = (GLsizei)vr_min_size(target->made_for.samples, (size_t)vr_gl_integer(GL_MAX_SAMPLES));
        samples = samples > 1 ? samples : 0; /* to OpenGL, 1 means some kind of multisampling */
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffers[DRAWN]);
    if (target->made_for.id == VR_SHADOW_TARGET) {
        attach_depth_texture(target);
    } else {
        attach_renderbuffer(target, COLOR, samples);
        attach_renderbuffer(target, DEPTH, samples);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return vr_fail(log, (vr_place){0}, "OpenGL has no room for %u by %u pixels; choose a smaller size",
                       target->made_for.width, target->made_for.height);
    return vr_gl_succeeded(log, "making a framebuffer");
}

static vr_render_target *find_render_target(const vr_render_targets *targets, uint32_t id)
{
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i].made_for.id == id)
            return &targets->items[i];
    return NULL;
}

static void delete_target(vr_render_targets *targets, vr_render_target *target)
{
    glDeleteFramebuffers(VR_COUNT_OF(target->framebuffers), target->framebuffers);
    glDeleteRenderbuffers(VR_COUNT_OF(target->renderbuffers), target->renderbuffers);
    glDeleteTextures(1, &target->resolved);
    *target = targets->items[--targets->count];
}

bool vr_render_targets_bind(vr_render_targets *targets, vr_pass_target wanted, vr_log *log)
{
    vr_render_target *target = find_render_target(targets, wanted.id);
    if (target && memcmp(&target->made_for, &wanted, sizeof wanted) == 0) {
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffers[DRAWN]);
        return true;
    }
    if (target)
        delete_target(targets, target);
    if (!VR_PUSH(*targets, (vr_render_target){.made_for = wanted}))
        return vr_out_of_memory(log);
    if (make_target(&VR_LAST(*targets), log))
        return true;
    delete_target(targets, &VR_LAST(*targets));
    return false;
}

static vr_render_target *find_drawn_target(const vr_render_targets *targets, uint32_t id, vr_log *log)
{
    vr_render_target *target = find_render_target(targets, id);
    if (!target)
        vr_fail(log, (vr_place){0}, "no pass has drawn into the target that is read");
    return target;
}

static void resolve_samples(vr_render_target *target)
{
    GLsizei width = (GLsizei)target->made_for.width, height = (GLsizei)target->made_for.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffers[DRAWN]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffers[RESOLVED]);
    if (!target->resolved) {
        glGenTextures(1, &target->resolved);
        vr_gl_bind_table(target->resolved);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindTexture(GL_TEXTURE_2D, 0);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->resolved, 0);
    }
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

bool vr_render_targets_bind_picture(vr_render_targets *targets, uint32_t id, vr_log *log)
{
    vr_render_target *target = find_drawn_target(targets, id, log);
    if (!target)
        return false;
    resolve_samples(target);
    vr_gl_bind_table(target->resolved);
    return true;
}

void vr_render_targets_bind_shadows(const vr_render_targets *targets, GLuint unit)
{
    const vr_render_target *target = find_render_target(targets, VR_SHADOW_TARGET);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, target ? target->resolved : 0);
    glBindSampler(unit, 0);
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

static void read_back(vr_render_target *target, uint8_t *rgba)
{
    GLsizei width = (GLsizei)target->made_for.width, height = (GLsizei)target->made_for.height;
    bool has_samples = target->made_for.samples > 1;
    if (has_samples)
        resolve_samples(target);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffers[has_samples ? RESOLVED : DRAWN]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);

    size_t row = (size_t)target->made_for.width * 4;
    for (size_t y = 0; y < target->made_for.height / 2; y++)
        swap_rows(rgba + y * row, rgba + (target->made_for.height - 1 - y) * row, row);
    vr_unpremultiply(rgba, (size_t)target->made_for.width * target->made_for.height);
}

bool vr_render_targets_read(vr_render_targets *targets, uint32_t id, uint8_t *rgba, vr_log *log)
{
    vr_render_target *target = find_drawn_target(targets, id, log);
    if (!target)
        return false;
    read_back(target, rgba);
    return vr_gl_succeeded(log, "reading the picture");
}

void vr_render_targets_delete_objects(vr_render_targets *targets)
{
    while (targets->count > 0)
        delete_target(targets, &VR_LAST(*targets));
}
