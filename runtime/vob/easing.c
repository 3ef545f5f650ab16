#include "vob/easing.h"

#include "base/ascii.h"
#include "base/maths/plane.h"
#include "base/number.h"

#include <string.h>

static bool parse_bezier(const char *at, vr_easing *easing)
{
    float n[4];
    for (int i = 0; i < 4; i++) {
        at = vr_past_blanks(at);
        at = *at == (i == 0 ? '(' : ',') ? vr_parse_float(vr_past_blanks(at + 1), &n[i]) : NULL;
        /* Time must not run backwards. */
        if (!at || (i % 2 == 0 ? n[i] < 0 || n[i] > 1 : fabsf(n[i]) > 1000))
            return false;
    }
    at = vr_past_blanks(at);
    if (*at != ')' || *vr_past_blanks(at + 1))
        return false;
    *easing = (vr_easing){VR_EASING_BEZIER, {{n[0], n[1]}, {n[2], n[3]}}};
    return true;
}

bool vr_parse_easing(const char *text, vr_easing *easing)
{
    static const char *const names[] = {[VR_EASING_LINEAR] = "linear",
                                        [VR_EASING_EASE] = "ease",
                                        [VR_EASING_SPRING] = "spring",
                                        [VR_EASING_BEZIER] = "cubic-bezier"};
    for (vr_easing_kind kind = VR_EASING_LINEAR; kind < VR_EASING_BEZIER; kind++) {
        if (vr_same_letters(text, names[kind])) {
            *easing = (vr_easing){.kind = kind};
            return true;
        }
    }
    return vr_begins_with(text, names[VR_EASING_BEZIER]) &&
           parse_bezier(text + strlen(names[VR_EASING_BEZIER]), easing);
}

bool vr_easings_equal(const vr_easing *a, const vr_easing *b)
{
    return a->kind == b->kind && vr_same2(a->controls[0], b->controls[0]) &&
           vr_same2(a->controls[1], b->controls[1]);
}

static float bezier_at(float first, float second, float s)
{
    return 3 * (1 - s) * s * vr_lerp(first, second, s) + s * s * s;
}

float vr_ease_by_bezier(const vr_easing *easing, float t)
{
    enum { HALVINGS = 24 };
    if (!(t > 0 && t < 1))
        return vr_clamp(t, 0, 1);
    float low = 0, high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        float middle = (low + high) / 2;
        *(bezier_at(easing->controls[0].x, easing->controls[1].x, middle) < t ? &low : &high) = middle;
    }
    return bezier_at(easing->controls[0].y, easing->controls[1].y, (low + high) / 2);
}
