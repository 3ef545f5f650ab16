/* The meshes, images and samplers that a renderer keeps in its context. */
#pragma once

#include "draw/gl/driver.h"
#include "geom/mesh.h"
#include "scene/appearance.h"

/* The shaders' inputs. Those from VR_INPUT_ROWS on belong to instances. */
typedef enum vr_gl_input {
    VR_INPUT_POSITION,
    VR_INPUT_NORMAL,
    VR_INPUT_COLOR,
    VR_INPUT_TEXCOORD,
    VR_INPUT_FOG_DEPTH,
    VR_INPUT_ROWS,
    VR_INPUT_DIFFUSE = VR_INPUT_ROWS + 3,
    VR_INPUT_EMISSIVE,
    VR_INPUT_SPECULAR,
    VR_INPUT_OPACITY,
    VR_INPUT_COUNT
} vr_gl_input;

/* A mesh or an image. */
typedef struct vr_gl_resource {
    uint64_t id, used_in;
    size_t bytes;
    uint32_t revision, topology_revision;
    GLuint vertex_array, buffer, texture;
    size_t indices_at;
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

/* Uploads it if need be, and binds its vertex array. The result lasts until the store is next used. NULL when
 * memory runs out. */
const vr_gl_resource *vr_gl_resources_bind_mesh(vr_gl_resources *resources, const vr_mesh *mesh);
/* The same for a texture that has an image. */
bool vr_gl_resources_bind_texture(vr_gl_resources *resources, const vr_texture *texture, GLuint unit);
/* Drops what has long been unused. */
void vr_gl_resources_end_frame(vr_gl_resources *resources);
/* Deletes the objects in the context, and then the store's own memory. */
void vr_gl_resources_delete_objects(vr_gl_resources *resources);
void vr_gl_resources_free(vr_gl_resources *resources);
