/* Decides which vertices a set of polygons needs, and joins them into triangles or lines. */
#pragma once

#include "geom/polygons.h"
#include "geom/tessellate.h"

/* A vertex where a face crosses itself. */
typedef struct vr_blended_vertex {
    uint32_t vertex;
    vr_crossing blend; /* of earlier vertices */
} vr_blended_vertex;

typedef struct vr_topology {
    size_t vertex_count;
    VR_ARRAY(vr_blended_vertex) blended; /* the caller frees it */
    bool depends_on_points; /* a face was tested for concavity, so moving the points may change the triangles
                             */
} vr_topology;

/* Fills the indices and `origin.sources` of the job's mesh, which is empty. Start from all zeroes. */
bool vr_topology_make(vr_topology *topology, vr_mesh_job *job, const vr_polygons *polygons);
