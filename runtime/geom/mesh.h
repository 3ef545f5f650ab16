/* Geometry as renderers and picking take it. All zeroes is an empty mesh. */
#pragma once

#include "base/array.h"
#include "base/maths/maths.h"

typedef enum vr_primitive { VR_TRIANGLES, VR_LINES, VR_POINTS } vr_primitive;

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

typedef struct vr_mesh {
    vr_primitive primitive;
    VR_ARRAY(vr_vec3) positions;
    /* Each of these is empty or as long as `positions`. Triangles without normals are shaded flat. */
    VR_ARRAY(vr_vec3) normals;
    VR_ARRAY(vr_vec4) colors;
    VR_ARRAY(vr_vec2) texcoords;
    VR_ARRAY(float) fog_depths;
    VR_ARRAY(uint32_t) indices; /* all in range; front faces are anticlockwise; empty for points */
    vr_box box;
    bool solid;     /* back faces are not drawn */
    bool has_alpha; /* `colors` came with alpha, which replaces the material's */

    struct vr_glyph_run *glyph_run; /* a Text has this in place of the arrays; see vr_mesh_triangulated */
    vr_mesh_origin origin;

    /* Set by whoever keeps the mesh, for caches: an id is never used again in a world. */
    uint64_t id;
    uint32_t revision;          /* grows with any change */
    uint32_t topology_revision; /* grows unless only positions, normals and the box changed */
} vr_mesh;

/* Empties it but keeps its memory, id and revisions. */
void vr_mesh_reset(vr_mesh *mesh);
void vr_mesh_free(vr_mesh *mesh);
/* Sets the box around the finite positions. */
void vr_mesh_measure(vr_mesh *mesh);
/* The mesh itself, or for a Text one with its triangles, which lasts until the Text's mesh is reset. NULL
 * when memory runs out. */
const vr_mesh *vr_mesh_triangulated(const vr_mesh *mesh);

static inline bool vr_mesh_is_empty(const vr_mesh *mesh)
{
    return mesh->glyph_run ? vr_box_is_empty(mesh->box) : mesh->positions.count == 0;
}
