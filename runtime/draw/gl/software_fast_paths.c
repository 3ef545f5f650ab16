#include "draw/gl/software_fast_paths.h"

/* In pixels: more than the driver's corners can differ from ours. */
#define DOUBT (1.0f / 64)
/* Corners are kept within this many pixels of the picture, and shifted by as much, so that casts round down.
 */
#define BORDER 8.0f

/* From a mesh's frame to pixels and window depth, before the division by w. */
static vr_mat4 to_window(const vr_camera *camera, const vr_basis *frame)
{
    float x = (float)camera->width / 2, y = (float)camera->height / 2;
    vr_mat4 to_eye = vr_mat4_of_basis(frame);
    vr_mat4 viewport = {{x, 0, 0, 0, 0, y, 0, 0, 0, 0, 0.5f, 0, x, y, 0.5f, 1}};
    vr_mat4 to_clip = vr_mat4_mul(&camera->projection, &to_eye);
    return vr_mat4_mul(&viewport, &to_clip);
}

static float w_of(const vr_mat4 *matrix, vr_vec3 p)
{
    return matrix->m[3] * p.x + matrix->m[7] * p.y + matrix->m[11] * p.z + matrix->m[15];
}

/* Pixel centres come to lie at whole numbers. A corner that is far out of the picture, or so near the eye
 * that rounding could move it by DOUBT, becomes NaN. */
static void project_corners(vr_vec2 *corners, const vr_camera *camera, const vr_mesh *mesh,
                            const vr_basis *frame)
{
    vr_mat4 matrix = to_window(camera, frame);
    float extent = vr_max(vr_length(mesh->box.min), vr_length(mesh->box.max)),
          size = vr_length(frame->origin);
    for (int i = 0; i < 3; i++)
        size += vr_length(frame->axes[i]) * extent;
    float least_w = size * fabsf(camera->projection.m[5]) * (float)camera->height * 2e-7f / DOUBT;
    float right = (float)camera->width + 2 * BORDER, top = (float)camera->height + 2 * BORDER;
    for (size_t i = 0; i < mesh->positions.count; i++) {
        vr_vec3 point = vr_mat4_point(&matrix, mesh->positions.items[i]);
        float w = w_of(&matrix, mesh->positions.items[i]);
        vr_vec2 at = {point.x / w + BORDER - 0.5f, point.y / w + BORDER - 0.5f};
        bool sure = w > least_w && at.x > 1 && at.x < right && at.y > 1 && at.y < top;
        corners[i] = sure ? at : (vr_vec2){NAN, NAN};
    }
}

static float edge_function(vr_vec2 a, vr_vec2 b, vr_vec2 about)
{
    return (a.x - about.x) * (b.y - about.y) - (a.y - about.y) * (b.x - about.x);
}

static bool may_cover_a_sample(const vr_fast_paths *fast_paths, vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    if (isnan(a.x + b.x + c.x))
        return true;
    vr_vec2 low = {vr_min(a.x, vr_min(b.x, c.x)) - DOUBT, vr_min(a.y, vr_min(b.y, c.y)) - DOUBT};
    vr_vec2 high = {vr_max(a.x, vr_max(b.x, c.x)) + DOUBT, vr_max(a.y, vr_max(b.y, c.y)) + DOUBT};
    float doubt = DOUBT * (high.x - low.x + high.y - low.y);
    for (size_t i = 0; i < fast_paths->sample_count; i++) {
        vr_vec2 shift = fast_paths->samples[i];
        int right = (int)(high.x - shift.x), top = (int)(high.y - shift.y);
        int within = (right - (int)(low.x - shift.x)) * (top - (int)(low.y - shift.y));
        if (within == 0)
            continue;
        vr_vec2 sample = {(float)right + shift.x, (float)top + shift.y};
        float ab = edge_function(a, b, sample), bc = edge_function(b, c, sample),
              ca = edge_function(c, a, sample);
        float least = vr_min(ab, vr_min(bc, ca)), most = vr_max(ab, vr_max(bc, ca));
        if ((within > 1) | (least >= -doubt) | (most <= doubt))
            return true;
    }
    return false;
}

void vr_fast_paths_begin(vr_fast_paths *fast_paths, bool is_es)
{
    GLint count = vr_gl_integer(GL_SAMPLES);
    fast_paths->samples[0] = (vr_vec2){0, 0};
    fast_paths->sample_count = count > (is_es ? 1 : VR_MOST_FAST_PATH_SAMPLES) ? 0
                               : count > 1                                     ? (size_t)count
                                                                               : 1;
    for (GLuint i = 0; count > 1 && i < fast_paths->sample_count; i++) {
        GLfloat place[2] = {0};
        glGetMultisamplefv(GL_SAMPLE_POSITION, i, place);
        fast_paths->samples[i] = (vr_vec2){place[0] - 0.5f, place[1] - 0.5f};
    }
}

bool vr_draw_covering_triangles(vr_fast_paths *fast_paths, const vr_camera *camera, const vr_mesh *mesh,
                                const vr_basis *frame)
{
    if (!VR_RESIZE(fast_paths->corners, mesh->positions.count) ||
        !VR_RESERVE(fast_paths->indices, mesh->indices.count))
        return false;
    vr_vec2 *corners = fast_paths->corners.items;
    project_corners(corners, camera, mesh, frame);
    size_t kept = 0;
    for (size_t i = 0; i + 2 < mesh->indices.count; i += 3) {
        const uint32_t *triangle = mesh->indices.items + i;
        memcpy(fast_paths->indices.items + kept, triangle, 3 * sizeof *triangle);
        kept += 3 * (size_t)may_cover_a_sample(fast_paths, corners[triangle[0]], corners[triangle[1]],
                                               corners[triangle[2]]);
    }

    GLint own_indices = vr_gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    if (!fast_paths->index_buffer)
        glGenBuffers(1, &fast_paths->index_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, fast_paths->index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(kept * sizeof(uint32_t)), fast_paths->indices.items,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)kept, GL_UNSIGNED_INT, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (GLuint)own_indices);
    return true;
}

static uint32_t pack_color(vr_vec4 color)
{
    return (uint32_t)vr_color_byte(color.x) << 24 | (uint32_t)vr_color_byte(color.y) << 16 |
           (uint32_t)vr_color_byte(color.z) << 8 | UINT8_MAX;
}

static void splat_points(vr_splat *splats, const vr_camera *camera, const vr_mesh *mesh,
                         const vr_basis *frame, uint32_t color)
{
    vr_mat4 matrix = to_window(camera, frame);
    float width = (float)camera->width, height = (float)camera->height;
    for (size_t i = 0; i < mesh->positions.count; i++) {
        float w = w_of(&matrix, mesh->positions.items[i]);
        vr_vec3 at = vr_scale(vr_mat4_point(&matrix, mesh->positions.items[i]), 1 / w);
        if (!(w > 0 && at.x >= 0 && at.x < width && at.y >= 0 && at.y < height && at.z >= 0 && at.z <= 1))
            continue;
        vr_splat *splat = &splats[(size_t)(int)at.y * camera->width + (size_t)(int)at.x];
        if (splat->color == 0 || at.z <= splat->depth)
            *splat = (vr_splat){at.z, mesh->colors.count > 0 ? pack_color(mesh->colors.items[i]) : color};
    }
}

bool vr_draw_splatted(vr_fast_paths *fast_paths, vr_programs *programs, const vr_camera *camera,
                      const vr_mesh *mesh, const vr_basis *frame, vr_vec4 color, vr_vec2 corner, vr_log *log)
{
    const vr_program *program = vr_programs_use(programs, VR_SPLAT_SHADER, log);
    if (!program)
        return false;
    if (!VR_RESIZE(fast_paths->splats, (size_t)camera->width * camera->height))
        return vr_out_of_memory(log);
    memset(fast_paths->splats.items, 0, fast_paths->splats.count * sizeof(vr_splat));
    splat_points(fast_paths->splats.items, camera, mesh, frame, pack_color(color));

    if (!fast_paths->splat_texture)
        glGenTextures(1, &fast_paths->splat_texture);
    vr_gl_bind_table(fast_paths->splat_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32UI, (GLsizei)camera->width, (GLsizei)camera->height, 0,
                 GL_RG_INTEGER, GL_UNSIGNED_INT, fast_paths->splats.items);
    glUniform2f(program->at.corner, corner.x, corner.y);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

void vr_fast_paths_delete_objects(vr_fast_paths *fast_paths)
{
    glDeleteBuffers(1, &fast_paths->index_buffer);
    glDeleteTextures(1, &fast_paths->splat_texture);
}

void vr_fast_paths_free(vr_fast_paths *fast_paths)
{
    VR_FREE(fast_paths->corners);
    VR_FREE(fast_paths->indices);
    VR_FREE(fast_paths->splats);
}
