/* Private to this folder: an SVG file, open for drawing its elements one by one. A page has its own, which
 * reads what this one has packed. */
#pragma once

#include "base/pack.h"
#include "figure/svg/elements.h"
#include "figure/svg/plain_svg.h"
#include "media/svg.h"

/* Start from all zeroes but `pack`, and close it whether or not it opens. */
typedef struct vr_svg_document {
    vr_pack *pack;
    uint64_t key;
    vr_vec2 size; /* of its page, in CSS pixels */
    vr_svg_elements elements;
    int bad_line; /* of the first mistake in its XML */
    xmlDoc *tree;
    vr_svg *svg;
} vr_svg_document;

vr_media_result vr_svg_document_open(vr_svg_document *document, const vr_drawing_request *request);
void vr_svg_document_close(vr_svg_document *document);
/* The next two are as vr_svg_simplify, followed by vr_read_plain_svg, and as vr_svg_rasterize. */
vr_plain_svg_result vr_svg_document_trace(const vr_svg_document *document, const char *id, float scale,
                                          vr_svg_visitor *visit, void *user);
vr_media_result vr_svg_document_rasterize(const vr_svg_document *document, const char *id, float scale,
                                          uint64_t most_pixels, vr_box *area, vr_image *image);

static inline uint64_t vr_key_of_element(const vr_svg_document *document, const char *id)
{
    return vr_hash_string(document->key, id ? id : "");
}

static inline void vr_transfer_document(vr_pack_record *record, vr_media_result *result,
                                        vr_svg_document *document)
{
    vr_transfer(record, result, sizeof *result);
    VR_TRANSFER(record, document->size);
    VR_TRANSFER(record, document->bad_line);
    vr_transfer_buffer(record, &document->elements.names);
    VR_TRANSFER_LENGTH(record, document->elements.items);
    for (size_t i = 0; i < document->elements.items.count; i++) {
        vr_svg_element *element = &document->elements.items.items[i];
        vr_transfer_string(record, &element->id);
        vr_transfer_string(record, &element->tag);
        VR_TRANSFER(record, element->name);
        VR_TRANSFER(record, element->is_group);
        VR_TRANSFER(record, element->has_made_up_name);
        VR_TRANSFER(record, element->parent);
    }
}
