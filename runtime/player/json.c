#include "player/json.h"

#include "player/print.h"
#include "player/session.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#define BETWEEN_NUMBERS " \t\n,[]"

json_t *vr_cli_json_string(const char *text)
{
    enum { REPLACEMENT = 0xFFFD, REPLACEMENT_SIZE = 3 };
    size_t size = strlen(text);
    if (!u8_check((const uint8_t *)text, size))
        return json_stringn_nocheck(text, size);
    uint8_t *valid = malloc(REPLACEMENT_SIZE * size + 1);
    size_t length = 0;
    for (const uint8_t *at = (const uint8_t *)text; valid && *at;) {
        ucs4_t code = 0;
        int step = u8_strmbtouc(&code, at);
        length += (size_t)u8_uctomb(valid + length, step > 0 ? code : REPLACEMENT, REPLACEMENT_SIZE + 1);
        at += step > 0 ? step : 1;
    }
    json_t *string = json_stringn((const char *)valid, length);
    free(valid);
    return string;
}

/* Jansson would print a whole real as 1.0. */
static json_t *exact_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == trunc(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

static double round_to_digits(double number, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, number);
    return strtod(text, NULL);
}

json_t *vr_cli_json_number(double number, int digits)
{
    return exact_number(round_to_digits(number, digits));
}

json_t *vr_cli_json_join(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *vr_cli_json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *vr_cli_json_add_origin(json_t *object, vr_origin origin)
{
    return vr_cli_json_join(object, json_pack("{so sI sI}", "file", vr_cli_json_string(origin.file), "line",
                                              (json_int_t)origin.line, "column", (json_int_t)origin.column));
}

/* It takes the numbers from the library's text, where a float has the fewest digits that are exact. */
static json_t *json_of_numbers(vr_world *world, vr_node_id node, const vr_field_info *field)
{
    const char *text = "";
    vr_world_get_text(world, node, field->name, &text);
    json_t *items = json_array();
    json_t *group = items;
    size_t count = 0;
    for (text += strspn(text, BETWEEN_NUMBERS); *text && group;
         text += strspn(text, BETWEEN_NUMBERS), count++) {
        if (field->width != 1 && (count == 0 || (field->width > 1 && count % field->width == 0))) {
            items = vr_cli_json_append(items, json_array());
            group = json_array_get(items, json_array_size(items) - 1);
        }
        json_t *number =
            *text == 'T' || *text == 'F' ? json_boolean(*text == 'T') : exact_number(strtod(text, NULL));
        if (json_array_append_new(group, number) != 0)
            group = NULL;
        text += strcspn(text, BETWEEN_NUMBERS);
    }
    if (group)
        return items;
    json_decref(items);
    return NULL;
}

static json_t *json_of_item(vr_world *world, vr_node_id node, const vr_field_info *field, size_t item)
{
    const char *string;
    vr_node_id child;
    if (field->holds == VR_HOLDS_STRINGS &&
        vr_world_get_string(world, node, field->name, item, &string) == VR_OK)
        return vr_cli_json_string(string);
    if (vr_world_get_node(world, node, field->name, item, &child) == VR_OK && child.index != 0)
        return vr_cli_json_string(vr_cli_name_of(world, child).chars);
    return json_null();
}

json_t *vr_cli_json_of_field(vr_world *world, vr_node_id node, const vr_field_info *field)
{
    json_t *items = field->holds == VR_HOLDS_NUMBERS ? json_of_numbers(world, node, field) : json_array();
    for (size_t i = 0; field->holds != VR_HOLDS_NUMBERS && i < field->count; i++)
        items = vr_cli_json_append(items, json_of_item(world, node, field, i));
    if (field->is_list || !items)
        return items;
    json_t *only = json_array_size(items) > 0 ? json_incref(json_array_get(items, 0)) : json_null();
    json_decref(items);
    return only;
}

/* Jansson prints all reals with one precision. At DBL_DIG, a number with a short form keeps it. */
static int digits_needed(json_t *value, int digits)
{
    while (json_is_real(value) && digits < DBL_DECIMAL_DIG &&
           round_to_digits(json_real_value(value), digits) != json_real_value(value))
        digits++;
    for (size_t i = 0; i < json_array_size(value); i++)
        digits = digits_needed(json_array_get(value, i), digits);
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
        digits = digits_needed(json_object_iter_value(member), digits);
    return digits;
}

static bool put_json(json_t *value, size_t flags)
{
    char *text = json_dumps(value, flags | JSON_COMPACT | JSON_ENCODE_ANY |
                                       JSON_REAL_PRECISION((size_t)digits_needed(value, DBL_DIG)));
    json_decref(value);
    if (!text) {
        vr_cli_fail("out of memory");
        return false;
    }
    vr_cli_put_json_text(stdout, text);
    free(text);
    return true;
}

bool vr_cli_print_json(json_t *value)
{
    bool ok = put_json(value, 0);
    putchar('\n');
    return ok;
}

static json_t *json_of_end(vr_world *world, vr_node_id node, const char *field)
{
    char path[sizeof(vr_cli_name) * 2];
    snprintf(path, sizeof path, "%s.%s", vr_cli_name_of(world, node).chars, field);
    return vr_cli_json_string(path);
}

bool vr_cli_print_event(vr_world *world, const vr_connection *event, double time)
{
    enum { TIME_DIGITS = 10 };
    vr_field_info field;
    if (vr_world_describe_field(world, event->from, event->output, &field) != VR_OK)
        return true;
    json_t *source = json_of_end(world, event->from, event->output);
    json_t *destination = event->input ? json_of_end(world, event->to, event->input) : json_null();
    return vr_cli_print_json(json_pack("{so so so ss so}", "time", vr_cli_json_number(time, TIME_DIGITS),
                                       "source", source, "destination", destination, "type", field.type,
                                       "value", vr_cli_json_of_field(world, event->from, &field)));
}

void vr_cli_json_stream_open(vr_cli_json_stream *stream, json_t *object, const char *key)
{
    bool has_members = json_object_size(object) > 0;
    fputs(stream->needs_comma ? ",{" : "{", stdout);
    if (has_members || !object)
        stream->failed |= !put_json(object, JSON_EMBED);
    else
        json_decref(object);
    printf("%s\"%s\":[", has_members ? "," : "", key);
    stream->needs_comma = false;
}

void vr_cli_json_stream_add(vr_cli_json_stream *stream, json_t *item)
{
    fputs(stream->needs_comma ? "," : "", stdout);
    stream->failed |= !put_json(item, 0);
    stream->needs_comma = true;
}

void vr_cli_json_stream_close(vr_cli_json_stream *stream)
{
    fputs("]}", stdout);
    stream->needs_comma = true;
}
