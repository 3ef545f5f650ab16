#include "geom/skin.h"

#include "base/maths/lanes.h"

static bool same_weights(const vr_bone_weight *a, const vr_bone_weight *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].bone != b[i].bone || a[i].weight != b[i].weight)
            return false;
    return true;
}

/* There must be room. */
static void add_point(vr_skin *skin, const vr_bone_weight *weights, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i].weight;
    vr_bone_weight *own = skin->weights.items + skin->weights.count;
    for (size_t i = 0; i < count; i++)
        own[i] = (vr_bone_weight){.bone = weights[i].bone, .weight = weights[i].weight / vr_max(1, sum)};
    if (sum < 1)
        own[count++] = (vr_bone_weight){.weight = 1 - sum};

    if (skin->spans.count > 0 && VR_LAST(skin->spans).weight_count == count &&
        same_weights(own - count, own, count)) {
        VR_LAST(skin->spans).point_count++;
        return;
    }
    skin->spans.items[skin->spans.count++] = (vr_skin_span){1, (uint32_t)count};
    skin->weights.count += count;
}

bool vr_skin_bind(vr_skin *skin, const vr_bone_weight *weights, size_t count, size_t point_count)
{
    skin->spans.count = skin->weights.count = skin->point_count = 0;
    size_t *ends = calloc(point_count + 1, sizeof *ends);
    vr_bone_weight *sorted = calloc(count + 1, sizeof *sorted);
    bool ok = ends && sorted && VR_RESERVE(skin->spans, point_count) &&
              VR_RESERVE(skin->weights, count + point_count);
    if (ok) {
        for (size_t i = 0; i < count; i++)
            ends[weights[i].point + 1]++;
        for (size_t point = 1; point < point_count; point++)
            ends[point] += ends[point - 1];
        for (size_t i = 0; i < count; i++)
            sorted[ends[weights[i].point]++] = weights[i];
        for (size_t point = 0, first = 0; point < point_count; first = ends[point++])
            add_point(skin, sorted + first, ends[point] - first);
        skin->point_count = point_count;
    }
    free(ends);
    free(sorted);
    return ok;
}

void vr_skin_free(vr_skin *skin)
{
    VR_FREE(skin->spans);
    VR_FREE(skin->weights);
    skin->point_count = 0;
}

void vr_skin_deform(const vr_skin *skin, vr_skin_pose pose)
{
    const vr_bone_weight *weight = skin->weights.items;
    size_t point = 0;
    for (size_t i = 0; i < skin->spans.count; i++) {
        vr_skin_span span = skin->spans.items[i];
        vr_half_lanes x = {0};
        vr_half_lanes y = {0};
        vr_half_lanes z = {0};
        vr_half_lanes origin = {0};
        for (const vr_bone_weight *end = weight + span.weight_count; weight < end; weight++) {
            const vr_half_lanes *bone = (const vr_half_lanes *)pose.bones[weight->bone].m;
            x += bone[0] * weight->weight;
            y += bone[1] * weight->weight;
            z += bone[2] * weight->weight;
            origin += bone[3] * weight->weight;
        }
        origin *= pose.directions ? 0.0f : 1.0f;

        /* A whole column overlaps the next point, so the span's last one is stored by its parts. */
        size_t last = point + span.point_count - 1;
#pragma GCC unroll 4
        for (; point < last; point++) {
            vr_half_lanes p = *(const vr_half_lanes *)&pose.rest[point];
            *(vr_half_lanes *)&pose.deformed[point] = (x * p[0] + y * p[1]) + (z * p[2] + origin);
        }
        vr_vec3 p = pose.rest[point];
        vr_half_lanes moved = (x * p.x + y * p.y) + (z * p.z + origin);
        pose.deformed[point++] = (vr_vec3){moved[0], moved[1], moved[2]};
    }
}
