#include "player/window/overlay.h"

#include "player/print.h"

#include <math.h>

/* Each thing on the sheet has a layer, which can show faces or text. Only layers that differ get events. */
enum { SWITCH, PLACE, MATERIAL, FACES, POINTS, TEXT, FONT, PART_COUNT };
enum { SHOWS_NOTHING = -1, SHOWS_FACES, SHOWS_TEXT };

typedef struct vr_sheet_layer {
    vr_node_id parts[PART_COUNT];
    uint64_t hash; /* of what it shows; 0 for nothing */
} vr_sheet_layer;

static const char *const part_names[PART_COUNT] = {"SWITCH", "PLACE", "MATERIAL", "FACES",
                                                   "POINTS", "TEXT",  "FONT"};

static const char empty_sheet[] = "#X3D V4.0 utf8\nDEF VIEW OrthoViewpoint { position 0 0 10000 }\n";

static const char layer_text[] =
    "DEF PLACE Transform { children DEF SWITCH Switch { children [\n"
    "  Shape { appearance DEF LOOK Appearance { material DEF MATERIAL UnlitMaterial {} }\n"
    "          geometry DEF FACES IndexedFaceSet { solid FALSE coord DEF POINTS Coordinate {} } }\n"
    "  Shape { appearance USE LOOK geometry DEF TEXT Text { fontStyle DEF FONT FontStyle {} } }\n"
    "] } }\n";

static void check(vr_sheet *sheet, vr_status status)
{
    if (status == VR_OK || sheet->failed)
        return;
    vr_cli_fail("the player's controls cannot be drawn: %s",
                status == VR_NO_MEMORY ? "out of memory" : vr_world_error(sheet->world));
    sheet->failed = true;
}

static void set_numbers(vr_sheet *sheet, vr_node_id node, const char *field, const double *numbers,
                        size_t count)
{
    check(sheet, vr_world_set_numbers(sheet->world, node, field, numbers, count));
}

static void set_string(vr_sheet *sheet, vr_node_id node, const char *field, const char *string)
{
    check(sheet, vr_world_set_strings(sheet->world, node, field, &string, 1));
}

void vr_sheet_begin(vr_sheet *sheet, const vr_window *window)
{
    sheet->used = 0;
    if (!sheet->world && !sheet->failed) {
        sheet->world = vr_world_create(NULL);
        check(sheet, sheet->world
                         ? vr_world_load_memory(sheet->world, empty_sheet, strlen(empty_sheet), "controls")
                         : VR_NO_MEMORY);
        check(sheet, vr_world_find(sheet->world, "VIEW", &sheet->viewpoint));
    }
    check(sheet, vr_world_set_viewport(sheet->world, window->pixels_wide, window->pixels_high));
    if (sheet->width == window->width && sheet->height == window->height)
        return;
    sheet->width = window->width;
    sheet->height = window->height;
    sheet->changed = true;
    set_numbers(sheet, sheet->viewpoint, "fieldOfView", (double[]){0, -sheet->height, sheet->width, 0}, 4);
}

static void add_layer(vr_sheet *sheet)
{
    vr_sheet_layer *layers = realloc(sheet->layers, (sheet->count + 1) * sizeof *layers);
    if (!layers) {
        check(sheet, VR_NO_MEMORY);
        return;
    }
    sheet->layers = layers;
    vr_sheet_layer *layer = &layers[sheet->count++];
    *layer = (vr_sheet_layer){0};
    check(sheet, vr_world_add(sheet->world, (vr_node_id){0}, layer_text, NULL));
    for (size_t i = 0; i < PART_COUNT; i++)
        check(sheet, vr_world_find(sheet->world, part_names[i], &layer->parts[i]));
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

/* The parts of the next layer, set up to show that. NULL if it shows the same already. */
static const vr_node_id *next_layer(vr_sheet *sheet, uint64_t hash, int shows, vr_spot2 at, vr_ink ink)
{
    if (sheet->used == sheet->count && !sheet->failed)
        add_layer(sheet);
    if (sheet->failed)
        return NULL;
    vr_sheet_layer *layer = &sheet->layers[sheet->used++];
    hash = mix(mix(mix(hash, &shows, sizeof shows), &at, sizeof at), &ink, sizeof ink) | 1U;
    if (hash == layer->hash)
        return NULL;

    layer->hash = hash;
    sheet->changed = true;
    set_numbers(sheet, layer->parts[SWITCH], "whichChoice", (double[]){shows}, 1);
    set_numbers(sheet, layer->parts[PLACE], "translation", (double[]){at.x, -at.y, (double)sheet->used}, 3);
    set_numbers(sheet, layer->parts[MATERIAL], "emissiveColor", (double[]){ink.red, ink.green, ink.blue}, 3);
    set_numbers(sheet, layer->parts[MATERIAL], "transparency", (double[]){1 - ink.opacity}, 1);
    return layer->parts;
}

static void add_faces(vr_sheet *sheet, const vr_spot2 *corners, size_t count, size_t in_a_face, vr_ink ink)
{
    uint64_t hash = mix(in_a_face, corners, count * sizeof *corners);
    const vr_node_id *parts = next_layer(sheet, hash, SHOWS_FACES, (vr_spot2){0, 0}, ink);
    if (!parts)
        return;
    double points[VR_MOST_CORNERS][3];
    double indices[2 * VR_MOST_CORNERS];
    size_t index_count = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(points[i], (double[]){corners[i].x, -corners[i].y, 0}, sizeof points[i]);
        indices[index_count++] = (double)i;
        if ((i + 1) % in_a_face == 0)
            indices[index_count++] = -1;
    }
    set_numbers(sheet, parts[POINTS], "point", (const double *)points, 3 * count);
    set_numbers(sheet, parts[FACES], "set_coordIndex", indices, index_count);
}

void vr_sheet_polygon(vr_sheet *sheet, const vr_spot2 *corners, size_t count, vr_ink ink)
{
    if (count >= 3 && count <= VR_MOST_CORNERS)
        add_faces(sheet, corners, count, count, ink);
}

void vr_sheet_panel(vr_sheet *sheet, vr_area area, float radius, vr_ink ink)
{
    enum { STEPS = 6 };
    radius = fminf(radius, fminf(area.width, area.height) / 2);
    vr_spot2 corners[4 * (STEPS + 1)];
    size_t count = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        float x = quarter == 0 || quarter == 3 ? area.x + area.width - radius : area.x + radius;
        float y = quarter < 2 ? area.y + area.height - radius : area.y + radius;
        for (int step = 0; step <= STEPS; step++) {
            float angle = ((float)quarter + (float)step / STEPS) * (float)M_PI_2;
            corners[count++] = (vr_spot2){x + radius * cosf(angle), y + radius * sinf(angle)};
        }
    }
    vr_sheet_polygon(sheet, corners, count, ink);
}

void vr_sheet_line(vr_sheet *sheet, const vr_spot2 *points, size_t count, float width, vr_ink ink)
{
    vr_spot2 corners[VR_MOST_CORNERS];
    size_t used = 0;
    for (size_t i = 1; i < count && used + 4 <= VR_MOST_CORNERS; i++) {
        vr_spot2 a = points[i - 1];
        vr_spot2 b = points[i];
        float length = hypotf(b.x - a.x, b.y - a.y);
        if (!(length > 0 && isfinite(length)))
            continue;
        vr_spot2 side = {(a.y - b.y) / length * width / 2, (b.x - a.x) / length * width / 2};
        corners[used++] = (vr_spot2){a.x + side.x, a.y + side.y};
        corners[used++] = (vr_spot2){b.x + side.x, b.y + side.y};
        corners[used++] = (vr_spot2){b.x - side.x, b.y - side.y};
        corners[used++] = (vr_spot2){a.x - side.x, a.y - side.y};
    }
    if (used > 0)
        add_faces(sheet, corners, used, 4, ink);
}

void vr_sheet_text(vr_sheet *sheet, vr_spot2 at, const char *text, vr_lettering lettering)
{
    static const char *const justify[] = {
        [VR_ALIGN_LEFT] = "BEGIN", [VR_ALIGN_CENTER] = "MIDDLE", [VR_ALIGN_RIGHT] = "END"};
    const float traits[] = {lettering.size, (float)lettering.align, lettering.bold, lettering.monospaced};
    uint64_t hash = mix(mix(1, text, strlen(text)), traits, sizeof traits);
    vr_spot2 baseline = {roundf(at.x), roundf(at.y + 0.35F * lettering.size)};
    const vr_node_id *parts = next_layer(sheet, hash, SHOWS_TEXT, baseline, lettering.ink);
    if (!parts)
        return;
    set_string(sheet, parts[TEXT], "string", text);
    set_string(sheet, parts[FONT], "justify", justify[lettering.align]);
    set_string(sheet, parts[FONT], "family", lettering.monospaced ? "TYPEWRITER" : "SANS");
    set_string(sheet, parts[FONT], "style", lettering.bold ? "BOLD" : "PLAIN");
    set_numbers(sheet, parts[FONT], "size", (double[]){lettering.size}, 1);
}

float vr_sheet_text_width(const char *text, vr_lettering lettering)
{
    float ems = 0;
    for (const char *at = text; *at; at++) {
        if (((unsigned char)*at & 0xC0U) == 0x80)
            continue;
        if (lettering.monospaced)
            ems += 0.602F;
        else if (strchr(" .,:;'!|/()[]fijlrtI-", *at))
            ems += 0.34F;
        else
            ems += strchr("mwMW", *at) || (unsigned char)*at >= 0xE3 ? 0.95F : 0.63F;
    }
    return ems * lettering.size * (lettering.bold && !lettering.monospaced ? 1.12F : 1);
}

bool vr_sheet_end(vr_sheet *sheet)
{
    for (size_t i = sheet->used; i < sheet->count && !sheet->failed; i++) {
        if (sheet->layers[i].hash == 0)
            continue;
        sheet->layers[i].hash = 0;
        sheet->changed = true;
        set_numbers(sheet, sheet->layers[i].parts[SWITCH], "whichChoice", (double[]){SHOWS_NOTHING}, 1);
    }
    bool changed = sheet->changed && !sheet->failed;
    sheet->changed = false;
    if (changed)
        check(sheet, vr_world_tick(sheet->world, ++sheet->clock));
    return changed;
}

void vr_sheet_show(vr_sheet *sheet)
{
    if (sheet->used > 0 && !sheet->renderer && !sheet->failed)
        check(sheet,
              vr_renderer_create(sheet->world, &(vr_renderer_options){.overlay = true}, &sheet->renderer));
    if (sheet->used > 0 && !sheet->failed)
        check(sheet, vr_renderer_draw(sheet->renderer));
}

void vr_sheet_free(vr_sheet *sheet)
{
    vr_renderer_free(sheet->renderer);
    vr_world_free(sheet->world);
    free(sheet->layers);
    *sheet = (vr_sheet){0};
}
