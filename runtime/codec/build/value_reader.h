/* A value of numbers or booleans while it is read. It arrives in pieces, so that no long text is held. */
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
    union {
        bool bools[VR_VALUE_READER_SCALARS];
        int32_t ints[VR_VALUE_READER_SCALARS];
        float floats[VR_VALUE_READER_SCALARS];
        double doubles[VR_VALUE_READER_SCALARS];
    } chunk;
} vr_value_reader;

void vr_value_reader_begin(vr_value_reader *value_reader, vr_builder *builder, vr_slot slot, vr_place place);
/* Takes plain numbers, spaces and commas. Returns where something else is, be it only a line's end. */
const char *vr_value_reader_scan(vr_value_reader *value_reader, const char *at);
/* Takes any other word: a boolean, a number that is oddly written, or one that spoils the value. */
void vr_value_reader_add_word(vr_value_reader *value_reader, const char *word, size_t length, vr_place place);
/* Stores the value, or warns and leaves the field as it was. False after an error. */
bool vr_value_reader_end(vr_value_reader *value_reader);
void vr_value_reader_abandon(vr_value_reader *value_reader);
