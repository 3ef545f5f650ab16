/* Reads a field value of numbers or booleans. The text comes in pieces, so that a long value is never held as
 * text. */
#pragma once

#include "codec/build/builder.h"

/* A multiple of every type's width. */
enum { VR_VALUE_READER_SCALARS = 144 * 16 };

typedef struct vr_value_reader {
    vr_builder *builder;
    vr_slot slot;
    vr_place place;
    vr_scalar scalar;
    vr_type list_type;
    vr_list list;
    size_t used; /* scalars in `chunk`, which follow those in `list` */
    bool failed; /* after an error */
    char bad_word[40];
    size_t not_finite; /* numbers in a list that were NaN or infinite */
    union {
        bool bools[VR_VALUE_READER_SCALARS];
        int32_t ints[VR_VALUE_READER_SCALARS];
        float floats[VR_VALUE_READER_SCALARS];
        double doubles[VR_VALUE_READER_SCALARS];
    } chunk;
} vr_value_reader;

void vr_value_reader_begin(vr_value_reader *value_reader, vr_builder *builder, vr_slot slot, vr_place place);
/* Looks at the start of the value's text, and warns if its commas seem to be decimal ones. */
void vr_value_reader_check_commas(const vr_value_reader *value_reader, const char *text, const char *end);
/* The fast path: takes plain numbers, spaces and commas. Returns the first byte that is anything else, a line
 * end included. */
const char *vr_value_reader_scan(vr_value_reader *value_reader, const char *at);
/* Takes a word that the scan stopped at: a boolean, a CSS colour, an oddly written number, or a mistake,
 * which invalidates the value. */
void vr_value_reader_add_word(vr_value_reader *value_reader, const char *word, size_t length, vr_place place);
/* Stores the value, or warns and leaves the field as it was. False after an error. */
bool vr_value_reader_end(vr_value_reader *value_reader);
void vr_value_reader_abandon(vr_value_reader *value_reader);

static inline bool vr_holds_colors(vr_type type)
{
    return vr_type_item(type) == VR_SFColor || vr_type_item(type) == VR_SFColorRGBA;
}
