#include "nodes/choice.h"

#include "base/nearest.h"

#include <string.h>

unsigned vr_choose(const vr_node *node, const char *field, const char *word, const char *const *words)
{
    char bare[64];
    const char *start = word + strspn(word, "\" ");
    size_t length = vr_min_size(strcspn(start, "\" "), sizeof bare - 1);
    memcpy(bare, start, length);
    bare[length] = '\0';
    for (unsigned i = 0; words[i]; i++) {
        if (vr_same_letters(bare, words[i]))
            return i;
    }

    vr_nearest nearest = {.wanted = bare};
    vr_buffer all = {0};
    for (unsigned i = 0; words[i]; i++) {
        vr_nearest_offer(&nearest, words[i]);
        vr_buffer_format(&all, "%s\"%s\"", i == 0 ? "; it takes " : words[i + 1] ? ", " : " or ", words[i]);
    }
    vr_node_warn(node, "%s cannot be \"%s\", so it is taken as \"%s\"%s", field, word, words[0],
                 vr_nearest_is_close(&nearest) ? vr_hint(nearest.best).chars : vr_buffer_chars(&all));
    vr_buffer_free(&all);
    return 0;
}
