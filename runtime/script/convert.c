/* Field values to and from script values. */
#include "field/parse.h"
#include "script/cell.h"

#include <string.h>

/* The double that the author most likely meant: 0.1 rather than 0.10000000149. It narrows back exactly. */
static double widen(float number)
{
    double size = fabsf(number);
    if (!(size > 1e-7 && size < 1e6))
        return number;
    double scale = 10;
    while (size * scale < 1e6)
        scale *= 10;
    double rounded = rint(number * scale) / scale;
    return (float)rounded == number ? rounded : number;
}

void vr_js_load_numbers(vr_type type, const void *value, double *numbers)
{
    bool is_float = vr_types[type].scalar == VR_SCALAR_FLOAT;
    for (size_t i = 0; i < vr_types[type].width; i++)
        numbers[i] = is_float ? widen(((const float *)value)[i]) : ((const double *)value)[i];
}

void vr_js_store_numbers(vr_type type, void *value, const double *numbers, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (type == VR_SFColor || type == VR_SFColorRGBA)
            ((float *)value)[first + i] = vr_clamp((float)numbers[i], 0, 1);
        else if (vr_types[type].scalar == VR_SCALAR_FLOAT)
            ((float *)value)[first + i] = (float)numbers[i];
        else
            ((double *)value)[first + i] = numbers[i];
    }
}

void vr_js_initial_numbers(vr_type type, double *numbers)
{
    size_t width = vr_types[type].width;
    size_t diagonal_step = width == 9 ? 4 : 5;
    for (size_t i = 0; i < width; i++)
        numbers[i] = width > 4 ? i % diagonal_step == 0 : type == VR_SFRotation && i == 2;
}

static vr_js_cell *push_node(duk_context *ctx, vr_node *node)
{
    if (!node) {
        duk_push_null(ctx);
        return NULL;
    }
    if (vr_js_push_remembered(ctx, vr_key(node)))
        return vr_js_cell_at(ctx, -1);
    vr_js_cell *cell = vr_js_push_cell(ctx, VR_SFNode, NULL);
    vr_value_assign(VR_SFNode, &cell->value, &node);
    vr_js_remember(ctx, vr_key(node));
    return cell;
}

static bool is_four_bytes(const unsigned char *at)
{
    return at[0] >= 0xF0 && at[1] && at[2] && at[3];
}

/* Duktape wants a character past 16 bits as two surrogates of three bytes each, as its own literals are. */
void vr_js_push_text(duk_context *ctx, const char *text)
{
    size_t length = 0;
    size_t wide = 0;
    for (; text[length]; length++)
        wide += is_four_bytes((const unsigned char *)text + length);
    if (wide == 0) {
        duk_push_lstring(ctx, text, length);
        return;
    }
    unsigned char *split = duk_push_fixed_buffer(ctx, length + 2 * wide);
    size_t count = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        if (!is_four_bytes(at)) {
            split[count++] = *at++;
            continue;
        }
        uint32_t past =
            ((at[0] & 7U) << 18 | (at[1] & 0x3FU) << 12 | (at[2] & 0x3FU) << 6 | (at[3] & 0x3FU)) - 0x10000;
        const uint32_t halves[] = {0xD800 | (past >> 10 & 0x3FF), 0xDC00 | (past & 0x3FF)};
        for (size_t i = 0; i < VR_COUNT_OF(halves); i++) {
            split[count++] = 0xED;
            split[count++] = (unsigned char)(0x80 | (halves[i] >> 6 & 0x3F));
            split[count++] = (unsigned char)(0x80 | (halves[i] & 0x3F));
        }
        at += 4;
    }
    duk_push_lstring(ctx, (const char *)split, count);
    duk_remove(ctx, -2);
}

vr_js_cell *vr_js_push_value(duk_context *ctx, vr_type type, const void *value)
{
    double number;
    switch (type) {
    case VR_SFBool:
        duk_push_boolean(ctx, *(const bool *)value);
        return NULL;
    case VR_SFInt32:
        duk_push_int(ctx, *(const int32_t *)value);
        return NULL;
    case VR_SFFloat:
    case VR_SFDouble:
    case VR_SFTime:
        vr_js_load_numbers(type, value, &number);
        duk_push_number(ctx, number);
        return NULL;
    case VR_SFString:
        vr_js_push_text(ctx, vr_chars(*(const vr_string *)value));
        return NULL;
    case VR_SFNode:
        return push_node(ctx, *(vr_node *const *)value);
    default:
        break;
    }
    vr_js_cell *cell = vr_js_push_cell(ctx, type, NULL);
    if (vr_js_is_tuple(type)) {
        vr_js_load_numbers(type, value, cell->numbers);
    } else {
        vr_value_assign(type, &cell->value, value);
        vr_js_cell_charge(ctx, cell,
                          type == VR_SFImage ? cell->value.SFImage.pixels.count : cell->value.list.count);
    }
    return cell;
}

/* The code unit of a surrogate in Duktape's encoding, which gives each half three bytes; else 0. */
static uint32_t surrogate_at(const unsigned char *bytes)
{
    if (bytes[0] != 0xED || bytes[1] < 0xA0 || bytes[2] == 0)
        return 0;
    return 0xD000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
}

const char *vr_js_to_text(duk_context *ctx, duk_idx_t index, size_t *length)
{
    index = duk_normalize_index(ctx, index);
    const char *text = duk_to_string(ctx, index);
    *length = strlen(text);
    if (!memchr(text, 0xED, *length))
        return text;

    unsigned char *joined = duk_push_fixed_buffer(ctx, *length + 1);
    size_t count = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t high = surrogate_at(at);
        uint32_t low = high && high < 0xDC00 ? surrogate_at(at + 3) : 0;
        if (low >= 0xDC00) {
            uint32_t point = 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
            joined[count++] = (unsigned char)(0xF0 | point >> 18);
            for (int shift = 12; shift >= 0; shift -= 6)
                joined[count++] = (unsigned char)(0x80 | (point >> shift & 0x3F));
            at += 6;
        } else if (high) {
            memcpy(joined + count, (const unsigned char[]){0xEF, 0xBF, 0xBD}, 3);
            count += 3;
            at += 3;
        } else {
            joined[count++] = *at++;
        }
    }
    duk_push_lstring(ctx, (const char *)joined, count);
    duk_replace(ctx, index);
    duk_pop(ctx);
    *length = count;
    return duk_get_string(ctx, index);
}

static const char *kind_of(duk_context *ctx, duk_idx_t index)
{
    const vr_js_cell *cell = vr_js_cell_at(ctx, index);
    if (cell)
        return cell->type == VR_JS_SCENE ? "a scene" : vr_types[cell->type].name;
    switch (duk_get_type(ctx, index)) {
    case DUK_TYPE_NUMBER:
        return "a number";
    case DUK_TYPE_STRING:
        return "a string";
    case DUK_TYPE_BOOLEAN:
        return "a boolean";
    case DUK_TYPE_NULL:
        return "null";
    case DUK_TYPE_OBJECT:
        return duk_is_array(ctx, index) ? "an array" : "another object";
    default:
        return "undefined";
    }
}

static const void *mismatch(duk_context *ctx, duk_idx_t index, vr_type type)
{
    vr_js_throw(ctx, TYPE_ERROR, "expected an %s, but got %s", vr_types[type].name, kind_of(ctx, index));
    return NULL;
}

static bool is_list(const vr_js_cell *cell)
{
    return cell && cell->type != VR_JS_SCENE && vr_type_is_list(cell->type);
}

static const void *coerce_to_string(duk_context *ctx, duk_idx_t index)
{
    size_t length;
    const char *text = vr_js_to_text(ctx, index, &length);
    vr_js_spend(ctx, length, 1);
    vr_js_cell *holder = vr_js_push_cell(ctx, VR_SFString, vr_js_engine(ctx)->classes.field);
    vr_js_need(ctx, vr_string_set(&holder->value.SFString, text, length));
    duk_replace(ctx, index);
    return &holder->value;
}

static const void *to_tuple(duk_context *ctx, duk_idx_t index, vr_type type, vr_any *scratch)
{
    size_t width = vr_types[type].width;
    const vr_js_cell *cell = vr_js_cell_at(ctx, index);
    if (cell && vr_js_is_tuple(cell->type) && vr_types[cell->type].width == width) {
        vr_js_store_numbers(type, scratch, cell->numbers, 0, width);
        return scratch;
    }
    if (duk_is_string(ctx, index) &&
        vr_value_parse(type, scratch, duk_get_string(ctx, index), VR_SYNTAX_XML).ok)
        return scratch;
    if (!(duk_is_array(ctx, index) || is_list(cell)) || duk_get_length(ctx, index) != width)
        return mismatch(ctx, index, type);
    for (size_t i = 0; i < width; i++) {
        duk_get_prop_index(ctx, index, (duk_uarridx_t)i);
        double number = duk_to_number(ctx, -1);
        vr_js_store_numbers(type, scratch, &number, i, 1);
        duk_pop(ctx);
    }
    return scratch;
}

static const void *to_list(duk_context *ctx, duk_idx_t index, vr_type type)
{
    vr_js_cell *cell = vr_js_cell_at(ctx, index);
    if (cell && cell->type == type)
        return vr_js_storage(cell);
    if (cell && cell->type == VR_JS_SCENE && type == VR_MFNode && vr_js_scope(cell))
        return &vr_js_scope(cell)->roots;

    vr_type item_type = vr_type_item(type);
    bool is_many = is_list(cell) || duk_is_array(ctx, index) || duk_is_buffer_data(ctx, index);
    size_t count = is_many ? duk_get_length(ctx, index) : !duk_is_null_or_undefined(ctx, index);
    vr_js_cell *list = vr_js_push_cell(ctx, type, NULL);
    vr_js_resize(ctx, list, count);
    for (size_t i = 0; i < count; i++) {
        if (is_many)
            duk_get_prop_index(ctx, index, (duk_uarridx_t)i);
        else
            duk_dup(ctx, index);
        vr_any scratch;
        const void *item = vr_js_to_value(ctx, -1, item_type, &scratch);
        vr_value_assign(item_type, (char *)list->value.list.items + i * vr_types[type].item_size, item);
        duk_pop(ctx);
    }
    duk_replace(ctx, index);
    return &list->value;
}

const void *vr_js_to_value(duk_context *ctx, duk_idx_t index, vr_type type, vr_any *scratch)
{
    index = duk_require_normalize_index(ctx, index);
    if (vr_type_is_list(type))
        return to_list(ctx, index, type);
    vr_js_cell *cell = vr_js_cell_at(ctx, index);
    if (is_list(cell) && vr_type_item(cell->type) == type && type != VR_SFString) {
        duk_get_prop_index(ctx, index, 0);
        duk_replace(ctx, index);
        cell = vr_js_cell_at(ctx, index);
    }
    switch (type) {
    case VR_SFBool:
        if (duk_is_object(ctx, index) && !cell)
            duk_to_primitive(ctx, index, DUK_HINT_NUMBER);
        scratch->SFBool = duk_to_boolean(ctx, index);
        return scratch;
    case VR_SFInt32:
        scratch->SFInt32 = duk_to_int32(ctx, index);
        return scratch;
    case VR_SFFloat:
    case VR_SFDouble:
    case VR_SFTime:
        if (cell)
            return mismatch(ctx, index, type);
        vr_js_store_numbers(type, scratch, (double[]){duk_to_number(ctx, index)}, 0, 1);
        return scratch;
    case VR_SFString:
        return coerce_to_string(ctx, index);
    case VR_SFNode:
        scratch->SFNode = NULL;
        if (duk_is_null_or_undefined(ctx, index))
            return scratch;
        return cell && cell->type == type ? &cell->value : mismatch(ctx, index, type);
    case VR_SFImage:
        return cell && cell->type == type ? vr_js_storage(cell) : mismatch(ctx, index, type);
    default:
        return to_tuple(ctx, index, type, scratch);
    }
}
