/* The meshes, images and samplers that a renderer keeps in its context. */
#pragma once

#include "draw/gl/driver.h"
#include "draw/gl/shaders.h"

/* A mesh or an image. */
typedef struct vr_gl_resource {
    uint64_t id, used_in;
    size_t bytes;
    uint32_t revision, topology_revision;
    GLuint vertex_array, vertex_buffer, index_buffer, texture;
    size_t vertex_bytes;
    bool is_faceted; /* each triangle has one normal */
    bool has_mipmaps;
} vr_gl_resource;

/* All zeroes is an empty one. */
typedef struct vr_gl_resources {
    VR_ARRAY(vr_gl_resource) items;
    vr_map places;   /* by id */
    vr_map samplers; /* by their settings */
    uint64_t frame;
} vr_gl_resources;

/* Uploads it if need be, and binds its vertex array. The result lasts until the next call. NULL when
 * memory runs out. */
const vr_gl_resource *vr_gl_resources_bind_mesh(vr_gl_resources *resources, const vr_mesh *mesh);
/* The same for a texture that has an image. An image is kept twice if it is also wanted premultiplied. */
bool vr_gl_resources_bind_texture(vr_gl_resources *resources, const vr_texture *texture, GLuint unit,
                                  bool premultiplied);
/* Unbinds every kind of texture, and the sampler, from the unit. */
void vr_gl_unbind_unit(GLuint unit);
/* Drops what has long been unused. */
void vr_gl_resources_end_frame(vr_gl_resources *resources);
/* Deletes the objects in the context, and then the memory that is ours. */
void vr_gl_resources_delete_objects(vr_gl_resources *resources);
void vr_gl_resources_free(vr_gl_resources *resources);
