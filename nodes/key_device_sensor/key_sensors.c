/* KeySensor and StringSensor. Every one that is enabled hears each key. */
#include "graph/cascade.h"
#include "scene/input/sensors.h"

#include <string.h>

/* clang-format off */
#define DEVICE_FIELDS(F)                     \
    F(INOUT, SFString, description, "\"\"")  \
    F(INOUT, SFBool,   enabled,     "TRUE")  \
    F(OUT,   SFBool,   isActive,    "FALSE")
#define KEY_FIELDS(F)                             \
    DEVICE_FIELDS(F)                              \
    F(OUT, SFInt32,  actionKeyPress,   "0")       \
    F(OUT, SFInt32,  actionKeyRelease, "0")       \
    F(OUT, SFBool,   altKey,           "FALSE")   \
    F(OUT, SFBool,   controlKey,       "FALSE")   \
    F(OUT, SFString, keyPress,         "\"\"")    \
    F(OUT, SFString, keyRelease,       "\"\"")    \
    F(OUT, SFBool,   shiftKey,         "FALSE")
#define STRING_FIELDS(F)                          \
    DEVICE_FIELDS(F)                              \
    F(INOUT, SFBool,   deletionAllowed, "TRUE")   \
    F(OUT,   SFString, enteredText,     "\"\"")   \
    F(OUT,   SFString, finalText,       "\"\"")
/* clang-format on */
VR_NODE_BASE(key_device, DEVICE_FIELDS);
VR_NODE_STRUCT(key_sensor, KEY_FIELDS);

typedef struct string_sensor {
    VR_NODE_MEMBERS(STRING_FIELDS)
    vr_buffer line;
} string_sensor;

#define IS_A_KEY_DEVICE "X3DChildNode|X3DSensorNode|X3DKeyDeviceSensorNode"

static bool takes_keys(const vr_node *node)
{
    return VR_NODE_CAST(key_device, node)->enabled;
}

static void receive(vr_node *node, const void *field)
{
    key_device *self = VR_NODE_CAST(key_device, node);
    if (field == &self->enabled && !self->enabled && self->isActive)
        vr_viewer_send_state(node, &self->isActive, false);
}

static void send_text(vr_node *node, vr_string *output, const char *text)
{
    if (vr_string_set(output, text, strlen(text)))
        vr_send(node, output);
    else
        vr_out_of_memory(node->graph->log);
}

static bool take_key(vr_node *node, const vr_keystroke *key)
{
    key_sensor *self = (key_sensor *)node;
    if (key->modifier != VR_NO_MODIFIER) {
        bool *outputs[] = {
            [VR_SHIFT] = &self->shiftKey, [VR_CONTROL] = &self->controlKey, [VR_ALT] = &self->altKey};
        vr_viewer_send_state(node, outputs[key->modifier], key->pressed);
    } else if (key->action == 0) {
        send_text(node, key->pressed ? &self->keyPress : &self->keyRelease, key->text);
    } else if (key->pressed) {
        VR_EMIT(self, actionKeyPress, key->action);
    } else {
        VR_EMIT(self, actionKeyRelease, key->action);
    }
    VR_EMIT(self, isActive, key->pressed);
    return false;
}

static void delete_last_character(vr_buffer *line)
{
    while (line->length > 0 && ((unsigned char)line->chars[--line->length] & 0xC0U) == 0x80)
        continue;
    line->chars[line->length] = '\0';
}

/* The next line starts empty, but no event tells of that. */
static void end_line(string_sensor *self)
{
    send_text(&self->base, &self->finalText, vr_buffer_chars(&self->line));
    vr_buffer_clear(&self->line);
    vr_viewer_send_state(&self->base, &self->isActive, false);
}

static bool type_key(vr_node *node, const vr_keystroke *key)
{
    string_sensor *self = (string_sensor *)node;
    unsigned char first = (unsigned char)key->text[0];
    if (!key->pressed)
        return true;
    if (first == '\n' || first == '\r') {
        end_line(self);
        return false;
    }

    if (first == '\b' && self->deletionAllowed && self->line.length > 0)
        delete_last_character(&self->line);
    else if (first >= ' ' && first != 0x7F)
        vr_buffer_add(&self->line, key->text);
    else
        return true;
    if (self->line.failed) {
        vr_buffer_free(&self->line);
        return vr_out_of_memory(node->graph->log);
    }
    vr_viewer_send_state(node, &self->isActive, true);
    send_text(node, &self->enteredText, vr_buffer_chars(&self->line));
    return true;
}

static void dispose_line(vr_node *node)
{
    vr_buffer_free(&((string_sensor *)node)->line);
}

static const vr_sensor_role key_sensing = {.enabled = takes_keys, .key = take_key};
static const vr_role key_role = {.sensor = &key_sensing};
static const vr_sensor_role string_sensing = {.enabled = takes_keys, .key = type_key};
static const vr_role string_role = {.sensor = &string_sensing};

VR_NODE_TYPE(KeySensor, key_sensor, KEY_FIELDS, .component = "KeyDeviceSensor", .is_a = IS_A_KEY_DEVICE,
             .initialize = vr_sensor_initialize, .receive = receive, .role = &key_role);
VR_NODE_TYPE(StringSensor, string_sensor, STRING_FIELDS, .component = "KeyDeviceSensor",
             .is_a = IS_A_KEY_DEVICE, .initialize = vr_sensor_initialize, .receive = receive,
             .dispose = dispose_line, .role = &string_role);
