/* The readers. Each takes its input up from the first byte that is no white space, which is at that line and
 * column. False after a message, or when the input has failed. */
#pragma once

#include "codec/build/builder.h"
#include "codec/text_stream.h"

bool vr_read_xml(vr_builder *builder, vr_text_stream *input, size_t line, size_t column);
/* VRML97 and X3D's Classic encoding. */
bool vr_read_classic(vr_builder *builder, vr_text_stream *input, size_t line, size_t column);
