/* VobDrawing. */
#include "figure/svg/drawing.h"

#include "codec/url_search.h"
#include "nodes/vob/figures/figure_node.h"

#include <string.h>

/* clang-format off */
#define DRAWING_FIELDS(F)           \
    VR_FIGURE_FIELDS(F)             \
    F(INOUT, MFString, url,  "[]")  \
    F(INOUT, SFVec2f,  size, "0 0", .quantity = VR_LENGTH, .range = "[0,)")
/* clang-format on */

VR_FIGURE_STRUCT(vob_drawing, DRAWING_FIELDS);

/* An image is found as if the scene had named it, from the drawing's folder. */
static bool read_linked_image(void *user, const char *href, vr_buffer *bytes)
{
    const vr_url_search *drawing = user;
    const char *own = drawing->path.length > 0 ? vr_chars(drawing->url->items[drawing->next - 1]) : "";
    size_t folder = *href == '/' || strchr(href, ':') ? 0 : strlen(own);
    while (folder > 0 && own[folder - 1] != '/' && own[folder - 1] != '\\')
        folder--;
    vr_buffer text = {0};
    vr_MFString url = {0};
    vr_buffer_format(&text, "%.*s%s", (int)folder, own, href);
    bool is_read = !text.failed && vr_list_edit(VR_MFString, &url, 1) &&
                   vr_string_set(url.items, text.chars, text.length);
    if (is_read) {
        vr_url_search search = vr_url_begin(drawing->node, &url, VR_IMAGE_FILE);
        is_read = vr_url_next(&search) && vr_url_read(&search);
        if (is_read)
            vr_buffer_add_bytes(bytes, search.bytes.chars, search.bytes.length);
        vr_url_end(&search);
    } else {
        vr_out_of_memory(drawing->node->graph->log);
    }
    vr_value_clear(VR_MFString, &url);
    vr_buffer_free(&text);
    return is_read;
}

static void make_drawing(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    const vob_drawing *self = (const vob_drawing *)node;
    vr_url_search search = vr_url_begin(node, &self->url, VR_DRAWING_FILE);
    bool is_drawn = false;
    while (!is_drawn && !job->figure->failed && self->url.count > 0 && vr_url_next(&search))
        is_drawn = vr_url_read_decoded(&search, false) &&
                   vr_make_drawing(job, &(vr_drawing_request){vr_buffer_bytes(&search.bytes),
                                                              vr_url_found_name(&search), self->size,
                                                              read_linked_image, &search});
    vr_url_end(&search);
}

VR_FIGURE_ROLE(vob_drawing, make_drawing);

VR_NODE_TYPE(VobDrawing, vob_drawing, DRAWING_FIELDS, VR_FIGURE_NODE, .role = &vob_drawing_role);
