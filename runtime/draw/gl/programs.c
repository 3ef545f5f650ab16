#include "draw/gl/programs.h"

#include "draw/gl/resources.h"
#include "draw/gl/shaders.h"

enum { MOST_PARTS = 12 };

static GLuint compile_shader(GLenum stage, const char *prelude, const char *const *parts)
{
    const char *all[MOST_PARTS] = {
        "#version 330 core\n", stage == GL_VERTEX_SHADER ? "#define between out\n" : "#define between in\n",
        prelude};
    GLsizei count = 3;
    while (*parts && count < MOST_PARTS)
        all[count++] = *parts++;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, all, NULL);
    glCompileShader(shader);
    return shader;
}

GLuint vr_gl_link(const char *prelude, const char *const *vertex, const char *const *fragment, vr_log *log)
{
    const GLuint shaders[] = {compile_shader(GL_VERTEX_SHADER, prelude, vertex),
                              compile_shader(GL_FRAGMENT_SHADER, prelude, fragment)};
    GLuint program = glCreateProgram();
    glAttachShader(program, shaders[0]);
    glAttachShader(program, shaders[1]);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char reported[3][400] = {{0}};
        glGetShaderInfoLog(shaders[0], sizeof reported[0], NULL, reported[0]);
        glGetShaderInfoLog(shaders[1], sizeof reported[1], NULL, reported[1]);
        glGetProgramInfoLog(program, sizeof reported[2], NULL, reported[2]);
        vr_fail(log, (vr_place){0},
                "the OpenGL driver refused a shader; try Mesa's, with LIBGL_ALWAYS_SOFTWARE=1: %s%s%s",
                reported[0], reported[1], reported[2]);
        glDeleteProgram(program);
    }
    glDeleteShader(shaders[0]);
    glDeleteShader(shaders[1]);
    return linked ? program : 0;
}

static void write_prelude(vr_buffer *text, const vr_features *features)
{
#define FEATURE(name) vr_buffer_format(text, "const int " #name " = %d;\n", features->name);
#define CONSTANT(name) vr_buffer_format(text, "#define " #name " %d\n", VR_##name);
#define COMBINER_MODE(name) CONSTANT(COMBINER_##name)
    /* clang-format off */
    VR_FEATURES(FEATURE)
    VR_COMBINER_MODES(COMBINER_MODE)
    CONSTANT(INPUT_POSITION) CONSTANT(INPUT_NORMAL) CONSTANT(INPUT_COLOR) CONSTANT(INPUT_TEXCOORD)
    CONSTANT(INPUT_FOG_DEPTH) CONSTANT(INPUT_ROWS) CONSTANT(INPUT_DIFFUSE) CONSTANT(INPUT_EMISSIVE)
    CONSTANT(INPUT_SPECULAR) CONSTANT(INPUT_OPACITY)
    CONSTANT(EMISSIVE_MAP) CONSTANT(NORMAL_MAP) CONSTANT(OCCLUSION_MAP) CONSTANT(AMBIENT_MAP)
    CONSTANT(SPECULAR_MAP) CONSTANT(SHININESS_MAP) CONSTANT(METALLIC_ROUGHNESS_MAP)
    CONSTANT(TEXGEN_SPHERE) CONSTANT(TEXGEN_LOCAL_SPHERE) CONSTANT(TEXGEN_EYE_NORMAL)
    CONSTANT(TEXGEN_EYE_POSITION) CONSTANT(TEXGEN_EYE_REFLECTION) CONSTANT(TEXGEN_POSITION)
    CONSTANT(FROM_DIFFUSE) CONSTANT(FROM_SPECULAR) CONSTANT(FROM_FACTOR)
    CONSTANT(COMPLEMENT) CONSTANT(ALPHA_REPLICATE)
    CONSTANT(MAIN_UNIT) CONSTANT(MAP_UNITS) CONSTANT(COMBINER_UNITS) CONSTANT(UNIT_COUNT)
    CONSTANT(LIGHT_SIZE) CONSTANT(MOST_COMBINERS) CONSTANT(HARDWARE_PLANES)
    int lights = features->many_lights ? VR_MOST_LIGHTS : VR_UNROLLED_LIGHTS;
    /* clang-format on */
    int planes = features->many_planes ? VR_MOST_PLANES : VR_HARDWARE_PLANES;
    vr_buffer_format(text, "#define LIGHT_ROOM %d\n#define PLANE_ROOM %d\n#define CLIP(point)", lights,
                     planes);
    /* Merely naming gl_ClipDistance would slow the programs that have no planes. */
    for (int i = 0; i < features->planes; i++)
        vr_buffer_format(text, " gl_ClipDistance[%d] = dot(u_planes[%d], point);", i, i);
    vr_buffer_add(text, "\n");
}

static bool make_program(vr_program *program, const vr_features *features, vr_log *log)
{
    vr_buffer prelude = {0};
    write_prelude(&prelude, features);
    if (prelude.failed)
        vr_out_of_memory(log);
    else
        program->name = vr_gl_link(prelude.chars, vr_shape_vertex_shader, vr_shape_fragment_shader, log);
    vr_buffer_free(&prelude);
    if (!program->name)
        return false;

#define LOCATE(uniform) program->at.uniform = glGetUniformLocation(program->name, "u_" #uniform);
    VR_UNIFORMS(LOCATE)
    GLint units[VR_UNIT_COUNT];
    for (GLint i = 0; i < VR_UNIT_COUNT; i++)
        units[i] = i;
    glUseProgram(program->name);
    glUniform1iv(glGetUniformLocation(program->name, "u_images"), VR_UNIT_COUNT, units);
    return true;
}

vr_program *vr_programs_find(vr_programs *programs, const vr_features *features, vr_log *log)
{
    vr_map_slot *slot = vr_map_add(&programs->places, vr_hash_bytes(0, features, sizeof *features) | 1);
    if (!slot || !VR_RESERVE(programs->all, programs->all.count + 1)) {
        vr_out_of_memory(log);
        return NULL;
    }
    if (slot->number == 0) {
        vr_program program = {0};
        if (!make_program(&program, features, log))
            return NULL;
        programs->all.items[programs->all.count++] = program;
        slot->number = programs->all.count;
    }
    return &programs->all.items[slot->number - 1];
}

void vr_programs_delete_objects(vr_programs *programs)
{
    for (size_t i = 0; i < programs->all.count; i++)
        glDeleteProgram(programs->all.items[i].name);
}

void vr_programs_free(vr_programs *programs)
{
    VR_FREE(programs->all);
    vr_map_free(&programs->places);
}
