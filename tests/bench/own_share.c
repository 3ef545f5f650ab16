/* own_share FILE TICKS: the median time that vobroute's own code takes for a frame, with no OpenGL: the tick,
 * the draw list, and each pass's queue with its triangles. */
#include "api/world.h"
#include "draw/queue/render_queue.h"
#include "geom/flat/outline.h"

#include <stdio.h>
#include <time.h>

enum { MOST_TICKS = 600 };

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The renderer gathers the glyphs of small texts into one mesh. */
static bool gather_labels(const vr_render_queue *queue, vr_mesh *labels)
{
    vr_mesh_reset(labels);
    for (size_t i = 0; i < queue->entries.count; i++) {
        const vr_draw_item *item = &queue->list->items.items[queue->entries.items[i].item];
        if (queue->batches.items[queue->entries.items[i].batch].mesh == &queue->labels &&
            !vr_glyph_run_add_coarse(vr_mesh_glyph_run(item->mesh), &item->matrix, labels))
            return false;
    }
    return true;
}

static bool prepare_frame(vr_world *world, double time, vr_render_queue *queue, vr_mesh *labels)
{
    const vr_frame *frame = vr_world_tick(world, time) == VR_OK
                                ? vr_scene_frame(world->graph->scene, (vr_frame_options){0})
                                : NULL;
    for (size_t i = 0; frame && i < frame->passes.count; i++)
        if (frame->passes.items[i].items.count > 0 &&
            !(vr_render_queue_build(queue, frame->list, &frame->passes.items[i]) &&
              gather_labels(queue, labels)))
            return false;
    return frame != NULL;
}

int main(int count, char **arguments)
{
    size_t ticks = count == 3 ? vr_min_size(strtoul(arguments[2], NULL, 10), MOST_TICKS) : 0;
    vr_world *world = vr_world_create(NULL);
    vr_render_queue queue = {0};
    vr_mesh labels = {0};
    double times[MOST_TICKS];
    bool ok = ticks > 0 && world && vr_world_load_file(world, arguments[1]) == VR_OK;
    for (size_t tick = 0; ok && tick < ticks; tick++) {
        double start = now_ms();
        ok = prepare_frame(world, VR_EPOCH + (double)tick / 60, &queue, &labels);
        times[tick] = now_ms() - start;
    }
    if (ok) {
        qsort(times, ticks, sizeof *times, by_size);
        printf("{\"own_ms\": %.4g}\n", times[ticks / 2]);
    } else {
        fputs("usage: own_share FILE TICKS, with a scene that plays\n", stderr);
    }
    vr_mesh_free(&labels);
    vr_render_queue_free(&queue);
    vr_world_free(world);
    return !ok;
}
