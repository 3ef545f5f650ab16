/* The private state of the OpenGL renderer. */
#pragma once

#include "draw/gl/background.h"
#include "draw/gl/defaults.h"
#include "draw/gl/render_target.h"
#include "draw/gl/renderer.h"
#include "draw/gl/scene_programs.h"
#include "draw/gl/software_fast_paths.h"
#include "draw/gl/uniforms.h"

/* The vertex shader's inputs from VR_INPUT_ROWS on. */
typedef struct vr_gl_instance {
    vr_vec4 rows[3];  /* of its matrix to the eye */
    vr_vec4 diffuse;  /* the diffuse or unlit colour, and alpha */
    vr_vec4 emissive; /* the emissive colour, and the ambient intensity */
    vr_vec4 specular; /* the specular colour and shininess, or metallic and roughness */
    vr_vec4 opacity;  /* in x */
} vr_gl_instance;

typedef union vr_uniform_number {
    GLfloat real;
    GLint whole;
} vr_uniform_number;

typedef enum vr_gl_driver {
    VR_DRIVER_CARD,
    VR_DRIVER_MESA_SOFTWARE,   /* for which we have fast paths */
    VR_DRIVER_BROWSER_SOFTWARE /* as web/page/gl.js names it */
} vr_gl_driver;

struct vr_gl {
    vr_log *log;
    const char *device;
    vr_gl_dialect dialect;
    vr_gl_driver driver;
    GLuint picture_texture;
    size_t unfinished; /* vertices drawn since the driver was last waited for */
    vr_fast_paths fast_paths;
    vr_gl_resources resources;
    vr_render_targets targets;
    vr_programs programs;
    vr_scene_programs scene_programs;
    VR_ARRAY(vr_uniform_number) uniform_numbers;
    GLuint shader_vertex_array;
    vr_gl_background background;
    VR_ARRAY(vr_gl_instance) instances;
    GLuint instance_buffer;
    vr_mesh labels;       /* the small Texts of one draw call, in eye coordinates */
    vr_mesh styled_lines; /* the lines of one instance, as their line type has them on the screen */

    /* Of the pass that is being drawn. */
    vr_render_queue queue;
    vr_vec4 viewport;
    vr_write_mask writes;
    uint64_t sweep; /* grows with each pass and each change of `writes`, which make all uniforms stale */
    unsigned planes_on;
};

/* draw_calls.c: draws `queue` into the viewport. False after an error. */
bool vr_gl_draw_queue(vr_gl *gl);

/* With the program and the vertex array that are bound. */
void vr_gl_draw_instances(vr_gl *gl, const vr_mesh *mesh, size_t count);

/* scene_shading.c: the first of the appearance's shaders that compiles; `chosen` stays as it is if none does.
 * Both are false after an error. */
bool vr_gl_choose_shader(vr_gl *gl, const vr_appearance *appearance, vr_shader **chosen);
bool vr_gl_draw_shaded(vr_gl *gl, vr_shader *shader, const vr_queue_entry *entry);

static inline void vr_gl_blend_over(void)
{
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}
