/* Thins samples out as Douglas and Peucker do a line: a stretch is split at its worst sample until the
 * interpolator's own blend is close enough everywhere. */
#include "nodes/vob/bake/keyframes.h"

#include <string.h>

#define TOLERANCE 0.002f   /* of the whole change in a segment */
#define GRAIN 2e-6f        /* of a value: rounding */
#define WIDEST_TURN 2.0f   /* between two keys, well short of where the shorter arc is in doubt */
enum { COLOUR_KEYS = 16 }; /* a ColorInterpolator goes by hue, and a transition straight through RGB */

typedef struct curve_fit curve_fit;
struct curve_fit {
    vr_baker *baker;
    const vr_bake_segment *segment;
    const float *samples;
    size_t stride, width;
    float tolerance;
    uint32_t longest;
    /* How far the blend from one sample to another misses a third. */
    float (*miss)(const curve_fit *self, uint32_t from, uint32_t to, uint32_t at);
    void (*keep)(const curve_fit *self, uint32_t from, uint32_t to);
    vr_keyframes *curve;
    vr_pose_keyframes *motion;
    const vr_pose *poses;
};

static const float *fit_sample(const curve_fit *self, uint32_t index)
{
    return self->samples + index * self->stride;
}

static float sample_distance(const float *a, const float *b, size_t width)
{
    float most = 0;
    for (size_t i = 0; i < width; i++)
        most = vr_max(most, fabsf(a[i] - b[i]));
    return most;
}

static float tolerance_of(const curve_fit *self)
{
    static const float zero[16] = {0};
    float change = 0;
    for (uint32_t i = 1; i <= self->segment->steps; i++)
        change = vr_max(change, sample_distance(fit_sample(self, 0), fit_sample(self, i), self->width));
    return TOLERANCE * change + GRAIN * (1 + sample_distance(fit_sample(self, 0), zero, self->width));
}

static void add_key(vr_baker *baker, vr_keyframes *curve, float key, const void *value, size_t width)
{
    size_t count = curve->keys.count;
    bool repeats =
        count >= 1 && sample_distance(curve->numbers.items + (count - 1) * width, value, width) == 0;
    if (repeats && curve->keys.items[count - 1] == key)
        return;
    if (repeats && count >= 2 &&
        sample_distance(curve->numbers.items + (count - 2) * width, value, width) == 0)
        curve->keys.items[count - 1] = key;
    else if (vr_bake_check(baker, VR_RESERVE(curve->keys, count + 1) &&
                                      VR_RESIZE(curve->numbers, (count + 1) * width))) {
        memcpy(curve->numbers.items + count * width, value, width * sizeof(float));
        curve->keys.items[curve->keys.count++] = key;
    }
}

/* Keeps the longest first part that splitting leaves, and goes on from its end. */
static void thin_out(const curve_fit *self)
{
    for (uint32_t from = 0, to = self->segment->steps; from < to;) {
        uint32_t end = to - from > self->longest ? from + self->longest : to;
        for (uint32_t worst = end; worst != from;) {
            end = worst;
            worst = from;
            float most = self->tolerance;
            for (uint32_t at = from + 1; at < end; at++) {
                float miss = self->miss(self, from, end, at);
                worst = miss > most ? at : worst;
                most = vr_max(most, miss);
            }
            if (isinf(most))
                worst = (from + end) / 2;
        }
        self->keep(self, from, end);
        from = end;
    }
}

static float miss_of_numbers(const curve_fit *self, uint32_t from, uint32_t to, uint32_t at)
{
    float blend[16];
    for (size_t i = 0; i < self->width; i++)
        blend[i] = vr_lerp(fit_sample(self, from)[i], fit_sample(self, to)[i],
                           (float)(at - from) / (float)(to - from));
    return sample_distance(blend, fit_sample(self, at), self->width);
}

static void keep_numbers(const curve_fit *self, uint32_t from, uint32_t to)
{
    add_key(self->baker, self->curve, vr_bake_segment_key(self->segment, from), fit_sample(self, from),
            self->width);
    add_key(self->baker, self->curve, vr_bake_segment_key(self->segment, to), fit_sample(self, to),
            self->width);
    if (to == self->segment->steps)
        add_key(self->baker, self->curve, self->segment->held, fit_sample(self, to), self->width);
}

void vr_keyframes_fit(vr_baker *baker, vr_keyframes *curve, vr_type type, const vr_bake_segment *segment,
                      const float *samples, size_t stride)
{
    curve_fit self = {.baker = baker,
                      .segment = segment,
                      .samples = samples,
                      .stride = stride,
                      .width = vr_types[type].width,
                      .longest = type == VR_SFColor ? (segment->steps + COLOUR_KEYS - 1) / COLOUR_KEYS
                                                    : segment->steps,
                      .miss = miss_of_numbers,
                      .keep = keep_numbers,
                      .curve = curve};
    self.tolerance = tolerance_of(&self);
    thin_out(&self);
}

/* The elements of a matrix that its translation leaves alone. */
enum { BASIS = 12 };

static vr_rotation slerp(vr_rotation a, vr_rotation b, float f)
{
    return vr_rotation_of(vr_quat_slerp(vr_quat_of(a), vr_quat_of(b), f));
}

static float turn_angle(vr_rotation a, vr_rotation b)
{
    return vr_rotation_of(vr_quat_mul(vr_quat_of(a), vr_quat_inverse(vr_quat_of(b)))).angle;
}

static vr_mat4 blend_poses(const vr_pose *a, const vr_pose *b, float f)
{
    return vr_mat4_of_pose(
        &(vr_pose){.rotation = slerp(a->rotation, b->rotation, f),
                   .scale = vr_lerp3(a->scale, b->scale, f),
                   .scale_orientation = slerp(a->scale_orientation, b->scale_orientation, f)});
}

static float miss_of_pose(const curve_fit *self, uint32_t from, uint32_t to, uint32_t at)
{
    const vr_pose *a = &self->poses[from];
    const vr_pose *b = &self->poses[to];
    if (at == from + 1 && turn_angle(a->rotation, b->rotation) > WIDEST_TURN)
        return INFINITY;
    return sample_distance(blend_poses(a, b, (float)(at - from) / (float)(to - from)).m, fit_sample(self, at),
                           BASIS);
}

static void add_pose(const curve_fit *self, float key, const vr_pose *pose)
{
    add_key(self->baker, &self->motion->rotation, key, &pose->rotation, 4);
    add_key(self->baker, &self->motion->scale, key, &pose->scale, 3);
    add_key(self->baker, &self->motion->scale_orientation, key, &pose->scale_orientation, 4);
}

/* Like matrices can have unlike poses. Between two such samples it steps, where a blend would swing wide. */
static void keep_pose(const curve_fit *self, uint32_t from, uint32_t to)
{
    add_pose(self, vr_bake_segment_key(self->segment, from), &self->poses[from]);
    float gap = sample_distance(fit_sample(self, from), fit_sample(self, to), BASIS);
    if (to == from + 1 && sample_distance(blend_poses(&self->poses[from], &self->poses[to], 0.5f).m,
                                          fit_sample(self, from), BASIS) > gap + self->tolerance)
        add_pose(self, vr_bake_segment_key(self->segment, to), &self->poses[from]);
    add_pose(self, vr_bake_segment_key(self->segment, to), &self->poses[to]);
    if (to == self->segment->steps)
        add_pose(self, self->segment->held, &self->poses[to]);
}

/* What differs from nothing only by rounding becomes nothing, so that it needs no interpolator. */
static vr_pose plain_pose(const vr_mat4 *matrix)
{
    static const vr_rotation none = {{0, 0, 1}, 0};
    vr_pose pose = vr_pose_of_mat4(matrix);
    float grain = 10 * GRAIN * vr_length(pose.scale);
    if (sample_distance(&pose.scale.x, (const float[]){1, 1, 1}, 3) < grain)
        pose.scale = (vr_vec3){1, 1, 1};
    if (pose.rotation.angle < 10 * GRAIN)
        pose.rotation = none;
    vr_pose plain = pose;
    plain.scale_orientation = none;
    return sample_distance(vr_mat4_of_pose(&plain).m, matrix->m, BASIS) <= 2 * grain ? plain : pose;
}

void vr_pose_keyframes_fit(vr_baker *baker, vr_pose_keyframes *motion, const vr_bake_segment *segment,
                           const vr_mat4 *samples)
{
    vr_keyframes_fit(baker, &motion->translation, VR_SFVec3f, segment, samples->m + BASIS, 16);
    vr_pose *poses = malloc((segment->steps + 1) * sizeof *poses);
    if (!vr_bake_check(baker, poses != NULL))
        return;
    for (uint32_t i = 0; i <= segment->steps; i++)
        poses[i] = i > 0 && sample_distance(samples[i].m, samples[i - 1].m, BASIS) == 0
                       ? poses[i - 1]
                       : plain_pose(&samples[i]);
    curve_fit self = {.baker = baker,
                      .segment = segment,
                      .samples = samples->m,
                      .stride = 16,
                      .width = BASIS,
                      .longest = segment->steps,
                      .miss = miss_of_pose,
                      .keep = keep_pose,
                      .motion = motion,
                      .poses = poses};
    self.tolerance = tolerance_of(&self) * 0.5f + 40 * GRAIN * vr_length(poses[0].scale);
    thin_out(&self);
    free(poses);
}

bool vr_pose_samples_are_coarse(const vr_bake_segment *segment, const vr_mat4 *samples)
{
    /* A few bad places are corners or jumps, which no more samples would smooth. */
    enum { MOST_CORNERS = 8 };
    for (size_t first = 0; first <= BASIS; first += BASIS) {
        curve_fit self = {
            .segment = segment, .samples = samples->m + first, .stride = 16, .width = first == 0 ? BASIS : 3};
        float tolerance = tolerance_of(&self);
        size_t corners = 0;
        for (uint32_t at = 1; at < segment->steps; at++)
            corners += miss_of_numbers(&self, at - 1, at + 1, at) > 4 * tolerance;
        if (corners > MOST_CORNERS)
            return true;
    }
    return false;
}

bool vr_keyframes_are_always(const vr_keyframes *curve, vr_type type, const float *value)
{
    size_t width = vr_types[type].width;
    for (size_t i = 0; i < curve->keys.count; i++)
        if (sample_distance(curve->numbers.items + i * width, value, width) > GRAIN)
            return false;
    return true;
}

void vr_keyframes_free(vr_keyframes *curve)
{
    VR_FREE(curve->keys);
    VR_FREE(curve->numbers);
}

void vr_pose_keyframes_free(vr_pose_keyframes *motion)
{
    vr_keyframes_free(&motion->translation);
    vr_keyframes_free(&motion->rotation);
    vr_keyframes_free(&motion->scale);
    vr_keyframes_free(&motion->scale_orientation);
}
