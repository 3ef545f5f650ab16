/* Diagnostics. The library never prints: every message goes to the log's listener. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/map.h"

/* All zeroes is no place. A column past 65535 stays there. */
typedef struct vr_place {
    uint32_t line;
    uint16_t column;
    uint16_t file; /* from vr_log_add_file */
} vr_place;

typedef enum vr_level { VR_LEVEL_NOTE, VR_LEVEL_WARNING, VR_LEVEL_ERROR } vr_level;
typedef enum vr_fault { VR_FAULT_NONE, VR_FAULT_INPUT, VR_FAULT_LIMIT, VR_FAULT_MEMORY } vr_fault;

typedef struct vr_log vr_log;
struct vr_log {
    void (*listener)(vr_log *log, vr_level level, vr_place place, const char *message);
    void *user;
    vr_fault fault;           /* the most serious since the log's owner last cleared it */
    uint32_t limits_reported; /* a bit for each vr_quota, while `fault` is VR_FAULT_LIMIT or worse */
    size_t warnings;
    VR_ARRAY(char *) files;
    vr_map file_numbers; /* by the hash of a path */
    vr_map reported;     /* hashes of the warnings so far: each is given once for a place and a text */
};

/* The file's number for a vr_place; the same path gives the same number. 0 after an error. */
uint16_t vr_log_add_file(vr_log *log, const char *path);
/* "" for no place. */
const char *vr_log_file(const vr_log *log, vr_place place);
void vr_log_free(vr_log *log);

/* What a Script prints. */
void vr_note(vr_log *log, vr_place place, const char *format, ...) VR_PRINTF(3, 4);
/* Say what is wrong, what was done about it, and what to try. */
void vr_warn(vr_log *log, vr_place place, const char *format, ...) VR_PRINTF(3, 4);
/* These two set the fault and return false, for `return vr_fail(...)`. */
bool vr_fail(vr_log *log, vr_place place, const char *format, ...) VR_PRINTF(3, 4);
bool vr_out_of_memory(vr_log *log);
