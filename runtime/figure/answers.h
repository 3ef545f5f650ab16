/* What the programs that set formulas and colour code have answered, by the question. */
#pragma once

#include "base/pack.h"

static inline uint64_t vr_key_of_question(const char *question)
{
    return vr_hash_string(0, question) | 1;
}

/* All zeroes is an empty one that keeps nothing on disk. */
typedef struct vr_answers {
    vr_map texts; /* by the hash of the question */
    size_t bytes;
    bool uses_disk;
    vr_buffer data_folder; /* whose node_modules may hold MathJax */
} vr_answers;

/* NULL if none is kept. It lasts until vr_answers_trim. */
const char *vr_answers_get(vr_answers *answers, const char *question);
/* Returns its own copy, or NULL when memory runs out. Only a lasting answer goes to disk. */
const char *vr_answers_put(vr_answers *answers, const char *question, const char *answer, bool is_lasting);
/* Forgets all if they have piled up, as they do where a route sets ever new texts. */
void vr_answers_trim(vr_answers *answers);
void vr_pack_answers(const vr_answers *answers, vr_pack *pack);
void vr_answers_free(vr_answers *answers);
