/* Geometry as renderers and picking take it. All zeroes is an empty mesh. */
#pragma once

#include "base/array.h"
#include "base/maths/maths.h"

typedef enum vr_primitive { VR_TRIANGLES, VR_LINES, VR_POINTS } vr_primitive;

/* What a vertex can have: its name, its array in a mesh, its member of a vr_vertex, and its type, which is
 * made of floats. A new row is stored, counted, blended, warped and uploaded with no other change, and a
 * shader finds it at the location INPUT_name. The attributes that moving points change come first.
 * A first set of texture coordinates with three or four parts is whole in WIDE_TEXCOORD. */
#define VR_ATTRIBUTES(A)                                     \
    A(POSITION, positions, position, vr_vec3)                \
    A(NORMAL, normals, normal, vr_vec3)                      \
    A(COLOR, colors, color, vr_vec4)                         \
    A(TEXCOORD, texcoords, texcoord, vr_vec2)                \
    A(TEXCOORD_1, texcoords_1, texcoord_1, vr_vec4)          \
    A(TEXCOORD_2, texcoords_2, texcoord_2, vr_vec4)          \
    A(TEXCOORD_3, texcoords_3, texcoord_3, vr_vec4)          \
    A(WIDE_TEXCOORD, wide_texcoords, wide_texcoord, vr_vec4) \
    A(FOG_DEPTH, fog_depths, fog_depth, float)

#define VR_ATTRIBUTE_NAME(NAME, array, member, Type) VR_ATTRIBUTE_##NAME,
typedef enum vr_attribute_kind { VR_ATTRIBUTES(VR_ATTRIBUTE_NAME) VR_ATTRIBUTE_COUNT } vr_attribute_kind;

/* The floats in one value of each. */
extern const uint8_t vr_attribute_widths[VR_ATTRIBUTE_COUNT];

/* Any attribute's array. `count` and `capacity` are in values. */
typedef struct __attribute__((may_alias)) vr_attribute {
    float *items;
    size_t count, capacity;
} vr_attribute;

#define VR_ATTRIBUTE_VALUE(NAME, array, member, Type) Type member;
typedef struct vr_vertex {
    VR_ATTRIBUTES(VR_ATTRIBUTE_VALUE)
} vr_vertex;

enum { VR_MOST_NAMED_ATTRIBUTES = 8 };

/* The attributes that a scene gives its own shaders. A vertex has `stride` of the values. */
typedef struct vr_named_attributes {
    size_t count, stride;
    struct {
        uint64_t name;          /* vr_hash_string of it, from 0 */
        uint32_t width, offset; /* in floats */
    } items[VR_MOST_NAMED_ATTRIBUTES];
    float values[];
} vr_named_attributes;

/* The entries of a geometry's lists that one vertex was made from. */
typedef struct vr_vertex_source {
    uint32_t point, color, normal, texcoord;
} vr_vertex_source;

/* What a builder remembers, so that it can follow moving points without building anew. */
typedef struct vr_mesh_origin {
    bool can_follow;
    VR_ARRAY(vr_vertex_source) sources; /* empty where the vertices are the points, in order */
    size_t point_count, normal_count;
    uint64_t creases;
} vr_mesh_origin;

#define VR_ATTRIBUTE_ARRAY(NAME, array, member, Type) VR_ARRAY(Type) array;

typedef struct vr_mesh {
    vr_primitive primitive;
    /* The same arrays, as a list and by name. Each is empty or as long as `positions`. Triangles without
     * normals are shaded flat. */
    union {
        vr_attribute attributes[VR_ATTRIBUTE_COUNT];
        struct {
            VR_ATTRIBUTES(VR_ATTRIBUTE_ARRAY)
        };
    };
    VR_ARRAY(uint32_t) indices; /* all in range; front faces are anticlockwise; empty for points */
    vr_box box;
    vr_vec3 anchor; /* positions and the box count from here, so that they stay exact far from the origin */
    bool solid;     /* back faces are not drawn */
    bool has_alpha; /* `colors` came with alpha, which replaces the material's */

    vr_named_attributes *named; /* or NULL */
    struct vr_outline *outline; /* flat geometry may have this in place of the arrays: geom/flat/outline.h */
    vr_mesh_origin origin;

    /* Set by whoever keeps the mesh, for caches: an id is never used again in a world. */
    uint64_t id;
    uint32_t revision;          /* grows with any change */
    uint32_t topology_revision; /* grows unless only positions, normals and the box changed */
} vr_mesh;

/* Empties it but keeps its memory, id and revisions. */
void vr_mesh_reset(vr_mesh *mesh);
void vr_mesh_free(vr_mesh *mesh);
/* Appends the attributes of the vertex that `like` has. False when memory runs out. */
bool vr_mesh_push_vertex(vr_mesh *mesh, const vr_vertex *vertex, const vr_mesh *like);
/* Replaces `flat` with the triangles of the mesh, each with vertices of its own that have its normal. False
 * when memory runs out. */
bool vr_mesh_with_face_normals(const vr_mesh *mesh, vr_mesh *flat);
/* Sets the box around the finite positions. */
void vr_mesh_measure(vr_mesh *mesh);
/* Whether the attribute is the same, within a thousandth, at all corners of each triangle or line. */
bool vr_mesh_is_flat_in(const vr_mesh *mesh, vr_attribute_kind kind);
/* The mesh itself or, if it has an outline, one with the triangles or lines of that, which lasts until the
 * mesh is reset. NULL when memory runs out. */
const vr_mesh *vr_mesh_triangulated(const vr_mesh *mesh);

static inline size_t vr_attribute_bytes(const vr_mesh *mesh, vr_attribute_kind kind)
{
    return mesh->attributes[kind].count * vr_attribute_widths[kind] * sizeof(float);
}

static inline size_t vr_named_attribute_bytes(const vr_mesh *mesh)
{
    return mesh->named ? mesh->named->stride * mesh->positions.count * sizeof(float) : 0;
}

/* Attributes that the mesh lacks are zeroes. */
static inline vr_vertex vr_mesh_vertex(const vr_mesh *mesh, size_t index)
{
    vr_vertex vertex = {0};
#define VR_ATTRIBUTE_GET(NAME, array, member, Type) \
    if (mesh->array.count > 0)                      \
        vertex.member = mesh->array.items[index];
    VR_ATTRIBUTES(VR_ATTRIBUTE_GET)
    return vertex;
}

/* The matrix of the mesh's positions, given that of its geometry's frame. */
vr_mat4 vr_mesh_matrix(const vr_mesh *mesh, const vr_mat4 *frame);

static inline bool vr_mesh_is_empty(const vr_mesh *mesh)
{
    return mesh->outline ? vr_box_is_empty(mesh->box) : mesh->positions.count == 0;
}
