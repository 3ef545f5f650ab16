/* The tokens of the Classic encoding, read through a sliding window on the text. */
#pragma once

#include "codec/build/builder.h"
#include "codec/input_stream.h"

typedef struct vr_lexer {
    vr_builder *builder;
    vr_input_stream *input;
    char *window;
    size_t size, filled;
    /* The unread part of the window. No word crosses `end`, where a NUL temporarily replaces the byte
     * `hidden`. */
    const char *at;
    char *end;
    char hidden;
    size_t line;
    ptrdiff_t line_start; /* from the window's start */
    bool failed;          /* after an error; the input then seems to end */
} vr_lexer;

/* False after an error. */
bool vr_lexer_begin(vr_lexer *lexer, vr_builder *builder, vr_input_stream *input, size_t line, size_t column);
void vr_lexer_free(vr_lexer *lexer);

/* Passes over white space, commas and comments. Returns the next byte, or NUL at the end. */
char vr_lexer_skip(vr_lexer *lexer);

static inline char vr_lexer_peek(vr_lexer *lexer)
{
    lexer->at += *lexer->at == ' ';
    char next = *lexer->at;
    if ((signed char)next > ',')
        return next;
    return vr_lexer_skip(lexer);
}

/* Takes that punctuation mark if it comes next. */
static inline bool vr_lexer_take(vr_lexer *lexer, char mark)
{
    if (vr_lexer_peek(lexer) != mark)
        return false;
    lexer->at++;
    return true;
}

static inline vr_place vr_lexer_place(const vr_lexer *lexer)
{
    return vr_build_place(lexer->builder, lexer->line,
                          (size_t)(lexer->at - lexer->window - lexer->line_start) + 1);
}

/* The length of the word that comes next, which is then at `at`. 0 before a mark, a string or the end. */
size_t vr_lexer_word(vr_lexer *lexer);
/* Takes the word if it comes next. */
bool vr_lexer_take_word(vr_lexer *lexer, const char *word);
/* Takes the string whose opening quote is at `at`. `text` may be NULL. False after an error. */
bool vr_lexer_string(vr_lexer *lexer, vr_buffer *text);
/* Reports that `wanted` should have come next. Returns false. */
bool vr_lexer_expected(vr_lexer *lexer, const char *wanted);
