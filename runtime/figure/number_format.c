#include "figure/number_format.h"

#include "base/array.h"
#include "base/maths/maths.h"

#include <stdio.h>
#include <string.h>
#include <unistr.h>

enum { MOST_DECIMALS = 12, MOST_PRECISION = 20, MOST_WIDTH = 200, NO_PRECISION = -1, DIGITS_SIZE = 1100 };

/* [[fill]align][sign][symbol][0][width][,][.precision][~][type] */
typedef struct specifier {
    char fill[5];
    char align, sign, symbol, type;
    int width, precision;
    bool groups, trims;
} specifier;

static char take_one_of(const char **at, const char *letters)
{
    return (char)(**at && strchr(letters, **at) ? *(*at)++ : 0);
}

static int take_count(const char **at, int most)
{
    int count = 0;
    for (; vr_is_digit(**at); ++*at)
        count = count > most ? count : 10 * count + **at - '0';
    return count > most ? most : count;
}

/* Returns where it ends. */
static const char *parse_specifier(const char *at, specifier *spec)
{
    *spec = (specifier){.fill = " ", .precision = NO_PRECISION};
    int length = u8_strmblen((const uint8_t *)at);
    if (length > 0 && *at != '}' && at[length] && strchr("<>=^", at[length])) {
        memcpy(spec->fill, at, (size_t)length);
        at += length;
    }
    spec->align = take_one_of(&at, "<>=^");
    spec->sign = take_one_of(&at, "+-( ");
    spec->symbol = take_one_of(&at, "$#");
    if (take_one_of(&at, "0")) {
        strcpy(spec->fill, "0");
        spec->align = '=';
    }
    spec->width = take_count(&at, MOST_WIDTH);
    spec->groups = take_one_of(&at, ",");
    if (at[0] == '.' && vr_is_digit(at[1])) {
        at++;
        spec->precision = take_count(&at, MOST_PRECISION);
    }
    spec->trims = take_one_of(&at, "~");
    spec->type = take_one_of(&at, "efgrs%pbodxXn");
    spec->groups |= spec->type == 'n';
    return at;
}

/* The C library writes the locale's point. */
static void mend_point(char *digits)
{
    char *point = digits + strspn(digits, "0123456789");
    size_t length = strcspn(point, "0123456789e");
    if (length > 0) {
        *point = '.';
        memmove(point + 1, point + length, strlen(point + length) + 1);
    }
}

/* A half is rounded up, as JavaScript does and the C library does not. */
static double past_half(double value)
{
    return value == floor(value) ? value : nextafter(value, INFINITY);
}

static void write_fixed(char digits[DIGITS_SIZE], double value, int decimals)
{
    snprintf(digits, DIGITS_SIZE, "%.*f", decimals, decimals <= MOST_DECIMALS ? past_half(value) : value);
    mend_point(digits);
}

/* Writes the figures with no point, and returns the power of ten of the first. */
static int write_figures(char figures[DIGITS_SIZE], double value, int count)
{
    char text[64];
    double nudged = count <= MOST_DECIMALS && value > 0 ? nextafter(value, INFINITY) : value;
    snprintf(text, sizeof text, "%.*e", count - 1, isfinite(nudged) ? nudged : value);
    const char *at = text;
    for (; *at != 'e'; at++)
        if (vr_is_digit(*at))
            *figures++ = *at;
    *figures = '\0';
    return (int)strtol(at + 1, NULL, 10);
}

/* Puts the point into figures whose first has that power of ten. */
static void place_point(char digits[DIGITS_SIZE], int power)
{
    char figures[MOST_PRECISION + 2];
    int count = snprintf(figures, sizeof figures, "%.21s", digits);
    for (int place = power > 0 ? power : 0; place >= 0 || place > power - count; place--) {
        if (place == -1)
            *digits++ = '.';
        *digits++ = (char)(place <= power && power - place < count ? figures[power - place] : '0');
    }
    *digits = '\0';
}

static void write_whole(char digits[DIGITS_SIZE], double value, unsigned base, const char *alphabet)
{
    char *at = digits + DIGITS_SIZE - 1;
    *at = '\0';
    value = round(value);
    do {
        *--at = alphabet[(int)fmod(value, base)];
        value = floor(value / base);
    } while (value > 0);
    memmove(digits, at, strlen(at) + 1);
}

typedef struct written_number {
    char digits[DIGITS_SIZE];
    char suffix[16];
} written_number;

static void write_significant(written_number *out, const specifier *spec, double value, int count)
{
    static const char *const prefixes[] = {"y", "z", "a", "f", "p", "n", "\xC2\xB5", "m", "",
                                           "k", "M", "G", "T", "P", "E", "Z",        "Y"};
    int power = write_figures(out->digits, value, count), shown = power;
    if (spec->type == 's') {
        int thousands = (int)vr_clamp(floorf((float)power / 3), -8, 8);
        shown -= 3 * thousands;
        snprintf(out->suffix, sizeof out->suffix, "%s", prefixes[thousands + 8]);
    } else if (spec->type == 'e' ||
               (spec->type != 'r' && spec->type != 'p' && (power < -6 || power >= count))) {
        shown = 0;
        snprintf(out->suffix, sizeof out->suffix, "e%+d", power);
    }
    place_point(out->digits, shown);
}

static void write_magnitude(written_number *out, const specifier *spec, double value, int decimals)
{
    unsigned base = spec->type == 'b' ? 2 : spec->type == 'o' ? 8 : 16;
    int precision = spec->precision == NO_PRECISION ? 6 : spec->precision;
    if (spec->type == '%' || spec->type == 'p') {
        value *= 100;
        strcpy(out->suffix, "%");
    }
    if (!isfinite(value))
        strcpy(out->digits, isnan(value) ? "NaN" : "Infinity");
    else if (!spec->type && spec->precision == NO_PRECISION)
        write_fixed(out->digits, value, decimals);
    else if (spec->type && strchr("f%d", spec->type))
        write_fixed(out->digits, value, spec->type == 'd' ? 0 : precision);
    else if (spec->type && strchr("boxX", spec->type))
        write_whole(out->digits, value, base, spec->type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef");
    else
        write_significant(out, spec, value, precision + (spec->type == 'e' || precision == 0));

    char *end = out->digits + strlen(out->digits);
    if ((spec->trims || (!spec->type && spec->precision != NO_PRECISION)) && strchr(out->digits, '.')) {
        while (end[-1] == '0')
            end--;
        end[-(end[-1] == '.')] = '\0';
    }
}

static size_t count_characters(const char *text)
{
    return u8_mbsnlen((const uint8_t *)text, strlen(text));
}

/* With zeroes in front, up to `least` characters. */
static void add_grouped(vr_buffer *out, const char *digits, bool groups, size_t least)
{
    size_t whole = strcspn(digits, "."), rest = strlen(digits + whole), count = whole;
    while (count + (groups ? (count - 1) / 3 : 0) + rest < least)
        count++;
    for (size_t left = count; left > 0; left--) {
        vr_buffer_add_bytes(out, left > whole ? "0" : digits + whole - left, 1);
        if (groups && left > 1 && left % 3 == 1)
            vr_buffer_add(out, ",");
    }
    vr_buffer_add(out, digits + whole);
}

static void add_fill(vr_buffer *out, const specifier *spec, size_t count)
{
    while (count-- > 0)
        vr_buffer_add(out, spec->fill);
}

static void add_number(vr_buffer *out, const specifier *spec, double value, int decimals)
{
    written_number number = {"", ""};
    write_magnitude(&number, spec, fabs(value), decimals);
    bool is_negative = value < 0 && (number.digits[strspn(number.digits, "0.")] || spec->sign == '+');
    bool has_base = spec->symbol == '#' && spec->type && strchr("boxX", spec->type);
    char prefix[8];
    snprintf(prefix, sizeof prefix, "%s%s%.*s",
             is_negative         ? spec->sign == '(' ? "(" : "-"
             : spec->sign == '+' ? "+"
             : spec->sign == ' ' ? " "
                                 : "",
             spec->symbol == '$' ? "$"
             : has_base          ? "0"
                                 : "",
             (int)has_base, (const char[]){vr_lower_case(spec->type), 0});
    const char *closing = is_negative && spec->sign == '(' ? ")" : "";
    size_t around = strlen(prefix) + count_characters(number.suffix) + strlen(closing),
           width = (size_t)spec->width;

    vr_buffer body = {0};
    bool fills_with_zeroes = spec->align == '=' && spec->fill[0] == '0';
    add_grouped(&body, number.digits, spec->groups && isfinite(value),
                fills_with_zeroes && width > around ? width - around : 0);
    size_t spare = width - vr_min_size(width, around + body.length);
    size_t before = spec->align == '<' || spec->align == '=' ? 0 : spec->align == '^' ? spare / 2 : spare;
    add_fill(out, spec, before);
    vr_buffer_add(out, prefix);
    add_fill(out, spec, spec->align == '=' ? spare : 0);
    vr_buffer_format(out, "%s%s%s", vr_buffer_chars(&body), number.suffix, closing);
    add_fill(out, spec, spec->align == '=' ? 0 : spare - before);
    out->failed |= body.failed;
    vr_buffer_free(&body);
}

bool vr_format_number(vr_buffer *out, const char *format, double value, int decimals)
{
    specifier spec;
    const char *brace = strchr(format, '{');
    const char *end = parse_specifier(brace ? brace + 1 + (brace[1] == ':') : format, &spec);
    if (*end != (brace ? '}' : '\0')) {
        parse_specifier("", &spec);
        add_number(out, &spec, value, decimals);
        return false;
    }
    vr_buffer_add_bytes(out, format, brace ? (size_t)(brace - format) : 0);
    add_number(out, &spec, value, decimals);
    vr_buffer_add(out, brace ? end + 1 : "");
    return true;
}

/* A float that has become a double has noise from its eighth figure on. */
int vr_decimals_of(double value)
{
    double noise = fabs(value) * (fabs(value) < 1e30 && (float)value == value ? 6e-8 : 1e-14), scale = 1;
    int decimals = 0;
    for (; decimals < MOST_DECIMALS && fabs(round(value * scale) / scale - value) > noise; decimals++)
        scale *= 10;
    return decimals;
}

void vr_write_with_minus_signs(vr_buffer *out, const char *format, double value, int decimals)
{
    vr_buffer plain = {0};
    vr_format_number(&plain, format, value, decimals);
    for (const char *text = vr_buffer_chars(&plain), *at = text; *at; at++) {
        bool is_minus =
            *at == '-' && (vr_is_digit(at[1]) || at[1] == '$') && (at == text || !vr_is_letter(at[-1]));
        vr_buffer_add_bytes(out, is_minus ? "\xE2\x88\x92" : at, is_minus ? 3 : 1);
    }
    out->failed |= plain.failed;
    vr_buffer_free(&plain);
}
