/* `send` and `expect`: values as a test writes them, and when two agree. */
#include "player/routetest/run.h"

#include "player/session.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 24, SHOWN_SIZE = 512 };

/* The items of a field that a line is about. */
typedef struct selection {
    vr_node_id node;
    vr_field_info field;
    size_t first;
    bool is_length;
} selection;

/* One array is in use, by what the field holds. A node is its DEF name, or NULL. */
typedef struct written {
    double *numbers;
    const char **strings;
    size_t count;
    bool is_timed;
} written;

/* Such as "Bool" for SFBool and MFBool. */
static bool is_of(const vr_field_info *field, const char *item)
{
    return strcmp(field->type + 2, item) == 0;
}

static bool read_number(vr_cli_run *run, const vr_field_info *field, written *value)
{
    vr_cli_words *words = &run->words;
    double *number = &value->numbers[value->count];
    if (is_of(field, "Bool")) {
        *number = vr_cli_words_take(words, "TRUE") || vr_cli_words_take(words, "true");
        return *number != 0 || vr_cli_words_take(words, "FALSE") || vr_cli_words_take(words, "false");
    }
    vr_cli_words ahead = *words;
    bool is_time = vr_cli_words_take(&ahead, "@");
    if (!vr_cli_words_number(&ahead, number))
        return false;
    *words = ahead;
    *number += is_time ? run->epoch : 0;
    value->is_timed |= is_time;
    if (is_of(field, "Int32") && *number > INT32_MAX && *number <= UINT32_MAX)
        *number -= 0x1p32;
    return true;
}

static bool read_scalar(vr_cli_run *run, const vr_field_info *field, written *value)
{
    vr_cli_words *words = &run->words;
    const char **string = &value->strings[value->count];
    if (field->holds == VR_HOLDS_NUMBERS)
        return read_number(run, field, value);
    if (field->holds == VR_HOLDS_STRINGS)
        *string = vr_cli_words_string(words);
    else if (vr_cli_words_take(words, "USE"))
        *string = vr_cli_words_name(words);
    else
        return vr_cli_words_take(words, "NULL");
    return *string != NULL;
}

/* The brackets around a list may be left out. */
static bool read_test_value(vr_cli_run *run, const vr_field_info *field, written *value)
{
    char *text = vr_cli_words_rest(&run->words);
    size_t length = strlen(text);
    if (length == 0)
        return vr_cli_run_misspelt(run);
    value->numbers = calloc(length + 1, sizeof *value->numbers);
    value->strings = calloc(length + 1, sizeof *value->strings);
    if (!value->numbers || !value->strings)
        return vr_cli_run_fail(run, "out of memory");

    bool is_open = field->is_list && vr_cli_words_take(&run->words, "[");
    if (is_open && field->holds == VR_HOLDS_NODES && text[length - 1] == ']') {
        text[length - 1] = '\0'; /* or it would be part of the last name */
        is_open = false;
    }
    while (read_scalar(run, field, value))
        value->count++;
    if (strcmp(field->type, "SFColorRGBA") == 0 && value->count == 3)
        value->numbers[value->count++] = 1;
    bool is_closed = !is_open || vr_cli_words_take(&run->words, "]");
    vr_cli_words ahead = run->words;
    bool is_last = !*vr_cli_words_rest(&ahead) || vr_cli_words_take(&ahead, "within");
    bool is_whole = field->width == 0 ||
                    (field->is_list ? value->count % field->width == 0 : value->count == field->width);
    if (is_closed && is_last && is_whole)
        return true;

    char shape[40] = "";
    if (field->width > 1)
        snprintf(shape, sizeof shape, "%zu numbers", field->width);
    const char *item = field->holds == VR_HOLDS_NODES     ? "NULL or USE NAME"
                       : field->holds == VR_HOLDS_STRINGS ? "a string in quotation marks"
                       : is_of(field, "Bool")             ? "TRUE or FALSE"
                       : field->width == 0                ? "width, height, components and pixels"
                       : field->width == 1                ? "a number"
                                                          : shape;
    return vr_cli_run_fail(run, "this is no value of type %cF%s; write %s%s", field->is_list ? 'M' : 'S',
                           field->type + 2, field->is_list ? "a list in brackets, each item " : "", item);
}

static void free_value(written *value)
{
    free(value->numbers);
    free(value->strings);
}

bool vr_cli_do_send(vr_cli_run *run)
{
    vr_node_id node;
    vr_field_info field;
    if (!vr_cli_run_read_field(run, vr_cli_words_name(&run->words), &node, &field))
        return false;
    if (field.holds == VR_HOLDS_NODES && *vr_cli_words_rest(&run->words))
        return vr_cli_run_succeeded(run, vr_world_set_text(run->world, node, field.name, run->words.at));
    bool is_css = strncmp(field.type, "SFColor", strlen("SFColor")) == 0 &&
                  (isalpha((unsigned char)*vr_cli_words_rest(&run->words)) || *run->words.at == '"');
    const char *color = is_css ? vr_cli_words_name(&run->words) : NULL;
    if (color)
        return vr_cli_run_at_end(run) &&
               vr_cli_run_succeeded(run, vr_world_set_text(run->world, node, field.name, color));
    written value = {0};
    bool sent =
        read_test_value(run, &field, &value) && vr_cli_run_at_end(run) &&
        vr_cli_run_succeeded(
            run, field.holds == VR_HOLDS_STRINGS
                     ? vr_world_set_strings(run->world, node, field.name, value.strings, value.count)
                     : vr_world_set_numbers(run->world, node, field.name, value.numbers, value.count));
    free_value(&value);
    return sent;
}

static bool read_selection(vr_cli_run *run, char *path, selection *chosen)
{
    vr_field_info *field = &chosen->field;
    char *dot = path ? strrchr(path, '.') : NULL;
    char *bracket = dot ? strchr(dot, '[') : NULL;
    const char *name;
    /* A field may itself be named "length". */
    chosen->is_length = dot && strcmp(dot, ".length") == 0 && dot != strchr(path, '.') &&
                        vr_cli_find_field(run->world, path, &chosen->node, &name) != VR_OK;
    if (chosen->is_length)
        *dot = '\0';
    if (bracket) {
        size_t digits = strspn(bracket + 1, "0123456789");
        if (digits == 0 || strcmp(bracket + 1 + digits, "]") != 0)
            return vr_cli_run_fail(run, "an item of a list is written NODE.field[0]");
        chosen->first = strtoul(bracket + 1, NULL, 10);
        *bracket = '\0';
    }
    if (!vr_cli_run_read_field(run, path, &chosen->node, field))
        return false;
    if (!bracket && !chosen->is_length)
        return true;
    if (!field->is_list)
        return vr_cli_run_fail(run, "%s is an %s, which is no list", path, field->type);
    if (bracket && chosen->first >= field->count)
        return vr_cli_run_fail(run, "%s: expected an item %zu, got %zu items", path, chosen->first,
                               field->count);
    if (bracket)
        field->count = 1;
    else
        *field =
            (vr_field_info){.type = "SFInt32", .holds = VR_HOLDS_NUMBERS, .count = field->count, .width = 1};
    field->is_list = false;
    return true;
}

/* Narrows all the numbers of a list to those of one item. */
static void keep_item(written *value, size_t width, size_t item)
{
    size_t start = 0;
    size_t size = 0;
    for (size_t i = 0; i <= item; i++) {
        start += size;
        size_t left = value->count - start;
        double pixels =
            width == 0 && left >= 3 ? fmax(0, value->numbers[start] * value->numbers[start + 1]) : 0;
        size = (size_t)fmin(width > 0 ? (double)width : 3 + pixels, (double)left);
    }
    memmove(value->numbers, value->numbers + start, size * sizeof *value->numbers);
    value->count = size;
}

static vr_status fetch_numbers(vr_world *world, const selection *chosen, written *value)
{
    const vr_field_info *field = &chosen->field;
    value->count = 1;
    vr_status status = chosen->is_length
                           ? VR_OK
                           : vr_world_get_numbers(world, chosen->node, field->name, NULL, 0, &value->count);
    value->numbers = calloc(value->count + 1, sizeof *value->numbers);
    if (!value->numbers || status != VR_OK)
        return value->numbers ? status : VR_NO_MEMORY;
    if (chosen->is_length) {
        value->numbers[0] = (double)field->count;
        return VR_OK;
    }
    status = vr_world_get_numbers(world, chosen->node, field->name, value->numbers, value->count, NULL);
    if (field->type[0] == 'M' && !field->is_list)
        keep_item(value, field->width, chosen->first);
    return status;
}

static vr_status fetch_string(vr_world *world, const selection *chosen, size_t item, const char **string)
{
    if (chosen->field.holds == VR_HOLDS_STRINGS)
        return vr_world_get_string(world, chosen->node, chosen->field.name, item, string);
    vr_node_id node;
    vr_node_info info = {0};
    vr_status status = vr_world_get_node(world, chosen->node, chosen->field.name, item, &node);
    if (status == VR_OK && node.index != 0)
        status = vr_world_describe_node(world, node, &info);
    *string = info.name;
    return status;
}

static vr_status fetch(vr_world *world, const selection *chosen, written *value)
{
    if (chosen->field.holds == VR_HOLDS_NUMBERS)
        return fetch_numbers(world, chosen, value);
    value->count = chosen->field.count;
    value->strings = calloc(value->count + 1, sizeof *value->strings);
    vr_status status = value->strings ? VR_OK : VR_NO_MEMORY;
    for (size_t i = 0; i < value->count && status == VR_OK; i++)
        status = fetch_string(world, chosen, chosen->first + i, &value->strings[i]);
    return status;
}

static void expected_quaternion(const double rotation[4], double quaternion[4])
{
    double length = hypot(hypot(rotation[0], rotation[1]), rotation[2]);
    for (size_t i = 0; i < 3; i++)
        quaternion[i] = length > 0 ? rotation[i] / length * sin(rotation[3] / 2) : 0;
    quaternion[3] = length > 0 ? cos(rotation[3] / 2) : 1;
}

/* Of the turn that takes the one rotation to the other. */
static double angle_between(const double a[4], const double b[4])
{
    double p[4];
    double q[4];
    expected_quaternion(a, p);
    expected_quaternion(b, q);
    double difference = 0;
    double sum = 0;
    for (size_t i = 0; i < 4; i++) {
        difference += (p[i] - q[i]) * (p[i] - q[i]);
        sum += (p[i] + q[i]) * (p[i] + q[i]);
    }
    return 4 * asin(sqrt(sum < difference ? sum : difference) / 2);
}

static bool scalars_agree(const vr_field_info *field, const written *expected, const written *actual,
                          size_t i, double bound)
{
    if (field->holds != VR_HOLDS_NUMBERS) {
        const char *a = expected->strings[i];
        const char *b = actual->strings[i];
        return a && b ? strcmp(a, b) == 0 : a == b;
    }
    const double *a = &expected->numbers[i];
    const double *b = &actual->numbers[i];
    if (is_of(field, "Bool"))
        return *a == *b;
    if (is_of(field, "Rotation"))
        return i % 4 != 0 || angle_between(a, b) <= bound;
    if (expected->is_timed || is_of(field, "Int32") || is_of(field, "Image"))
        return fabs(*a - *b) <= bound;
    return vr_cli_numbers_agree(*a, *b, bound);
}

static void show_scalar(FILE *out, const vr_cli_run *run, const vr_field_info *field, const written *value,
                        size_t i)
{
    if (field->holds == VR_HOLDS_STRINGS)
        fprintf(out, "\"%s\"", value->strings[i]);
    else if (field->holds == VR_HOLDS_NODES && value->strings[i])
        fprintf(out, "%s%s", *value->strings[i] ? "USE " : "(a node with no name)", value->strings[i]);
    else if (field->holds == VR_HOLDS_NODES)
        fputs("NULL", out);
    else if (is_of(field, "Bool"))
        fputs(value->numbers[i] != 0 ? "TRUE" : "FALSE", out);
    else if (value->is_timed && value->numbers[i] >= run->epoch / 2)
        fprintf(out, "@%.9g", round((value->numbers[i] - run->epoch) * 1e6) / 1e6);
    else
        fprintf(out, "%.*g", strpbrk(field->type, "TID") || strchr(field->type, 'd') ? 15 : 7,
                value->numbers[i]);
}

/* From the scalar `start` on, as far as there is room. */
static void format_value(char text[SHOWN_SIZE], const vr_cli_run *run, const vr_field_info *field,
                         const written *value, size_t start)
{
    memset(text, 0, SHOWN_SIZE);
    FILE *out = fmemopen(text, SHOWN_SIZE - 1, "w");
    if (!out)
        return;
    size_t end = value->count - start > MOST_SHOWN ? start + MOST_SHOWN : value->count;
    fputs(!field->is_list ? "" : start > 0 ? "[... " : "[", out);
    for (size_t i = start; i < end; i++) {
        fputs(i == start ? "" : field->width > 1 && i % field->width == 0 ? ", " : " ", out);
        show_scalar(out, run, field, value, i);
    }
    fprintf(out, "%s%s", end < value->count ? " ..." : "", field->is_list ? "]" : "");
    fclose(out);
}

static bool compare(vr_cli_run *run, const char *label, const vr_field_info *field, const written *expected,
                    const written *actual, double bound)
{
    size_t same = 0;
    while (same < expected->count && same < actual->count &&
           scalars_agree(field, expected, actual, same, bound))
        same++;
    if (same == expected->count && same == actual->count)
        return true;

    size_t width = field->width > 0 ? field->width : 1;
    size_t start = same < MOST_SHOWN ? 0 : same - same % width;
    char wanted[SHOWN_SIZE];
    char got[SHOWN_SIZE];
    format_value(wanted, run, field, expected, start);
    format_value(got, run, field, actual, start);
    if (start > 0)
        return vr_cli_run_fail(run, "%s, from item %zu: expected %s, got %s", label, start / width, wanted,
                               got);
    return vr_cli_run_fail(run, "%s: expected %s, got %s", label, wanted, got);
}

bool vr_cli_do_expect(vr_cli_run *run)
{
    char *path = vr_cli_words_name(&run->words);
    char label[256];
    snprintf(label, sizeof label, "%s", path ? path : "");
    selection chosen = {0};
    written expected = {0};
    written actual = {0};
    double bound = VR_CLI_TOLERANCE;
    bool passed = read_selection(run, path, &chosen) && read_test_value(run, &chosen.field, &expected) &&
                  vr_cli_run_read_bound(run, &bound) &&
                  vr_cli_run_succeeded(run, fetch(run->world, &chosen, &actual));
    actual.is_timed = expected.is_timed;
    passed = passed && compare(run, label, &chosen.field, &expected, &actual, bound);
    free_value(&expected);
    free_value(&actual);
    return passed;
}
