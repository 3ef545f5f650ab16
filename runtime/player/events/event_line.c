#include "player/events/event_line.h"

#include "player/guess.h"
#include "player/print.h"
#include "player/session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EXAMPLE "{\"send\": \"NODE.field\", \"value\": 1}"

void vr_cli_warn_of_line(vr_cli_event_source *source, uint64_t line, const char *format, ...)
{
    enum { ALL_UP_TO = 100 };
    uint64_t rest = ++source->warnings;
    while (rest % 10 == 0)
        rest /= 10;
    if (source->warnings > ALL_UP_TO && rest != 1)
        return;
    char message[1200];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (source->warnings >= ALL_UP_TO && length < sizeof message)
        snprintf(message + length, sizeof message - length,
                 " (%llu bad lines so far; the next is told at ten times as many)",
                 (unsigned long long)source->warnings);
    vr_cli_report(&(vr_diagnostic){VR_WARNING,
                                   {source->name, (uint32_t)(line < UINT32_MAX ? line : UINT32_MAX), 1},
                                   message},
                  NULL);
}

static bool is_sound_event(vr_cli_event_source *source, uint64_t line, json_t *event)
{
    static const char *const members[] = {"send", "value", "at"};
    for (void *member = json_object_iter(event); member; member = json_object_iter_next(event, member)) {
        vr_cli_guess guess = {.typed = json_object_iter_key(member)};
        bool is_known = false;
        for (size_t i = 0; i < VR_CLI_COUNT_OF(members); i++) {
            is_known |= strcmp(guess.typed, members[i]) == 0;
            vr_cli_guess_offer(&guess, members[i]);
        }
        if (!is_known && guess.meant && !json_object_get(event, guess.meant)) {
            vr_cli_warn_of_line(source, line, "line ignored: it has a member \"%.40s\"; try \"%s\"",
                                guess.typed, guess.meant);
            return false;
        }
    }
    const char *path = json_string_value(json_object_get(event, "send"));
    const json_t *at = json_object_get(event, "at");
    if (!path || !strchr(path, '.') || !json_object_get(event, "value"))
        vr_cli_warn_of_line(source, line, "line ignored: it names no field or no value; write " EXAMPLE);
    else if (at && !(json_is_number(at) && json_number_value(at) >= 0))
        vr_cli_warn_of_line(source, line, "line ignored: \"at\" takes a number of seconds, from 0 on");
    else
        return true;
    return false;
}

json_t *vr_cli_parse_event(vr_cli_event_source *source, uint64_t line, const char *text, size_t length)
{
    size_t skipped = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (skipped < length && text[skipped] && strchr(" \t\r\n", text[skipped]))
        skipped++;
    if (skipped == length)
        return NULL;
    if (length > VR_CLI_MOST_EVENT_BYTES) {
        vr_cli_warn_of_line(source, line,
                            "line ignored: it has over %d bytes; save the table, and send its url",
                            VR_CLI_MOST_EVENT_BYTES);
        return NULL;
    }
    json_error_t error;
    json_t *event = json_loadb(text + skipped, length - skipped, JSON_DECODE_ANY, &error);
    if (!event && json_error_code(&error) == json_error_numeric_overflow)
        event =
            json_loadb(text + skipped, length - skipped, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
    if (!event)
        vr_cli_warn_of_line(source, line,
                            "line ignored: it is no JSON (%s); write each event on one line, as " EXAMPLE,
                            error.text);
    if (!event || is_sound_event(source, line, event))
        return event;
    json_decref(event);
    return NULL;
}

double vr_cli_event_time(const json_t *event, double otherwise)
{
    const json_t *at = json_object_get(event, "at");
    return at ? json_number_value(at) : otherwise;
}

/* Counts the numbers in nested arrays, and stores them unless `numbers` is NULL. False if there is anything
 * else. Jansson limits the depth. */
static bool gather_numbers(const json_t *value, double *numbers, size_t *count)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!gather_numbers(json_array_get(value, i), numbers, count))
            return false;
    if (!json_is_number(value) && !json_is_boolean(value))
        return json_is_array(value);
    if (numbers)
        numbers[*count] = json_is_true(value) ? 1 : json_number_value(value);
    ++*count;
    return true;
}

static vr_status send_numbers(vr_world *world, vr_node_id node, const vr_field_info *field,
                              const json_t *value)
{
    size_t count = 0;
    double *numbers = gather_numbers(value, NULL, &count) ? malloc((count + 1) * sizeof *numbers) : NULL;
    if (!numbers)
        return VR_NO_MEMORY;
    count = 0;
    gather_numbers(value, numbers, &count);
    if (count == 3 && strcmp(field->type, "SFColorRGBA") == 0)
        numbers[count++] = 1;
    vr_status status = vr_world_set_numbers(world, node, field->name, numbers, count);
    free(numbers);
    return status;
}

/* What is no string goes as its JSON, which is how a table arrives. */
static char *text_of_value(const json_t *value)
{
    if (json_is_string(value) || json_is_null(value))
        return strdup(json_is_null(value) ? "" : json_string_value(value));
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

static vr_status send_strings(vr_world *world, vr_node_id node, const vr_field_info *field,
                              const json_t *value)
{
    bool is_list = field->is_list && json_is_array(value);
    size_t count = is_list ? json_array_size(value) : 1, made = 0;
    char **strings = calloc(count + 1, sizeof *strings);
    for (; strings && made < count; made++) {
        strings[made] = text_of_value(is_list ? json_array_get(value, made) : value);
        if (!strings[made])
            break;
    }
    vr_status status = strings && made == count ? vr_world_set_strings(world, node, field->name,
                                                                       (const char *const *)strings, count)
                                                : VR_NO_MEMORY;
    while (made > 0)
        free(strings[--made]);
    free(strings);
    return status;
}

static vr_status send_value(vr_world *world, vr_node_id node, const vr_field_info *field, const json_t *value,
                            double date)
{
    const char *text = json_is_null(value) ? "NULL" : json_string_value(value);
    if (field->holds == VR_HOLDS_STRINGS)
        return send_strings(world, node, field, value);
    if (text && strcmp(text, "now") == 0 && strcmp(field->type, "SFTime") == 0)
        return vr_world_set_numbers(world, node, field->name, &date, 1);
    if (text)
        return vr_world_set_text(world, node, field->name, text);
    return gather_numbers(value, NULL, &(size_t){0}) ? send_numbers(world, node, field, value)
                                                     : vr_world_set_text(world, node, field->name, "?");
}

bool vr_cli_send_event(vr_cli_event_source *source, uint64_t line, vr_world *world, const json_t *event,
                       double date, vr_field_info *field)
{
    vr_node_id node;
    const char *name;
    vr_field_info info;
    vr_status status =
        vr_cli_find_field(world, json_string_value(json_object_get(event, "send")), &node, &name);
    if (status == VR_OK)
        status = vr_world_describe_field(world, node, name, &info);
    if (status == VR_OK)
        status = send_value(world, node, &info, json_object_get(event, "value"), date);
    if (status != VR_OK)
        vr_cli_warn_of_line(source, line, "line ignored: %s",
                            status == VR_NO_MEMORY ? "out of memory" : vr_world_error(world));
    else if (field)
        *field = info;
    return status == VR_OK;
}
