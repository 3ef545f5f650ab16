#include "geom/skin.h"

#include "base/maths/lanes.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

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

void vr_skin_deform_portably(const vr_skin *skin, vr_skin_pose pose)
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
        for (size_t end = point + span.point_count; point < end; point++) {
            vr_vec3 p = pose.rest[point];
            vr_half_lanes moved = (x * p.x + y * p.y) + (z * p.z + origin);
            pose.deformed[point] = (vr_vec3){moved[0], moved[1], moved[2]};
        }
    }
}

#if defined(__x86_64__)
/* A matrix is two registers while it is blended; then each half of a register moves one point. */
__attribute__((target("avx2"))) static void deform_with_avx2(const vr_skin *skin, vr_skin_pose pose)
{
    const __m256i first_of_each = _mm256_setr_epi32(0, 0, 0, 0, 3, 3, 3, 3);
    const __m256i one = _mm256_set1_epi32(1);
    const __m256i packed = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 6, 6);
    const vr_bone_weight *weight = skin->weights.items;
    size_t point = 0;
    for (size_t i = 0; i < skin->spans.count; i++) {
        vr_skin_span span = skin->spans.items[i];
        __m256 xy = _mm256_setzero_ps();
        __m256 z_origin = _mm256_setzero_ps();
        for (const vr_bone_weight *end = weight + span.weight_count; weight < end; weight++) {
            const float *bone = pose.bones[weight->bone].m;
            xy += _mm256_loadu_ps(bone) * weight->weight;
            z_origin += _mm256_loadu_ps(bone + 8) * weight->weight;
        }
        __m256 x = _mm256_permute2f128_ps(xy, xy, 0x00);
        __m256 y = _mm256_permute2f128_ps(xy, xy, 0x11);
        __m256 z = _mm256_permute2f128_ps(z_origin, z_origin, 0x00);
        __m256 origin = _mm256_permute2f128_ps(z_origin, z_origin, 0x11) * (pose.directions ? 0.0f : 1.0f);

        /* Each step reads and writes a little of the point after its two. */
        size_t end = point + span.point_count;
        for (; point + 2 < end; point += 2) {
            __m256 two = _mm256_loadu_ps((const float *)&pose.rest[point]);
            __m256 moved =
                (x * _mm256_permutevar8x32_ps(two, first_of_each) +
                 y * _mm256_permutevar8x32_ps(two, _mm256_add_epi32(first_of_each, one))) +
                (z * _mm256_permutevar8x32_ps(two, _mm256_add_epi32(first_of_each, one + one)) + origin);
            _mm256_storeu_ps((float *)&pose.deformed[point], _mm256_permutevar8x32_ps(moved, packed));
        }
        for (; point < end; point++) {
            vr_vec3 p = pose.rest[point];
            __m256 moved = (x * p.x + y * p.y) + (z * p.z + origin);
            pose.deformed[point] = (vr_vec3){moved[0], moved[1], moved[2]};
        }
    }
}
#endif

void vr_skin_deform(const vr_skin *skin, vr_skin_pose pose)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        deform_with_avx2(skin, pose);
        return;
    }
#endif
    vr_skin_deform_portably(skin, pose);
}
