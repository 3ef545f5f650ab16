#include "table/dates.h"

#include "base/array.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const char *const month_names[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};
static const char *const day_names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};

/* The part of a text before its time of day. */
typedef struct date_fields {
    int numbers[3], digits[3], count;
    int month; /* from 1, if it is named */
    char separator;
} date_fields;

/* From 1; 0 if the word begins none of them. */
static int find_name(const char *word, size_t length, const char *const *names, int count)
{
    char start[16] = "";
    if (length < 3 || length >= sizeof start)
        return 0;
    memcpy(start, word, length);
    for (int i = 0; i < count; i++)
        if (vr_begins_with(names[i], start))
            return i + 1;
    return 0;
}

static int take_digits(const char **at, int *digits)
{
    int number = 0;
    for (*digits = 0; vr_is_digit(**at) && *digits < 5; ++*at, ++*digits)
        number = 10 * number + **at - '0';
    return number;
}

static bool take_date_fields(const char **at, date_fields *fields)
{
    while (**at && fields->count + (fields->month > 0) < 3) {
        size_t letters = 0;
        while (vr_is_letter((*at)[letters]))
            letters++;
        int month = find_name(*at, letters, month_names, 12);
        if (letters > 0 && (month ? fields->month > 0 : !find_name(*at, letters, day_names, 7)))
            return false;
        if (letters > 0) {
            fields->month = month ? month : fields->month;
            *at += letters;
        } else if (vr_is_digit(**at)) {
            fields->numbers[fields->count] = take_digits(at, &fields->digits[fields->count]);
            fields->count++;
        } else if (strchr("-/., ", **at) && (fields->count > 0 || fields->month > 0 || strchr(", ", **at))) {
            fields->separator = *(*at)++;
        } else {
            return false;
        }
    }
    return true;
}

/* Gives `places` the indices of the year, the month and the day among the numbers, or -1. */
static bool find_places(const date_fields *fields, vr_date_order order, int places[3])
{
    static const int orders[][3] = {[VR_ANY_ORDER] = {2, 1, 0},
                                    [VR_DAY_FIRST] = {2, 1, 0},
                                    [VR_MONTH_FIRST] = {2, 0, 1},
                                    [VR_YEAR_FIRST] = {0, 1, 2}};
    int year = fields->digits[0] == 4 ? 0 : fields->count - 1;
    if (fields->count == 3) {
        memcpy(places, orders[year == 0 ? VR_YEAR_FIRST : order], sizeof orders[0]);
        return year == 0 || order != VR_ANY_ORDER ||
               (fields->separator == '.' &&
                (fields->digits[2] == 4 || fields->digits[0] + fields->digits[1] == 4));
    }
    places[0] = year;
    places[1] = fields->month ? -1 : 1 - year;
    places[2] = fields->month && fields->count == 2 ? 1 - year : -1;
    if (fields->month)
        return fields->count == 2 || (fields->count == 1 && fields->digits[0] == 4);
    return fields->count == 2 && fields->digits[year] == 4 && strchr("-/", fields->separator);
}

static bool take_time_of_day(const char *at, vr_date *date)
{
    int digits, parts[3] = {0}, count = 0;
    for (at += strspn(at, "T, "); count < 3 && (count == 0 || *at == ':'); count++) {
        at += count > 0;
        parts[count] = take_digits(&at, &digits);
        if (digits == 0 || digits > 2 || parts[count] > (count == 0 ? 24 : 60))
            return false;
    }
    double share = 1;
    for (at += *at == '.'; count == 3 && vr_is_digit(*at); at++)
        date->seconds += (share /= 10) * (*at - '0');
    at = vr_past_blanks(at);
    if (vr_begins_with(at, "am") || vr_begins_with(at, "pm")) {
        parts[0] = parts[0] % 12 + (vr_lower_case(*at) == 'p' ? 12 : 0);
        at = vr_past_blanks(at + 2);
    }
    at += *at == 'Z' ? 1 : vr_begins_with(at, "utc") || vr_begins_with(at, "gmt") ? 3 : 0;
    if (*at == '+' || *at == '-') {
        int sign = *at++ == '-' ? -1 : 1, zone = take_digits(&at, &digits);
        int minutes = digits > 2 ? zone / 100 * 60 + zone % 100 : 60 * zone;
        at += *at == ':';
        date->seconds -= 60.0 * sign * (minutes + take_digits(&at, &digits));
    }
    date->seconds += 3600.0 * parts[0] + 60.0 * parts[1] + parts[2];
    date->written = count == 3 ? VR_SECOND : VR_MINUTE;
    return count >= 2 && !*at;
}

bool vr_read_date(const char *cell, vr_date_order order, vr_date *date)
{
    enum { FIRST_TWO_DIGIT_YEAR = 69 }; /* as in POSIX */
    date_fields fields = {.count = 0};
    int places[3];
    if (!take_date_fields(&cell, &fields) || fields.count == 0 || !find_places(&fields, order, places))
        return false;
    int year = fields.numbers[places[0]], year_digits = fields.digits[places[0]];
    int month = places[1] < 0 ? fields.month : fields.numbers[places[1]];
    int day = places[2] < 0 ? 1 : fields.numbers[places[2]];
    if ((year_digits != 2 && year_digits != 4) || (places[1] >= 0 && fields.digits[places[1]] > 2) ||
        (places[2] >= 0 && fields.digits[places[2]] > 2))
        return false;
    year += year_digits == 4 ? 0 : year < FIRST_TWO_DIGIT_YEAR ? 2000 : 1900;
    struct tm parts = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *date = (vr_date){(double)timegm(&parts), places[2] < 0 ? VR_MONTH : VR_DAY};
    return parts.tm_mon == month - 1 && parts.tm_mday == day && (!*cell || take_time_of_day(cell, date));
}

vr_date_order vr_date_order_of(const char *format)
{
    char first = vr_lower_case(format[strcspn(format, "dmyDMY")]);
    return first == 'd'   ? VR_DAY_FIRST
           : first == 'm' ? VR_MONTH_FIRST
           : first == 'y' ? VR_YEAR_FIRST
                          : VR_ANY_ORDER;
}

static struct tm parts_of(double seconds)
{
    const double furthest = 1e15;
    time_t whole = (time_t)floor(fmin(fmax(seconds, -furthest), furthest));
    struct tm parts = {0};
    gmtime_r(&whole, &parts);
    return parts;
}

vr_date_unit vr_date_grain(double seconds)
{
    struct tm parts = parts_of(seconds);
    const int rests[] = {parts.tm_sec, parts.tm_min, parts.tm_hour, parts.tm_mday - 1, parts.tm_mon};
    vr_date_unit unit = VR_SECOND;
    while (unit < VR_YEAR && rests[unit] == 0)
        unit++;
    return unit;
}

double vr_date_step(double seconds, vr_date_unit unit, int count, int steps)
{
    static const double lengths[] = {1, 60, 3600, 86400};
    const double a_monday = 4 * lengths[VR_DAY];
    if (unit < VR_MONTH) {
        double length = lengths[unit] * count;
        return a_monday + (floor((seconds - a_monday) / length) + steps) * length;
    }
    struct tm parts = parts_of(seconds);
    double length = unit == VR_YEAR ? 12.0 * count : count;
    double months = (floor((12.0 * (parts.tm_year + 1900) + parts.tm_mon) / length) + steps) * length;
    double year = floor(months / 12);
    parts = (struct tm){.tm_year = (int)year - 1900, .tm_mon = (int)(months - 12 * year), .tm_mday = 1};
    return (double)timegm(&parts);
}

void vr_write_iso_date(vr_buffer *out, double seconds, vr_date_unit unit)
{
    struct tm parts = parts_of(seconds);
    vr_buffer_format(out, "%04d", parts.tm_year + 1900);
    if (unit <= VR_MONTH)
        vr_buffer_format(out, "-%02d", parts.tm_mon + 1);
    if (unit <= VR_DAY)
        vr_buffer_format(out, "-%02d", parts.tm_mday);
    if (unit < VR_DAY)
        vr_write_date(out, seconds, unit == VR_SECOND ? " H:M:S" : " H:M");
    if (unit == VR_SECOND && seconds != floor(seconds))
        vr_buffer_format(out, ".%03d", (int)fmin(999, round(1000 * (seconds - floor(seconds)))));
}

void vr_write_date(vr_buffer *out, double seconds, const char *pattern)
{
    struct tm parts = parts_of(seconds);
    for (const char *at = pattern; *at; at++) {
        if (*at == 'Y' || *at == 'd')
            vr_buffer_format(out, "%d", *at == 'Y' ? parts.tm_year + 1900 : parts.tm_mday);
        else if (*at == 'b')
            vr_buffer_add_bytes(out, month_names[parts.tm_mon], 3);
        else if (strchr("HMS", *at))
            vr_buffer_format(out, "%02d",
                             *at == 'H'   ? parts.tm_hour
                             : *at == 'M' ? parts.tm_min
                                          : parts.tm_sec);
        else
            vr_buffer_add_bytes(out, at, 1);
    }
}
