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
    VR_INPUT_PAINT = VR_INPUT_ROWS + 3,
    VR_INPUT_GLOW,
    VR_INPUT_GLOSS,
    VR_INPUT_OPACITY,
    VR_INPUT_COUNT
} vr_gl_input;

/* A mesh or an image. */
typedef struct vr_stored {
    uint64_t id, used_in;
    size_t bytes;
    uint32_t revision, topology_revision;
    GLuint vertex_array, buffer, texture;
    size_t indices_at;
    bool is_faceted; /* each triangle has one normal */
    bool has_mipmaps;
} vr_stored;

/* All zeroes is an empty one. */
typedef struct vr_store {
    VR_ARRAY(vr_stored) things;
    vr_map places;   /* by id */
    vr_map samplers; /* by their settings */
    uint64_t frame;
} vr_store;

/* Uploads it if need be, and binds its vertex array. The result lasts until the store is next used. NULL when
 * memory runs out. */
const vr_stored *vr_store_bind_mesh(vr_store *store, const vr_mesh *mesh);
/* The same for a texture that has an image. */
bool vr_store_bind_texture(vr_store *store, const vr_texture *texture, GLuint unit);
/* Drops what has long been unused. */
void vr_store_end_frame(vr_store *store);
/* Deletes the objects in the context, and then the store's own memory. */
void vr_store_delete_objects(vr_store *store);
void vr_store_free(vr_store *store);
