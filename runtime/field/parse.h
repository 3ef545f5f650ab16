/* Field values from text. */
#pragma once

#include "field/types.h"

typedef enum vr_syntax {
    VR_SYNTAX_CLASSIC, /* as in a .wrl file */
    VR_SYNTAX_XML      /* as in an attribute */
} vr_syntax;

typedef struct vr_parse_result {
    bool ok, out_of_memory;
    bool ragged;          /* with `ok`: a list ended part-way through an item, which was left out */
    size_t end;           /* just past the value, or where the trouble is */
    const char *expected; /* after trouble: "a number", "TRUE or FALSE" and the like */
} vr_parse_result;

/* Reads one value from the start of NUL-terminated text into `value`, which is unchanged on failure.
 * In XML syntax the value is the whole text. Of node values, only NULL and [] parse. */
vr_parse_result vr_value_parse(vr_type type, void *value, const char *text, vr_syntax syntax);
