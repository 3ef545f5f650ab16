#include "base/number.h"

#include "base/buffer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_POWERS = 22,     /* of ten, in a double */
    WHOLE_DIGITS = 19,     /* that fit 64 bits */
    DECIDING_DIGITS = 768, /* no later digit changes how a double rounds, except by being there */
    FAR_EXPONENT = 1000000000
};

static const double powers_of_ten[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The digits, read as a whole number, times ten to the exponent. */
typedef struct decimal {
    const char *first, *last; /* the digits and their point */
    uint64_t whole;           /* valid if `fits` */
    int64_t exponent;
    bool negative, fits;
} decimal;

static inline const char *scan_digits(const char *at, uint64_t *whole)
{
    uint64_t sum = *whole;
    for (; vr_is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *whole = sum;
    return at;
}

static const char *scan_exponent(const char *letter, int64_t *exponent)
{
    const char *at = letter + 1;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!vr_is_digit(*at))
        return letter;
    int64_t written = 0;
    for (; vr_is_digit(*at); at++)
        if (written < FAR_EXPONENT)
            written = written * 10 + (*at - '0');
    *exponent += negative ? -written : written;
    return at;
}

static inline const char *scan(const char *at, decimal *number)
{
    *number = (decimal){.negative = *at == '-'};
    at += number->negative | (*at == '+');
    number->first = at;
    at = scan_digits(at, &number->whole);
    ptrdiff_t digits = at - number->first;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, &number->whole);
        number->exponent = fraction - at;
        digits += at - fraction;
    }
    if (digits == 0)
        return NULL;
    number->last = at;
    number->fits = digits <= WHOLE_DIGITS;
    return (*at | 0x20) == 'e' ? scan_exponent(at, &number->exponent) : at;
}

/* The C library decides the hard cases. Written with no decimal point, they read alike in every locale. */
static double convert_slowly(decimal number, bool as_float)
{
    char text[DECIDING_DIGITS + VR_NUMBER_SIZE] = "0";
    size_t length = 1;
    bool dropped = false;
    for (const char *at = number.first; at < number.last; at++) {
        if (*at == '.' || (*at == '0' && length == 1))
            continue;
        if (length <= DECIDING_DIGITS) {
            text[length++] = *at;
        } else {
            dropped |= *at != '0';
            number.exponent++;
        }
    }
    snprintf(text + length, sizeof text - length, "%de%lld", dropped, (long long)number.exponent - 1);
    return as_float ? strtof(text, NULL) : strtod(text, NULL);
}

static inline bool is_short(const decimal *number)
{
    return number->fits && number->exponent >= -EXACT_POWERS && number->exponent <= EXACT_POWERS;
}

static inline double scaled(const decimal *number)
{
    double whole = (double)number->whole;
    return number->exponent <= 0 ? whole / powers_of_ten[-number->exponent]
                                 : whole * powers_of_ten[number->exponent];
}

/* Whether an error of a few units in the double's last place could change the float that it rounds to. */
static inline bool is_near_float_midpoint(double value)
{
    const uint64_t half = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & (2 * half - 1)) - (half - 4) <= 8;
}

const char *vr_parse_float(const char *at, float *number)
{
    decimal read;
    const char *end = scan(at, &read);
    if (!end)
        return NULL;
    double value = is_short(&read) ? scaled(&read) : INFINITY;
    if (value > FLT_MAX || is_near_float_midpoint(value)) {
        value = convert_slowly(read, true);
        if (isinf(value))
            return NULL;
    }
    *number = (float)value * (float)(1 - 2 * read.negative);
    return end;
}

const char *vr_parse_double(const char *at, double *number)
{
    decimal read;
    const char *end = scan(at, &read);
    if (!end)
        return NULL;
    bool exact = is_short(&read) && read.whole <= UINT64_C(1) << DBL_MANT_DIG;
    double value = exact ? scaled(&read) : convert_slowly(read, false);
    if (isinf(value))
        return NULL;
    *number = read.negative ? -value : value;
    return end;
}

const char *vr_parse_int32(const char *at, int32_t *number)
{
    bool negative = *at == '-';
    at += negative | (*at == '+');
    if (!vr_is_digit(*at))
        return NULL;
    uint64_t size = 0;
    if (at[0] == '0' && (at[1] | 0x20) == 'x' && vr_hex_digit(at[2]) >= 0) {
        for (at += 2; vr_hex_digit(*at) >= 0 && size <= UINT32_MAX; at++)
            size = size * 16 + (uint64_t)vr_hex_digit(*at);
    } else {
        for (; vr_is_digit(*at) && size <= UINT32_MAX; at++)
            size = size * 10 + (uint64_t)(*at - '0');
    }
    if (size > (negative ? UINT64_C(1) << 31 : UINT32_MAX))
        return NULL;
    *number = (int32_t)(uint32_t)(negative ? 0 - size : size);
    return at;
}

static char *put_chars(char *at, const char *chars, int count)
{
    memcpy(at, chars, (size_t)count);
    return at + count;
}

/* Writes whole times ten to the exponent, with an exponent only where plain digits would be long. */
static size_t write_decimal(char text[VR_NUMBER_SIZE], bool negative, uint64_t whole, int exponent)
{
    static const char zeroes[] = "0000000000000000";
    for (; whole > 0 && whole % 10 == 0; whole /= 10)
        exponent++;
    char buffer[WHOLE_DIGITS + 1];
    char *digits = buffer + sizeof buffer;
    int count = 0;
    for (; whole > 0 || count == 0; whole /= 10, count++)
        *--digits = (char)('0' + whole % 10);

    int point = count + exponent;
    char *at = put_chars(text, "-", negative);
    if (point > 15 || point < -4) {
        at = put_chars(put_chars(put_chars(at, digits, 1), ".", count > 1), digits + 1, count - 1);
        at += snprintf(at, sizeof "e-324", "e%d", (point - 1) % 1000);
    } else if (exponent >= 0) {
        at = put_chars(put_chars(at, digits, count), zeroes, exponent);
    } else if (point > 0) {
        at = put_chars(put_chars(put_chars(at, digits, point), ".", 1), digits + point, count - point);
    } else {
        at = put_chars(put_chars(put_chars(at, "0.", 2), zeroes, -point), digits, count);
    }
    *at = '\0';
    return (size_t)(at - text);
}

static size_t write_special(char text[VR_NUMBER_SIZE], double number)
{
    const char *word = isnan(number) ? "nan" : isinf(number) ? "inf" : "0";
    return (size_t)snprintf(text, VR_NUMBER_SIZE, "%s%s", signbit(number) && !isnan(number) ? "-" : "", word);
}

size_t vr_print_float(char text[VR_NUMBER_SIZE], float number)
{
    if (number == 0 || !isfinite(number))
        return write_special(text, number);
    /* Up to FLT_DIG digits survive a normal float, so a shorter form shows there as trailing zeroes. */
    double size = fabsf(number);
    int exponent = (int)floor(log10(size)) + 1 - (isnormal(number) ? FLT_DIG : 1);
    for (double whole = size * pow(10, -exponent);; whole *= 10, exponent--) {
        size_t length = write_decimal(text, number < 0, (uint64_t)(whole + 0.5), exponent);
        float back;
        if (vr_parse_float(text, &back) && back == number)
            return length;
    }
}

size_t vr_print_double(char text[VR_NUMBER_SIZE], double number)
{
    if (number == 0 || !isfinite(number))
        return write_special(text, number);
    for (int digits = isnormal(number) ? DBL_DIG : 1;; digits++) {
        char local[2 * VR_NUMBER_SIZE];
        snprintf(local, sizeof local, "%.*e", digits - 1, number);
        uint64_t whole = 0;
        const char *at = local;
        for (; *at != 'e'; at++)
            if (vr_is_digit(*at))
                whole = whole * 10 + (uint64_t)(*at - '0');
        int64_t exponent = 1 - digits;
        scan_exponent(at, &exponent);
        size_t length = write_decimal(text, number < 0, whole, (int)exponent);
        double back;
        if (digits == DBL_DECIMAL_DIG || (vr_parse_double(text, &back) && back == number))
            return length;
    }
}
