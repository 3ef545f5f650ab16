#include "figure/svg/document.h"

#include "figure/svg/packed_svg.h"
#include "media/packed_media.h"

#include <libxml/xmlsave.h>

static vr_media_result open_tree(vr_svg_document *document, const vr_drawing_request *request)
{
    if (request->file.size > VR_MOST_SVG_BYTES)
        return VR_MEDIA_TOO_LARGE;
    document->tree = vr_xml_tree_parse(request->file, &document->bad_line);
    if (!document->tree)
        return VR_MEDIA_UNKNOWN_FORMAT;
    xmlChar *text = NULL;
    int size = 0;
    if (vr_list_svg_elements(xmlDocGetRootElement(document->tree), request, &document->elements))
        xmlDocDumpMemoryEnc(document->tree, &text, &size, "UTF-8");
    vr_media_result result =
        text ? vr_svg_open((vr_bytes){text, (size_t)size}, &document->svg) : VR_MEDIA_OUT_OF_MEMORY;
    xmlFree(text);
    return result;
}

vr_media_result vr_svg_document_open(vr_svg_document *document, const vr_drawing_request *request)
{
    vr_media_result result = open_tree(document, request);
    if (result == VR_MEDIA_DECODED)
        document->size = vr_svg_size(document->svg);
    if (document->pack) {
        vr_pack_record record = {0};
        document->key = vr_key_of_file(request->file);
        vr_transfer_document(&record, &result, document);
        vr_pack_store(document->pack, VR_RECORD_DRAWING, document->key, &record);
    }
    return result;
}

void vr_svg_document_close(vr_svg_document *document)
{
    vr_svg_close(document->svg);
    VR_FREE(document->elements.items);
    vr_buffer_free(&document->elements.names);
    xmlFreeDoc(document->tree);
}

vr_plain_svg_result vr_svg_document_trace(const vr_svg_document *document, const char *id, float scale,
                                          vr_svg_visitor *visit, void *user)
{
    vr_buffer simple = {0};
    vr_plain_svg_result reading = VR_SVG_IS_RICH;
    if (vr_svg_simplify(document->svg, id, scale, &simple) == VR_MEDIA_DECODED)
        reading = vr_read_plain_svg(vr_buffer_bytes(&simple), visit, user, &(vr_box){0});
    if (document->pack && reading == VR_SVG_IS_PLAIN)
        vr_pack_shapes(document->pack, vr_key_of_element(document, id), vr_buffer_bytes(&simple));
    vr_buffer_free(&simple);
    return reading;
}

vr_media_result vr_svg_document_rasterize(const vr_svg_document *document, const char *id, float scale,
                                          uint64_t most_pixels, vr_box *area, vr_image *image)
{
    vr_media_result result = vr_svg_rasterize(document->svg, id, scale, most_pixels, area, image);
    uint64_t key = vr_key_of_element(document, id);
    vr_pack_image(document->pack, key, (vr_bytes){0}, result, image);
    if (document->pack && image->rgba)
        vr_pack_put(document->pack, VR_RECORD_IMAGE_AREA, key,
                    (vr_bytes){(const unsigned char *)area, sizeof *area});
    return result;
}
