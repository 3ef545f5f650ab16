/* The names of keys. */
#include "scene/input/sensors.h"

#include <string.h>

typedef struct named_key {
    const char *name;
    vr_keystroke key;
} named_key;

/* clang-format off */
static const named_key named_keys[] = {
    {"F1", {.action = 1}}, {"F2", {.action = 2}},   {"F3", {.action = 3}},   {"F4", {.action = 4}},
    {"F5", {.action = 5}}, {"F6", {.action = 6}},   {"F7", {.action = 7}},   {"F8", {.action = 8}},
    {"F9", {.action = 9}}, {"F10", {.action = 10}}, {"F11", {.action = 11}}, {"F12", {.action = 12}},
    {"Home", {.action = 13}}, {"End", {.action = 14}},  {"PageUp", {.action = 15}}, {"PageDown", {.action = 16}},
    {"Up", {.action = 17}},   {"Down", {.action = 18}}, {"Left", {.action = 19}},   {"Right", {.action = 20}},
    {"Shift", {.modifier = VR_SHIFT}}, {"Control", {.modifier = VR_CONTROL}}, {"Ctrl", {.modifier = VR_CONTROL}},
    {"Alt", {.modifier = VR_ALT}},
    {"Enter", {.text = "\n"}},    {"Return", {.text = "\n"}}, {"Backspace", {.text = "\b"}},
    {"Delete", {.text = "\x7f"}}, {"Tab", {.text = "\t"}},    {"Escape", {.text = "\x1b"}},
    {"Space", {.text = " "}},
};
/* clang-format on */

static bool is_one_character(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = 1 + (size_t)(bytes[0] >= 0xC2) + (size_t)(bytes[0] >= 0xE0) + (size_t)(bytes[0] >= 0xF0);
    if (strlen(text) != length || (length == 1 && bytes[0] >= 0x80) || bytes[0] > 0xF4)
        return false;
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xC0U) != 0x80)
            return false;
    return true;
}

bool vr_keystroke_parse(const char *name, bool pressed, vr_keystroke *key)
{
    if (is_one_character(name)) {
        *key = (vr_keystroke){.pressed = pressed};
        memcpy(key->text, name, strlen(name) + 1);
        return true;
    }
    for (size_t i = 0; i < VR_COUNT_OF(named_keys); i++) {
        if (vr_same_letters(name, named_keys[i].name)) {
            *key = named_keys[i].key;
            key->pressed = pressed;
            return true;
        }
    }
    return false;
}
