#include "draw/gl/resources.h"

#include "draw/gl/upload.h"

#include <string.h>

/* What was not drawn is dropped at once past this many bytes of it. */
enum { IDLE_BYTES = 256 << 20 };
enum { LARGE_BUFFER = 4 << 20 };

static const GLenum texture_targets[VR_IMAGE_KIND_COUNT] = {
    [VR_IMAGE_2D] = GL_TEXTURE_2D, [VR_IMAGE_3D] = GL_TEXTURE_3D, [VR_IMAGE_CUBE] = GL_TEXTURE_CUBE_MAP};

/* The key of another form of a mesh or an image. */
static uint64_t variant_id(uint64_t id, unsigned variant)
{
    return id | (uint64_t)variant << 61;
}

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
    size_t named_bytes = vr_named_attribute_bytes(mesh),
           vertex_bytes = starts[VR_ATTRIBUTE_COUNT] + named_bytes;
    only_moved &= vertex_bytes + index_bytes == resource->bytes;
    memcpy(resource->starts, starts, sizeof starts);
    resource->bytes = vertex_bytes + index_bytes;

    glBindBuffer(GL_ARRAY_BUFFER, resource->vertex_buffer);
    if (!only_moved && !(allocate_buffer(GL_ARRAY_BUFFER, vertex_bytes, NULL) &&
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
    if (!only_moved && named_bytes > 0)
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)starts[VR_ATTRIBUTE_COUNT], (GLsizeiptr)named_bytes,
                        mesh->named->values);
    resource->revision = mesh->revision;
    resource->topology_revision = mesh->topology_revision;
    resource->is_faceted = mesh->primitive == VR_TRIANGLES && mesh->normals.count > 0 &&
                           vr_mesh_is_flat_in(mesh, VR_ATTRIBUTE_NORMAL);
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

const vr_gl_resource *vr_gl_resources_bind_with_normals(vr_gl_resources *resources, const vr_mesh *mesh)
{
    if (mesh->primitive != VR_TRIANGLES || mesh->normals.count > 0)
        return vr_gl_resources_bind_mesh(resources, mesh);
    vr_mesh flat = {
        .id = variant_id(mesh->id, 1), .revision = mesh->revision, .topology_revision = mesh->revision};
    const vr_gl_resource *resource = find_or_add(resources, flat.id);
    bool is_current = resource && resource->vertex_array && resource->revision == mesh->revision;
    resource = is_current || vr_mesh_with_face_normals(mesh, &flat)
                   ? vr_gl_resources_bind_mesh(resources, &flat)
                   : NULL;
    vr_mesh_free(&flat);
    return resource;
}

static bool upload_image(vr_gl_resource *resource, const vr_image *image, vr_upload upload)
{
    resource->bytes = vr_gl_upload_image(image, upload);
    resource->revision = image->revision;
    resource->has_mipmaps = false;
    return resource->bytes > 0;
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
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, wrapping(texture->repeat_r, texture->mirror_r));
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, texture->nearest_mag ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minifiers[texture->nearest_min][texture->no_mipmaps]);
    if (texture->anisotropy > 1 && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        GLfloat most = 1;
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, vr_min(texture->anisotropy, most));
    }
    return sampler;
}

/* In the active unit. NULL when memory runs out. */
static vr_gl_resource *bind_image(vr_gl_resources *resources, const vr_image *image, vr_upload upload)
{
    vr_gl_resource *resource =
        find_or_add(resources, variant_id(image->id, image->is_generated ? 0 : upload));
    if (!resource)
        return NULL;
    if (!resource->texture)
        glGenTextures(1, &resource->texture);
    glBindTexture(texture_targets[image->kind], resource->texture);
    bool is_current = resource->bytes > 0 && (image->is_generated || resource->revision == image->revision);
    if (!is_current && !upload_image(resource, image, upload))
        return NULL;
    resource->revision -= !is_current && image->is_generated; /* no pass has drawn it yet */
    return resource;
}

bool vr_gl_resources_lack_cube_map(vr_gl_resources *resources, const vr_image *image)
{
    const vr_gl_resource *resource = find_or_add(resources, image->id);
    return image->is_live || !resource || resource->bytes == 0 || resource->revision != image->revision;
}

bool vr_gl_resources_copy_face(vr_gl_resources *resources, const vr_image *image, vr_cube_face face)
{
    vr_gl_resource *resource = bind_image(resources, image, VR_UPLOAD_PLAIN);
    if (!resource)
        return false;
    glCopyTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 0, 0, 0, (GLsizei)image->width,
                        (GLsizei)image->height);
    resource->has_mipmaps = false;
    if (face == VR_CUBE_FACES - 1)
        resource->revision = image->revision;
    return true;
}

bool vr_gl_resources_bind_texture(vr_gl_resources *resources, const vr_texture *texture, GLuint unit,
                                  vr_upload upload)
{
    const size_t settings_at = offsetof(vr_texture, repeat_s);
    uint64_t settings = vr_hash_bytes(0, (const char *)texture + settings_at, sizeof *texture - settings_at);
    vr_map_slot *sampler = vr_map_add(&resources->samplers, settings | 1);
    glActiveTexture(GL_TEXTURE0 + unit);
    vr_gl_resource *resource = sampler ? bind_image(resources, texture->image, upload) : NULL;
    if (!resource)
        return false;
    if (sampler->number == 0)
        sampler->number = make_sampler(texture);
    glBindSampler(unit, (GLuint)sampler->number);
    if (!texture->no_mipmaps && !resource->has_mipmaps) {
        glGenerateMipmap(texture_targets[texture->image->kind]);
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
        if (resources->frame - resource->used_in < VR_IDLE_FRAMES && idle_bytes <= IDLE_BYTES)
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
