/* Numbers as spreadsheets show them: 1,234.5 and 1.234,5, 12%, $5, and (5) or 5- for a loss. */
#include "table/table.h"

#include "base/number.h"

#include <math.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum { LONGEST_NUMBER = 64, MINUS_SIGN = 0x2212, EN_DASH = 0x2013, APOSTROPHE = 0x2019 };
enum { FIRST_FULL_WIDTH = 0xFF01, LAST_FULL_WIDTH = 0xFF5E };

/* 0 for a character that no number has. Any currency sign gives a dollar. */
static char as_ascii(ucs4_t letter)
{
    if (letter >= FIRST_FULL_WIDTH && letter <= LAST_FULL_WIDTH)
        letter -= FIRST_FULL_WIDTH - '!';
    if (letter < 0x80)
        return (char)letter;
    if (uc_decimal_value(letter) >= 0)
        return (char)('0' + uc_decimal_value(letter));
    if (letter == MINUS_SIGN || letter == EN_DASH || letter == APOSTROPHE)
        return letter == APOSTROPHE ? '\'' : '-';
    if (uc_is_general_category(letter, UC_SPACE_SEPARATOR))
        return ' ';
    return uc_is_general_category(letter, UC_CURRENCY_SYMBOL) ? '$' : 0;
}

static bool transliterate(const char *cell, char ascii[LONGEST_NUMBER], vr_number_unit *unit)
{
    size_t count = 0;
    while (*cell) {
        ucs4_t letter = 0;
        int length = u8_strmbtouc(&letter, (const uint8_t *)cell);
        if (length <= 0 || count + 1 == LONGEST_NUMBER || !as_ascii(letter))
            return false;
        ascii[count++] = as_ascii(letter);
        if (ascii[count - 1] == '$')
            *stpncpy(unit->currency, cell, (size_t)length) = '\0';
        cell += length;
    }
    ascii[count] = '\0';
    return true;
}

static size_t copy_digits(const char **at, char **out)
{
    size_t count = strspn(*at, "0123456789");
    memcpy(*out, *at, count);
    *at += count;
    *out += count;
    return count;
}

/* Groups have three digits; in India all but the last have two. */
static bool copy_whole_part(const char **at, char **out, char decimal)
{
    bool starts_with_zero = **at == '0';
    size_t group = copy_digits(at, out);
    char mark = **at;
    if (!mark || mark == decimal || !strchr(".,' ", mark) || !vr_is_digit((*at)[1]))
        return true;
    if (starts_with_zero || group == 0 || group > 3)
        return false;
    while (**at == mark && vr_is_digit((*at)[1])) {
        ++*at;
        group = copy_digits(at, out);
        if (group != 2 && group != 3)
            return false;
    }
    return group == 3;
}

static size_t count_of(const char *text, size_t length, char letter)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == letter;
    return count;
}

double vr_read_cell_number(const char *cell, char decimal, vr_number_unit *unit)
{
    vr_number_unit found = {.is_percent = false};
    char ascii[LONGEST_NUMBER], plain[LONGEST_NUMBER + 8], *out = plain;
    if (!transliterate(cell, ascii, &found))
        return NAN;
    size_t before = strspn(ascii, "(+-$ ");
    const char *at = ascii + before;
    if (!copy_whole_part(&at, &out, decimal))
        return NAN;
    size_t digits = (size_t)(out - plain);
    if (*at == decimal) {
        at++;
        *out++ = '.';
        digits += copy_digits(&at, &out);
    }
    if (vr_lower_case(*at) == 'e' && vr_is_digit(at[1 + (at[1] == '+' || at[1] == '-')])) {
        for (*out++ = *at++; !vr_is_digit(*at);)
            *out++ = *at++;
        copy_digits(&at, &out);
    }
    *out = '\0';
    size_t after = strspn(at, ")-$% "), opened = count_of(ascii, before, '(');
    size_t minuses = opened + count_of(ascii, before, '-') + count_of(at, after, '-');
    double value;
    if (digits == 0 || at[after] || minuses > 1 || opened != count_of(at, after, ')') ||
        !vr_parse_double(plain, &value))
        return NAN;
    found.is_percent = count_of(at, after, '%') > 0;
    if (unit)
        *unit = found;
    return (minuses ? -value : value) / (found.is_percent ? 100 : 1);
}
