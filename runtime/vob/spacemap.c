#include "vob/spacemap.h"

/* VobConcat can double a map's cost at each step, so there has to be an end. It also bounds the recursion. */
enum { MOST_COST = 512, KEPT_COST = 160, KEPT_RATE_COST = 96, MOST_TERMS = 16, EDGES_PER_RADIUS = 16 };

static uint32_t map_cost(const vr_spacemap *map)
{
    return map->distortion ? map->distortion->cost : 0;
}

static float step_of(const vr_spacemap *map)
{
    if (!map->distortion)
        return INFINITY;
    const vr_axes *b = &map->matrix.basis;
    float stretch = vr_max(vr_quad_dot(b->x, b->x), vr_max(vr_quad_dot(b->y, b->y), vr_quad_dot(b->z, b->z)));
    return map->distortion->step / sqrtf(stretch);
}

/* How a fisheye moves a point: to the center plus `gain` times `offset`. */
typedef struct refraction {
    vr_quad offset;
    float gain, distance;
    float slope; /* of the gain, by distance */
} refraction;

static refraction refract(vr_quad fisheye, vr_quad point)
{
    vr_quad offset = {point[0] - fisheye[0], point[1] - fisheye[1], 0, 0};
    float distance = sqrtf(vr_quad_dot(offset, offset));
    float radius = fisheye[2];
    if (!(distance < radius))
        return (refraction){offset, 1, distance, 0};
    float power = vr_max(1e-6f, fisheye[3]);
    float divisor = (power - 1) * (distance / radius) + 1;
    float gain = power / divisor;
    return (refraction){offset, gain, distance, -gain * (power - 1) / (divisor * radius)};
}

vr_quad vr_distortion_apply(const vr_distortion *distortion, vr_quad point)
{
    if (distortion->kind == VR_DISTORTION_FISHEYE) {
        refraction moved = refract(distortion->numbers, point);
        return vr_spacemap_apply(&distortion->a, point + moved.offset * (moved.gain - 1));
    }
    vr_quad second = vr_spacemap_apply(&distortion->b, point);
    if (distortion->kind == VR_DISTORTION_CHAIN)
        return vr_spacemap_apply(&distortion->a, second);
    return vr_spacemap_apply(&distortion->a, point) * distortion->numbers[0] +
           second * distortion->numbers[1];
}

vr_quad vr_spacemap_apply(const vr_spacemap *map, vr_quad point)
{
    point = vr_affine_apply(&map->matrix, point);
    return map->distortion ? vr_distortion_apply(map->distortion, point) : point;
}

static vr_quad refract_direction(const refraction *at, vr_quad direction)
{
    vr_quad gains = {at->gain, at->gain, 1, 0};
    float outwards = at->distance > 0 ? vr_quad_dot(at->offset, direction) / at->distance : 0;
    return direction * gains + at->offset * (at->slope * outwards);
}

/* Carries a point and three directions at it through the map. */
static void carry(const vr_spacemap *map, vr_affine *frame)
{
    for (;;) {
        *frame = vr_affine_mul(&map->matrix, frame);
        const vr_distortion *distortion = map->distortion;
        if (!distortion)
            return;
        if (distortion->kind == VR_DISTORTION_FISHEYE) {
            refraction at = refract(distortion->numbers, frame->origin);
            frame->basis =
                (vr_axes){refract_direction(&at, frame->basis.x), refract_direction(&at, frame->basis.y),
                          refract_direction(&at, frame->basis.z)};
            frame->origin += at.offset * (at.gain - 1);
        } else if (distortion->kind == VR_DISTORTION_CHAIN) {
            carry(&distortion->b, frame);
        } else {
            vr_affine second = *frame;
            carry(&distortion->a, frame);
            carry(&distortion->b, &second);
            *frame = vr_affine_sum(frame, distortion->numbers[0], &second, distortion->numbers[1]);
            return;
        }
        map = &distortion->a;
    }
}

vr_affine vr_spacemap_tangent(const vr_spacemap *map)
{
    if (!map->distortion)
        return map->matrix;
    vr_affine frame = VR_UNIT_AFFINE;
    carry(map, &frame);
    return frame;
}

static bool is_near(vr_quad a, vr_quad b)
{
    vr_quad apart = a - b;
    return vr_quad_dot(apart, apart) <= 1e-12f * (1 + vr_quad_dot(a, a));
}

bool vr_spacemap_equal(const vr_spacemap *a, const vr_spacemap *b)
{
    const vr_affine *m = &a->matrix;
    const vr_affine *n = &b->matrix;
    if (!is_near(m->origin, n->origin) || !is_near(m->basis.x, n->basis.x) ||
        !is_near(m->basis.y, n->basis.y) || !is_near(m->basis.z, n->basis.z))
        return false;
    const vr_distortion *p = a->distortion;
    const vr_distortion *q = b->distortion;
    return p == q || (p && q && p->kind == q->kind && is_near(p->numbers, q->numbers) &&
                      vr_spacemap_equal(&p->a, &q->a) && vr_spacemap_equal(&p->b, &q->b));
}

bool vr_spacemap_invert(const vr_spacemap *map, vr_affine *inverse)
{
    vr_mat4 matrix = vr_affine_mat4(&map->matrix);
    vr_mat4 inverted;
    if (map->distortion || !vr_mat4_invert(&matrix, &inverted))
        return false;
    *inverse = vr_affine_of(&inverted);
    return true;
}

static vr_spacemap distorted_map(vr_distortion_kind kind, const vr_spacemap *a, const vr_spacemap *b,
                                 vr_quad numbers, vr_distortion *room)
{
    uint32_t cost = 1 + map_cost(a) + map_cost(b);
    *room = (vr_distortion){*a, *b, numbers, kind, cost, vr_min(step_of(a), step_of(b))};
    if (cost <= MOST_COST && vr_spacemap_is_finite(a) && vr_spacemap_is_finite(b) &&
        vr_all_finite(vr_quad_non_finite(numbers)))
        return (vr_spacemap){VR_UNIT_AFFINE, room};
    /* It stays distorted, so that whether a map is distorted never depends on its numbers. */
    *room = (vr_distortion){VR_NO_SPACEMAP, VR_NO_SPACEMAP, {0, 0, 0, 0}, VR_DISTORTION_SUM, 1, INFINITY};
    return (vr_spacemap){VR_NO_AFFINE, room};
}

vr_spacemap vr_spacemap_fisheye(const vr_spacemap *outer, vr_quad fisheye, vr_distortion *room)
{
    vr_spacemap map =
        distorted_map(VR_DISTORTION_FISHEYE, outer, &(vr_spacemap){VR_UNIT_AFFINE, NULL}, fisheye, room);
    if (fisheye[2] > 0)
        room->step = vr_min(room->step, fisheye[2] / EDGES_PER_RADIUS);
    return map;
}

vr_spacemap vr_spacemap_chain(const vr_spacemap *outer, const vr_spacemap *inner, vr_distortion *room)
{
    if (!inner->distortion)
        return (vr_spacemap){vr_affine_mul(&outer->matrix, &inner->matrix), outer->distortion};
    return distorted_map(VR_DISTORTION_CHAIN, outer, inner, (vr_quad){0, 0, 0, 0}, room);
}

vr_spacemap vr_spacemap_sum(const vr_spacemap *a, float a_weight, const vr_spacemap *b, float b_weight,
                            vr_distortion *room)
{
    if (!a->distortion && !b->distortion)
        return (vr_spacemap){vr_affine_sum(&a->matrix, a_weight, &b->matrix, b_weight), NULL};
    return distorted_map(VR_DISTORTION_SUM, a, b, (vr_quad){a_weight, b_weight, 0, 0}, room);
}

/* A map as a weighted sum of maps that are no sums. */
typedef struct terms {
    vr_affine straight;
    vr_spacemap maps[MOST_TERMS];
    float weights[MOST_TERMS];
    size_t count;
} terms;

static void straighten(terms *sum, const vr_spacemap *map, float weight)
{
    vr_affine tangent = vr_spacemap_tangent(map);
    sum->straight = vr_affine_sum(&sum->straight, 1, &tangent, weight);
}

static void straighten_lightest(terms *sum)
{
    size_t lightest = 0;
    for (size_t i = 1; i < sum->count; i++)
        if (fabsf(sum->weights[i]) < fabsf(sum->weights[lightest]))
            lightest = i;
    straighten(sum, &sum->maps[lightest], sum->weights[lightest]);
    sum->count--;
    sum->maps[lightest] = sum->maps[sum->count];
    sum->weights[lightest] = sum->weights[sum->count];
}

static void gather_terms(terms *sum, const vr_spacemap *map, float weight)
{
    const vr_distortion *distortion = map->distortion;
    if (!distortion) {
        straighten(sum, map, weight);
        return;
    }
    if (distortion->kind == VR_DISTORTION_SUM) {
        vr_spacemap part = {vr_affine_mul(&distortion->a.matrix, &map->matrix), distortion->a.distortion};
        gather_terms(sum, &part, weight * distortion->numbers[0]);
        part = (vr_spacemap){vr_affine_mul(&distortion->b.matrix, &map->matrix), distortion->b.distortion};
        gather_terms(sum, &part, weight * distortion->numbers[1]);
        return;
    }
    for (size_t i = 0; i < sum->count; i++) {
        if (vr_spacemap_equal(&sum->maps[i], map)) {
            sum->weights[i] += weight;
            return;
        }
    }
    if (sum->count == MOST_TERMS)
        straighten_lightest(sum);
    sum->maps[sum->count] = *map;
    sum->weights[sum->count++] = weight;
}

static uint32_t cost_of_terms(const terms *sum)
{
    uint32_t cost = 0;
    for (size_t i = 0; i < sum->count; i++)
        cost += 1 + map_cost(&sum->maps[i]);
    return cost;
}

static bool copy_distortions(vr_spacemap *map, vr_arena *arena)
{
    if (!map->distortion)
        return true;
    vr_distortion *copy = vr_arena_take(arena, sizeof *copy);
    if (!copy)
        return false;
    *copy = *map->distortion;
    map->distortion = copy;
    return copy_distortions(&copy->a, arena) && copy_distortions(&copy->b, arena);
}

bool vr_spacemap_keep(vr_spacemap *map, vr_arena *arena)
{
    if (!map->distortion)
        return true;
    if (!vr_spacemap_is_finite(map)) {
        *map = VR_NO_SPACEMAP;
        return true;
    }
    terms sum = {.count = 0};
    gather_terms(&sum, map, 1);
    while (cost_of_terms(&sum) > KEPT_COST)
        straighten_lightest(&sum);

    *map = (vr_spacemap){sum.straight, NULL};
    for (size_t i = 0; i < sum.count; i++) {
        vr_distortion *room = vr_arena_take(arena, sizeof *room);
        if (!room || !copy_distortions(&sum.maps[i], arena))
            return false;
        *map = vr_spacemap_sum(map, 1, &sum.maps[i], sum.weights[i], room);
    }
    return true;
}

bool vr_spacemap_rate(const vr_spacemap *before, const vr_spacemap *after, float scale, vr_arena *arena,
                      vr_spacemap *rate)
{
    uint32_t cost = map_cost(before) + map_cost(after);
    if (cost == 0 || cost > KEPT_RATE_COST || vr_spacemap_equal(before, after)) {
        vr_affine first = vr_spacemap_tangent(before);
        vr_affine last = vr_spacemap_tangent(after);
        vr_affine change = vr_affine_sum(&last, 1, &first, -1);
        *rate = (vr_spacemap){vr_affine_sum(&change, scale, &change, 0), NULL};
    } else {
        vr_distortion *room = vr_arena_take(arena, sizeof *room);
        if (!room)
            return false;
        *rate = distorted_map(VR_DISTORTION_RATE, after, before, (vr_quad){scale, -scale, 0, 0}, room);
    }
    if (!vr_spacemap_is_finite(rate))
        *rate = (vr_spacemap){.distortion = NULL};
    return true;
}
