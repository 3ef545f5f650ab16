/* What the WebAssembly module shares with the page's script. Each scene in a page has an instance of the
 * module to itself, so this folder keeps global state. */
#pragma once

#include "api/vobroute.h"
#include "base/maths/maths.h"
#include "base/pack.h"

/* Only the script calls such a function, so it has no prototype; but the linker exports no static one. */
#define VR_EXPORT(name) __attribute__((export_name(#name)))
#pragma clang diagnostic ignored "-Wmissing-prototypes"

extern vr_pack vr_web_pack;

/* The packed scene, loaded but not ticked. NULL once `report` has heard why not. */
vr_world *vr_web_load(vr_reporter *report, void *user);

/* Imports, from the files in web/page. Text is UTF-8, and what goes to an `out` is appended. */

/* engine.js */
void vr_page_report(vr_severity severity, const char *file, uint32_t line, const char *message);
/* The file lies in the pack. The bottom row comes first. */
void vr_page_read_image(const unsigned char *file, uint32_t width, uint32_t height, uint8_t *rgba);
void vr_page_play_sound(bool plays);
void vr_page_hear(uint32_t listener);
/* A world has been loaded, at the start or for a seek, and has not ticked yet. */
void vr_page_prepare_world(vr_world *world);
/* Seconds east of Greenwich at a date in milliseconds. */
int vr_page_time_zone(double date);

/* unicode.js */
typedef enum vr_character_class {
    VR_OTHER_CHARACTER,
    VR_SPACE_CHARACTER,
    VR_CURRENCY_CHARACTER
} vr_character_class;
void vr_page_normalize(const unsigned char *text, size_t size, bool by_compatibility, vr_buffer *out);
uint32_t vr_page_lower_case(uint32_t code);
vr_character_class vr_page_class_of(uint32_t code);
/* -1 for none. */
int vr_page_digit_of(uint32_t code);
void vr_page_find_breaks(const unsigned char *text, size_t size, uint8_t *breaks);
/* The bytes at the start that must be drawn together: a character with its marks, a word whose letters join,
 * or words that run from right to left. */
size_t vr_page_cluster_size(const unsigned char *text, size_t size);

/* glyphs.js. A cluster in one of the browser's fonts is one glyph, whose number is never 0. */
uint32_t vr_page_set_cluster(const char *family, int weight, bool italic, const unsigned char *text,
                             size_t size, float *advance);
/* Its contours as vr_vec2 in ems, each followed by a NaN one. */
void vr_page_trace_cluster(uint32_t number, vr_buffer *out);

/* parsers.js. Each is false, with a message in `out`, if the text is malformed. The first gives a
 * VR_RECORD_XML; the second the count of columns in 32 bits, and then the header's and the rows' cells, each
 * with a NUL. */
bool vr_page_parse_xml(const char *text, size_t size, vr_buffer *out);
bool vr_page_parse_json_table(const char *text, size_t size, vr_buffer *out);

/* tessellator.js. It calls vr_web_add_corner and vr_web_add_crossing. False if it gives up. */
bool vr_page_tessellate(const vr_vec2 *points, const uint32_t *corners, const uint32_t *ends,
                        size_t ring_count, bool is_even_odd);
