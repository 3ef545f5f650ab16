#include "field/print.h"

#include <inttypes.h>
#include <string.h>

static void print_quoted(vr_buffer *out, const char *chars)
{
    vr_buffer_add(out, "\"");
    for (;;) {
        size_t plain = strcspn(chars, "\"\\");
        vr_buffer_add_bytes(out, chars, plain);
        if (chars[plain] == '\0')
            break;
        vr_buffer_add(out, chars[plain] == '"' ? "\\\"" : "\\\\");
        chars += plain + 1;
    }
    vr_buffer_add(out, "\"");
}

static void print_image(vr_buffer *out, const vr_field_image *image)
{
    vr_buffer_format(out, "%" PRId32 " %" PRId32 " %" PRId32, image->width, image->height, image->components);
    int digits = image->components >= 1 && image->components <= 4 ? 2 * image->components : 1;
    for (size_t i = 0; i < image->pixels.count; i++)
        vr_buffer_format(out, " 0x%0*" PRIX32, digits, (uint32_t)image->pixels.items[i]);
}

static void print_int32(vr_buffer *out, int32_t number)
{
    char digits[sizeof "-2147483648"];
    size_t start = sizeof digits;
    int64_t rest = number < 0 ? -(int64_t)number : number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0)
        digits[--start] = '-';
    vr_buffer_add_bytes(out, digits + start, sizeof digits - start);
}

static void print_scalar(vr_buffer *out, vr_scalar scalar, const void *scalars, size_t i, vr_syntax syntax)
{
    static const char *const truths[2][2] = {
        [VR_SYNTAX_CLASSIC] = {"FALSE", "TRUE"}, [VR_SYNTAX_XML] = {"false", "true"}};
    switch (scalar) {
    case VR_SCALAR_BOOL:
        vr_buffer_add(out, truths[syntax][((const bool *)scalars)[i]]);
        break;
    case VR_SCALAR_INT32:
        print_int32(out, ((const int32_t *)scalars)[i]);
        break;
    case VR_SCALAR_FLOAT:
        vr_buffer_add_float(out, ((const float *)scalars)[i]);
        break;
    case VR_SCALAR_DOUBLE:
        vr_buffer_add_double(out, ((const double *)scalars)[i]);
        break;
    case VR_SCALAR_STRING:
        print_quoted(out, vr_chars(((const vr_string *)scalars)[i]));
        break;
    case VR_SCALAR_IMAGE:
        print_image(out, (const vr_field_image *)scalars + i);
        break;
    case VR_SCALAR_NODE:
        vr_buffer_add(out, ((vr_node *const *)scalars)[i] ? "{...}" : "NULL");
        break;
    }
}

void vr_value_print(vr_buffer *out, vr_type type, const void *value, vr_syntax syntax)
{
    if (type == VR_SFString && syntax == VR_SYNTAX_XML) {
        vr_buffer_add(out, vr_chars(*(const vr_string *)value));
        return;
    }
    const vr_type_info *info = &vr_types[type];
    vr_list list = vr_value_items(type, value);
    bool bracketed = vr_type_is_list(type) && syntax == VR_SYNTAX_CLASSIC;
    bool commas = info->width > 1 || info->scalar == VR_SCALAR_IMAGE;
    if (bracketed)
        vr_buffer_add(out, "[");
    for (size_t i = 0; i < list.count * info->width; i++) {
        if (i > 0)
            vr_buffer_add(out, commas && i % info->width == 0 ? ", " : " ");
        print_scalar(out, info->scalar, list.items, i, syntax);
    }
    if (bracketed)
        vr_buffer_add(out, "]");
}
