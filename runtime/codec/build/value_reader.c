#include "codec/build/value_reader.h"

#include "base/ascii.h"
#include "base/number.h"
#include "field/css_color.h"

#include <stdio.h>
#include <string.h>

void vr_value_reader_begin(vr_value_reader *value_reader, vr_builder *builder, vr_slot slot, vr_place place)
{
    vr_type type = slot.field->type;
    value_reader->builder = builder;
    value_reader->slot = slot;
    value_reader->place = place;
    value_reader->list_type =
        vr_type_item(type) == VR_SFImage ? VR_MFInt32 : (vr_type)(vr_type_item(type) + 1);
    value_reader->scalar = vr_types[value_reader->list_type].scalar;
    value_reader->list = (vr_list){0};
    value_reader->used = 0;
    value_reader->failed = false;
    value_reader->not_finite = 0;
    value_reader->bad_word[0] = '\0';
}

void vr_value_reader_abandon(vr_value_reader *value_reader)
{
    vr_value_clear(value_reader->list_type, &value_reader->list);
}

/* Moves the whole items in the chunk to the list. */
static void flush(vr_value_reader *value_reader)
{
    const vr_type_info *info = &vr_types[value_reader->list_type];
    size_t count = value_reader->used / info->width;
    size_t before = value_reader->list.count;
    value_reader->used = 0;
    if (count == 0 || value_reader->failed)
        return;

    /* Numbers can take more room than their text does. */
    vr_graph *graph = value_reader->builder->graph;
    vr_loader *loader = value_reader->builder->loader;
    loader->bytes_stored += count * info->item_size;
    if (!vr_within(&graph->quotas, VR_QUOTA_BYTES, loader->bytes_stored, graph->log, value_reader->place))
        value_reader->failed = true;
    else if (!vr_list_edit(value_reader->list_type, &value_reader->list, before + count))
        value_reader->failed = !vr_out_of_memory(graph->log);
    else
        memcpy((char *)value_reader->list.items + before * info->item_size, &value_reader->chunk,
               count * info->item_size);
}

/* Where numbers are printed in columns, a minus sign may take the place of the space. */
static bool ends_number(const char *end)
{
    char c = *end;
    return (unsigned char)c <= ' ' || c == ',' || c == ']' || c == '}' || (c == '#' && end[-1] != '.') ||
           c == '"' || c == '\'' || c == '-';
}

const char *vr_value_reader_scan(vr_value_reader *value_reader, const char *at)
{
    vr_scalar scalar = value_reader->scalar;
    for (;;) {
        while (*at == ' ' || *at == ',' || *at == '\t')
            at++;
        const char *end = NULL;
        if (*at > '9' || *at < '+')
            return at;
        if (scalar == VR_SCALAR_FLOAT)
            end = vr_parse_float(at, &value_reader->chunk.floats[value_reader->used]);
        else if (scalar == VR_SCALAR_INT32)
            end = vr_parse_int32(at, &value_reader->chunk.ints[value_reader->used]);
        else if (scalar == VR_SCALAR_DOUBLE)
            end = vr_parse_double(at, &value_reader->chunk.doubles[value_reader->used]);
        if (!end || !ends_number(end))
            return at;
        at = end;
        if (++value_reader->used == VR_VALUE_READER_SCALARS)
            flush(value_reader);
    }
}

static bool add_bool(vr_value_reader *value_reader, const char *word)
{
    bool is_true = vr_same_letters(word, "true") || !strcmp(word, "1");
    value_reader->chunk.bools[value_reader->used] = is_true;
    return is_true || vr_same_letters(word, "false") || !strcmp(word, "0");
}

/* Exporters write whole numbers as 3.0, and floats as 1.5f. */
static bool add_odd_number(vr_value_reader *value_reader, const char *word)
{
    double number = 0;
    const char *end = vr_parse_double(word, &number);
    if (!end || (*end && (vr_lower_case(*end) != 'f' || end[1])))
        return false;
    if (value_reader->scalar == VR_SCALAR_FLOAT)
        return vr_parse_float(word, &value_reader->chunk.floats[value_reader->used]) != NULL;
    if (value_reader->scalar == VR_SCALAR_DOUBLE) {
        value_reader->chunk.doubles[value_reader->used] = number;
        return true;
    }
    if (number < INT32_MIN || number > INT32_MAX || number != floor(number))
        return false;
    value_reader->chunk.ints[value_reader->used] = (int32_t)number;
    return true;
}

static bool add_color(vr_value_reader *value_reader, const char *word)
{
    size_t width = vr_types[value_reader->list_type].width;
    float rgba[4];
    if (!vr_holds_colors(value_reader->list_type) || value_reader->used % width != 0 ||
        !vr_parse_css_color(word, rgba) || (width == 3 && rgba[3] == 0 && *word != '#'))
        return false;
    memcpy(&value_reader->chunk.floats[value_reader->used], rgba, width * sizeof *rgba);
    value_reader->used += width - 1;
    return true;
}

/* Geometry leaves out the faces at a point that is NaN. */
static bool keeps_nan(const vr_field *field)
{
    return field->quantity == VR_LENGTH &&
           (!strcmp(field->name, "height") ||
            (!strcmp(field->name, "point") && vr_types[field->type].width == 3));
}

/* One such number costs a list only its own item. Visual C++ prints them as 1.#QNAN and the like. */
static bool add_not_finite(vr_value_reader *value_reader, const char *word)
{
    const vr_field *field = value_reader->slot.field;
    word += *word == '-' || *word == '+';
    if (!vr_type_is_list(field->type) || (vr_types[field->type].width == 1 && !keeps_nan(field)) ||
        !(vr_begins_with(word, "nan") || vr_same_letters(word, "inf") || vr_same_letters(word, "infinity") ||
          vr_begins_with(word, "1.#")))
        return false;
    if (value_reader->scalar == VR_SCALAR_FLOAT)
        value_reader->chunk.floats[value_reader->used] = keeps_nan(field) ? NAN : 0;
    else if (value_reader->scalar == VR_SCALAR_DOUBLE)
        value_reader->chunk.doubles[value_reader->used] = keeps_nan(field) ? NAN : 0;
    else
        return false;
    value_reader->not_finite++;
    return true;
}

void vr_value_reader_add_word(vr_value_reader *value_reader, const char *word, size_t length, vr_place place)
{
    if (value_reader->bad_word[0])
        return;
    char text[sizeof value_reader->bad_word];
    snprintf(text, sizeof text, "%.*s", (int)vr_min_size(length, sizeof text), word);
    if (length >= sizeof text ||
        !(value_reader->scalar == VR_SCALAR_BOOL
              ? add_bool(value_reader, text)
              : add_odd_number(value_reader, text) || add_color(value_reader, text) ||
                    add_not_finite(value_reader, text))) {
        memcpy(value_reader->bad_word, text, sizeof text);
        value_reader->place = place;
    } else if (++value_reader->used == VR_VALUE_READER_SCALARS) {
        flush(value_reader);
    }
}

static bool warn_of_value(const vr_value_reader *value_reader, const char *trouble)
{
    return vr_build_warn(value_reader->builder, value_reader->place, "%s: %s (%s) %s",
                         vr_build_label(value_reader->builder).chars, value_reader->slot.field->name,
                         vr_types[value_reader->slot.field->type].name, trouble);
}

/* Commas may stand anywhere, but a writer keeps to one way of parting the numbers of an item. So a list with
 * no point, in which both a bare comma and a bare space do that, was written with decimal commas. */
static bool has_decimal_commas(const char *text, const char *end, size_t width)
{
    bool comma_inside = false, space_inside = false, bare_space = false, spaced_comma = false;
    text += strspn(text, "[ \t\n");
    for (size_t count = 1; text < end; count++) {
        const char *gap = text + strspn(text, "0123456789+-eE");
        text = gap + strspn(gap, ", \t\n");
        if (*gap == '.' || *text == '.')
            return false;
        if (text == gap || text >= end || !(vr_is_digit(*text) || *text == '-'))
            break;
        bool has_comma = memchr(gap, ',', (size_t)(text - gap)) != NULL;
        bool is_inside = width == 1 || count % width != 0;
        comma_inside |= is_inside && has_comma && text - gap == 1 && vr_is_digit(*text);
        space_inside |= is_inside && !has_comma && *gap == ' ';
        bare_space |= !has_comma && *gap == ' ';
        spaced_comma |= gap[0] == ',' && gap[1] == ' ';
    }
    return comma_inside && (space_inside || (width == 2 && bare_space && spaced_comma));
}

void vr_value_reader_check_commas(const vr_value_reader *value_reader, const char *text, const char *end)
{
    enum { SAMPLE = 4096 };
    const vr_field *field = value_reader->slot.field;
    size_t width = vr_types[field->type].width;
    /* Other lists of single numbers have rows, which a comma may part. */
    if (vr_type_is_list(field->type) &&
        (value_reader->scalar == VR_SCALAR_FLOAT || value_reader->scalar == VR_SCALAR_DOUBLE) &&
        (width > 1 || vr_begins_with(field->name, "key")) &&
        has_decimal_commas(text, end - text > SAMPLE ? text + SAMPLE : end, width))
        warn_of_value(value_reader,
                      "seems to have decimal commas, but a comma parts numbers; write decimals with a point");
}

static bool warn_of_bad_word(const vr_value_reader *value_reader)
{
    char trouble[160];
    const char *wanted = value_reader->scalar == VR_SCALAR_BOOL    ? "TRUE or FALSE"
                         : value_reader->scalar == VR_SCALAR_INT32 ? "a whole number of 32 bits"
                                                                   : "a finite number";
    snprintf(trouble, sizeof trouble, "keeps its default: \"%s\" is not %s", value_reader->bad_word, wanted);
    return warn_of_value(value_reader, trouble);
}

static bool end_single(vr_value_reader *value_reader)
{
    const vr_type_info *info = &vr_types[value_reader->slot.field->type];
    if (value_reader->slot.field->type == VR_SFColorRGBA && value_reader->used == 3 &&
        value_reader->list.count == 0)
        value_reader->chunk.floats[value_reader->used++] = 1;
    size_t count = value_reader->used + value_reader->list.count * info->width;
    if (count != info->width) {
        char trouble[160];
        bool has_commas =
            count > info->width && count <= 2U * info->width && value_reader->scalar != VR_SCALAR_BOOL;
        snprintf(trouble, sizeof trouble, "takes %d value%s, not %zu, so %s%s", info->width,
                 info->width == 1 ? "" : "s", count,
                 count < info->width ? "it keeps its default" : "the rest is left out",
                 has_commas ? "; a comma parts numbers, and decimals take a point" : "");
        warn_of_value(value_reader, trouble);
    }
    if (count < info->width)
        return true;
    vr_any value;
    memcpy(&value, value_reader->list.count > 0 ? value_reader->list.items : (void *)&value_reader->chunk,
           info->size);
    return vr_build_store(value_reader->builder, value_reader->slot, &value, value_reader->place);
}

static bool end_list(vr_value_reader *value_reader)
{
    size_t width = vr_types[value_reader->list_type].width;
    if (value_reader->used % width != 0) {
        char trouble[160];
        snprintf(trouble, sizeof trouble, "takes numbers in groups of %zu, so the last %zu left out", width,
                 value_reader->used % width);
        warn_of_value(value_reader, trouble);
    }
    if (value_reader->not_finite > 0) {
        char trouble[160];
        snprintf(trouble, sizeof trouble, "has %zu number%s NaN or infinite, so %s; write finite ones",
                 value_reader->not_finite, value_reader->not_finite == 1 ? " that is" : "s that are",
                 keeps_nan(value_reader->slot.field) ? "the faces there are left out" : "0 is used there");
        warn_of_value(value_reader, trouble);
    }
    flush(value_reader);
    if (value_reader->failed)
        return false;
    vr_list_trim(value_reader->list_type, &value_reader->list);
    vr_any value;
    value.list = value_reader->list;
    value_reader->list = (vr_list){0};
    return vr_build_store(value_reader->builder, value_reader->slot, &value, value_reader->place);
}

/* Takes one image from the numbers at `*at`. Missing pixels are not made up. */
static bool take_image(vr_value_reader *value_reader, size_t *at, vr_field_image *image)
{
    const int32_t *numbers = (const int32_t *)value_reader->list.items + *at;
    size_t left = value_reader->list.count - *at;
    if (left < 3 || numbers[0] < 0 || numbers[1] < 0 || numbers[2] < 0 || numbers[2] > 4) {
        *at = value_reader->list.count;
        return warn_of_value(value_reader,
                             "is left empty: it must begin with a width, a height, and 0 to 4 components");
    }
    *image = (vr_field_image){.width = numbers[0], .height = numbers[1], .components = numbers[2]};
    size_t wanted = (size_t)numbers[0] * (size_t)numbers[1];
    size_t count = vr_min_size(wanted, left - 3);
    if (count < wanted || (count < left - 3 && value_reader->slot.field->type == VR_SFImage)) {
        char trouble[160];
        snprintf(trouble, sizeof trouble, "has %zu pixels, but its size calls for %zu", left - 3, wanted);
        warn_of_value(value_reader, trouble);
    }
    *at += 3 + count;
    if (!vr_list_renew(VR_MFInt32, &image->pixels, count))
        return vr_out_of_memory(value_reader->builder->graph->log);
    if (count > 0)
        memcpy(image->pixels.items, numbers + 3, count * sizeof *numbers);
    return true;
}

static bool end_images(vr_value_reader *value_reader)
{
    flush(value_reader);
    vr_type type = value_reader->slot.field->type;
    vr_any value = VR_ZERO_VALUE;
    bool ok = !value_reader->failed;
    size_t at = 0;
    if (ok && type == VR_SFImage && value_reader->list.count > 0)
        ok = take_image(value_reader, &at, &value.SFImage);
    while (ok && type == VR_MFImage && at < value_reader->list.count) {
        vr_field_image image = {0};
        ok = take_image(value_reader, &at, &image) &&
             (vr_list_append(type, &value, &image) || vr_out_of_memory(value_reader->builder->graph->log));
        vr_value_clear(VR_SFImage, &image);
    }
    if (ok)
        return vr_build_store(value_reader->builder, value_reader->slot, &value, value_reader->place);
    vr_value_clear(type, &value);
    return false;
}

bool vr_value_reader_end(vr_value_reader *value_reader)
{
    vr_type type = value_reader->slot.field->type;
    bool ok = false;
    if (value_reader->failed)
        ok = false;
    else if (value_reader->bad_word[0])
        ok = warn_of_bad_word(value_reader);
    else if (vr_type_item(type) == VR_SFImage)
        ok = end_images(value_reader);
    else
        ok = vr_type_is_list(type) ? end_list(value_reader) : end_single(value_reader);
    if (value_reader->list.items)
        vr_value_reader_abandon(value_reader);
    return ok;
}
