/* A JSON list of objects, through Jansson. Each key that any of them has is a column. */
#include "table/table.h"

#include "base/number.h"

#include <jansson.h>
#include <string.h>

/* Jansson holds the whole tree at once, in about twenty times the bytes of its text. */
enum { MOST_JSON_BYTES = 64 << 20 };

static bool add_json_cell(vr_table *table, const json_t *value)
{
    char number[VR_NUMBER_SIZE];
    if (json_is_string(value))
        return vr_table_add_cell(table, json_string_value(value), json_string_length(value));
    if (json_is_number(value))
        return vr_table_add_cell(table, number, vr_print_double(number, json_number_value(value)));
    const char *word = json_is_true(value)     ? "true"
                       : json_is_false(value)  ? "false"
                       : json_is_array(value)  ? "[...]"
                       : json_is_object(value) ? "{...}"
                                               : "";
    return vr_table_add_cell(table, word, strlen(word));
}

/* `keys` keeps the order in which its members were added. */
static bool add_header(vr_table *table, const json_t *list, json_t *keys)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *row = json_array_get(list, i);
        if (!json_is_object(row)) {
            vr_table_warn(table, VR_NONE,
                          "is not read: item %zu is no object; write [{\"column\": value}, ...]", i + 1);
            return false;
        }
        for (void *member = json_object_iter(row); member; member = json_object_iter_next(row, member)) {
            const char *key = json_object_iter_key(member);
            if (json_object_get(keys, key))
                continue;
            if (json_object_set_new_nocheck(keys, key, json_null()) != 0)
                return vr_out_of_memory(table->source.log);
            if (!vr_table_add_cell(table, key, strlen(key)))
                return false;
        }
    }
    return vr_table_end_row(table, 0);
}

static bool add_json_rows(vr_table *table, const json_t *list, json_t *keys)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        for (void *key = json_object_iter(keys); key; key = json_object_iter_next(keys, key))
            if (!add_json_cell(table, json_object_get(json_array_get(list, i), json_object_iter_key(key))))
                return false;
        if (!vr_table_end_row(table, (uint32_t)i + 1))
            return false;
    }
    return vr_table_take_header(table, 0);
}

bool vr_table_read_json(vr_table *table, const char *text, size_t length)
{
    if (length > MOST_JSON_BYTES) {
        vr_table_warn(table, VR_NONE, "is not read: it is JSON of over %d bytes; save it as CSV",
                      MOST_JSON_BYTES);
        return false;
    }
    json_error_t error = {.line = 0};
    json_t *list = json_loadb(text, length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error),
           *keys = json_object();
    bool ok = false;
    if (!keys || (!list && (!*error.text || json_error_code(&error) == json_error_out_of_memory)))
        vr_out_of_memory(table->source.log);
    else if (!list)
        vr_table_warn(table, VR_NONE, "is not read: its JSON has a mistake in line %d, column %d: %s",
                      error.line, error.column, error.text);
    else if (!json_is_array(list))
        vr_table_warn(table, VR_NONE,
                      "is not read: it is one JSON object; write a list of them, one for each row");
    else
        ok = add_header(table, list, keys) && add_json_rows(table, list, keys);
    json_decref(list);
    json_decref(keys);
    return ok;
}
