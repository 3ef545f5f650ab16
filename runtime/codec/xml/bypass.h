/* Carries the bulk of a very long attribute past libxml2, which takes four times as long over it as reading
 * its numbers does. The parser gets a short marker in place of each run of text that holds no markup. */
#pragma once

#include "codec/input_stream.h"
#include "codec/xml/reader.h"

/* All zeroes is an empty one. It holds the runs of one tag. */
typedef struct vr_xml_bypass {
    VR_ARRAY(vr_buffer) runs, wholes;
    size_t plain;          /* bytes in a row that the parser got inside an attribute, with no markup */
    size_t lines, columns; /* that the parser has not seen */
    bool failed;           /* memory ran out */
} vr_xml_bypass;

/* Fills the buffer, as vr_input_stream_read does. `in_attribute` says that the parser is inside a value. */
size_t vr_xml_bypass_read(vr_xml_bypass *bypass, vr_input_stream *input, bool in_attribute, char *buffer,
                          size_t size);
/* Puts the runs back into a value. It lasts until the next reset. */
void vr_xml_bypass_restore(vr_xml_bypass *bypass, vr_xml_attribute *attribute);
/* Frees all, after the tag has been read. */
void vr_xml_bypass_reset(vr_xml_bypass *bypass);
