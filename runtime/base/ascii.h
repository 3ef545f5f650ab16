/* ASCII text, in any locale. */
#pragma once

#include "base/buffer.h"

static inline bool vr_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Text that was copied from a web page has these for its spaces. */
static inline bool vr_is_no_break_space(const char *at)
{
    return at[0] == '\xC2' && at[1] == '\xA0';
}

static inline bool vr_is_letter(char c)
{
    return vr_lower_case(c) >= 'a' && vr_lower_case(c) <= 'z';
}

static inline const char *vr_past_blanks(const char *text)
{
    while (vr_is_blank(*text))
        text++;
    return text;
}

/* In any letter case. */
static inline bool vr_begins_with(const char *text, const char *prefix)
{
    while (*prefix && vr_lower_case(*text) == vr_lower_case(*prefix)) {
        text++;
        prefix++;
    }
    return !*prefix;
}
