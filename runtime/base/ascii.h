/* ASCII text, in any locale. */
#pragma once

#include <stdbool.h>

static inline char vr_lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool vr_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* -1 if it is none. */
static inline int vr_hex_digit(char c)
{
    char letter = vr_lower_case(c);
    if (letter >= 'a' && letter <= 'f')
        return letter - 'a' + 10;
    return vr_is_digit(c) ? c - '0' : -1;
}

/* Equal but for letter case. */
static inline bool vr_same_letters(const char *a, const char *b)
{
    for (; vr_lower_case(*a) == vr_lower_case(*b); a++, b++)
        if (*a == '\0')
            return true;
    return false;
}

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
