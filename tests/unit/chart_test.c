/* A race of 200 names over 60 years, watched frame by frame. */
#include "base/array.h"
#include "base/buffer.h"
#include "tests/unit/unit.h"
#include "vobroute.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAMES = 200, YEARS = 60, FRAMES = 1800, MOST_SEEN = 100, NAME_SIZE = 24 };

typedef struct sighting {
    char name[NAME_SIZE];
    float box[6];
} sighting;

typedef struct race_frame {
    sighting bars[MOST_SEEN], labels[MOST_SEEN];
    size_t bar_count, label_count;
} race_frame;

static vr_world *open_race(void)
{
    vr_buffer scene = {0};
    vr_buffer_add(&scene,
                  "DEF C VobChart { y \"n\" x \"v\" time \"t\" sort \"descending\" limit 10 data \"t,n,v\n");
    for (int year = 0; year < YEARS; year++)
        for (int i = 0; i < NAMES; i++)
            if (year >= i % 9 && year < YEARS - i % 5)
                vr_buffer_format(&scene, "%d,name %d,%ld\n", 1960 + year, i,
                                 lround(100 * exp(year / 15.0) * (2 + sin(i + year * (i % 7) / 60.0))));
    vr_buffer_add(&scene, "\" }");
    vr_world *world = vr_world_create(NULL);
    assert_int_equal(vr_world_load_memory(world, scene.chars, scene.length, NULL), VR_OK);
    vr_buffer_free(&scene);
    return world;
}

static bool look_for(vr_world *world, vr_node_id chart, const char *name, const char *part, sighting *seen)
{
    snprintf(seen->name, sizeof seen->name, "%s", name);
    return vr_world_get_system_bounds(world, chart, (vr_keys){(const char *[]){name, part}, part ? 2 : 1},
                                      seen->box) == VR_OK;
}

static void watch(vr_world *world, vr_node_id chart, race_frame *frame)
{
    frame->bar_count = frame->label_count = 0;
    for (int i = 0; i < NAMES; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "name %d", i);
        if (!look_for(world, chart, name, NULL, &frame->bars[frame->bar_count]))
            continue;
        frame->bar_count++;
        frame->label_count += look_for(world, chart, name, "name", &frame->labels[frame->label_count]);
        frame->label_count += look_for(world, chart, name, "label", &frame->labels[frame->label_count]);
        assert_true(frame->label_count + 2 < MOST_SEEN);
    }
}

static bool overlap(const float *a, const float *b)
{
    return a[0] < b[3] && b[0] < a[3] && a[1] < b[4] && b[1] < a[4];
}

/* A bar that is new must be at the foot of the plot, unless its data begin then. Returns how many are new. */
static size_t assert_no_jump(const race_frame *before, const race_frame *now, double fraction)
{
    size_t entering = 0;
    for (const sighting *bar = now->bars; bar < now->bars + now->bar_count; bar++) {
        const sighting *old = before->bars;
        while (old < before->bars + before->bar_count && strcmp(old->name, bar->name) != 0)
            old++;
        if (old == before->bars + before->bar_count) {
            entering++;
            assert_true(bar->box[4] < -2.4f || fraction < 9.0 / YEARS);
            continue;
        }
        /* A bar may pass all ten within a year, which is 30 frames. */
        assert_true(fabsf(old->box[1] - bar->box[1]) < 0.26f);
        assert_true(fabsf(old->box[3] - bar->box[3]) < 0.05f);
    }
    return entering;
}

static void a_race_has_no_jump_and_no_label_over_another(void **state)
{
    (void)state;
    static race_frame frames[2];
    vr_world *world = open_race();
    vr_node_id chart;
    size_t entries = 0, labels = 0;
    assert_int_equal(vr_world_find(world, "C", &chart), VR_OK);
    for (int i = 0; i <= FRAMES; i++) {
        race_frame *now = &frames[i % 2];
        vr_world_set_numbers(world, chart, "fraction", &(double){(double)i / FRAMES}, 1);
        assert_int_equal(vr_world_tick(world, i), VR_OK);
        watch(world, chart, now);
        entries += i > 0 ? assert_no_jump(&frames[1 - i % 2], now, (double)i / FRAMES) : 0;
        labels += now->label_count;
        for (size_t a = 0; a < now->label_count; a++)
            for (size_t b = 0; b < a; b++)
                assert_false(overlap(now->labels[a].box, now->labels[b].box));
    }
    assert_true(entries > 30);
    assert_true(labels > (size_t)15 * FRAMES);
    vr_world_free(world);
}

TEST_GROUP(chart, cmocka_unit_test(a_race_has_no_jump_and_no_label_over_another));
