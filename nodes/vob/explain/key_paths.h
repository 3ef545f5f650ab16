/* Key paths as users write and read them: lookup, printing, and guesses at what was meant. */
#pragma once

#include "base/buffer.h"
#include "field/types.h"
#include "nodes/vob/explain/inspect.h"
#include "vob/matcher.h"

typedef VR_ARRAY(const char *) vr_key_list;

/* VR_NONE if there is none. */
uint32_t vr_key_path_find(const vr_matcher *matcher, const vr_MFString *path);
/* The keys last as long as the matcher is unchanged. False when memory runs out. */
bool vr_key_path_list(const vr_matcher *matcher, uint32_t system, vr_key_list *keys);

/* These write a path as a route test has it: "a", or ["a" "b"]. */
void vr_key_path_print_of(vr_buffer *text, const vr_matcher *matcher, uint32_t system);
void vr_key_path_print(vr_buffer *text, const vr_MFString *path);

/* A system with that key in any scope, else one with a similar key, else VR_NONE. It compares a bounded
 * number of keys. */
uint32_t vr_guess_system(const vr_matcher *matcher, const char *key);
