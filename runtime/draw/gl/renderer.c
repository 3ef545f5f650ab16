/* Runs the passes of a frame. */
#include "draw/gl/renderer.h"

#include "draw/gl/state.h"

#include <string.h>

static vr_gl_driver driver_of(const char *device)
{
    if (strstr(device, "llvmpipe") || strstr(device, "softpipe"))
        return VR_DRIVER_MESA_SOFTWARE;
    return strstr(device, "in software") ? VR_DRIVER_BROWSER_SOFTWARE : VR_DRIVER_CARD;
}

vr_gl *vr_gl_create(vr_log *log)
{
    if (!vr_gl_is_installed() || !glGetString(GL_VERSION)) {
        vr_fail(log, (vr_place){0}, "no OpenGL context is current; make one, of version 3.3 or later");
        return NULL;
    }
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 33 : 30)) {
        vr_fail(log, (vr_place){0},
                "OpenGL 3.3 or OpenGL ES 3.0 is needed, but the context has %s; Mesa's software driver has "
                "it: install libgl1-mesa-dri and set LIBGL_ALWAYS_SOFTWARE=1",
                (const char *)glGetString(GL_VERSION));
        return NULL;
    }
    vr_gl *gl = calloc(1, sizeof *gl);
    if (!gl) {
        vr_out_of_memory(log);
        return NULL;
    }
    gl->log = log;
    gl->dialect = vr_gl_find_dialect();
    gl->labels.id = UINT64_MAX;
    gl->styled_lines.id = UINT64_MAX - 1;
    gl->device = (const char *)glGetString(GL_RENDERER);
    gl->programs.is_es = gl->dialect.is_es;
    gl->driver = driver_of(vr_gl_device(gl));
    glGenBuffers(1, &gl->instance_buffer);
    return gl;
}

void vr_gl_abandon(vr_gl *gl)
{
    if (!gl)
        return;
    vr_render_queue_free(&gl->queue);
    vr_gl_resources_free(&gl->resources);
    vr_programs_free(&gl->programs);
    vr_scene_programs_free(&gl->scene_programs);
    VR_FREE(gl->uniform_numbers);
    vr_fast_paths_free(&gl->fast_paths);
    VR_FREE(gl->instances);
    VR_FREE(gl->targets);
    vr_mesh_free(&gl->labels);
    vr_mesh_free(&gl->styled_lines);
    free(gl);
}

void vr_gl_free(vr_gl *gl)
{
    if (!gl)
        return;
    vr_gl_resources_delete_objects(&gl->resources);
    vr_programs_delete_objects(&gl->programs);
    vr_scene_programs_delete_objects(&gl->scene_programs);
    glDeleteVertexArrays(1, &gl->shader_vertex_array);
    vr_gl_background_delete_objects(&gl->background);
    vr_fast_paths_delete_objects(&gl->fast_paths);
    vr_render_targets_delete_objects(&gl->targets);
    glDeleteBuffers(1, &gl->instance_buffer);
    glDeleteTextures(1, &gl->picture_texture);
    vr_gl_abandon(gl);
}

void vr_gl_start_over(vr_gl *gl, vr_log *log)
{
    gl->log = log;
    vr_gl_resources_delete_objects(&gl->resources);
    vr_gl_resources_free(&gl->resources);
    vr_scene_programs_delete_objects(&gl->scene_programs);
    vr_scene_programs_free(&gl->scene_programs);
}

const char *vr_gl_device(const vr_gl *gl)
{
    return gl->device ? gl->device : "";
}

bool vr_gl_is_software(const vr_gl *gl)
{
    return gl->driver != VR_DRIVER_CARD;
}

/* The framebuffers that the host had bound. */
typedef struct host_binding {
    GLuint draw, read;
} host_binding;

static host_binding save_host_binding(void)
{
    return (host_binding){(GLuint)vr_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING),
                          (GLuint)vr_gl_integer(GL_READ_FRAMEBUFFER_BINDING)};
}

static void restore_host_binding(host_binding host)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, host.draw);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, host.read);
}

static bool bind_target(vr_gl *gl, vr_pass_target target, host_binding host)
{
    restore_host_binding(host);
    if (target.id == VR_HOST_TARGET)
        return true;
    if (target.samples == 0)
        target.samples = (uint32_t)vr_gl_integer(GL_SAMPLES);
    return vr_render_targets_bind(&gl->targets, target, gl->log);
}

static void set_viewport(vr_gl *gl, const vr_pass *pass, vr_pixel_rect rect)
{
    GLsizei width = (GLsizei)pass->camera.width, height = (GLsizei)pass->camera.height;
    GLint left = pass->viewport.left, bottom = (GLint)pass->target.height - pass->viewport.top - height;
    gl->viewport = (vr_vec4){(float)left, (float)bottom, (float)width, (float)height};
    glViewport(left, bottom, width, height);
    glScissor(left + (GLint)rect.left, bottom + height - (GLint)(rect.top + rect.height), (GLsizei)rect.width,
              (GLsizei)rect.height);
    glEnable(GL_SCISSOR_TEST);
}

static bool draw_copy(vr_gl *gl, const vr_pass *pass, host_binding host)
{
    set_viewport(gl, pass, vr_pass_wider_scissor(pass));
    if (!vr_render_targets_bind_picture(&gl->targets, pass->copy.source, gl->log) ||
        !bind_target(gl, pass->target, host) || !vr_programs_use(&gl->programs, VR_COPY_SHADER, gl->log))
        return false;
    set_viewport(gl, pass, vr_pass_scissor(pass));
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, pass->copy.weight);
    if (pass->copy.mode == VR_COPY_MIXED)
        glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    else
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    vr_gl_bind_no_vertices(&gl->background);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

static bool draw_pass(vr_gl *gl, const vr_draw_list *list, const vr_pass *pass, host_binding host)
{
    const vr_camera *camera = &pass->camera;
    const vr_image *cube_map = pass->cube_map.image;
    if (camera->width == 0 || camera->height == 0 ||
        (cube_map && !vr_gl_resources_lack_cube_map(&gl->resources, cube_map)))
        return true;
    if (!bind_target(gl, pass->target, host) ||
        !vr_gl_can_draw(camera->width, camera->height, SIZE_MAX, gl->log))
        return false;
    if (pass->copy.mode != VR_NO_COPY)
        return draw_copy(gl, pass, host);
    set_viewport(gl, pass, vr_pass_scissor(pass));
    if (pass->background &&
        !vr_gl_draw_background(&gl->background, pass, &gl->programs, &gl->resources, gl->log))
        return false;
    if (pass->background && pass->items.count == 0)
        return true;

    vr_gl_blend_over();
    glClear(GL_DEPTH_BUFFER_BIT);
    /* Wide points and lines can reach past a viewport that is smaller than its target. */
    vr_pixel_rect rect = vr_pass_scissor(pass);
    vr_gl_switch(GL_SCISSOR_TEST, rect.width < pass->target.width || rect.height < pass->target.height);
    if (!vr_render_queue_build(&gl->queue, list, pass))
        return vr_out_of_memory(gl->log);
    return vr_gl_draw_queue(gl) &&
           (!cube_map || vr_gl_resources_copy_face(&gl->resources, cube_map, pass->cube_map.face) ||
            vr_out_of_memory(gl->log));
}

bool vr_gl_draw(vr_gl *gl, const vr_frame *frame)
{
    vr_gl_forget_errors();
    host_binding host = save_host_binding();
    gl->queue.shadows.count = 0;
    bool drawn = true;
    for (size_t i = 0; drawn && i < frame->passes.count; i++) {
        vr_gl_restore_defaults(gl->dialect);
        const vr_pass *pass = &frame->passes.items[i];
        drawn = draw_pass(gl, pass->list ? pass->list : frame->list, pass, host);
    }
    vr_gl_restore_defaults(gl->dialect);
    restore_host_binding(host);
    vr_gl_resources_end_frame(&gl->resources);
    vr_scene_programs_end_frame(&gl->scene_programs);
    if (drawn && vr_gl_succeeded(gl->log, "drawing"))
        return true;
    /* After a lack of memory, any upload may have been lost. */
    vr_gl_resources_delete_objects(&gl->resources);
    vr_gl_resources_free(&gl->resources);
    return false;
}

bool vr_gl_draw_picture(vr_gl *gl, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    vr_gl_forget_errors();
    vr_gl_restore_defaults(gl->dialect);
    if (!vr_programs_use(&gl->programs, VR_COPY_SHADER, gl->log))
        return false;
    if (!gl->picture_texture)
        glGenTextures(1, &gl->picture_texture);
    vr_gl_bind_table(gl->picture_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 rgba);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
    vr_gl_bind_no_vertices(&gl->background);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    vr_gl_restore_defaults(gl->dialect);
    return vr_gl_succeeded(gl->log, "drawing");
}

bool vr_gl_read(vr_gl *gl, uint32_t target, uint8_t *rgba)
{
    host_binding host = save_host_binding();
    bool ok = vr_render_targets_read(&gl->targets, target, rgba, gl->log);
    restore_host_binding(host);
    gl->unfinished = 0;
    return ok;
}
