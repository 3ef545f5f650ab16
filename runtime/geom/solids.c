#include "geom/solids.h"

enum { SLICES = 40, STACKS = 20, RING = SLICES + 1 };

/* Bits 0, 1 and 2 of a corner's number say whether its x, y and z are positive. */
static vr_vec3 box_corner(vr_vec3 size, uint32_t corner)
{
    vr_vec3 half = {fabsf(size.x) / 2, fabsf(size.y) / 2, fabsf(size.z) / 2};
    return (vr_vec3){corner & 1U ? half.x : -half.x, corner & 2U ? half.y : -half.y,
                     corner & 4U ? half.z : -half.z};
}

bool vr_mesh_box(vr_mesh_job *job, vr_vec3 size)
{
    static const uint32_t sides[6][4] = {{4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7},
                                         {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}};
    static const vr_vec2 texcoords[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    if (!vr_job_begin(job, VR_TRIANGLES, job->textured ? 24 : 8, 36))
        return false;

    /* The sides share their corners unless each needs texture coordinates of its own. */
    for (uint32_t corner = 0; !job->textured && corner < 8; corner++)
        vr_job_add_vertex(job, box_corner(size, corner), texcoords[0]);
    for (size_t side = 0; side < 6; side++) {
        uint32_t at[4];
        for (size_t i = 0; i < 4; i++) {
            uint32_t corner = sides[side][i];
            at[i] = job->textured ? vr_job_add_vertex(job, box_corner(size, corner), texcoords[i]) : corner;
        }
        vr_mesh_add_quad(job->mesh, at[0], at[1], at[2], at[3]);
    }
    vr_mesh_measure(job->mesh);
    return true;
}

/* A solid of revolution in the making. */
typedef struct lathe {
    vr_mesh_job *job;
    vr_vec2 around[RING]; /* x and z, from the back, anticlockwise as seen from above */
} lathe;

/* A point of the profile, as a distance from the axis and a height. */
typedef struct profile_point {
    vr_vec2 position, normal;
    float t;
} profile_point;

static bool begin_lathe(lathe *self, vr_mesh_job *job, size_t rings)
{
    self->job = job;
    for (int i = 0; i < RING; i++) {
        double angle = 2 * VR_PI * (i % SLICES) / SLICES;
        self->around[i] = (vr_vec2){(float)-sin(angle), (float)-cos(angle)};
    }
    if (!vr_job_begin(job, VR_TRIANGLES, rings * RING, rings * SLICES * 6))
        return false;
    return VR_RESERVE(job->mesh->normals, rings * RING) || vr_out_of_memory(job->log);
}

static uint32_t add_slice_vertex(lathe *self, int slice, profile_point point, vr_vec2 texcoord)
{
    vr_vec2 out = self->around[slice];
    vr_mesh *mesh = self->job->mesh;
    mesh->normals.items[mesh->normals.count++] =
        (vr_vec3){out.x * point.normal.x, point.normal.y, out.y * point.normal.x};
    vr_vec3 position = {out.x * point.position.x, point.position.y, out.y * point.position.x};
    return vr_job_add_vertex(self->job, position, texcoord);
}

/* The profile runs upward. */
static void add_side(lathe *self, const profile_point *profile, size_t count)
{
    vr_mesh *mesh = self->job->mesh;
    for (size_t ring = 0; ring < count; ring++) {
        for (int slice = 0; slice < RING; slice++) {
            vr_vec2 texcoord = {(float)slice / SLICES, profile[ring].t};
            uint32_t here = add_slice_vertex(self, slice, profile[ring], texcoord);
            if (ring == 0 || slice == 0)
                continue;
            if (profile[ring - 1].position.x > 0)
                vr_mesh_add_triangle(mesh, here - RING - 1, here - RING, here);
            if (profile[ring].position.x > 0)
                vr_mesh_add_triangle(mesh, here - RING - 1, here, here - 1);
        }
    }
}

/* `up` is 1 for a top and -1 for a bottom. */
static void add_cap(lathe *self, float radius, float height, float up)
{
    profile_point rim = {.position = {radius, up * height / 2}, .normal = {0, up}};
    uint32_t first = (uint32_t)self->job->mesh->positions.count;
    for (int slice = 0; slice < SLICES; slice++) {
        vr_vec2 out = self->around[slice];
        uint32_t here = add_slice_vertex(self, slice, rim, (vr_vec2){(1 + out.x) / 2, (1 - up * out.y) / 2});
        if (slice >= 2)
            vr_mesh_add_triangle(self->job->mesh, first, up > 0 ? here - 1 : here, up > 0 ? here : here - 1);
    }
}

bool vr_mesh_sphere(vr_mesh_job *job, float radius)
{
    lathe self;
    if (!begin_lathe(&self, job, STACKS + 1))
        return false;
    profile_point profile[STACKS + 1];
    for (int i = 0; i <= STACKS; i++) {
        double angle = VR_PI * i / STACKS;
        vr_vec2 normal = {i == STACKS ? 0 : (float)sin(angle), (float)-cos(angle)};
        vr_vec2 position = {normal.x * fabsf(radius), normal.y * fabsf(radius)};
        profile[i] = (profile_point){position, normal, (float)i / STACKS};
    }
    add_side(&self, profile, STACKS + 1);
    vr_mesh_measure(job->mesh);
    return true;
}

static bool mesh_frustum(vr_mesh_job *job, float radius, float top_radius, float height, vr_solid_parts parts)
{
    /* A cone's side is cut into bands, since normals and textures shear across a single one. */
    enum { CONE_RINGS = 5 };
    static const float cone_levels[CONE_RINGS] = {0, 0.5f, 0.75f, 0.9f, 1};
    size_t rings = top_radius < radius ? CONE_RINGS : 2;
    lathe self;
    if (!begin_lathe(&self, job, rings + 2))
        return false;

    vr_vec3 slope = vr_unit((vr_vec3){height, radius - top_radius, 0});
    profile_point profile[CONE_RINGS];
    for (size_t i = 0; i < rings; i++) {
        float t = rings == 2 ? (float)i : cone_levels[i];
        profile[i] =
            (profile_point){{vr_lerp(radius, top_radius, t), (t - 0.5f) * height}, {slope.x, slope.y}, t};
    }
    if (parts.side)
        add_side(&self, profile, rings);
    if (parts.top)
        add_cap(&self, top_radius, height, 1);
    if (parts.bottom)
        add_cap(&self, radius, height, -1);
    vr_mesh_measure(job->mesh);
    return true;
}

bool vr_mesh_cone(vr_mesh_job *job, float radius, float height, vr_solid_parts parts)
{
    parts.top = false;
    return mesh_frustum(job, fabsf(radius), 0, fabsf(height), parts);
}

bool vr_mesh_cylinder(vr_mesh_job *job, float radius, float height, vr_solid_parts parts)
{
    return mesh_frustum(job, fabsf(radius), fabsf(radius), fabsf(height), parts);
}
