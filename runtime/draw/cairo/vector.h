/* The second renderer: a frame through Cairo, for flat scenes. It needs no OpenGL and no display. */
#pragma once

#include "base/log.h"
#include "scene/frame.h"

typedef enum vr_vector_format { VR_VECTOR_SVG, VR_VECTOR_PDF } vr_vector_format;

/* Both draw the passes whose target is the frame's output, warn of what is only approximated, and are false
 * after an error. */

/* Appends a whole file to `out`, which may then hold NUL bytes. */
bool vr_vector_write(const vr_frame *frame, vr_vector_format format, vr_log *log, vr_buffer *out);
/* `rgba` has room for width x height x 4 bytes: the top row first, alpha not premultiplied. */
bool vr_vector_rasterize(const vr_frame *frame, vr_log *log, uint8_t *rgba);

/* A PDF that grows page by page. Its fonts must outlast it. */
typedef struct vr_pdf_pages vr_pdf_pages;

/* Makes `*pages` if it is NULL. False after an error, as is the next, which appends the whole file. */
bool vr_pdf_pages_add(vr_pdf_pages **pages, const vr_frame *frame, vr_log *log);
bool vr_pdf_pages_end(vr_pdf_pages *pages, vr_log *log, vr_buffer *out);
/* Takes NULL. */
void vr_pdf_pages_free(vr_pdf_pages *pages);
