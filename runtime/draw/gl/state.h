/* The private state of the OpenGL renderer. */
#pragma once

#include "draw/gl/background.h"
#include "draw/gl/defaults.h"
#include "draw/gl/render_target.h"
#include "draw/gl/renderer.h"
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

typedef enum vr_write_mask {
    VR_WRITES_UNKNOWN,
    VR_WRITES_DEPTH,
    VR_WRITES_COLOR,
    VR_WRITES_BOTH
} vr_write_mask;

struct vr_gl {
    vr_log *log;
    const char *device;
    vr_gl_dialect dialect;
    bool is_software;
    size_t unfinished; /* vertices drawn since the driver was last waited for */
    vr_fast_paths fast_paths;
    vr_gl_resources resources;
    vr_render_targets targets;
    vr_programs programs;
    vr_gl_background background;
    VR_ARRAY(vr_gl_instance) instances;
    GLuint instance_buffer;
    vr_mesh labels; /* the small Texts of one draw call, in eye coordinates */
    vr_mesh dashed; /* the lines of one instance, measured on the screen */

    /* Of the pass that is being drawn. */
    vr_render_queue queue;
    vr_vec4 viewport;
    vr_write_mask writes;
    uint64_t sweep; /* grows with each pass and each change of `writes`, which make all uniforms stale */
    unsigned planes_on;
};

/* draw_calls.c: draws `queue` into the viewport. False after an error. */
bool vr_gl_draw_queue(vr_gl *gl);
