/* In place of libunistring: the functions that the runtime calls. The browser has the tables. */
#include "web/page.h"

#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

enum { REPLACEMENT = 0xFFFD, LAST_CODE = 0x10FFFF, FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };

struct unicode_normalization_form {
    bool by_compatibility;
};

const struct unicode_normalization_form uninorm_nfc = {false}, uninorm_nfkc = {true};
const uc_general_category_t UC_CATEGORY_Zs = {.bitmask = VR_SPACE_CHARACTER},
                            UC_CATEGORY_Sc = {.bitmask = VR_CURRENCY_CHARACTER};

static bool is_scalar_value(ucs4_t code)
{
    return code <= LAST_CODE && (code < FIRST_SURROGATE || code > LAST_SURROGATE);
}

static int size_in_utf8(ucs4_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/* -1 if it is no UTF-8. */
static int decode_utf8(ucs4_t *code, const uint8_t *text, size_t room)
{
    int size = text[0] < 0x80 ? 1 : __builtin_clz(~((uint32_t)text[0] << 24U));
    *code = size == 1 ? text[0] : text[0] & 0x7FU >> size;
    for (int i = 1; i < size; i++) {
        if ((size_t)i == room || (text[i] & 0xC0U) != 0x80)
            return -1;
        *code = *code << 6U | (text[i] & 0x3FU);
    }
    return is_scalar_value(*code) && size_in_utf8(*code) == size ? size : -1;
}

/* unistr.h deals with ASCII before it calls the two that end in _aux. */
int u8_mbtouc_aux(ucs4_t *puc, const uint8_t *s, size_t n)
{
    int size = decode_utf8(puc, s, n);
    *puc = size < 0 ? REPLACEMENT : *puc;
    return size < 0 ? 1 : size;
}

int u8_strmbtouc(ucs4_t *puc, const uint8_t *s)
{
    int size = decode_utf8(puc, s, SIZE_MAX);
    return *s ? size : 0;
}

int u8_strmblen(const uint8_t *s)
{
    return u8_strmbtouc(&(ucs4_t){0}, s);
}

size_t u8_mbsnlen(const uint8_t *s, size_t n)
{
    size_t count = 0;
    for (size_t at = 0; at < n; count++)
        at += (size_t)u8_mbtouc(&(ucs4_t){0}, s + at, n - at);
    return count;
}

int u8_uctomb_aux(uint8_t *s, ucs4_t uc, ptrdiff_t n)
{
    int size = size_in_utf8(uc);
    if (!is_scalar_value(uc) || size > n)
        return -1;
    for (int i = size - 1; i > 0; i--, uc >>= 6U)
        s[i] = (uint8_t)(0x80U | (uc & 0x3FU));
    s[0] = (uint8_t)(size == 1 ? uc : 0xFF00U >> size | uc);
    return size;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): uninorm.h declares it so */
uint8_t *u8_normalize(uninorm_t nf, const uint8_t *s, size_t n, uint8_t *resultbuf, size_t *lengthp)
{
    (void)resultbuf;
    vr_buffer normal = {0};
    vr_page_normalize(s, n, nf->by_compatibility, &normal);
    *lengthp = normal.length;
    return (uint8_t *)normal.chars;
}

ucs4_t uc_tolower(ucs4_t uc)
{
    return vr_page_lower_case(uc);
}

int uc_decimal_value(ucs4_t uc)
{
    return uc >= 0x80 ? vr_page_digit_of(uc) : vr_is_digit((char)uc) ? (int)uc - '0' : -1;
}

bool uc_is_general_category(ucs4_t uc, uc_general_category_t category)
{
    return vr_page_class_of(uc) == category.bitmask;
}

bool uc_is_property_white_space(ucs4_t uc)
{
    enum { NEXT_LINE = 0x85, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };
    if (uc < 0x80)
        return uc == ' ' || (uc >= '\t' && uc <= '\r');
    return uc == NEXT_LINE || uc == LINE_SEPARATOR || uc == PARAGRAPH_SEPARATOR ||
           vr_page_class_of(uc) == VR_SPACE_CHARACTER;
}
