#include "codec/build/value_reader.h"

#include "base/ascii.h"
#include "base/number.h"

#include <stdio.h>
#include <string.h>

void vr_draft_begin(vr_draft *draft, vr_builder *builder, vr_slot slot, vr_place place)
{
    vr_type type = slot.field->type;
    draft->builder = builder;
    draft->slot = slot;
    draft->place = place;
    draft->list_type = vr_type_item(type) == VR_SFImage ? VR_MFInt32 : (vr_type)(vr_type_item(type) + 1);
    draft->scalar = vr_types[draft->list_type].scalar;
    draft->list = (vr_list){0};
    draft->used = 0;
    draft->failed = false;
    draft->bad_word[0] = '\0';
}

void vr_draft_abandon(vr_draft *draft)
{
    vr_value_clear(draft->list_type, &draft->list);
}

/* Moves the whole items in the chunk to the list. */
static void flush(vr_draft *draft)
{
    const vr_type_info *info = &vr_types[draft->list_type];
    size_t count = draft->used / info->width;
    size_t before = draft->list.count;
    draft->used = 0;
    if (count == 0 || draft->failed)
        return;

    /* Numbers can take more room than their text does. */
    vr_graph *graph = draft->builder->graph;
    vr_loader *loader = draft->builder->loader;
    loader->bytes_stored += count * info->item_size;
    if (!vr_within(&graph->quotas, VR_QUOTA_BYTES, loader->bytes_stored, graph->log, draft->place))
        draft->failed = true;
    else if (!vr_list_edit(draft->list_type, &draft->list, before + count))
        draft->failed = !vr_out_of_memory(graph->log);
    else
        memcpy((char *)draft->list.items + before * info->item_size, &draft->chunk, count * info->item_size);
}

/* Where numbers are printed in columns, a minus sign may take the place of the space. */
static bool ends_number(const char *end)
{
    char c = *end;
    return (unsigned char)c <= ' ' || c == ',' || c == ']' || c == '}' || (c == '#' && end[-1] != '.') ||
           c == '"' || c == '\'' || c == '-';
}

const char *vr_draft_scan(vr_draft *draft, const char *at)
{
    vr_scalar scalar = draft->scalar;
    for (;;) {
        while (*at == ' ' || *at == ',' || *at == '\t')
            at++;
        const char *end = NULL;
        if (*at > '9' || *at < '+')
            return at;
        if (scalar == VR_SCALAR_FLOAT)
            end = vr_parse_float(at, &draft->chunk.floats[draft->used]);
        else if (scalar == VR_SCALAR_INT32)
            end = vr_parse_int32(at, &draft->chunk.ints[draft->used]);
        else if (scalar == VR_SCALAR_DOUBLE)
            end = vr_parse_double(at, &draft->chunk.doubles[draft->used]);
        if (!end || !ends_number(end))
            return at;
        at = end;
        if (++draft->used == VR_DRAFT_SCALARS)
            flush(draft);
    }
}

static bool add_bool(vr_draft *draft, const char *word)
{
    bool is_true = vr_same_letters(word, "true") || !strcmp(word, "1");
    draft->chunk.bools[draft->used] = is_true;
    return is_true || vr_same_letters(word, "false") || !strcmp(word, "0");
}

/* Exporters write whole numbers as 3.0, and floats as 1.5f. */
static bool add_odd_number(vr_draft *draft, const char *word)
{
    double number = 0;
    const char *end = vr_parse_double(word, &number);
    if (!end || (*end && (vr_lower_case(*end) != 'f' || end[1])))
        return false;
    if (draft->scalar == VR_SCALAR_FLOAT)
        return vr_parse_float(word, &draft->chunk.floats[draft->used]) != NULL;
    if (draft->scalar == VR_SCALAR_DOUBLE) {
        draft->chunk.doubles[draft->used] = number;
        return true;
    }
    if (number < INT32_MIN || number > INT32_MAX || number != floor(number))
        return false;
    draft->chunk.ints[draft->used] = (int32_t)number;
    return true;
}

void vr_draft_add_word(vr_draft *draft, const char *word, size_t length, vr_place place)
{
    if (draft->bad_word[0])
        return;
    char text[sizeof draft->bad_word];
    snprintf(text, sizeof text, "%.*s", (int)vr_min_size(length, sizeof text), word);
    if (length >= sizeof text ||
        !(draft->scalar == VR_SCALAR_BOOL ? add_bool(draft, text) : add_odd_number(draft, text))) {
        memcpy(draft->bad_word, text, sizeof text);
        draft->place = place;
    } else if (++draft->used == VR_DRAFT_SCALARS) {
        flush(draft);
    }
}

static bool warn(const vr_draft *draft, const char *trouble)
{
    return vr_build_warn(draft->builder, draft->place, "%s: %s (%s) %s", vr_build_label(draft->builder).chars,
                         draft->slot.field->name, vr_types[draft->slot.field->type].name, trouble);
}

static bool warn_of_bad_word(const vr_draft *draft)
{
    char trouble[160];
    const char *wanted = draft->scalar == VR_SCALAR_BOOL    ? "TRUE or FALSE"
                         : draft->scalar == VR_SCALAR_INT32 ? "a whole number of 32 bits"
                                                            : "a finite number";
    snprintf(trouble, sizeof trouble, "keeps its default: \"%s\" is not %s", draft->bad_word, wanted);
    return warn(draft, trouble);
}

static bool end_single(vr_draft *draft)
{
    const vr_type_info *info = &vr_types[draft->slot.field->type];
    size_t count = draft->used + draft->list.count * info->width;
    if (count != info->width) {
        char trouble[160];
        bool has_commas = count > info->width && count <= 2U * info->width && draft->scalar != VR_SCALAR_BOOL;
        snprintf(trouble, sizeof trouble, "takes %d value%s, not %zu, so %s%s", info->width,
                 info->width == 1 ? "" : "s", count,
                 count < info->width ? "it keeps its default" : "the rest is left out",
                 has_commas ? "; a comma parts numbers, and decimals take a point" : "");
        warn(draft, trouble);
    }
    if (count < info->width)
        return true;
    vr_any value;
    memcpy(&value, draft->list.count > 0 ? draft->list.items : (void *)&draft->chunk, info->size);
    return vr_build_store(draft->builder, draft->slot, &value, draft->place);
}

static bool end_list(vr_draft *draft)
{
    size_t width = vr_types[draft->list_type].width;
    if (draft->used % width != 0) {
        char trouble[160];
        snprintf(trouble, sizeof trouble, "takes numbers in groups of %zu, so the last %zu left out", width,
                 draft->used % width);
        warn(draft, trouble);
    }
    flush(draft);
    if (draft->failed)
        return false;
    vr_list_trim(draft->list_type, &draft->list);
    vr_any value;
    value.list = draft->list;
    draft->list = (vr_list){0};
    return vr_build_store(draft->builder, draft->slot, &value, draft->place);
}

/* Takes one image from the numbers at `*at`. Missing pixels are not made up. */
static bool take_image(vr_draft *draft, size_t *at, vr_field_image *image)
{
    const int32_t *numbers = (const int32_t *)draft->list.items + *at;
    size_t left = draft->list.count - *at;
    if (left < 3 || numbers[0] < 0 || numbers[1] < 0 || numbers[2] < 0 || numbers[2] > 4) {
        *at = draft->list.count;
        return warn(draft, "is left empty: it must begin with a width, a height, and 0 to 4 components");
    }
    *image = (vr_field_image){.width = numbers[0], .height = numbers[1], .components = numbers[2]};
    size_t wanted = (size_t)numbers[0] * (size_t)numbers[1];
    size_t count = vr_min_size(wanted, left - 3);
    if (count < wanted || (count < left - 3 && draft->slot.field->type == VR_SFImage)) {
        char trouble[160];
        snprintf(trouble, sizeof trouble, "has %zu pixels, but its size calls for %zu", left - 3, wanted);
        warn(draft, trouble);
    }
    *at += 3 + count;
    if (!vr_list_renew(VR_MFInt32, &image->pixels, count))
        return vr_out_of_memory(draft->builder->graph->log);
    if (count > 0)
        memcpy(image->pixels.items, numbers + 3, count * sizeof *numbers);
    return true;
}

static bool end_images(vr_draft *draft)
{
    flush(draft);
    vr_type type = draft->slot.field->type;
    vr_any value = VR_ZERO_VALUE;
    bool ok = !draft->failed;
    size_t at = 0;
    if (ok && type == VR_SFImage && draft->list.count > 0)
        ok = take_image(draft, &at, &value.SFImage);
    while (ok && type == VR_MFImage && at < draft->list.count) {
        vr_field_image image = {0};
        ok = take_image(draft, &at, &image) &&
             (vr_list_append(type, &value, &image) || vr_out_of_memory(draft->builder->graph->log));
        vr_value_clear(VR_SFImage, &image);
    }
    if (ok)
        return vr_build_store(draft->builder, draft->slot, &value, draft->place);
    vr_value_clear(type, &value);
    return false;
}

bool vr_draft_end(vr_draft *draft)
{
    vr_type type = draft->slot.field->type;
    bool ok = false;
    if (draft->failed)
        ok = false;
    else if (draft->bad_word[0])
        ok = warn_of_bad_word(draft);
    else if (vr_type_item(type) == VR_SFImage)
        ok = end_images(draft);
    else
        ok = vr_type_is_list(type) ? end_list(draft) : end_single(draft);
    if (draft->list.items)
        vr_draft_abandon(draft);
    return ok;
}
