/* The shapes of the Geometry2D component, in the plane z = 0 and facing +z. The round ones are outlines. */
#pragma once

#include "geom/job.h"

/* Anticlockwise from `start` to `end`; a whole circle if they are equal. */
typedef struct vr_arc {
    float radius, start, end;
} vr_arc;

bool vr_mesh_rectangle(vr_mesh_job *job, vr_vec2 size);
bool vr_mesh_arc(vr_mesh_job *job, vr_arc arc);
/* Filled, and closed through the centre or else by a chord. */
bool vr_mesh_sector(vr_mesh_job *job, vr_arc arc, bool through_centre);
bool vr_mesh_ring(vr_mesh_job *job, float inner_radius, float outer_radius);
/* Separate triangles, one polyline, or points. */
bool vr_mesh_shape_2d(vr_mesh_job *job, vr_primitive primitive, const vr_vec2 *points, size_t count);
