/* Reads the fields that time a system. */
#include "nodes/choice.h"
#include "nodes/vob/system.h"

#include <string.h>

vr_easing vr_read_easing(const vr_node *node, const char *text, const char *usual)
{
    vr_easing easing = {.kind = VR_EASING_LINEAR};
    if (vr_parse_easing(text, &easing))
        return easing;
    vr_node_warn(node,
                 "easing \"%s\" is unknown, so \"%s\" is used; try \"ease\", \"linear\", \"spring\" or "
                 "\"cubic-bezier(0.4,0,0.2,1)\"",
                 text, usual);
    vr_parse_easing(usual, &easing);
    return easing;
}

static vr_entrance read_entrance(const vr_node *node, const char *field, const char *word)
{
    static const char *const ways[] = {
        [VR_FADING] = "fade",   [VR_GROWING] = "grow",   [VR_DRAWING_ON] = "draw",
        [VR_SLIDING] = "slide", [VR_APPEARING] = "none", NULL};
    return strcmp(word, ways[VR_FADING]) == 0 ? VR_FADING : (vr_entrance)vr_choose(node, field, word, ways);
}

bool vr_read_timing(const vr_node *node, vr_timing *timing)
{
    const vr_timed_node *self = VR_NODE_CAST(vr_timed_node, node);
    const float *ends = self->interval.items;
    *timing = (vr_timing){.has_interval = self->interval.count == 2 && ends[0] <= ends[1],
                          .has_easing = *vr_chars(self->easing) != '\0',
                          .arc = isfinite(self->arc) ? self->arc : 0,
                          .enter = read_entrance(node, "enter", vr_chars(self->enter)),
                          .exit = read_entrance(node, "exit", vr_chars(self->exit)),
                          .slide = self->slideBy};
    if (timing->has_interval) {
        timing->start = vr_clamp(ends[0], 0, 1);
        timing->end = vr_clamp(ends[1], 0, 1);
    } else if (self->interval.count > 0) {
        vr_node_warn(node, "interval is ignored; give two fractions in rising order, such as 0.5 1");
    }
    if (timing->has_easing)
        timing->easing = vr_read_easing(node, vr_chars(self->easing), "linear");
    return timing->arc != 0 || vr_timing_has_own_entrance(timing);
}
