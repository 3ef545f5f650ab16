/* Runs another program as a filter, with no shell. */
#pragma once

#include "base/buffer.h"

typedef enum vr_program_result {
    VR_PROGRAM_SUCCEEDED,
    VR_PROGRAM_MISSING, /* it is not on the PATH, or it exits with 127 */
    VR_PROGRAM_FAILED,
    VR_PROGRAM_STOPPED /* it took longer or wrote more than it may */
} vr_program_result;

typedef struct vr_program_call {
    const char *const *arguments; /* the program first, and NULL last */
    vr_bytes input;
    int most_seconds;
    size_t most_bytes;
} vr_program_call;

/* Appends what it writes to its standard output, even if it fails. Its messages are dropped. */
vr_program_result vr_run_program(const vr_program_call *call, vr_buffer *output);
