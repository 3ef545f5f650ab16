/* In place of md4c, librsvg and the reader of plain SVG: what the export has made with them. */
#include "figure/svg/document.h"
#include "figure/svg/packed_svg.h"
#include "figure/text/rich_text.h"
#include "web/media.h"
#include "web/page.h"

void vr_read_markdown(const vr_figure_job *job, const char *markdown, vr_rich_text *rich)
{
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_MARKDOWN, vr_hash_string(0, markdown));
    if (record.failed) {
        vr_figure_warn(job, "its Markdown is drawn as it is written, as the export did not meet it; send it "
                            "with \"export --events\"");
        vr_rich_text_add_lines(rich, markdown, strlen(markdown), (vr_text_block){0}, (vr_letter_style){0});
        return;
    }
    vr_transfer_rich_text(&record, rich);
    rich->failed = record.failed;
}

/* There is no typesetter to spare a start. */
void vr_batch_formulas_of_markdown(vr_formula_batch *batch, struct vr_answers *answers, const char *markdown)
{
    (void)batch, (void)answers, (void)markdown;
}

vr_plain_svg_result vr_read_plain_svg(vr_bytes svg, vr_svg_visitor *visit, void *user, vr_box *view_box)
{
    return vr_read_packed_shapes(&vr_web_pack, vr_key_of_file(svg), visit, user, view_box);
}

vr_media_result vr_svg_document_open(vr_svg_document *document, const vr_drawing_request *request)
{
    vr_media_result result = VR_MEDIA_DAMAGED;
    document->key = vr_key_of_file(request->file);
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_DRAWING, document->key);
    vr_transfer_document(&record, &result, document);
    return record.failed ? VR_MEDIA_DAMAGED : result;
}

void vr_svg_document_close(vr_svg_document *document)
{
    VR_FREE(document->elements.items);
    vr_buffer_free(&document->elements.names);
}

vr_plain_svg_result vr_svg_document_trace(const vr_svg_document *document, const char *id, float scale,
                                          vr_svg_visitor *visit, void *user)
{
    (void)scale;
    return vr_read_packed_shapes(&vr_web_pack, vr_key_of_element(document, id), visit, user, &(vr_box){0});
}

vr_media_result vr_svg_document_rasterize(const vr_svg_document *document, const char *id, float scale,
                                          uint64_t most_pixels, vr_box *area, vr_image *image)
{
    (void)scale, (void)most_pixels;
    uint64_t key = vr_key_of_element(document, id);
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_IMAGE_AREA, key);
    vr_transfer(&record, area, sizeof *area);
    return vr_web_read_image(key, UINT64_MAX, image);
}
