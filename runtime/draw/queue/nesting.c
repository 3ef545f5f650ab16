#include "draw/queue/nesting.h"

enum { MOST_CONTAINERS = 32 };
#define SLACK 1.05f

static float size_of(const vr_nested_box *of)
{
    const vr_vec3 *axes = of->box.axes;
    return vr_dot(axes[0], axes[0]) + vr_dot(axes[1], axes[1]) + vr_dot(axes[2], axes[2]);
}

static float volume_of(const vr_basis *box)
{
    return vr_dot(box->axes[0], vr_cross(box->axes[1], box->axes[2]));
}

typedef struct container {
    vr_nested_box *of;
    float size;
} container;

/* The largest first. Returns their count. */
static size_t find_containers(vr_nested_box *boxes, size_t count, float smallest,
                              container found[MOST_CONTAINERS])
{
    size_t kept = 0;
    for (vr_nested_box *box = boxes; box < boxes + count; box++) {
        float size = size_of(box);
        if (!box->is_glass || !(size > SLACK * smallest) ||
            (kept == MOST_CONTAINERS && size <= found[kept - 1].size) || !isnormal(volume_of(&box->box)))
            continue;
        kept += kept < MOST_CONTAINERS;
        size_t at = kept - 1;
        for (; at > 0 && found[at - 1].size < size; at--)
            found[at] = found[at - 1];
        found[at] = (container){box, size};
    }
    return kept;
}

static void enclose(container outer, const vr_nested_box *boxes, size_t count)
{
    const vr_basis *frame = &outer.of->box;
    vr_vec3 across[3]; /* each measures 1 from the centre to a side */
    for (size_t i = 0; i < 3; i++)
        across[i] =
            vr_scale(vr_cross(frame->axes[(i + 1) % 3], frame->axes[(i + 2) % 3]), 1 / volume_of(frame));
    float margin = 1e-3f * sqrtf(outer.size);
    for (const vr_nested_box *inner = boxes; inner < boxes + count; inner++) {
        vr_vec3 apart = vr_sub(inner->box.origin, frame->origin);
        size_t axis = 0;
        while (axis < 3 &&
               fabsf(vr_dot(apart, across[axis])) + vr_reach_along(&inner->box, across[axis]) <= SLACK)
            axis++;
        if (axis < 3 || !(SLACK * size_of(inner) < outer.size))
            continue;
        outer.of->near_depth = vr_min(outer.of->near_depth, inner->near_depth - margin);
        outer.of->far_depth = vr_max(outer.of->far_depth, inner->far_depth + margin);
    }
}

void vr_enclose_depths(vr_nested_box *boxes, size_t count)
{
    float smallest = INFINITY;
    for (size_t i = 0; i < count; i++)
        smallest = vr_min(smallest, size_of(&boxes[i]));
    container containers[MOST_CONTAINERS];
    for (size_t i = find_containers(boxes, count, smallest, containers); i-- > 0;)
        enclose(containers[i], boxes, count);
}
