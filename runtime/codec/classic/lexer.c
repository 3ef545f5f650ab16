#include "codec/classic/lexer.h"

#include "base/ascii.h"

#include <string.h>

enum { WINDOW_SIZE = 2 * VR_INPUT_STREAM_BLOCK };

static bool is_separator(char c)
{
    return (unsigned char)c <= ' ' || c == ',';
}

static bool grow_window(vr_lexer *lexer)
{
    char *window = realloc(lexer->window, 2 * lexer->size + 1);
    if (!window) {
        lexer->failed = true;
        return vr_out_of_memory(lexer->builder->graph->log);
    }
    lexer->window = window;
    lexer->size *= 2;
    return true;
}

/* Moves the window on, once `at` has reached `end`. False if there is no more. */
static bool refill(vr_lexer *lexer)
{
    if (lexer->failed)
        return false;
    size_t done = (size_t)(lexer->end - lexer->window);
    *lexer->end = lexer->hidden;
    lexer->filled -= done;
    lexer->line_start -= (ptrdiff_t)done;
    memmove(lexer->window, lexer->end, lexer->filled);

    size_t end = 0;
    while (end == 0 && (lexer->filled < lexer->size || grow_window(lexer))) {
        size_t before = lexer->filled;
        lexer->filled += vr_input_stream_read(lexer->input, lexer->window + before, lexer->size - before);
        end = lexer->filled;
        if (lexer->filled == before)
            break;
        while (end > before && !is_separator(lexer->window[end - 1]))
            end--;
        end = end > before ? end : 0;
    }
    lexer->failed = lexer->failed || lexer->input->failed;
    end = lexer->failed ? 0 : end;
    lexer->window[lexer->filled] = '\0';
    lexer->at = lexer->window;
    lexer->end = lexer->window + end;
    lexer->hidden = *lexer->end;
    *lexer->end = '\0';
    return end > 0;
}

bool vr_lexer_begin(vr_lexer *lexer, vr_builder *builder, vr_input_stream *input, size_t line, size_t column)
{
    *lexer = (vr_lexer){.builder = builder, .input = input, .size = WINDOW_SIZE, .line = line};
    lexer->line_start = 1 - (ptrdiff_t)column;
    lexer->window = malloc(WINDOW_SIZE + 1);
    if (!lexer->window)
        return vr_out_of_memory(builder->graph->log);
    lexer->end = lexer->window;
    refill(lexer);
    return !lexer->failed;
}

void vr_lexer_free(vr_lexer *lexer)
{
    free(lexer->window);
}

static void pass_line_end(vr_lexer *lexer)
{
    lexer->at++;
    lexer->line++;
    lexer->line_start = lexer->at - lexer->window;
}

static void pass_block_comment(vr_lexer *lexer)
{
    vr_place place = vr_lexer_place(lexer);
    for (lexer->at += strlen("#/*"); *lexer->at != '*' || strncmp(lexer->at, "*/#", strlen("*/#"));) {
        if (*lexer->at == '\n') {
            pass_line_end(lexer);
        } else if (lexer->at < lexer->end) {
            lexer->at++;
        } else if (!refill(lexer)) {
            if (!lexer->failed)
                vr_build_fail(lexer->builder, place, "this comment never ends; close it with */#");
            lexer->failed = true;
            return;
        }
    }
    lexer->at += strlen("*/#");
}

static void pass_comment(vr_lexer *lexer)
{
    if (lexer->builder->version != VR_VRML97 && !strncmp(lexer->at, "#/*", strlen("#/*"))) {
        pass_block_comment(lexer);
        return;
    }
    do {
        const char *line_end = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
        lexer->at = line_end ? line_end : lexer->end;
    } while (lexer->at == lexer->end && refill(lexer));
}

char vr_lexer_skip(vr_lexer *lexer)
{
    for (;;) {
        const char *at = lexer->at;
        while (*at == ' ' || *at == '\t' || *at == ',')
            at++;
        lexer->at = at;
        if (*at == '\n') {
            pass_line_end(lexer);
        } else if (*at == '#') {
            pass_comment(lexer);
        } else if (vr_is_no_break_space(at)) {
            lexer->at += 2;
        } else if (!is_separator(*at)) {
            return *at;
        } else if (at < lexer->end) {
            lexer->at++;
        } else if (!refill(lexer)) {
            return '\0';
        }
    }
}

size_t vr_lexer_word(vr_lexer *lexer)
{
    static const bool ends_word[256] = {
        ['"'] = true, ['#'] = true, [','] = true, ['['] = true, [']'] = true, ['{'] = true, ['}'] = true};
    vr_lexer_peek(lexer);
    const unsigned char *at = (const unsigned char *)lexer->at;
    size_t length = 0;
    while (at[length] > ' ' && !ends_word[at[length]] && !vr_is_no_break_space(lexer->at + length))
        length++;
    return length;
}

bool vr_lexer_take_word(vr_lexer *lexer, const char *word)
{
    size_t length = strlen(word);
    if (vr_lexer_peek(lexer) != word[0] || vr_lexer_word(lexer) != length || memcmp(lexer->at, word, length))
        return false;
    lexer->at += length;
    return true;
}

bool vr_lexer_string(vr_lexer *lexer, vr_buffer *text)
{
    vr_place place = vr_lexer_place(lexer);
    if (text)
        vr_buffer_clear(text);
    for (lexer->at++; *lexer->at != '"';) {
        /* Any other backslash is kept, for Windows paths and the escapes of Scripts. */
        bool is_escape = lexer->at[0] == '\\' && (lexer->at[1] == '"' || lexer->at[1] == '\\');
        const char *start = lexer->at + is_escape;
        if (*start == '\n')
            pass_line_end(lexer);
        else if (*start)
            lexer->at = start + 1 + strcspn(start + 1, "\"\\\n");
        else if (start < lexer->end)
            start = ++lexer->at;
        else if (refill(lexer))
            continue;
        else
            return !lexer->failed &&
                   vr_build_fail(lexer->builder, place, "this string never ends; add its closing quote");
        if (text)
            vr_buffer_add_bytes(text, start, (size_t)(lexer->at - start));
    }
    lexer->at++;
    return !text || !text->failed || vr_out_of_memory(lexer->builder->graph->log);
}

bool vr_lexer_expected(vr_lexer *lexer, const char *wanted)
{
    size_t length = vr_lexer_word(lexer);
    vr_place place = vr_lexer_place(lexer);
    if (lexer->failed)
        return false;
    if (!*lexer->at)
        return vr_build_fail(lexer->builder, place, "the file ends where %s should be; it may be cut short",
                             wanted);
    if (*lexer->at == '"')
        return vr_build_fail(lexer->builder, place, "expected %s, but found a string", wanted);
    return vr_build_fail(lexer->builder, place, "expected %s, but found \"%.*s\"", wanted,
                         (int)vr_max_size(1, vr_min_size(length, 40)), lexer->at);
}
