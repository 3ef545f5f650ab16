#include "text/families.h"

#include "base/array.h"
#include "base/buffer.h"

vr_family vr_family_of(const char *name)
{
    /* DejaVu comes first, so that pictures agree between machines. */
    static const struct {
        const char *name;
        vr_family family;
    } standard[] = {{"SERIF", {"DejaVu Serif", "serif", true}},
                    {"SANS", {"DejaVu Sans", "sans-serif", true}},
                    {"TYPEWRITER", {"DejaVu Sans Mono", "monospace", true}}};
    for (size_t i = 0; i < VR_COUNT_OF(standard); i++)
        if (vr_same_letters(name, standard[i].name) || vr_same_letters(name, standard[i].family.generic))
            return standard[i].family;
    return (vr_family){name, "serif", false};
}

const char *vr_family_css(vr_family family, vr_arena *memory)
{
    vr_buffer css = {0};
    vr_buffer_format(&css, "'%s', %s", family.preferred, family.generic);
    const char *kept = css.failed ? NULL : vr_arena_copy_text(memory, css.chars, css.length);
    vr_buffer_free(&css);
    return kept;
}
