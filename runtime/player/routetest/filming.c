#include "player/routetest/filming.h"

#include "player/whole_file.h"

#include <cairo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 64 << 20, LATEST_SECOND = 86400 };

static double next_line(const vr_cli_cues *cues)
{
    const vr_cli_filmed_test *self = (const vr_cli_filmed_test *)cues;
    return self->sent < self->count ? self->lines[self->sent].time : INFINITY;
}

static void send_line(vr_cli_filmed_test *self, vr_cli_timed_line *line)
{
    if (line->is_pointer) {
        self->pointer = self->sent;
        self->is_down =
            line->action == VR_POINTER_PRESS || (self->is_down && line->action != VR_POINTER_RELEASE);
        vr_world_pointer(self->run.world, line->action, line->x, line->y);
        return;
    }
    char *copy = line->text ? strdup(line->text) : NULL;
    self->run.line = line->number;
    if (copy && !vr_cli_run_line(&self->run, copy)) {
        free(line->text);
        line->text = NULL;
    }
    free(copy);
}

static void send_lines(vr_cli_cues *cues, vr_world *world, double time)
{
    vr_cli_filmed_test *self = (vr_cli_filmed_test *)cues;
    self->run.world = world;
    if (!world) {
        self->sent = self->pointer = 0;
        self->is_down = false;
    }
    while (world && next_line(cues) <= time + VR_CLI_INSTANT)
        send_line(self, &self->lines[self->sent++]);
}

/* Gives the lines from `first` on the time of the tick that takes them. */
static void read_tick(vr_cli_filmed_test *self, bool is_run, size_t *first)
{
    double numbers[2] = {0, 0};
    if (!vr_cli_run_read_numbers(&self->run, numbers, is_run ? 2 : 1))
        return;
    if (!(numbers[0] > self->end && numbers[0] <= LATEST_SECOND)) {
        vr_cli_run_fail(&self->run, "time must grow, up to %d, but %.9g follows %.9g", LATEST_SECOND,
                        numbers[0], self->end);
        return;
    }
    for (; *first < self->count; ++*first)
        self->lines[*first].time = numbers[1] > 0 ? fmin(self->end + 1 / numbers[1], numbers[0]) : numbers[0];
    self->end = numbers[0];
}

static bool read_pointer(vr_cli_words *words, vr_cli_timed_line *line)
{
    double at[2] = {0, 0};
    bool ok = vr_cli_read_pointer(words, &line->action, at);
    line->x = (float)fmax(-1e6, fmin(at[0], 1e6));
    line->y = (float)fmax(-1e6, fmin(at[1], 1e6));
    return ok;
}

/* Takes the line's text over. */
static bool add_line(vr_cli_filmed_test *self, vr_cli_timed_line line)
{
    vr_cli_timed_line *lines =
        self->count < self->room ? self->lines : realloc(self->lines, (2 * self->room + 16) * sizeof *lines);
    if (!lines) {
        free(line.text);
        return false;
    }
    self->room = self->count < self->room ? self->room : 2 * self->room + 16;
    self->lines = lines;
    lines[self->count++] = line;
    return true;
}

/* `work` is a copy of the line. A line that is no command is kept, to fail with its message in its turn. */
static bool read_line(vr_cli_filmed_test *self, char *text, char *work, size_t *loads, size_t *first)
{
    vr_cli_run *run = &self->run;
    const char *name = vr_cli_words_start(&run->words, work) ? vr_cli_words_name(&run->words) : "";
    bool is_tick = name && (strcmp(name, "at") == 0 || strcmp(name, "run") == 0);
    run->usage = "at T, or run T HZ";
    if (is_tick) {
        read_tick(self, *name == 'r', first);
    } else if (name && strncmp(name, "load", strlen("load")) == 0) {
        *loads += strcmp(name, "load") == 0;
    } else if (name && (strcmp(name, "clock") == 0 || strcmp(name, "viewport") == 0)) {
        if (*loads == 0)
            vr_cli_run_line(run, text);
    } else if (name && strncmp(name, "expect", strlen("expect")) != 0) {
        vr_cli_timed_line line = {.time = INFINITY, .number = run->line, .text = text};
        line.is_pointer = strcmp(name, "pointer") == 0 && read_pointer(&run->words, &line);
        return add_line(self, line);
    }
    free(text);
    return true;
}

static bool read_lines(vr_cli_filmed_test *self, const char *at, const char *end)
{
    size_t loads = 0, first = 0;
    bool ok = true;
    while (ok && at < end && loads < 2) {
        char *text = vr_cli_copy_line(&at, end), *work = text ? strdup(text) : NULL;
        self->run.line++;
        if (!work)
            free(text);
        ok = work && read_line(self, text, work, &loads, &first);
        free(work);
    }
    if (loads > 1)
        vr_cli_report(&(vr_diagnostic){VR_NOTE,
                                       {self->run.path, (uint32_t)self->run.line, 1},
                                       "the film ends at this second load"},
                      NULL);
    if (!ok)
        vr_cli_fail("out of memory");
    return ok;
}

bool vr_cli_filmed_test_read(vr_cli_filmed_test *test, vr_cli_call *call)
{
    const char *path = call->text[VR_FLAG_INPUT];
    size_t size;
    char *text = vr_cli_read_whole(path, MOST_BYTES, "it is no route test", &size);
    test->cues = (vr_cli_cues){next_line, send_lines};
    test->suite = (vr_cli_suite){.call = call, .out = stderr, .margin = ""};
    test->run = (vr_cli_run){
        .suite = &test->suite, .path = path, .call = {.width = 640, .height = 480}, .next_epoch = VR_EPOCH};
    const char *trouble = text ? vr_cli_route_test_trouble(text, size) : NULL;
    if (trouble)
        vr_cli_fail("%s: %s", path, trouble);
    bool ok = text && !trouble &&
              read_lines(test, text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), text + size);
    free(text);
    test->run.epoch = test->run.next_epoch;
    float wide = (float)test->run.call.width, high = (float)test->run.call.height;
    if (!call->text[VR_FLAG_SIZE]) {
        call->width = test->run.call.width;
        call->height = test->run.call.height;
    }
    /* A view spans the shorter side, so this is the pixel that shows the same. */
    float scale = fminf((float)call->width, (float)call->height) / fminf(wide, high);
    for (size_t i = 0; i < test->count; i++) {
        test->lines[i].x = (test->lines[i].x - wide / 2) * scale + (float)call->width / 2;
        test->lines[i].y = (test->lines[i].y - high / 2) * scale + (float)call->height / 2;
    }
    return ok;
}

static void trace_arrow(cairo_t *cairo)
{
    static const double corners[][2] = {{0, 0},      {0, 17},     {4.2, 13.2}, {7, 19.6},
                                        {9.8, 18.4}, {7.1, 12.2}, {12.4, 12.2}};
    for (size_t i = 0; i < VR_CLI_COUNT_OF(corners); i++)
        cairo_line_to(cairo, corners[i][0], corners[i][1]);
    cairo_close_path(cairo);
}

/* It glides to the next place that the test names. It is all greys, so the order of the channels does not
 * matter to Cairo. */
void vr_cli_filmed_test_draw_pointer(const vr_cli_filmed_test *test, const vr_cli_capture *capture,
                                     double time)
{
    const double glide = 0.4;
    const vr_cli_timed_line *last = test->pointer > 0 ? &test->lines[test->pointer - 1] : NULL, *next = NULL;
    if (!last || last->action == VR_POINTER_LEAVE)
        return;
    for (size_t i = test->sent; !next && i < test->count && test->lines[i].time < time + glide; i++)
        next = test->lines[i].is_pointer ? &test->lines[i] : NULL;
    double start = next ? fmax(last->time, next->time - glide) : 0;
    double t = next && next->action != VR_POINTER_LEAVE && !test->is_down && time > start
                   ? (time - start) / (next->time - start)
                   : 0;
    double share = t * t * (3 - 2 * t), scale = fmax(1, fmin(capture->width, capture->height) / 480.0);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(capture->rgba, CAIRO_FORMAT_ARGB32, (int)capture->width,
                                            (int)capture->height, 4 * (int)capture->width);
    cairo_t *cairo = cairo_create(surface);
    cairo_translate(cairo, last->x + (next ? share * (next->x - last->x) : 0),
                    last->y + (next ? share * (next->y - last->y) : 0));
    cairo_scale(cairo, scale, scale);
    if (test->is_down) {
        cairo_arc(cairo, 0, 0, 13, 0, 2 * M_PI);
        cairo_set_source_rgba(cairo, 0.6, 0.6, 0.6, 0.55);
        cairo_fill(cairo);
    }
    trace_arrow(cairo);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_fill_preserve(cairo);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    cairo_set_line_width(cairo, 1.2);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
}

void vr_cli_filmed_test_free(vr_cli_filmed_test *test)
{
    for (size_t i = 0; i < test->count; i++)
        free(test->lines[i].text);
    free(test->lines);
}
