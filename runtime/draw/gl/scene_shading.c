/* Draws a shape with one of the scene's own shaders: feeds its uniforms and attributes, and issues the call.
 */
#include "draw/gl/state.h"
#include "draw/gl/x3d_uniforms.h"

#include <float.h>
#include <string.h>

/* A volume with other shapes in it is drawn in this many slabs. */
enum { VOLUME_SLABS = 48 };
enum { ATTRIBUTE_LOCATIONS = 16 };

typedef struct shader_call {
    vr_gl *gl;
    const vr_shader *shader;
    vr_shader_inputs inputs;
    GLint next_unit;
} shader_call;

/* The field that has the uniform's name, or NULL. One that does not fit it gets a warning. */
static const vr_uniform *find_field(const shader_call *call, const vr_active_variable *variable)
{
    const vr_uniform *named = NULL;
    for (size_t i = 0; i < call->shader->uniforms.count; i++) {
        const vr_uniform *field = &call->shader->uniforms.items[i];
        if (strcmp(field->name, variable->name) != 0)
            continue;
        if (field->width == variable->width)
            return field;
        named = field;
    }
    if (named)
        vr_warn(call->gl->log, call->shader->place,
                "the field \"%s\" does not fit the shader's uniform, which stays 0; give both one type",
                variable->name);
    return NULL;
}

static void upload_numbers(const vr_active_variable *variable, const void *numbers, bool is_whole)
{
    GLint at = variable->location;
    GLsizei count = (GLsizei)variable->length;
    if (variable->width == 16)
        glUniformMatrix4fv(at, count, GL_FALSE, numbers);
    else if (variable->width == 9)
        glUniformMatrix3fv(at, count, GL_FALSE, numbers);
    else if (is_whole)
        (variable->width == 1   ? glUniform1iv
         : variable->width == 2 ? glUniform2iv
         : variable->width == 3 ? glUniform3iv
                                : glUniform4iv)(at, count, numbers);
    else
        (variable->width == 1   ? glUniform1fv
         : variable->width == 2 ? glUniform2fv
         : variable->width == 3 ? glUniform3fv
                                : glUniform4fv)(at, count, numbers);
}

static bool feed_numbers(const shader_call *call, const vr_active_variable *variable)
{
    vr_gl *gl = call->gl;
    bool is_whole = variable->type == GL_INT || (variable->type >= GL_INT_VEC2 && variable->type <= GL_BOOL);
    const vr_uniform *field = variable->builtin == VR_NONE ? find_field(call, variable) : NULL;
    if (!VR_RESIZE(gl->uniform_numbers, (size_t)variable->length * variable->width))
        return false;
    for (size_t element = 0, at = 0; element < variable->length; element++) {
        vr_mat4 builtin = {{0}};
        if (variable->builtin != VR_NONE)
            builtin = vr_x3d_uniform_value(&call->inputs, variable->builtin, variable->index, element);
        for (size_t part = 0; part < variable->width; part++, at++) {
            double number =
                field && at < field->count ? call->shader->numbers.items[field->first + at] : builtin.m[part];
            if (is_whole)
                gl->uniform_numbers.items[at].whole = fabs(number) <= INT32_MAX ? (GLint)number : INT32_MIN;
            else
                gl->uniform_numbers.items[at].real = (GLfloat)fmax(-FLT_MAX, fmin(FLT_MAX, number));
        }
    }
    upload_numbers(variable, gl->uniform_numbers.items, is_whole);
    return true;
}

/* What a sampler reads that has no texture of its kind. */
static vr_texture white_texture(vr_image_kind kind)
{
    static const uint8_t white[4 * VR_CUBE_FACES] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                     255, 255, 255, 255, 255, 255, 255, 255,
                                                     255, 255, 255, 255, 255, 255, 255, 255};
#define WHITE_IMAGE(its_kind, slices)           \
    [its_kind] = {                              \
        .id = (UINT64_C(1) << 60) + (its_kind), \
        .kind = (its_kind),                     \
        .width = 1,                             \
        .height = 1,                            \
        .depth = (slices),                      \
        .rgba = (uint8_t *)white                \
    }
    static const vr_image images[VR_IMAGE_KIND_COUNT] = {
        WHITE_IMAGE(VR_IMAGE_2D, 0), WHITE_IMAGE(VR_IMAGE_3D, 1), WHITE_IMAGE(VR_IMAGE_CUBE, VR_CUBE_FACES)};
    return (vr_texture){.image = &images[kind], .no_mipmaps = true};
}

static bool feed_textures(shader_call *call, const vr_active_variable *variable)
{
    vr_image_kind kind = variable->type == GL_SAMPLER_2D   ? VR_IMAGE_2D
                         : variable->type == GL_SAMPLER_3D ? VR_IMAGE_3D
                                                           : VR_IMAGE_CUBE;
    const vr_uniform *field = variable->builtin == VR_NONE ? find_field(call, variable) : NULL;
    GLint units[VR_MOST_SHADER_TEXTURES];
    for (size_t element = 0; element < variable->length; element++) {
        const vr_texture *given =
            field && element < field->count ? &call->shader->textures.items[field->first + element] : NULL;
        if (variable->builtin != VR_NONE)
            given = vr_x3d_uniform_texture(call->inputs.appearance, element);
        vr_texture texture =
            given && given->image && given->image->kind == kind ? *given : white_texture(kind);
        /* X_ITE hands shaders an image file as it is stored, and those written for it turn t round
         * themselves. */
        bool is_as_stored = texture.image->is_from_file && !call->shader->is_volume;
        units[element] = call->next_unit++;
        if (!vr_gl_resources_bind_texture(&call->gl->resources, &texture, (GLuint)units[element],
                                          is_as_stored ? VR_UPLOAD_TOP_ROW_FIRST : VR_UPLOAD_PLAIN))
            return false;
    }
    glUniform1iv(variable->location, (GLsizei)variable->length, units);
    return true;
}

static void point_at(GLint location, size_t width, size_t stride, size_t start)
{
    size_t columns = width == 16 ? 4 : width == 9 ? 3 : 1, rows = width / columns;
    for (size_t i = 0; i < columns; i++) {
        glVertexAttribPointer((GLuint)location + (GLuint)i, (GLint)rows, GL_FLOAT, GL_FALSE,
                              (GLsizei)(stride * sizeof(float)),
                              vr_gl_offset(start + i * rows * sizeof(float)));
        glEnableVertexAttribArray((GLuint)location + (GLuint)i);
    }
}

static void feed_named_attribute(const shader_call *call, const vr_gl_resource *resource,
                                 const vr_active_variable *variable)
{
    const vr_named_attributes *named = call->inputs.mesh->named;
    uint64_t name = vr_hash_string(0, variable->name);
    for (size_t i = 0; named && i < named->count; i++) {
        uint32_t width = named->items[i].width;
        if (named->items[i].name == name &&
            (width == variable->width || (width <= 4 && variable->width <= 4))) {
            point_at(variable->location, width, named->stride,
                     resource->starts[VR_ATTRIBUTE_COUNT] + named->items[i].offset * sizeof(float));
            return;
        }
    }
    glVertexAttrib4f((GLuint)variable->location, 0, 0, 0, 1);
    vr_warn(call->gl->log, call->shader->place,
            "the shader's attribute \"%s\" is 0; give the geometry a vertex attribute node of that name and "
            "type, "
            "or use x3d_Vertex, x3d_Normal, x3d_Color or x3d_TexCoord0",
            variable->name);
}

static void feed_attribute(const shader_call *call, const vr_gl_resource *resource,
                           const vr_active_variable *variable)
{
    vr_attribute_kind kind = variable->builtin;
    if (kind == VR_ATTRIBUTE_COUNT) {
        feed_named_attribute(call, resource, variable);
        return;
    }
    const size_t *starts = resource->starts;
    if (kind == VR_ATTRIBUTE_WIDE_TEXCOORD && starts[kind] == starts[kind + 1])
        kind = VR_ATTRIBUTE_TEXCOORD;
    float missing = kind == VR_ATTRIBUTE_COLOR;
    if (starts[kind] < starts[kind + 1])
        point_at(variable->location, vr_attribute_widths[kind], vr_attribute_widths[kind], starts[kind]);
    else
        glVertexAttrib4f((GLuint)variable->location, missing, missing,
                         kind == VR_ATTRIBUTE_NORMAL ? 1 : missing, 1);
}

/* A program puts its attributes where it likes, so the mesh's own vertex array does not serve. */
static bool feed_attributes(const shader_call *call, const vr_scene_program *program)
{
    vr_gl *gl = call->gl;
    const vr_gl_resource *resource = vr_gl_resources_bind_with_normals(&gl->resources, call->inputs.mesh);
    if (!resource)
        return false;
    if (!gl->shader_vertex_array)
        glGenVertexArrays(1, &gl->shader_vertex_array);
    glBindVertexArray(gl->shader_vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, resource->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, resource->index_buffer);
    for (GLuint location = 0; location < ATTRIBUTE_LOCATIONS; location++)
        glDisableVertexAttribArray(location);
    for (size_t i = 0; i < program->attributes.count; i++)
        feed_attribute(call, resource, &program->attributes.items[i]);
    return true;
}

static uint32_t count_slabs(const vr_render_queue *queue, const vr_draw_item *volume)
{
    vr_box own = vr_box_transform(volume->mesh->box, &volume->matrix);
    for (size_t i = 0; i < queue->entries.count; i++) {
        const vr_draw_item *item = &queue->list->items.items[queue->entries.items[i].item];
        vr_box box = vr_box_transform(item->mesh->box, &item->matrix);
        if (item != volume && !queue->batches.items[queue->entries.items[i].batch].blended &&
            box.min.x < own.max.x && box.max.x > own.min.x && box.min.y < own.max.y &&
            box.max.y > own.min.y && box.min.z < own.max.z && box.max.z > own.min.z)
            return VOLUME_SLABS;
    }
    return 1;
}

/* A shader knows nothing of fades. So an opaque one is mixed in by a constant, and its alpha must not thin
 * the picture's. */
static void set_blending(const shader_call *call, bool gives_alpha)
{
    float opacity = call->inputs.opacity;
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, opacity);
    if (!gives_alpha)
        glBlendFuncSeparate(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_CONSTANT_ALPHA, GL_ONE);
}

bool vr_gl_choose_shader(vr_gl *gl, const vr_appearance *appearance, vr_shader **chosen)
{
    for (vr_shader *const *shader = appearance->shaders; *shader; shader++) {
        const vr_scene_program *program =
            vr_scene_programs_find(&gl->scene_programs, *shader, gl->dialect.takes_es_shaders, gl->log);
        if (!program)
            return vr_out_of_memory(gl->log);
        if (program->name) {
            *chosen = *shader;
            break;
        }
    }
    return true;
}

bool vr_gl_draw_shaded(vr_gl *gl, vr_shader *shader, const vr_queue_entry *entry)
{
    const vr_render_queue *queue = &gl->queue;
    const vr_draw_item *item = &queue->list->items.items[entry->item];
    const vr_draw_batch *batch = &queue->batches.items[entry->batch];
    const vr_scene_program *program =
        vr_scene_programs_find(&gl->scene_programs, shader, gl->dialect.takes_es_shaders, gl->log);
    shader_call call = {gl, shader,
                        .inputs = {.queue = queue,
                                   .appearance = vr_render_queue_appearance(queue, entry->appearance),
                                   .around = &queue->list->surroundings.items[item->surroundings],
                                   .mesh = batch->mesh,
                                   .projection = vr_render_queue_projection(&gl->queue, gl->writes),
                                   .model_view = vr_mat4_mul(&queue->camera->from_world, &item->matrix),
                                   .viewport = gl->viewport,
                                   .opacity = vr_opacity_in(queue->list, item, &queue->slice),
                                   .slab_count = shader->is_volume ? count_slabs(queue, item) : 1}};
    vr_gl_gather_lights(queue, call.inputs.around, &call.inputs.lights);
    bool ok = program && feed_attributes(&call, program);
    if (ok)
        glUseProgram(program->name);
    for (size_t i = 0; ok && i < program->uniforms.count; i++) {
        const vr_active_variable *variable = &program->uniforms.items[i];
        ok = variable->width == 0 ? feed_textures(&call, variable) : feed_numbers(&call, variable);
    }
    if (!ok)
        return vr_out_of_memory(gl->log);
    set_blending(&call, batch->gives_alpha);
    vr_gl_draw_instances(gl, batch->mesh, call.inputs.slab_count);
    vr_gl_blend_over();
    return true;
}
