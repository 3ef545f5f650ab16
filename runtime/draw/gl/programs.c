#include "draw/gl/programs.h"

static GLuint compile_shader(GLenum stage, const vr_buffer *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &(const char *){text->chars}, NULL);
    glCompileShader(shader);
    return shader;
}

/* 0 after an error. */
static GLuint link_program(const vr_buffer *vertex, const vr_buffer *fragment, vr_log *log)
{
    const GLuint shaders[] = {compile_shader(GL_VERTEX_SHADER, vertex),
                              compile_shader(GL_FRAGMENT_SHADER, fragment)};
    GLuint program = glCreateProgram();
    glAttachShader(program, shaders[0]);
    glAttachShader(program, shaders[1]);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char infos[3][400] = {{0}};
        glGetShaderInfoLog(shaders[0], sizeof infos[0], NULL, infos[0]);
        glGetShaderInfoLog(shaders[1], sizeof infos[1], NULL, infos[1]);
        glGetProgramInfoLog(program, sizeof infos[2], NULL, infos[2]);
        vr_fail(log, (vr_place){0},
                "the OpenGL driver refused a shader; try Mesa's, with LIBGL_ALWAYS_SOFTWARE=1: %s%s%s",
                infos[0], infos[1], infos[2]);
        glDeleteProgram(program);
    }
    glDeleteShader(shaders[0]);
    glDeleteShader(shaders[1]);
    return linked ? program : 0;
}

static bool make_program(vr_program *program, const vr_shader_source *source, const vr_features *features,
                         bool is_es, vr_log *log)
{
    vr_buffer vertex = {0};
    vr_buffer fragment = {0};
    vr_shader_write(&vertex, source, VR_VERTEX_STAGE, features, is_es);
    vr_shader_write(&fragment, source, VR_FRAGMENT_STAGE, features, is_es);
    if (vertex.failed || fragment.failed)
        vr_out_of_memory(log);
    else
        program->name = link_program(&vertex, &fragment, log);
    vr_buffer_free(&vertex);
    vr_buffer_free(&fragment);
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

vr_program *vr_programs_find(vr_programs *programs, const vr_shader_source *source,
                             const vr_features *features, vr_log *log)
{
    vr_map_slot *slot =
        vr_map_add(&programs->places, vr_hash_bytes(source->id, features, sizeof *features) | 1);
    if (!slot || !VR_RESERVE(programs->all, programs->all.count + 1)) {
        vr_out_of_memory(log);
        return NULL;
    }
    if (slot->number == 0) {
        vr_program program = {0};
        if (!make_program(&program, source, features, programs->is_es, log))
            return NULL;
        programs->all.items[programs->all.count++] = program;
        slot->number = programs->all.count;
    }
    return &programs->all.items[slot->number - 1];
}

const vr_program *vr_programs_use(vr_programs *programs, vr_builtin_shader shader, vr_log *log)
{
    const vr_program *program =
        vr_programs_find(programs, &vr_builtin_shaders[shader], &(vr_features){0}, log);
    if (program)
        glUseProgram(program->name);
    return program;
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
