#include "player/routetest/recorder.h"

#include "api/unpublished.h"
#include "player/overwrite.h"
#include "player/routetest/run.h"
#include "player/session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TRACKED = 20000, MOST_CHECKS_AT_ONCE = 12, LONGEST_VALUE = 200 };

/* Times are written to this precision, and so must differ by it. */
static const double time_grain = 1e-4;

static bool is_worth_checking(const vr_node_info *node, const vr_field_info *field)
{
    static const char *const types[] = {"SFBool",  "SFInt32", "SFString",   "MFString",
                                        "SFFloat", "SFVec3f", "SFRotation", "SFColor"};
    if (!field->is_output || strcmp(node->type, "TimeSensor") == 0 || strncmp(field->name, "hit", 3) == 0 ||
        strstr(field->name, "fraction"))
        return false;
    for (size_t i = 0; i < VR_CLI_COUNT_OF(types); i++)
        if (strcmp(field->type, types[i]) == 0)
            return true;
    return false;
}

static void track_fields(vr_cli_recorder *self)
{
    for (vr_node_id node = {0}, named;
         self->field_count < MOST_TRACKED && vr_world_next_node(self->world, &node);) {
        vr_node_info info;
        if (vr_world_describe_node(self->world, node, &info) != VR_OK || !*info.name ||
            vr_world_find(self->world, info.name, &named) != VR_OK || !vr_cli_same_node(node, named))
            continue;
        for (size_t i = 0; i < info.field_count && self->field_count < MOST_TRACKED; i++) {
            vr_field_info field;
            const char *text;
            if (vr_world_field_at(self->world, node, i, &field) == VR_OK &&
                is_worth_checking(&info, &field) &&
                vr_world_get_text(self->world, node, field.name, &text) == VR_OK)
                self->fields[self->field_count++] =
                    (vr_cli_tracked_field){node, field.name, strndup(text, LONGEST_VALUE)};
        }
    }
}

static void write_time(vr_cli_recorder *self, bool is_one_tick, double time)
{
    self->written = fmax(round(time / time_grain) * time_grain, self->written + time_grain);
    fprintf(self->body.stream, is_one_tick ? "at %.4f\n" : "run %.4f 60\n", self->written);
}

static void catch_up(vr_cli_recorder *self)
{
    if (self->ticked > self->written + time_grain)
        write_time(self, false, self->ticked);
}

static void write_checks(vr_cli_recorder *self)
{
    size_t checks = 0;
    for (vr_cli_tracked_field *at = self->fields; at < self->fields + self->field_count; at++) {
        const char *text;
        vr_node_info info;
        if (!at->text || vr_world_describe_node(self->world, at->node, &info) != VR_OK ||
            vr_world_get_text(self->world, at->node, at->name, &text) != VR_OK ||
            strncmp(text, at->text, LONGEST_VALUE) == 0)
            continue;
        free(at->text);
        at->text = strndup(text, LONGEST_VALUE);
        if (strlen(text) < LONGEST_VALUE && !strpbrk(text, "\r\n") && checks++ < MOST_CHECKS_AT_ONCE)
            fprintf(self->body.stream, "expect %s.%s %s\n", info.name, at->name, text);
    }
}

static void begin_input(vr_cli_recorder *self, bool is_checked_first)
{
    if (self->width == 0) {
        self->width = self->host->pixels_wide;
        self->height = self->host->pixels_high;
    }
    if (!self->has_input)
        catch_up(self);
    if (!self->has_input && is_checked_first)
        write_checks(self);
    self->has_input = true;
}

/* If the window has been resized, a pixel is taken to the one that shows the same in the test's viewport. */
static void write_pointer(const vr_cli_recorder *self, vr_pointer_action action, float x, float y)
{
    float wide = (float)self->host->pixels_wide, high = (float)self->host->pixels_high;
    float scale = fminf((float)self->width, (float)self->height) / fminf(wide, high);
    fprintf(self->body.stream, "pointer %s", vr_cli_pointer_words[action]);
    if (action != VR_POINTER_LEAVE)
        fprintf(self->body.stream, " %.6g %.6g", (x - wide / 2) * scale + (float)self->width / 2,
                (y - high / 2) * scale + (float)self->height / 2);
    fputc('\n', self->body.stream);
}

static void flush_move(vr_cli_recorder *self)
{
    if (self->has_move)
        write_pointer(self, VR_POINTER_MOVE, self->move[0], self->move[1]);
    self->has_move = false;
}

static void record_input(vr_window_observer *observer, const vr_user_input *input)
{
    vr_cli_recorder *self = (vr_cli_recorder *)observer;
    begin_input(self, *input->key ? input->pressed : input->action == VR_POINTER_PRESS);
    if (!*input->key && input->action == VR_POINTER_MOVE) {
        self->has_move = true;
        self->move[0] = input->x;
        self->move[1] = input->y;
        return;
    }
    flush_move(self);
    if (*input->key)
        fprintf(self->body.stream, "key %s \"%s%s\"\n", input->pressed ? "press" : "release",
                strchr("\"\\", *input->key) ? "\\" : "", input->key);
    else
        write_pointer(self, input->action, input->x, input->y);
}

static void record_motion(vr_window_observer *observer, vr_motion motion)
{
    vr_cli_recorder *self = (vr_cli_recorder *)observer;
    const vr_cli_motion_form *form = &vr_cli_motion_forms[motion.kind];
    begin_input(self, false);
    fprintf(self->body.stream, "camera %s", form->word);
    for (const char *at = form->numbers; *at; at++)
        fprintf(self->body.stream, " %.6g",
                *at == 'x'   ? motion.x
                : *at == 'y' ? motion.y
                : *at == 'z' ? motion.z
                             : motion.seconds);
    fputc('\n', self->body.stream);
}

static void record_tick(vr_window_observer *observer)
{
    vr_cli_recorder *self = (vr_cli_recorder *)observer;
    self->ticked = self->host->time;
    flush_move(self);
    if (self->has_input)
        write_time(self, true, self->ticked);
    self->has_input = false;
}

/* Input that no tick has taken, such as the key that closes the window, comes after the last checks. */
static void record_end(vr_window_observer *observer)
{
    vr_cli_recorder *self = (vr_cli_recorder *)observer;
    begin_input(self, false);
    write_checks(self);
    fputs("expect-no-warnings\nexpect-warning \"\"\n", self->body.stream);
    self->has_ended = true;
}

bool vr_cli_recorder_begin(vr_cli_recorder *recorder, const vr_cli_call *call, vr_window_host *host,
                           vr_world *world)
{
    *recorder = (vr_cli_recorder){.observer = {record_input, record_motion, record_tick, record_end},
                                  .call = call,
                                  .host = host,
                                  .world = world};
    /* Better to hear now than after the performance that the file cannot be written. */
    vr_cli_inputs inputs = {.call = call, .world = world};
    vr_cli_output trial;
    bool may_write = vr_cli_spares_inputs(&inputs, call->text[VR_FLAG_RECORD]) &&
                     vr_cli_output_open(&trial, call->text[VR_FLAG_RECORD]);
    vr_cli_inputs_free(&inputs);
    if (!may_write)
        return false;
    vr_cli_output_close(&trial, false);
    if (!vr_cli_memory_stream_open(&recorder->body))
        return false;
    recorder->fields = calloc(MOST_TRACKED, sizeof *recorder->fields);
    if (recorder->fields)
        track_fields(recorder);
    host->observer = &recorder->observer;
    return true;
}

/* The test ticks at other times than the window did, so it is run once, and keeps the checks that hold. */
static bool save_what_holds(const vr_cli_recorder *self, const char *text, size_t size)
{
    const char *path = self->call->text[VR_FLAG_RECORD];
    bool *failed = calloc(size + 2, sizeof *failed);
    vr_cli_suite suite = {
        .call = self->call, .out = stderr, .margin = "", .most_ticks = UINT64_MAX, .failed_lines = failed};
    vr_cli_memory_stream kept;
    if (!failed || !vr_cli_memory_stream_open(&kept)) {
        free(failed);
        return vr_cli_save(path, text, size);
    }
    vr_cli_run_route_test(&suite, path, text, size);
    size_t line = 1;
    for (const char *at = text, *end; (end = strchr(at, '\n')); at = end + 1)
        if (!failed[line++] || strncmp(at, "expect", strlen("expect")) != 0)
            fwrite(at, 1, (size_t)(end + 1 - at), kept.stream);
    free(failed);
    return vr_cli_memory_stream_finish(&kept, true, path);
}

static bool save_recording(const vr_cli_recorder *self)
{
    vr_cli_memory_stream test;
    if (!vr_cli_memory_stream_open(&test))
        return false;
    fprintf(test.stream, "# Recorded with vobroute play --record.\nviewport %u %u\n", self->width,
            self->height);
    if (self->host->epoch != VR_EPOCH)
        fprintf(test.stream, "clock %.0f\n", self->host->epoch);
    fputs("load ", test.stream);
    char *scene = vr_path_between(self->call->text[VR_FLAG_RECORD], self->call->files[0]);
    if (scene)
        vr_cli_put_quoted(test.stream, scene);
    free(scene);
    fprintf(test.stream, "\n%s", self->body.bytes);
    bool ok = vr_cli_memory_stream_close(&test) && save_what_holds(self, test.bytes, test.size);
    free(test.bytes);
    return ok;
}

bool vr_cli_recorder_end(vr_cli_recorder *recorder)
{
    bool ok = !recorder->body.stream || (vr_cli_memory_stream_close(&recorder->body) &&
                                         (!recorder->has_ended || save_recording(recorder)));
    for (size_t i = 0; i < recorder->field_count; i++)
        free(recorder->fields[i].text);
    free(recorder->fields);
    free(recorder->body.bytes);
    return ok;
}
