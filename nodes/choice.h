/* String fields that hold one of a few words. */
#pragma once

#include "graph/node.h"

/* The index of `word` among `words`, which end in NULL. Letter case and quotes around it do not count. Any
 * other word gives 0, with a warning that names the field, and a near word or else all. */
unsigned vr_choose(const vr_node *node, const char *field, const char *word, const char *const *words);

#define VR_CHOOSE(self, field, words) vr_choose(&(self)->base, #field, vr_chars((self)->field), words)
