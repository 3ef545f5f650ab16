#include "draw/gl/resources.h"

#include <string.h>

/* What was not drawn is dropped after this many frames, or at once past this many bytes of it. */
enum { IDLE_FRAMES = 600, IDLE_BYTES = 256 << 20 };
enum { LARGE_BUFFER = 4 << 20 };

static const GLenum texture_targets[VR_IMAGE_KIND_COUNT] = {[VR_IMAGE_2D] = GL_TEXTURE_2D};

static vr_gl_resource *find_or_add(vr_gl_resources *resources, uint64_t id)
{
    if (!VR_RESERVE(resources->items, resources->items.count + 1))
        return NULL;
    vr_map_slot *slot = vr_map_add(&resources->places, id);
    if (!slot)
        return NULL;
    if (slot->number == 0) {
        resources->items.items[resources->items.count++] = (vr_gl_resource){.id = id};
        slot->number = resources->items.count;
    }
    vr_gl_resource *resource = &resources->items.items[slot->number - 1];
    resource->used_in = resources->frame;
    return resource;
}

static bool is_faceted(const vr_mesh *mesh)
{
    if (mesh->primitive != VR_TRIANGLES || mesh->normals.count == 0)
        return false;
    for (size_t i = 0; i < mesh->indices.count; i++) {
        vr_vec3 first = mesh->normals.items[mesh->indices.items[i - i % 3]];
        vr_vec3 apart = vr_sub(first, mesh->normals.items[mesh->indices.items[i]]);
        if (vr_dot(apart, apart) > 1e-6f)
            return false;
    }
    return true;
}

/* Asking waits for the driver, so only a large buffer is checked. Drawing from a refused one may crash. */
static bool allocate_buffer(GLenum target, size_t bytes, const void *data)
{
    GLint64 size = (GLint64)bytes;
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    if (bytes >= LARGE_BUFFER)
        glGetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    return size == (GLint64)bytes;
}

/* One buffer holds the attributes one after another. WebGL lets no buffer hold indices too. */
static bool upload_mesh(vr_gl_resource *resource, const vr_mesh *mesh, bool only_moved)
{
    size_t starts[VR_ATTRIBUTE_COUNT + 1] = {0}, index_bytes = mesh->indices.count * sizeof(uint32_t);
    for (vr_attribute_kind kind = 0; kind < VR_ATTRIBUTE_COUNT; kind++)
        starts[kind + 1] = starts[kind] + vr_attribute_bytes(mesh, kind);
    only_moved &= starts[VR_ATTRIBUTE_COUNT] == resource->vertex_bytes;
    resource->vertex_bytes = starts[VR_ATTRIBUTE_COUNT];
    resource->bytes = resource->vertex_bytes + index_bytes;

    glBindBuffer(GL_ARRAY_BUFFER, resource->vertex_buffer);
    if (!only_moved && !(allocate_buffer(GL_ARRAY_BUFFER, resource->vertex_bytes, NULL) &&
                         allocate_buffer(GL_ELEMENT_ARRAY_BUFFER, index_bytes, mesh->indices.items)))
        return false;
    vr_attribute_kind end = only_moved ? VR_ATTRIBUTE_NORMAL + 1 : VR_ATTRIBUTE_COUNT;
    for (vr_attribute_kind kind = 0; kind < end; kind++) {
        if (mesh->attributes[kind].count == 0) {
            glDisableVertexAttribArray(kind);
            continue;
        }
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)starts[kind],
                        (GLsizeiptr)(starts[kind + 1] - starts[kind]), mesh->attributes[kind].items);
        glVertexAttribPointer(kind, vr_attribute_widths[kind], GL_FLOAT, GL_FALSE, 0,
                              vr_gl_offset(starts[kind]));
        glEnableVertexAttribArray(kind);
    }
    resource->revision = mesh->revision;
    resource->topology_revision = mesh->topology_revision;
    resource->is_faceted = is_faceted(mesh);
    return true;
}

const vr_gl_resource *vr_gl_resources_bind_mesh(vr_gl_resources *resources, const vr_mesh *mesh)
{
    vr_gl_resource *resource = find_or_add(resources, mesh->id);
    if (!resource)
        return NULL;
    bool is_new = !resource->vertex_array;
    if (is_new) {
        glGenVertexArrays(1, &resource->vertex_array);
        glGenBuffers(1, &resource->vertex_buffer);
        glGenBuffers(1, &resource->index_buffer);
    }
    glBindVertexArray(resource->vertex_array);
    if (is_new) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, resource->index_buffer);
        for (GLuint i = VR_INPUT_ROWS; i < VR_INPUT_COUNT; i++) {
            glEnableVertexAttribArray(i);
            glVertexAttribDivisor(i, 1);
        }
    }
    if (!is_new && resource->revision == mesh->revision)
        return resource;
    return upload_mesh(resource, mesh, !is_new && resource->topology_revision == mesh->topology_revision)
               ? resource
               : NULL;
}

/* Each pixel is the mean of a block of `across` by `up`, or of what the image has of that block. */
static void shrink(const vr_image *image, size_t across, size_t up, bool premultiplied, uint8_t *out)
{
    for (size_t bottom = 0; bottom < image->height; bottom += up) {
        for (size_t left = 0; left < image->width; left += across) {
            size_t sums[4] = {0}, count = 0;
            for (size_t y = bottom; y < vr_min_size(bottom + up, image->height); y++) {
                for (size_t x = left; x < vr_min_size(left + across, image->width); x++, count++) {
                    const uint8_t *texel = image->rgba + (y * image->width + x) * 4;
                    for (size_t part = 0; part < 4; part++)
                        sums[part] +=
                            premultiplied && part < 3 ? (texel[part] * texel[3] + 127U) / 255 : texel[part];
                }
            }
            for (size_t part = 0; part < 4; part++)
                *out++ = (uint8_t)(sums[part] / vr_max_size(count, 1));
        }
    }
}

static bool upload_image(vr_gl_resource *resource, const vr_image *image, bool premultiplied)
{
    size_t most = vr_max_size((size_t)vr_gl_integer(GL_MAX_TEXTURE_SIZE), 1);
    size_t across = (image->width - 1) / most + 1, up = (image->height - 1) / most + 1;
    size_t width = (image->width - 1) / across + 1, height = (image->height - 1) / up + 1;
    uint8_t *smaller = NULL;
    if (across > 1 || up > 1 || premultiplied) {
        smaller = malloc(width * height * 4);
        if (!smaller)
            return false;
        shrink(image, across, up, premultiplied, smaller);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 smaller ? smaller : image->rgba);
    free(smaller);
    resource->bytes = width * height * 4;
    resource->revision = image->revision;
    resource->has_mipmaps = false;
    return true;
}

static GLint wrapping(bool repeat, bool mirror)
{
    return mirror ? GL_MIRRORED_REPEAT : repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE;
}

static GLuint make_sampler(const vr_texture *texture)
{
    static const GLint minifiers[2][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR},
                                          {GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST}};
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrapping(texture->repeat_s, texture->mirror_s));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrapping(texture->repeat_t, texture->mirror_t));
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, texture->nearest_mag ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minifiers[texture->nearest_min][texture->no_mipmaps]);
    if (texture->anisotropy > 1 && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        GLfloat most = 1;
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, vr_min(texture->anisotropy, most));
    }
    return sampler;
}

bool vr_gl_resources_bind_texture(vr_gl_resources *resources, const vr_texture *texture, GLuint unit,
                                  bool premultiplied)
{
    const size_t settings_at = offsetof(vr_texture, repeat_s);
    uint64_t settings = vr_hash_bytes(0, (const char *)texture + settings_at, sizeof *texture - settings_at);
    vr_map_slot *sampler = vr_map_add(&resources->samplers, settings | 1);
    vr_gl_resource *resource =
        sampler ? find_or_add(resources, texture->image->id | (uint64_t)premultiplied << 62) : NULL;
    if (!resource)
        return false;
    if (sampler->number == 0)
        sampler->number = make_sampler(texture);
    if (!resource->texture)
        glGenTextures(1, &resource->texture);

    glActiveTexture(GL_TEXTURE0 + unit);
    GLenum target = texture_targets[texture->image->kind];
    glBindTexture(target, resource->texture);
    glBindSampler(unit, (GLuint)sampler->number);
    if ((resource->bytes == 0 || resource->revision != texture->image->revision) &&
        !upload_image(resource, texture->image, premultiplied))
        return false;
    if (!texture->no_mipmaps && !resource->has_mipmaps) {
        glGenerateMipmap(target);
        resource->has_mipmaps = true;
    }
    return true;
}

void vr_gl_unbind_unit(GLuint unit)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    for (vr_image_kind kind = 0; kind < VR_IMAGE_KIND_COUNT; kind++)
        glBindTexture(texture_targets[kind], 0);
    glBindSampler(unit, 0);
}

static void delete_objects(const vr_gl_resource *resource)
{
    glDeleteVertexArrays(1, &resource->vertex_array);
    glDeleteBuffers(1, &resource->vertex_buffer);
    glDeleteBuffers(1, &resource->index_buffer);
    glDeleteTextures(1, &resource->texture);
}

void vr_gl_resources_end_frame(vr_gl_resources *resources)
{
    size_t idle_bytes = 0;
    for (size_t i = resources->items.count; i-- > 0;) {
        vr_gl_resource *resource = &resources->items.items[i];
        if (resource->used_in == resources->frame)
            continue;
        idle_bytes += resource->bytes;
        if (resources->frame - resource->used_in < IDLE_FRAMES && idle_bytes <= IDLE_BYTES)
            continue;
        delete_objects(resource);
        vr_map_find(&resources->places, VR_LAST(resources->items).id)->number = i + 1;
        vr_map_remove(&resources->places, resource->id);
        *resource = resources->items.items[--resources->items.count];
    }
    resources->frame++;
}

void vr_gl_resources_delete_objects(vr_gl_resources *resources)
{
    for (size_t i = 0; i < resources->items.count; i++)
        delete_objects(&resources->items.items[i]);
    for (size_t i = 0; i < resources->samplers.capacity; i++) {
        if (resources->samplers.slots[i].key)
            glDeleteSamplers(1, &(GLuint){(GLuint)resources->samplers.slots[i].number});
    }
}

void vr_gl_resources_free(vr_gl_resources *resources)
{
    VR_FREE(resources->items);
    vr_map_free(&resources->places);
    vr_map_free(&resources->samplers);
}
