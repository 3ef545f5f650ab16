/* Files that are written whole or not at all. Each call that fails has printed why. */
#pragma once

#include "player/call.h"

#include <signal.h>
#include <stdio.h>

/* An output being written: a temporary file beside its target, or a device or pipe, which is written in
 * place. Signals that would end the program are blocked while there is a temporary file. */
typedef struct vr_cli_output {
    const char *path;
    int descriptor;
    char *target, *temporary; /* NULL when writing in place */
    sigset_t held, mask_before;
} vr_cli_output;

bool vr_cli_output_open(vr_cli_output *output, const char *path);
/* False for a terminal. */
bool vr_cli_output_takes_binary(const vr_cli_output *output);
bool vr_cli_output_is_interrupted(const vr_cli_output *output);
/* Renames the file to its target if it is `whole`, else removes it. A blocked signal is delivered then. */
bool vr_cli_output_close(vr_cli_output *output, bool whole);

/* False with errno set, and nothing printed. */
bool vr_cli_write_all(int descriptor, const void *bytes, size_t size);
bool vr_cli_save(const char *path, const void *bytes, size_t size);

/* Text that is gathered in memory through `stream`. */
typedef struct vr_cli_memory_stream {
    FILE *stream;
    char *bytes;
    size_t size;
} vr_cli_memory_stream;

bool vr_cli_memory_stream_open(vr_cli_memory_stream *memory);
/* Ends the stream. The caller frees `bytes`, which is NULL after a failure. */
bool vr_cli_memory_stream_close(vr_cli_memory_stream *memory);
/* Ends the stream, saves the text if it is `whole`, and frees it. */
bool vr_cli_memory_stream_finish(vr_cli_memory_stream *memory, bool whole, const char *path);

/* The path of `name` as seen from the folder of `path`, for the caller to free. NULL when memory runs out. */
char *vr_cli_path_beside(const char *path, const char *name);
bool vr_cli_is_standard_output(const char *path);
/* Standard output, a device or a pipe. */
bool vr_cli_is_stream(const char *path);
/* Which of the extensions, a list that ends in NULL, --format or else the name of --output asks for. A stream
 * takes the first by default. False after a wrong call. */
bool vr_cli_choose_format(const vr_cli_call *call, const char *const *extensions, size_t *chosen);
