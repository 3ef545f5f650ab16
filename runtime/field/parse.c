#include "field/parse.h"

#include "base/array.h"
#include "base/buffer.h"
#include "base/number.h"
#include "field/css_color.h"
#include "field/value.h"

#include <string.h>

typedef struct value_parser {
    const char *at;
    bool xml;
    vr_parse_result result;
} value_parser;

static inline bool is_blank(char c)
{
    return c == ' ' || c == ',' || (c >= '\t' && c <= '\r');
}

static inline const char *skip_blanks(const char *at, bool xml)
{
    for (;;) {
        while (is_blank(*at))
            at++;
        if (*at != '#' || xml)
            return at;
        at += strcspn(at, "\r\n");
    }
}

static bool expect(value_parser *in, const char *what)
{
    in->result.expected = what;
    return false;
}

static bool lack_memory(value_parser *in)
{
    in->result.out_of_memory = true;
    return expect(in, "less than fills the memory");
}

/* The word is in lower case, and matches in any. */
static bool take_word(value_parser *in, const char *word)
{
    const char *at = in->at;
    for (; *word; word++, at++)
        if (vr_lower_case(*at) != *word)
            return false;
    if (*at && !is_blank(*at) && !strchr("[]{}#\"", *at))
        return false;
    in->at = at;
    return true;
}

static bool read_bool(value_parser *in, bool *truth)
{
    *truth = take_word(in, "true") || take_word(in, "1");
    return *truth || take_word(in, "false") || take_word(in, "0") ||
           expect(in, in->xml ? "true or false" : "TRUE or FALSE");
}

/* Exporters also write whole numbers as 3.0 or 1e3. */
static inline const char *scan_int32(const char *at, int32_t *number)
{
    const char *end = vr_parse_int32(at, number);
    if (!end || (*end != '.' && (*end | 0x20) != 'e'))
        return end;
    double real;
    end = vr_parse_double(at, &real);
    if (!end || real != floor(real) || fabs(real) > INT32_MAX)
        return NULL;
    *number = (int32_t)real;
    return end;
}

static inline const char *scan_number(vr_scalar scalar, const char *at, void *numbers, size_t i)
{
    if (scalar == VR_SCALAR_FLOAT)
        return vr_parse_float(at, (float *)numbers + i);
    if (scalar == VR_SCALAR_INT32)
        return scan_int32(at, (int32_t *)numbers + i);
    return vr_parse_double(at, (double *)numbers + i);
}

/* Reads up to `most` numbers, and stops just after the last one. */
static size_t take_numbers(value_parser *in, vr_scalar scalar, void *numbers, size_t first, size_t most)
{
    const char *at = in->at;
    size_t count = 0;
    for (; count < most; count++) {
        const char *end = scan_number(scalar, skip_blanks(at, in->xml), numbers, first + count);
        if (!end)
            break;
        at = end;
    }
    in->at = at;
    return count;
}

static bool expect_number(value_parser *in, vr_scalar scalar)
{
    in->at = skip_blanks(in->at, in->xml);
    if (scalar == VR_SCALAR_INT32)
        return expect(in, "a whole number");
    bool is_numeral = vr_is_digit(in->at[*in->at == '-' || *in->at == '+']);
    return expect(in, is_numeral ? "a number that is not too large" : "a number");
}

/* Reads numbers while there are any, up to `most` items. A short list costs one allocation. */
static bool read_number_list(value_parser *in, vr_type type, vr_list *list, size_t most)
{
    const vr_type_info *info = &vr_types[type];
    double first[96];
    size_t room = vr_min_size(sizeof first / info->item_size, most);
    size_t count = take_numbers(in, info->scalar, first, 0, room * info->width);
    if (!vr_list_renew(type, list, count / info->width))
        return lack_memory(in);
    if (list->count > 0)
        memcpy(list->items, first, list->count * info->item_size);
    /* The list doubles its room by itself; small steps keep the unused part of that untouched. */
    while (count == room * info->width && room < most) {
        room += vr_min_size(vr_min_size(room, 4096), most - room);
        if (!vr_list_edit(type, list, room))
            return lack_memory(in);
        count += take_numbers(in, info->scalar, list->items, count, room * info->width - count);
    }
    in->result.ragged = count % info->width != 0;
    list->count = count / info->width;
    vr_list_trim(type, list);
    return true;
}

static bool read_sf_image(value_parser *in, vr_field_image *image, bool is_alone)
{
    int32_t head[3];
    if (take_numbers(in, VR_SCALAR_INT32, head, 0, 3) < 3)
        return expect_number(in, VR_SCALAR_INT32);
    if (head[0] < 0 || head[1] < 0 || head[2] < 0 || head[2] > 4)
        return expect(in, "a width, a height and 0 to 4 components");
    *image = (vr_field_image){.width = head[0], .height = head[1], .components = head[2]};
    size_t most = is_alone ? SIZE_MAX : (size_t)head[0] * (size_t)head[1];
    return read_number_list(in, VR_MFInt32, (vr_list *)&image->pixels, most);
}

/* In XML, a quote that neither the end nor another string follows is one that its author did not escape. */
static bool closes_string(const value_parser *in, const char *quote)
{
    if (!in->xml)
        return true;
    const char *next = skip_blanks(quote + 1, true);
    return *next == *quote || *(*next == ']' ? skip_blanks(next + 1, true) : next) == '\0';
}

/* A backslash before anything but a quote or a backslash stays, as a Windows path needs. */
static bool is_escape(const char *at)
{
    return at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

static bool read_string(value_parser *in, vr_string *string)
{
    char quote = *in->at;
    if (quote != '"' && !(in->xml && quote == '\''))
        return expect(in, "a string in double quotes");
    const char *start = in->at + 1;
    const char *end = start;
    while (*end && !(*end == quote && closes_string(in, end)))
        end += is_escape(end) ? 2 : 1;
    if (!*end && !in->xml)
        return expect(in, "a closing quote for this string");
    if (!vr_string_set(string, start, (size_t)(end - start)))
        return lack_memory(in);
    in->at = end + (*end == quote);

    char *to = string->shared;
    for (const char *from = start; from < end; from++) {
        from += is_escape(from);
        *to++ = *from;
    }
    if (to)
        *to = '\0';
    return true;
}

/* As in CSS, or as numbers, of which an alpha may be left out. */
static bool read_color(value_parser *in, float *color, size_t width)
{
    char word[32];
    float rgba[4];
    size_t length = vr_min_size(strcspn(in->at, " \t\r\n,]"), sizeof word - 1);
    memcpy(word, in->at, length);
    word[length] = '\0';
    if (vr_parse_css_color(word, rgba)) {
        memcpy(color, rgba, width * sizeof *color);
        in->at += length;
        return true;
    }
    size_t count = take_numbers(in, VR_SCALAR_FLOAT, color, 0, width);
    if (count == 3 && width == 4)
        color[3] = 1;
    return count >= 3 || expect_number(in, VR_SCALAR_FLOAT);
}

static bool read_item(value_parser *in, vr_type type, void *item)
{
    const vr_type_info *info = &vr_types[type];
    in->at = skip_blanks(in->at, in->xml);
    if (type == VR_SFColor || type == VR_SFColorRGBA)
        return read_color(in, item, info->width);
    switch (info->scalar) {
    case VR_SCALAR_BOOL:
        return read_bool(in, item);
    case VR_SCALAR_STRING:
        return read_string(in, item);
    case VR_SCALAR_IMAGE:
        return read_sf_image(in, item, type == VR_SFImage);
    case VR_SCALAR_NODE:
        return take_word(in, "null") || (in->xml && !*in->at) || expect(in, "a node or NULL");
    default:
        return take_numbers(in, info->scalar, item, 0, info->width) == info->width ||
               expect_number(in, info->scalar);
    }
}

static bool append_item(value_parser *in, vr_type type, vr_list *list)
{
    vr_any item = VR_ZERO_VALUE;
    bool ok = read_item(in, type, &item) &&
              (type == VR_MFNode || vr_list_append(type, list, &item) || lack_memory(in));
    vr_value_clear(vr_type_item(type), &item);
    return ok;
}

static bool read_list(value_parser *in, vr_type type, vr_list *list)
{
    in->at = skip_blanks(in->at, in->xml);
    bool bracketed = *in->at == '[';
    if (!bracketed && !in->xml)
        return append_item(in, type, list);
    in->at += bracketed;

    vr_scalar scalar = vr_types[type].scalar;
    bool numeric = scalar >= VR_SCALAR_INT32 && scalar <= VR_SCALAR_DOUBLE;
    if (numeric && !read_number_list(in, type, list, SIZE_MAX))
        return false;
    for (;;) {
        in->at = skip_blanks(in->at, in->xml);
        if (*in->at == (bracketed ? ']' : '\0'))
            break;
        if (*in->at == '\0')
            return expect(in, "\"]\" to close the list");
        if (numeric)
            return expect_number(in, scalar);
        if (!append_item(in, type, list))
            return false;
    }
    in->at += bracketed;
    vr_list_trim(type, list);
    return true;
}

/* An MFString attribute without inner quotes is one string. */
static bool read_xml_strings(value_parser *in, vr_MFString *strings)
{
    const char *start = in->at + strspn(in->at, " \t\r\n");
    const char *end = start + strlen(start);
    while (end > start && end[-1] != ',' && is_blank(end[-1]))
        end--;
    const char *first = *start == '[' ? skip_blanks(start + 1, true) : start;
    if (start == end || *first == '"' || (first > start && *first == ']') ||
        (*start == '\'' && end - start > 1 && end[-1] == '\''))
        return read_list(in, VR_MFString, (vr_list *)strings);
    in->at = end;
    return (vr_list_edit(VR_MFString, strings, 1) &&
            vr_string_set(strings->items, start, (size_t)(end - start))) ||
           lack_memory(in);
}

static bool read_value(value_parser *in, vr_type type, vr_any *value)
{
    if (in->xml && type == VR_SFString) {
        size_t length = strlen(in->at);
        in->at += length;
        return vr_string_set(&value->SFString, in->at - length, length) || lack_memory(in);
    }
    if (in->xml && type == VR_MFString)
        return read_xml_strings(in, &value->MFString);
    return vr_type_is_list(type) ? read_list(in, type, &value->list) : read_item(in, type, value);
}

vr_parse_result vr_value_parse(vr_type type, void *value, const char *text, vr_syntax syntax)
{
    value_parser in = {.at = text, .xml = syntax == VR_SYNTAX_XML};
    vr_any read = VR_ZERO_VALUE;
    bool ok = read_value(&in, type, &read);
    if (ok && in.xml) {
        in.at = skip_blanks(in.at, true);
        ok = *in.at == '\0' || expect(&in, "the end of the value");
    }
    vr_value_clear(type, ok ? value : &read);
    if (ok)
        memcpy(value, &read, vr_types[type].size);
    in.result.ok = ok;
    in.result.end = (size_t)(in.at - text);
    return in.result;
}
