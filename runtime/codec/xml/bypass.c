#include "codec/xml/bypass.h"

#include "base/ascii.h"

#include <stdio.h>
#include <string.h>

/* U+FDD0, which Unicode keeps for such private ends. The run's number follows in four digits. */
#define MARKER "\xEF\xB7\x90"
#define MARKUP "\"'&<"

enum {
    MARKER_SIZE = 7,
    MOST_RUNS = 10000,
    SURELY_INSIDE = 8000 /* more than libxml2 reads ahead, so the value cannot have ended unseen */
};

static void count_lines(vr_xml_bypass *bypass, vr_buffer *run)
{
    const char *line = run->chars;
    char *end = run->chars + run->length;
    /* XML reads a line's end or a tab in an attribute as a space. */
    for (char *at = run->chars; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; line = ++at) {
        *at = ' ';
        bypass->lines++;
    }
    for (char *at = run->chars; (at = memchr(at, '\t', (size_t)(end - at))) != NULL;)
        *at = ' ';
    bypass->columns += (size_t)(end - line);
}

static size_t take_run(vr_xml_bypass *bypass, vr_input_stream *input, char *buffer)
{
    vr_buffer run = {0};
    do {
        size_t length = strcspn(input->at, MARKUP);
        vr_buffer_add_bytes(&run, input->at, length);
        input->at += length;
    } while (input->at == input->end && vr_input_stream_advance(input));

    if (run.failed || !VR_PUSH(bypass->runs, run)) {
        vr_buffer_free(&run);
        bypass->failed = true;
        return 0;
    }
    count_lines(bypass, &run);
    bypass->plain = 0;
    return (size_t)snprintf(buffer, MARKER_SIZE + 1, MARKER "%04zu", (bypass->runs.count - 1) % MOST_RUNS);
}

static bool has_markup(const char *text, size_t length)
{
    for (const char *mark = MARKUP; *mark; mark++) {
        if (memchr(text, *mark, length))
            return true;
    }
    return false;
}

size_t vr_xml_bypass_read(vr_xml_bypass *bypass, vr_input_stream *input, bool in_attribute, char *buffer,
                          size_t size)
{
    size_t done = 0;
    bool between_characters = (*input->at & 0xC0) != 0x80;
    if (in_attribute && bypass->plain >= SURELY_INSIDE && between_characters && size > MARKER_SIZE &&
        bypass->runs.count < MOST_RUNS && input->charset != VR_CHARSET_RAW)
        done = take_run(bypass, input, buffer);
    for (size_t got = 1; got > 0 && done < size; done += got)
        got = vr_input_stream_read(input, buffer + done, size - done);
    bypass->plain = in_attribute && !has_markup(buffer, done) ? bypass->plain + done : 0;
    return done;
}

/* The run whose marker is at `at`, or NULL. */
static vr_buffer *run_at(const vr_xml_bypass *bypass, const char *at, const char *end)
{
    if (end - at < MARKER_SIZE || memcmp(at, MARKER, strlen(MARKER)))
        return NULL;
    size_t index = 0;
    for (size_t i = strlen(MARKER); i < MARKER_SIZE; i++)
        index = vr_is_digit(at[i]) ? 10 * index + (size_t)(at[i] - '0') : MOST_RUNS;
    return index < bypass->runs.count ? &bypass->runs.items[index] : NULL;
}

void vr_xml_bypass_restore(vr_xml_bypass *bypass, vr_xml_attribute *attribute)
{
    const char *rest = attribute->value;
    const char *end = rest + attribute->length;
    vr_buffer whole = {0};
    for (const char *at = rest; bypass->runs.count > 0 && at < end; at++) {
        vr_buffer *run = run_at(bypass, at, end);
        if (!run || !run->chars)
            continue;
        size_t before = (size_t)(at - rest);
        if (whole.chars || whole.failed) {
            vr_buffer_add_bytes(&whole, rest, before);
            vr_buffer_add_bytes(&whole, run->chars, run->length);
            vr_buffer_free(run);
        } else {
            /* The first run is mostly the only one, so the value is put together in its memory. */
            whole = *run;
            *run = (vr_buffer){0};
            vr_buffer_add_bytes(&whole, rest, before);
            if (!whole.failed) {
                memmove(whole.chars + before, whole.chars, whole.length - before);
                memcpy(whole.chars, rest, before);
            }
        }
        rest = at + MARKER_SIZE;
    }
    if (!whole.chars)
        return;
    vr_buffer_add_bytes(&whole, rest, (size_t)(end - rest));
    if (whole.failed || !VR_PUSH(bypass->wholes, whole)) {
        vr_buffer_free(&whole);
        bypass->failed = true;
        return;
    }
    attribute->value = whole.chars;
    attribute->length = whole.length;
}

void vr_xml_bypass_reset(vr_xml_bypass *bypass)
{
    for (size_t i = 0; i < bypass->runs.count; i++)
        vr_buffer_free(&bypass->runs.items[i]);
    for (size_t i = 0; i < bypass->wholes.count; i++)
        vr_buffer_free(&bypass->wholes.items[i]);
    VR_FREE(bypass->runs);
    VR_FREE(bypass->wholes);
    bypass->lines = bypass->columns = 0;
}
