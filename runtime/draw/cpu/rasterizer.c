/* Records the passes of a frame, and then paints its bands. Both are spread over the jobs. */
#include "draw/cpu/rasterizer.h"

#include "base/parallel.h"
#include "draw/cpu/bands.h"
#include "draw/cpu/recorder.h"

/* A thread is worth starting for so many entries, or so many bands. */
enum { ENTRIES_IN_PART = 2048, BANDS_FOR_JOB = 8 };
enum { MOST_SPAN_BYTES = 16 << 20 };

typedef struct raster_job {
    vr_recorder recorder;
    vr_band_samples samples;
} raster_job;

struct vr_rasterizer {
    vr_render_queue queue;
    vr_display_list list;
    uint32_t targets[VR_MOST_RASTER_TARGETS]; /* their ids */
    size_t target_count, parts_taken;
    atomic_size_t primitives;
    uint8_t *rgba;
    size_t job_count;
    raster_job jobs[];
};

/* A bucket that is being recorded, in as many parts as it is worth. */
typedef struct bucket_work {
    vr_rasterizer *rasterizer;
    const vr_pass *pass;
    const vr_sort_entries *entries;
    vr_write_mask writes;
    size_t first_part;
} bucket_work;

vr_rasterizer *vr_rasterizer_create(size_t jobs)
{
    jobs = vr_max_size(1, vr_min_size(jobs, VR_MOST_JOBS));
    vr_rasterizer *self = calloc(1, sizeof *self + jobs * sizeof *self->jobs);
    if (self)
        self->job_count = jobs;
    return self;
}

static void free_list_parts(vr_display_list *list)
{
    for (size_t i = 0; i < list->parts.count; i++) {
        for (size_t band = 0; band < list->parts.items[i].count; band++)
            VR_FREE(list->parts.items[i].items[band]);
        VR_FREE(list->parts.items[i]);
    }
    VR_FREE(list->parts);
}

void vr_rasterizer_free(vr_rasterizer *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->job_count; i++) {
        vr_recorder_free(&self->jobs[i].recorder);
        VR_FREE(self->jobs[i].samples);
    }
    free_list_parts(&self->list);
    VR_FREE(self->list.passes);
    vr_render_queue_free(&self->queue);
    free(self);
}

static bool take_list_part(vr_rasterizer *self)
{
    vr_display_list *list = &self->list;
    if (self->parts_taken == list->parts.count && !VR_PUSH(list->parts, (vr_list_part){0}))
        return false;
    vr_list_part *part = &list->parts.items[self->parts_taken++];
    while (part->count < list->band_count)
        if (!VR_PUSH(*part, (vr_band){0}))
            return false;
    for (size_t band = 0; band < list->band_count; band++)
        part->items[band].count = 0;
    VR_LAST(list->passes).parts.count++;
    return true;
}

static void record_part(void *user, size_t job, size_t index)
{
    const bucket_work *work = user;
    vr_rasterizer *self = work->rasterizer;
    vr_recorder *recorder = &self->jobs[job].recorder;
    const vr_pass *pass = work->pass;
    size_t first = index * ENTRIES_IN_PART;
    recorder->queue = &self->queue;
    recorder->part = &self->list.parts.items[work->first_part + index];
    recorder->rect = VR_LAST(self->list.passes).rect;
    recorder->centre = (vr_vec2){(float)pass->viewport.left + (float)pass->camera.width / 2,
                                 (float)pass->viewport.top + (float)pass->camera.height / 2};
    recorder->samples = self->list.samples;
    recorder->total = &self->primitives;
    vr_record_entries(recorder, work->entries->items + first,
                      vr_min_size(ENTRIES_IN_PART, work->entries->count - first), work->writes);
}

static bool record_bucket(vr_rasterizer *self, const vr_pass *pass, vr_bucket bucket, vr_write_mask writes)
{
    bucket_work work = {self, pass, &self->queue.buckets[bucket], writes, self->parts_taken};
    size_t count = (work.entries->count + ENTRIES_IN_PART - 1) / ENTRIES_IN_PART;
    for (size_t i = 0; i < count; i++)
        if (!take_list_part(self))
            return false;
    VR_LAST(self->list.passes).has_depth |= count > 0 && (writes & VR_WRITES_DEPTH);
    vr_parallel_for(self->job_count, count, record_part, &work);
    return true;
}

/* VR_MOST_RASTER_TARGETS if there are too many. */
static size_t target_slot(vr_rasterizer *self, uint32_t id)
{
    size_t slot = 0;
    while (slot < self->target_count && self->targets[slot] != id)
        slot++;
    if (slot == self->target_count && slot < VR_MOST_RASTER_TARGETS)
        self->targets[self->target_count++] = id;
    return slot;
}

static int32_t within_side(int64_t place, uint32_t side)
{
    return (int32_t)(place < 0 ? 0 : place < side ? place : side);
}

static vr_raster_pass describe_pass(vr_rasterizer *self, const vr_pass *pass)
{
    const vr_display_list *list = &self->list;
    vr_pixel_rect rect = vr_pass_scissor(pass);
    int64_t left = (int64_t)pass->viewport.left + rect.left, top = (int64_t)pass->viewport.top + rect.top;
    int32_t rows = (int32_t)list->samples;
    vr_raster_pass described = {
        .rect = {within_side(left, list->width), within_side(left + rect.width, list->width),
                 rows * within_side(top, list->height), rows * within_side(top + rect.height, list->height)},
        .target = target_slot(self, pass->target.id),
        .source = pass->copy.mode != VR_NO_COPY ? target_slot(self, pass->copy.source) : 0,
        .copy = pass->copy.mode,
        .weight = vr_color_byte(pass->copy.weight),
        .clears = pass->background && pass->copy.mode == VR_NO_COPY,
        .parts.first = (uint32_t)self->parts_taken};
    if (described.clears) {
        float alpha = 1 - vr_clamp(pass->background->transparency, 0, 1);
        vr_vec3 sky = pass->background->sky_count > 0 ? pass->background->sky_colors[0] : (vr_vec3){0};
        sky = vr_scale(sky, pass->is_premultiplied ? alpha : 1);
        described.background = vr_pixel_of((vr_half_lanes){sky.x, sky.y, sky.z, alpha});
    }
    return described;
}

static vr_raster_result record_pass(vr_rasterizer *self, const vr_draw_list *list, const vr_pass *pass)
{
    if (pass->camera.width == 0 || pass->camera.height == 0)
        return VR_RASTER_DRAWN;
    vr_raster_pass described = describe_pass(self, pass);
    if (described.target == VR_MOST_RASTER_TARGETS || described.source == VR_MOST_RASTER_TARGETS)
        return VR_RASTER_DECLINED;
    if (!VR_PUSH(self->list.passes, described))
        return VR_RASTER_NO_MEMORY;
    if (pass->items.count == 0 || described.copy != VR_NO_COPY)
        return VR_RASTER_DRAWN;
    if (!vr_render_queue_build(&self->queue, list, pass) ||
        !record_bucket(self, pass, VR_OPAQUE_BUCKET, VR_WRITES_BOTH) ||
        !record_bucket(self, pass, VR_VOB_BUCKET, VR_WRITES_DEPTH) ||
        !record_bucket(self, pass, VR_VOB_BUCKET, VR_WRITES_COLOR) ||
        !record_bucket(self, pass, VR_BLENDED_BUCKET, VR_WRITES_COLOR))
        return VR_RASTER_NO_MEMORY;
    for (size_t i = 0; i < self->queue.batches.count; i++)
        VR_LAST(self->list.passes).has_depth |= self->queue.batches.items[i].has_shell;
    bool has_failed = false;
    for (size_t i = 0; i < self->job_count; i++)
        has_failed |= self->jobs[i].recorder.has_failed;
    return has_failed ? VR_RASTER_DECLINED : VR_RASTER_DRAWN;
}

static void begin_list(vr_rasterizer *self, vr_pass_target output)
{
    vr_display_list *list = &self->list;
    list->width = output.width;
    list->height = output.height;
    list->samples = output.samples;
    list->band_count = ((size_t)output.height * output.samples + VR_BAND_ROWS - 1) / VR_BAND_ROWS;
    list->passes.count = self->parts_taken = 0;
    self->primitives = 0;
    self->targets[0] = output.id;
    self->target_count = 1;
    for (size_t i = 0; i < self->job_count; i++) {
        vr_recorder *recorder = &self->jobs[i].recorder;
        recorder->has_failed = false;
        if (recorder->glyphs.bytes > MOST_SPAN_BYTES)
            vr_span_cache_free(&recorder->glyphs);
    }
}

static void paint_one_band(void *user, size_t job, size_t band)
{
    vr_rasterizer *self = user;
    vr_paint_band(&self->list, band, &self->jobs[job].samples, self->rgba);
}

vr_raster_result vr_rasterizer_draw(vr_rasterizer *self, const vr_frame *frame, vr_raster_layout layout,
                                    uint8_t *rgba)
{
    if (!vr_frame_is_plain(frame))
        return VR_RASTER_DECLINED;
    begin_list(self, frame->output);
    self->list.layout = layout;
    for (size_t i = 0; i < frame->passes.count; i++) {
        const vr_pass *pass = &frame->passes.items[i];
        vr_raster_result result = record_pass(self, pass->list ? pass->list : frame->list, pass);
        if (result != VR_RASTER_DRAWN) {
            free_list_parts(&self->list);
            return result;
        }
    }
    size_t jobs = vr_min_size(self->job_count, (self->list.band_count + BANDS_FOR_JOB - 1) / BANDS_FOR_JOB);
    for (size_t i = 0; i < jobs; i++)
        if (!vr_band_samples_fit(&self->jobs[i].samples, self->list.width))
            return VR_RASTER_NO_MEMORY;
    self->rgba = rgba;
    vr_parallel_for(jobs, self->list.band_count, paint_one_band, self);
    return VR_RASTER_DRAWN;
}
