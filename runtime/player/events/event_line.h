/* One line of --events: {"send": "NODE.field", "value": ..., "at": SECONDS}. */
#pragma once

#include "player/json.h"

enum { VR_CLI_MOST_EVENT_BYTES = 16 << 20 };

/* Where lines come from. Start from {.name}. */
typedef struct vr_cli_event_source {
    const char *name;
    uint64_t warnings;
} vr_cli_event_source;

/* After the first hundred, only the 1,000th, the 10,000th and so on are printed. */
void vr_cli_warn_of_line(vr_cli_event_source *source, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* An object with a "send" and a "value", for the caller to release. NULL for a blank line, or after a
 * warning. */
json_t *vr_cli_parse_event(vr_cli_event_source *source, uint64_t line, const char *text, size_t length);
/* Its "at", or `otherwise`. */
double vr_cli_event_time(const json_t *event, double otherwise);
/* `date` is the scene's, for the value "now". False after a warning. `field`, unless NULL, gets what it was
 * sent to. */
bool vr_cli_send_event(vr_cli_event_source *source, uint64_t line, vr_world *world, const json_t *event,
                       double date, vr_field_info *field);
