#include "vob/border.h"

#include "vob/scene.h"

#include <string.h>

enum { FROZEN_POINTS = 96 };

/* The borders at both ends, and the fraction between them. */
typedef struct border_pair {
    vr_border ends[2];
    float f;
} border_pair;

/* False if neither end has one of its own. */
static bool find_borders(const vr_vob_plan *plan, uint32_t slot, border_pair *pair)
{
    const uint32_t *systems = plan->steps.items[slot].systems;
    bool has_any = false;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        vr_end own = systems[side] != VR_NONE ? side : vr_other_end(side);
        const vr_vob_scene *scene = plan->scenes[own];
        pair->ends[side] = scene->borders.count > 0 ? scene->borders.items[systems[own]] : (vr_border){0};
        has_any |= pair->ends[side].is_set;
        if (!pair->ends[side].is_set) {
            vr_quad size = vr_vob_plan_size_at(plan, own, slot);
            pair->ends[side].size = vr_scale2((vr_vec2){size[0], size[1]}, size[2]);
        }
    }
    pair->f = has_any ? vr_clamp(vr_vob_plan_fraction(plan, slot), 0, 1) : 0;
    return has_any;
}

vr_vec2 vr_border_center(const vr_vob_plan *plan, uint32_t slot)
{
    border_pair pair;
    return find_borders(plan, slot, &pair) ? vr_lerp2(pair.ends[0].center, pair.ends[1].center, pair.f)
                                           : (vr_vec2){0, 0};
}

vr_vec2 vr_border_size(const vr_vob_plan *plan, uint32_t slot)
{
    border_pair pair;
    return find_borders(plan, slot, &pair) ? vr_lerp2(pair.ends[0].size, pair.ends[1].size, pair.f)
                                           : (vr_vec2){0, 0};
}

static float share_in_rectangle(vr_vec2 size, vr_vec2 line)
{
    float share = fminf(fabsf(size.x / line.x), fabsf(size.y / line.y)) / 2;
    return isfinite(share) ? share : 0;
}

/* To the last place where it leaves. */
static float share_in_border(const vr_border *border, vr_vec2 line)
{
    float farthest = border->count == 0 ? share_in_rectangle(border->size, line) : 0;
    for (size_t i = 0, last = (size_t)border->count - 1; i < border->count; last = i++) {
        vr_vec2 from = vr_sub2(border->points[last], border->center),
                edge = vr_sub2(border->points[i], border->points[last]);
        float across = vr_cross2(line, edge), along_edge = vr_cross2(from, line) / across;
        if (along_edge >= -1e-5f && along_edge <= 1 + 1e-5f)
            farthest = vr_max(farthest, vr_cross2(from, edge) / across);
    }
    return farthest;
}

static float share_in_pair(const border_pair *pair, vr_vec2 line)
{
    if (pair->ends[0].count + pair->ends[1].count == 0)
        return share_in_rectangle(vr_lerp2(pair->ends[0].size, pair->ends[1].size, pair->f), line);
    return vr_lerp(share_in_border(&pair->ends[0], line), share_in_border(&pair->ends[1], line), pair->f);
}

float vr_border_share_inside(const vr_vob_plan *plan, uint32_t slot, vr_vec2 line)
{
    border_pair pair;
    if (find_borders(plan, slot, &pair))
        return share_in_pair(&pair, line);
    vr_quad size = vr_vob_plan_size(plan, slot);
    return size[2] > 0 ? vr_min(share_in_rectangle((vr_vec2){size[0], size[1]}, line), 1) * vr_min(size[2], 1)
                       : 0;
}

bool vr_border_freeze(const vr_vob_plan *plan, uint32_t slot, vr_arena *arena, vr_border *frozen)
{
    border_pair pair;
    *frozen = (vr_border){0};
    if (!find_borders(plan, slot, &pair))
        return true;
    const vr_border *ends = pair.ends;
    *frozen = (vr_border){.is_set = true,
                          .center = vr_lerp2(ends[0].center, ends[1].center, pair.f),
                          .size = vr_lerp2(ends[0].size, ends[1].size, pair.f)};
    if (ends[0].count + ends[1].count == 0)
        return true;
    bool are_alike = ends[0].count == ends[1].count && vr_same2(ends[0].size, ends[1].size);
    for (size_t i = 0; are_alike && i < ends[0].count; i++)
        are_alike = vr_same2(ends[0].points[i], ends[1].points[i]);
    frozen->count = are_alike ? ends[0].count : FROZEN_POINTS;
    vr_vec2 *points = vr_arena_take(arena, frozen->count * sizeof *points);
    for (size_t i = 0; points && i < frozen->count; i++) {
        float angle = 2 * VR_PI_F * (float)i / FROZEN_POINTS;
        vr_vec2 line = {cosf(angle) * (frozen->size.x + 1e-9f), sinf(angle) * (frozen->size.y + 1e-9f)};
        points[i] = are_alike ? ends[0].points[i]
                              : vr_add2(frozen->center, vr_scale2(line, share_in_pair(&pair, line)));
    }
    frozen->points = points;
    return points != NULL;
}
