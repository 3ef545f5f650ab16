#include "geom/topology.h"

#include <string.h>

/* How many of a point's vertices are searched for an equal one, which keeps the time linear. */
enum { RECENT_VERTICES = 16 };

typedef struct joiner {
    vr_topology *topology;
    vr_mesh_job *job;
    const vr_polygons *polygons;
    uint32_t *latest;           /* by point: 1 + its newest vertex */
    VR_ARRAY(uint32_t) earlier; /* by vertex: 1 + the one before it at its point */
    VR_ARRAY(uint32_t) ring;    /* the vertices of the current face */
    vr_tessellator tessellator;
} joiner;

/* A face that repeats its first corner at the end does not need to. */
static size_t distinct_corners(const vr_polygons *polygons, const vr_face *face)
{
    const int32_t *corners = polygons->corners.items + face->first;
    bool repeats =
        face->count > 3 && polygons->primitive == VR_TRIANGLES && corners[0] == corners[face->count - 1];
    return face->count - repeats;
}

/* Many files promise convex faces that are not, so the promise is believed only of quadrilaterals. */
static bool may_have_dents(const vr_polygons *polygons, size_t corners)
{
    return polygons->primitive == VR_TRIANGLES && corners > (polygons->convex ? 4 : 3);
}

/* There must be room. */
static inline void join_ring(vr_mesh *mesh, const vr_polygons *polygons, const uint32_t *ring, size_t count)
{
    if (polygons->primitive == VR_LINES) {
        for (size_t i = 1; i < count; i++)
            vr_mesh_add_line(mesh, ring[i - 1], ring[i]);
        return;
    }
    size_t flip = polygons->clockwise;
    for (size_t i = 2; i < count; i++)
        vr_mesh_add_triangle(mesh, ring[0], ring[i - 1 + flip], ring[i - flip]);
}

static bool goes_with_points(const vr_polygons *polygons, const vr_indexed_attribute *attribute)
{
    if (attribute->count == 0)
        return true;
    size_t listed = vr_min_size(attribute->index.count, polygons->corners.count);
    return !attribute->per_face && attribute->count >= polygons->point_count &&
           (listed == 0 ||
            memcmp(attribute->index.items, polygons->corners.items, listed * sizeof(int32_t)) == 0);
}

typedef struct face_statistics {
    size_t indices;
    bool uses_all_points, may_have_dents;
} face_statistics;

static bool measure_faces(const vr_polygons *polygons, face_statistics *found)
{
    uint8_t *used = calloc(polygons->point_count + 1, 1);
    if (!used)
        return false;
    const int32_t *corners = polygons->corners.items;
    const vr_polygons own = *polygons; /* a store to `used` could otherwise change it */
    face_statistics sum = {0};
    for (vr_face face = {0}; vr_next_face(&own, &face);) {
        if (!face.is_sound)
            continue;
        size_t count = distinct_corners(&own, &face);
        sum.indices += own.primitive == VR_LINES ? 2 * (count - 1) : 3 * (count - 2);
        sum.may_have_dents |= may_have_dents(&own, count);
        for (size_t i = face.first; i < face.first + count; i++)
            used[corners[i]] = 1;
    }
    sum.uses_all_points = memchr(used, 0, polygons->point_count) == NULL;
    free(used);
    *found = sum;
    return true;
}

static uint32_t value_for(const vr_polygons *polygons, const vr_indexed_attribute *attribute,
                          const vr_face *face, size_t corner)
{
    if (attribute->count == 0)
        return 0;
    return (uint32_t)vr_min_size((size_t)vr_attribute_index(polygons, attribute, face, corner),
                                 attribute->count - 1);
}

/* Adds it to the mesh and to the ring. */
static bool add_vertex(joiner *self, vr_vertex_source source, uint32_t earlier)
{
    vr_mesh_origin *origin = &self->job->mesh->origin;
    if (origin->sources.count == origin->sources.capacity &&
        !vr_job_allows(self->job, origin->sources.count + 1))
        return false;
    return (VR_PUSH(self->ring, (uint32_t)origin->sources.count) && VR_PUSH(origin->sources, source) &&
            VR_PUSH(self->earlier, earlier)) ||
           vr_out_of_memory(self->job->log);
}

static bool add_corner(joiner *self, const vr_face *face, size_t corner)
{
    const vr_polygons *polygons = self->polygons;
    vr_vertex_source wanted = {.point = (uint32_t)polygons->corners.items[corner],
                               .color = value_for(polygons, &polygons->colors, face, corner),
                               .normal = value_for(polygons, &polygons->normals, face, corner),
                               .texcoord = value_for(polygons, &polygons->texcoords, face, corner)};
    const vr_mesh_origin *origin = &self->job->mesh->origin;
    uint32_t newest = self->latest[wanted.point];
    for (uint32_t at = newest, tries = 0; at > 0 && tries < RECENT_VERTICES; tries++) {
        if (memcmp(&origin->sources.items[at - 1], &wanted, sizeof wanted) == 0)
            return VR_PUSH(self->ring, at - 1) || vr_out_of_memory(self->job->log);
        at = self->earlier.items[at - 1];
    }
    self->latest[wanted.point] = (uint32_t)origin->sources.count + 1;
    return add_vertex(self, wanted, newest);
}

/* Drops the axis that the face looks along most, so that it runs anticlockwise in the other two. */
static vr_vec2 flatten(vr_vec3 p, vr_vec3 normal)
{
    vr_vec3 size = {fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)};
    if (size.z >= size.x && size.z >= size.y)
        return (vr_vec2){normal.z < 0 ? -p.x : p.x, p.y};
    if (size.x >= size.y)
        return (vr_vec2){normal.x < 0 ? -p.y : p.y, p.z};
    return (vr_vec2){normal.y < 0 ? -p.z : p.z, p.x};
}

static bool flatten_face(joiner *self, const vr_face *face)
{
    const vr_polygons *polygons = self->polygons;
    vr_tessellator *tessellator = &self->tessellator;
    size_t count = self->ring.count;
    tessellator->contours.ends.count = 0;
    if (!VR_RESIZE(tessellator->contours.points, count) ||
        !VR_PUSH(tessellator->contours.ends, (uint32_t)count))
        return vr_out_of_memory(self->job->log);
    vr_vec3 normal = vr_face_normal(polygons, face);
    for (size_t i = 0; i < count; i++)
        tessellator->contours.points.items[i] =
            flatten(polygons->points[polygons->corners.items[face->first + i]], normal);
    return true;
}

static bool add_tessellation(joiner *self)
{
    const vr_tessellator *tessellator = &self->tessellator;
    vr_mesh *mesh = self->job->mesh;
    for (size_t i = 0; i < tessellator->crossings.count; i++) {
        vr_blended_vertex made = {(uint32_t)mesh->origin.sources.count, tessellator->crossings.items[i]};
        for (size_t k = 0; k < 4; k++)
            made.blend.from[k] = self->ring.items[made.blend.from[k]];
        if (!add_vertex(self, mesh->origin.sources.items[made.blend.from[0]], 0))
            return false;
        if (!VR_PUSH(self->topology->blended, made))
            return vr_out_of_memory(self->job->log);
    }
    if (!VR_RESERVE(mesh->indices, mesh->indices.count + tessellator->triangles.count))
        return vr_out_of_memory(self->job->log);
    const uint32_t *ring = self->ring.items;
    for (size_t i = 0; i + 3 <= tessellator->triangles.count; i += 3) {
        const uint32_t *at = tessellator->triangles.items + i;
        join_ring(mesh, self->polygons, (uint32_t[]){ring[at[0]], ring[at[1]], ring[at[2]]}, 3);
    }
    return true;
}

static bool add_face(joiner *self, const vr_face *face)
{
    vr_mesh_job *job = self->job;
    size_t count = distinct_corners(self->polygons, face);
    self->ring.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!add_corner(self, face, face->first + i))
            return false;

    if (may_have_dents(self->polygons, count)) {
        if (!flatten_face(self, face))
            return false;
        if (!vr_polygon_is_convex(self->tessellator.contours.points.items, count)) {
            vr_tessellation result = vr_tessellate(&self->tessellator);
            if (result != VR_TOO_TANGLED)
                return result == VR_TESSELLATED ? add_tessellation(self) : vr_out_of_memory(job->log);
            vr_warn(job->log, job->place,
                    "a face is too tangled to triangulate, so it is drawn as if it were "
                    "convex; check that -1 ends each face, or split it");
        }
    }
    size_t most = self->polygons->primitive == VR_LINES ? 2 * (count - 1) : 3 * (count - 2);
    if (!VR_RESERVE(job->mesh->indices, job->mesh->indices.count + most))
        return vr_out_of_memory(job->log);
    join_ring(job->mesh, self->polygons, self->ring.items, count);
    return true;
}

static bool join_with_own_vertices(vr_topology *topology, vr_mesh_job *job, const vr_polygons *polygons)
{
    joiner self = {.topology = topology, .job = job, .polygons = polygons};
    self.latest = calloc(polygons->point_count + 1, sizeof *self.latest);
    if (!self.latest)
        return vr_out_of_memory(job->log);
    bool ok = true;
    for (vr_face face = {0}; ok && vr_next_face(polygons, &face);)
        ok = !face.is_sound || add_face(&self, &face);
    topology->vertex_count = job->mesh->origin.sources.count;
    free(self.latest);
    VR_FREE(self.earlier);
    VR_FREE(self.ring);
    vr_tessellator_free(&self.tessellator);
    return ok;
}

bool vr_topology_make(vr_topology *topology, vr_mesh_job *job, const vr_polygons *polygons)
{
    face_statistics found;
    if (!measure_faces(polygons, &found) || !VR_RESERVE(job->mesh->indices, found.indices))
        return vr_out_of_memory(job->log);
    topology->depends_on_points = found.may_have_dents;
    if (found.may_have_dents || !found.uses_all_points || !goes_with_points(polygons, &polygons->colors) ||
        !goes_with_points(polygons, &polygons->normals) || !goes_with_points(polygons, &polygons->texcoords))
        return join_with_own_vertices(topology, job, polygons);

    topology->vertex_count = polygons->point_count;
    const uint32_t *corners = (const uint32_t *)polygons->corners.items;
    for (vr_face face = {0}; vr_next_face(polygons, &face);)
        if (face.is_sound)
            join_ring(job->mesh, polygons, corners + face.first, distinct_corners(polygons, &face));
    return true;
}
