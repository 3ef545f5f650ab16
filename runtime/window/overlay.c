#include "window/overlay.h"

#include <math.h>
#include <stdio.h>

/* Each thing drawn is an element, which can show faces or text. Only elements that have changed get
 * events. */
enum { SWITCH, PLACE, MATERIAL, FACES, POINTS, TEXT, FONT, PART_COUNT };
enum { SHOWS_NOTHING = -1, SHOWS_FACES, SHOWS_TEXT };

typedef struct vr_overlay_element {
    vr_node_id parts[PART_COUNT];
    uint64_t hash; /* of what it shows; 0 for nothing */
} vr_overlay_element;

static const char *const part_names[PART_COUNT] = {"SWITCH", "PLACE", "MATERIAL", "FACES",
                                                   "POINTS", "TEXT",  "FONT"};

static const char empty_overlay[] = "#X3D V4.0 utf8\nDEF VIEW OrthoViewpoint { position 0 0 10000 }\n";

static const char element_text[] =
    "DEF PLACE Transform { children DEF SWITCH Switch { children [\n"
    "  Shape { appearance DEF LOOK Appearance { material DEF MATERIAL UnlitMaterial {} }\n"
    "          geometry DEF FACES IndexedFaceSet { solid FALSE coord DEF POINTS Coordinate {} } }\n"
    "  Shape { appearance USE LOOK geometry DEF TEXT Text { fontStyle DEF FONT FontStyle {} } }\n"
    "] } }\n";

static void note_status(vr_overlay *overlay, vr_status status)
{
    if (status == VR_OK || overlay->failed)
        return;
    snprintf(overlay->error, sizeof overlay->error, "the player's controls cannot be drawn: %s",
             status == VR_NO_MEMORY ? "out of memory" : vr_world_error(overlay->world));
    overlay->failed = true;
}

static void set_numbers(vr_overlay *overlay, vr_node_id node, const char *field, const double *numbers,
                        size_t count)
{
    note_status(overlay, vr_world_set_numbers(overlay->world, node, field, numbers, count));
}

static void set_string(vr_overlay *overlay, vr_node_id node, const char *field, const char *string)
{
    note_status(overlay, vr_world_set_strings(overlay->world, node, field, &string, 1));
}

void vr_overlay_begin(vr_overlay *overlay, const vr_window *window)
{
    overlay->used = 0;
    if (!overlay->world && !overlay->failed) {
        overlay->world = vr_world_create(NULL);
        note_status(overlay, overlay->world ? vr_world_load_memory(overlay->world, empty_overlay,
                                                                   strlen(empty_overlay), "controls")
                                            : VR_NO_MEMORY);
        note_status(overlay, vr_world_find(overlay->world, "VIEW", &overlay->viewpoint));
    }
    note_status(overlay, vr_world_set_viewport(overlay->world, window->pixels_wide, window->pixels_high));
    if (overlay->width == window->width && overlay->height == window->height)
        return;
    overlay->width = window->width;
    overlay->height = window->height;
    overlay->changed = true;
    set_numbers(overlay, overlay->viewpoint, "fieldOfView",
                (double[]){0, -overlay->height, overlay->width, 0}, 4);
}

static void add_element(vr_overlay *overlay)
{
    vr_overlay_element *elements = realloc(overlay->elements, (overlay->count + 1) * sizeof *elements);
    if (!elements) {
        note_status(overlay, VR_NO_MEMORY);
        return;
    }
    overlay->elements = elements;
    vr_overlay_element *element = &elements[overlay->count++];
    *element = (vr_overlay_element){0};
    note_status(overlay, vr_world_add(overlay->world, (vr_node_id){0}, element_text, NULL));
    for (size_t i = 0; i < PART_COUNT; i++)
        note_status(overlay, vr_world_find(overlay->world, part_names[i], &element->parts[i]));
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

/* The parts of the next layer, set up to show that. NULL if it shows the same already. */
static const vr_node_id *next_element(vr_overlay *overlay, uint64_t hash, int shows, vr_overlay_point at,
                                      vr_overlay_color color)
{
    if (overlay->used == overlay->count && !overlay->failed)
        add_element(overlay);
    if (overlay->failed)
        return NULL;
    vr_overlay_element *element = &overlay->elements[overlay->used++];
    hash = mix(mix(mix(hash, &shows, sizeof shows), &at, sizeof at), &color, sizeof color) | 1U;
    if (hash == element->hash)
        return NULL;

    element->hash = hash;
    overlay->changed = true;
    set_numbers(overlay, element->parts[SWITCH], "whichChoice", (double[]){shows}, 1);
    set_numbers(overlay, element->parts[PLACE], "translation", (double[]){at.x, -at.y, (double)overlay->used},
                3);
    set_numbers(overlay, element->parts[MATERIAL], "emissiveColor",
                (double[]){color.red, color.green, color.blue}, 3);
    set_numbers(overlay, element->parts[MATERIAL], "transparency", (double[]){1 - color.opacity}, 1);
    return element->parts;
}

static void add_faces(vr_overlay *overlay, const vr_overlay_point *corners, size_t count, size_t in_a_face,
                      vr_overlay_color color)
{
    uint64_t hash = mix(in_a_face, corners, count * sizeof *corners);
    const vr_node_id *parts = next_element(overlay, hash, SHOWS_FACES, (vr_overlay_point){0, 0}, color);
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
    set_numbers(overlay, parts[POINTS], "point", (const double *)points, 3 * count);
    set_numbers(overlay, parts[FACES], "set_coordIndex", indices, index_count);
}

void vr_overlay_polygon(vr_overlay *overlay, const vr_overlay_point *corners, size_t count,
                        vr_overlay_color color)
{
    if (count >= 3 && count <= VR_MOST_CORNERS)
        add_faces(overlay, corners, count, count, color);
}

void vr_overlay_panel(vr_overlay *overlay, vr_overlay_rect area, float radius, vr_overlay_color color)
{
    enum { STEPS = 6 };
    radius = fminf(radius, fminf(area.width, area.height) / 2);
    vr_overlay_point corners[4 * (STEPS + 1)];
    size_t count = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        float x = quarter == 0 || quarter == 3 ? area.x + area.width - radius : area.x + radius;
        float y = quarter < 2 ? area.y + area.height - radius : area.y + radius;
        for (int step = 0; step <= STEPS; step++) {
            float angle = ((float)quarter + (float)step / STEPS) * (float)M_PI_2;
            corners[count++] = (vr_overlay_point){x + radius * cosf(angle), y + radius * sinf(angle)};
        }
    }
    vr_overlay_polygon(overlay, corners, count, color);
}

void vr_overlay_line(vr_overlay *overlay, const vr_overlay_point *points, size_t count, float width,
                     vr_overlay_color color)
{
    vr_overlay_point corners[VR_MOST_CORNERS];
    size_t used = 0;
    for (size_t i = 1; i < count && used + 4 <= VR_MOST_CORNERS; i++) {
        vr_overlay_point a = points[i - 1];
        vr_overlay_point b = points[i];
        float length = hypotf(b.x - a.x, b.y - a.y);
        if (!(length > 0 && isfinite(length)))
            continue;
        vr_overlay_point side = {(a.y - b.y) / length * width / 2, (b.x - a.x) / length * width / 2};
        corners[used++] = (vr_overlay_point){a.x + side.x, a.y + side.y};
        corners[used++] = (vr_overlay_point){b.x + side.x, b.y + side.y};
        corners[used++] = (vr_overlay_point){b.x - side.x, b.y - side.y};
        corners[used++] = (vr_overlay_point){a.x - side.x, a.y - side.y};
    }
    if (used > 0)
        add_faces(overlay, corners, used, 4, color);
}

void vr_overlay_text(vr_overlay *overlay, vr_overlay_point at, const char *text, vr_overlay_text_style style)
{
    static const char *const justify[] = {
        [VR_ALIGN_LEFT] = "BEGIN", [VR_ALIGN_CENTER] = "MIDDLE", [VR_ALIGN_RIGHT] = "END"};
    const float traits[] = {style.size, (float)style.align, style.bold, style.monospaced};
    uint64_t hash = mix(mix(1, text, strlen(text)), traits, sizeof traits);
    vr_overlay_point baseline = {roundf(at.x), roundf(at.y + 0.35F * style.size)};
    const vr_node_id *parts = next_element(overlay, hash, SHOWS_TEXT, baseline, style.color);
    if (!parts)
        return;
    set_string(overlay, parts[TEXT], "string", text);
    set_string(overlay, parts[FONT], "justify", justify[style.align]);
    set_string(overlay, parts[FONT], "family", style.monospaced ? "TYPEWRITER" : "SANS");
    set_string(overlay, parts[FONT], "style", style.bold ? "BOLD" : "PLAIN");
    set_numbers(overlay, parts[FONT], "size", (double[]){style.size}, 1);
}

float vr_overlay_text_width(const char *text, vr_overlay_text_style style)
{
    float ems = 0;
    for (const char *at = text; *at; at++) {
        if (((unsigned char)*at & 0xC0U) == 0x80)
            continue;
        if (style.monospaced)
            ems += 0.602F;
        else if (strchr(" .,:;'!|/()[]fijlrtI-", *at))
            ems += 0.34F;
        else
            ems += strchr("mwMW", *at) || (unsigned char)*at >= 0xE3 ? 0.95F : 0.63F;
    }
    return ems * style.size * (style.bold && !style.monospaced ? 1.12F : 1);
}

bool vr_overlay_end(vr_overlay *overlay)
{
    for (size_t i = overlay->used; i < overlay->count && !overlay->failed; i++) {
        if (overlay->elements[i].hash == 0)
            continue;
        overlay->elements[i].hash = 0;
        overlay->changed = true;
        set_numbers(overlay, overlay->elements[i].parts[SWITCH], "whichChoice", (double[]){SHOWS_NOTHING}, 1);
    }
    bool changed = overlay->changed && !overlay->failed;
    overlay->changed = false;
    if (changed)
        note_status(overlay, vr_world_tick(overlay->world, ++overlay->clock));
    return changed;
}

void vr_overlay_draw(vr_overlay *overlay)
{
    if (overlay->used > 0 && !overlay->renderer && !overlay->failed)
        note_status(overlay, vr_renderer_create(overlay->world, &(vr_renderer_options){.overlay = true},
                                                &overlay->renderer));
    if (overlay->used > 0 && !overlay->failed)
        note_status(overlay, vr_renderer_draw(overlay->renderer));
}

void vr_overlay_free(vr_overlay *overlay)
{
    vr_renderer_free(overlay->renderer);
    vr_world_free(overlay->world);
    free(overlay->elements);
    *overlay = (vr_overlay){0};
}
