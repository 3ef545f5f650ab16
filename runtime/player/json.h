/* JSON output, through Jansson. A function that makes a value gives NULL when memory runs out, and all that
 * take a value take NULL and the reference to it, so one check at the end is enough. */
#pragma once

#include "vobroute.h"

#include <jansson.h>

/* Bytes that are no UTF-8 become U+FFFD. */
json_t *vr_cli_json_string(const char *text);
/* Rounded to so many significant digits. `null` for what is not finite. */
json_t *vr_cli_json_number(double number, int digits);
/* A vector is an array of numbers, a list an array of items, and a node its name. */
json_t *vr_cli_json_of_field(vr_world *world, vr_node_id node, const vr_field_info *field);
/* Adds the members "file", "line" and "column". */
json_t *vr_cli_json_add_origin(json_t *object, vr_origin origin);
/* Adds the members of `more`. */
json_t *vr_cli_json_join(json_t *object, json_t *more);
json_t *vr_cli_json_append(json_t *array, json_t *item);

/* Prints one line to standard output. False after a message. */
bool vr_cli_print_json(json_t *value);
/* The same for an event, as `trace --json` has it. One with no `input` went along no route. */
bool vr_cli_print_event(vr_world *world, const vr_connection *event, double time);

/* For output that is too large to hold: objects whose last member is an array, which is printed item by item.
 * Start from all zeroes. */
typedef struct vr_cli_json_stream {
    bool needs_comma, failed;
} vr_cli_json_stream;

/* Prints the members of `object` and opens the array `key` after them. */
void vr_cli_json_stream_open(vr_cli_json_stream *stream, json_t *object, const char *key);
void vr_cli_json_stream_add(vr_cli_json_stream *stream, json_t *item);
void vr_cli_json_stream_close(vr_cli_json_stream *stream);
