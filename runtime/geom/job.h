/* The arguments common to all mesh builders. A builder replaces the mesh's contents, leaves `solid` to its
 * caller, and returns false after an error. */
#pragma once

#include "base/quota.h"
#include "geom/mesh.h"

typedef struct vr_mesh_job {
    vr_mesh *mesh;
    vr_log *log;
    const vr_quotas *quotas;
    vr_place place;
    bool textured;      /* texture coordinates are wanted */
    bool points_moved;  /* nothing but points and normals has changed since the mesh was built */
    bool kept_topology; /* set by a builder that changed only positions, normals and the box */
} vr_mesh_job;

/* False, after an error, past the limit on vertices. */
bool vr_job_allows(const vr_mesh_job *job, uint64_t vertices);
/* Empties the mesh and makes room for the calls below. */
bool vr_job_begin(vr_mesh_job *job, vr_primitive primitive, size_t vertices, size_t indices);

static inline uint32_t vr_job_add_vertex(vr_mesh_job *job, vr_vec3 position, vr_vec2 texcoord)
{
    vr_mesh *mesh = job->mesh;
    if (job->textured)
        mesh->texcoords.items[mesh->texcoords.count++] = texcoord;
    mesh->positions.items[mesh->positions.count] = position;
    return (uint32_t)mesh->positions.count++;
}

static inline void vr_mesh_add_line(vr_mesh *mesh, uint32_t a, uint32_t b)
{
    mesh->indices.items[mesh->indices.count++] = a;
    mesh->indices.items[mesh->indices.count++] = b;
}

static inline void vr_mesh_add_triangle(vr_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = mesh->indices.items + mesh->indices.count;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    mesh->indices.count += 3;
}

static inline void vr_mesh_add_quad(vr_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    vr_mesh_add_triangle(mesh, a, b, c);
    vr_mesh_add_triangle(mesh, a, c, d);
}
