#include "geom/creases.h"

#include <string.h>

/* Where more faces meet at a point, an even sample of them stands for all. */
enum { MOST_NEIGHBOURS = 64, RECENT_NORMALS = 8 };

/* A face's corner at a creased point. */
typedef struct meeting {
    uint32_t corner, face;
} meeting;

/* A direction in one register. The fourth number is 1 for a face that counts, and 0 with all the others for
 * one that has no area or a bad corner. */
typedef float direction __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));

typedef struct creaser {
    const vr_polygons *polygons;
    vr_creased_normals *normals;
    VR_ARRAY(direction) face_normals;
    direction *sums;     /* by point */
    uint8_t *is_creased; /* by point */
    uint32_t *ends;      /* by point: where its meetings stop */
    meeting *meetings;
} creaser;

static vr_vec3 vector_of(direction d)
{
    return (vr_vec3){d[0], d[1], d[2]};
}

static direction unit_normal(vr_vec3 n, float sign)
{
    float square = vr_dot(n, n);
    if (!(square > 1e-30f && square < 1e30f)) {
        /* The square of a tiny face's area is too small for a float. */
        n = vr_scale(n, 1 / (fabsf(n.x) + fabsf(n.y) + fabsf(n.z)));
        square = vr_dot(n, n);
        if (!(square > 0 && square < 2))
            return (direction){0};
    }
    float rate = sign / sqrtf(square);
    return (direction){n.x * rate, n.y * rate, n.z * rate, 1};
}

static bool average_at_points(creaser *self)
{
    const vr_polygons polygons = *self->polygons;
    float sign = polygons.clockwise ? -1 : 1;
    direction *sums = self->sums;
    for (vr_face face = {0}; vr_next_face(&polygons, &face);) {
        direction normal =
            face.is_sound ? unit_normal(vr_face_normal(&polygons, &face), sign) : (direction){0};
        if (!VR_PUSH(self->face_normals, normal))
            return false;
        for (size_t i = face.first; face.is_sound && i < face.first + face.count; i++)
            sums[polygons.corners.items[i]] += normal;
    }
    for (size_t i = 0; i < polygons.point_count; i++)
        self->normals->vectors.items[i] = vr_unit(vector_of(sums[i]));
    return true;
}

/* Faces that all lie within half the crease angle of their average are all smooth with each other. */
static bool mark_creased_points(const creaser *self)
{
    float least = vr_max(cosf(vr_min(self->polygons->crease_angle, VR_PI_F) / 2), 0.01f);
    const vr_vec3 *averages = self->normals->vectors.items;
    const direction *normal = self->face_normals.items;
    const vr_indices corners = self->polygons->corners;
    bool any = false;
    for (size_t i = 0; i < corners.count; i++, normal++) {
        direction own = *normal;
        for (; i < corners.count && corners.items[i] != -1; i++)
            if (own[3] > 0 && vr_dot(vector_of(own), averages[corners.items[i]]) < least)
                self->is_creased[corners.items[i]] = any = true;
    }
    return any;
}

/* Counts the meetings into `ends` while there is no room for them, and files them once there is. */
static void visit_meetings(const creaser *self)
{
    const vr_indices corners = self->polygons->corners;
    uint32_t face = 0;
    for (uint32_t i = 0; i < corners.count; i++) {
        size_t point = (size_t)corners.items[i];
        face += corners.items[i] == -1;
        if (point >= self->polygons->point_count || !self->is_creased[point] ||
            self->face_normals.items[face][3] == 0)
            continue;
        uint32_t slot = self->ends[point]++;
        if (self->meetings)
            self->meetings[slot] = (meeting){i, face};
    }
}

static bool gather_meetings(creaser *self)
{
    self->ends = calloc(self->polygons->point_count, sizeof *self->ends);
    if (!self->ends)
        return false;
    visit_meetings(self);
    uint32_t total = 0;
    for (size_t point = 0; point < self->polygons->point_count; point++) {
        uint32_t count = self->ends[point];
        self->ends[point] = total;
        total += count;
    }
    self->meetings = calloc((size_t)total + 1, sizeof *self->meetings);
    if (!self->meetings)
        return false;
    visit_meetings(self);
    return true;
}

static vr_vec3 blend_with_neighbours(const creaser *self, vr_vec3 own, const meeting *meetings, size_t count,
                                     float least)
{
    vr_vec3 sum = {0, 0, 0};
    size_t stride = (count + MOST_NEIGHBOURS - 1) / MOST_NEIGHBOURS;
    for (size_t i = 0; i < count; i += stride) {
        vr_vec3 other = vector_of(self->face_normals.items[meetings[i].face]);
        if (vr_dot(own, other) >= least)
            sum = vr_add(sum, other);
    }
    return vr_dot(sum, own) > 1e-3f ? vr_unit(sum) : own;
}

static bool is_same(vr_vec3 a, vr_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool split_point(creaser *self, size_t point, const meeting *meetings, size_t count, float least)
{
    vr_creased_normals *normals = self->normals;
    size_t first_new = normals->vectors.count;
    for (size_t i = 0; i < count; i++) {
        vr_vec3 own = vector_of(self->face_normals.items[meetings[i].face]);
        vr_vec3 normal = blend_with_neighbours(self, own, meetings, count, least);
        if (i == 0)
            normals->vectors.items[point] = normal;
        if (is_same(normal, normals->vectors.items[point]))
            continue;
        size_t slot =
            normals->vectors.count - vr_min_size(normals->vectors.count - first_new, RECENT_NORMALS);
        while (slot < normals->vectors.count && !is_same(normal, normals->vectors.items[slot]))
            slot++;
        if (slot == normals->vectors.count && !VR_PUSH(normals->vectors, normal))
            return false;
        normals->index.items[meetings[i].corner] = (int32_t)slot;
        normals->creases = vr_hash_number(normals->creases, (uint64_t)slot << 32U | meetings[i].corner);
    }
    return true;
}

static bool split_creased_points(creaser *self)
{
    const vr_polygons *polygons = self->polygons;
    vr_creased_normals *normals = self->normals;
    if (!gather_meetings(self) || !VR_RESIZE(normals->index, polygons->corners.count))
        return false;
    memcpy(normals->index.items, polygons->corners.items, polygons->corners.count * sizeof(int32_t));

    /* Faces that lie back to back never blend: their normals would cancel. */
    float least = vr_max(cosf(vr_min(polygons->crease_angle, VR_PI_F)) - 1e-6f, -0.999f);
    uint32_t first = 0;
    for (size_t point = 0; point < polygons->point_count; point++) {
        if (self->is_creased[point] &&
            !split_point(self, point, self->meetings + first, self->ends[point] - first, least))
            return false;
        first = self->ends[point];
    }
    if (normals->vectors.count == polygons->point_count)
        VR_FREE(normals->index);
    return true;
}

bool vr_creased_normals_make(vr_creased_normals *normals, const vr_polygons *polygons)
{
    if (polygons->point_count == 0)
        return true;
    creaser self = {.polygons = polygons,
                    .normals = normals,
                    .sums = calloc(polygons->point_count, sizeof(direction)),
                    .is_creased = calloc(polygons->point_count, 1)};
    bool ok = self.sums && self.is_creased && VR_RESIZE(normals->vectors, polygons->point_count) &&
              VR_RESERVE(self.face_normals, polygons->corners.count / 4 + 1) && average_at_points(&self) &&
              (!mark_creased_points(&self) || split_creased_points(&self));
    free(self.sums);
    VR_FREE(self.face_normals);
    free(self.is_creased);
    free(self.ends);
    free(self.meetings);
    return ok;
}

void vr_creased_normals_free(vr_creased_normals *normals)
{
    VR_FREE(normals->vectors);
    VR_FREE(normals->index);
}
