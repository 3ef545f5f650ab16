#include "player/json_value.h"

#include "player/print.h"
#include "player/session.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BETWEEN_NUMBERS " \t\n,[]"

/* It takes the word as the library prints it, which is the shortest that is exact. */
static void put_json_word(FILE *out, const char *word, size_t length)
{
    if (word[0] == 'T' || word[0] == 'F')
        fputs(word[0] == 'T' ? "true" : "false", out);
    else if (isdigit((unsigned char)word[word[0] == '-']) && !memchr(word, 'x', length))
        fwrite(word, 1, length, out);
    else
        vr_cli_put_json_number(out, strtod(word, NULL), 17);
}

static void put_numbers(FILE *out, vr_world *world, vr_node_id node, const vr_field_info *field)
{
    const char *text = "";
    vr_world_get_text(world, node, field->name, &text);
    bool is_grouped = field->width != 1;
    size_t count = 0;
    for (text += strspn(text, BETWEEN_NUMBERS); *text; text += strspn(text, BETWEEN_NUMBERS), count++) {
        bool starts_item = field->width > 1 && count % field->width == 0;
        fputs(count == 0 ? (is_grouped ? "[" : "") : starts_item ? "],[" : ",", out);
        size_t length = strcspn(text, BETWEEN_NUMBERS);
        put_json_word(out, text, length);
        text += length;
    }
    fputs(count == 0 ? (field->is_list ? "" : "null") : is_grouped ? "]" : "", out);
}

static void put_json_item(FILE *out, vr_world *world, vr_node_id node, const vr_field_info *field,
                          size_t item)
{
    const char *string;
    vr_node_id child;
    if (field->holds == VR_HOLDS_STRINGS &&
        vr_world_get_string(world, node, field->name, item, &string) == VR_OK)
        vr_cli_put_json(out, string);
    else if (vr_world_get_node(world, node, field->name, item, &child) == VR_OK && child.index != 0)
        vr_cli_put_json(out, vr_cli_name_of(world, child).chars);
    else
        fputs("null", out);
}

void vr_cli_put_json_value(FILE *out, vr_world *world, vr_node_id node, const vr_field_info *field)
{
    fputs(field->is_list ? "[" : "", out);
    if (field->holds == VR_HOLDS_NUMBERS)
        put_numbers(out, world, node, field);
    for (size_t i = 0; field->holds != VR_HOLDS_NUMBERS && i < field->count; i++) {
        fputs(i > 0 ? "," : "", out);
        put_json_item(out, world, node, field, i);
    }
    fputs(field->is_list ? "]" : "", out);
}
