/* The HTML around an exported scene. Of the scene's own text only the title is in it, escaped; the rest is in
 * the pack, in base 85. */
#include "api/unpublished.h"
#include "api/world.h"
#include "codec/loader_state.h"
#include "io/gzip.h"

/* The browser itself then refuses any request. */
#define POLICY                                                                                               \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; " \
    "script-src 'unsafe-inline' 'wasm-unsafe-eval'; img-src data: blob:; media-src blob:\">\n"

static const char *title_of(const vr_world *world, const char *otherwise)
{
    const vr_graph *graph = world->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const vr_node *node = graph->nodes.items[i];
        if (!node || !vr_node_is_built_in(node, "WorldInfo") ||
            node->place.file != graph->loader->main_file || (node->flags & VR_NODE_TEMPLATE))
            continue;
        const char *title = vr_chars(*(const vr_string *)vr_node_value_named(node, "title"));
        if (*vr_past_blanks(title))
            return title;
    }
    return otherwise;
}

/* A page is mostly this, and base64 would make it a fifteenth longer. The digits run from "(" to "}", without
 * the "<" that could end the block. As in Ascii85, a last group of n bytes has n + 1 digits. */
static void add_base85(vr_buffer *html, vr_bytes bytes)
{
    for (size_t at = 0; at < bytes.size; at += 4) {
        size_t count = vr_min_size(4, bytes.size - at);
        uint32_t group = 0;
        for (size_t i = 0; i < 4; i++)
            group = group << 8 | (i < count ? bytes.data[at + i] : 0);
        char digits[5];
        for (size_t i = sizeof digits; i-- > 0; group /= 85)
            digits[i] = (char)('(' + group % 85 + ('(' + group % 85 >= '<'));
        vr_buffer_add_bytes(html, digits, count + 1);
    }
}

static void add_data_block(vr_buffer *html, const char *name, vr_bytes bytes)
{
    vr_buffer_format(html, "<script type=\"application/gzip\" data-part=\"%s\">", name);
    add_base85(html, bytes);
    vr_buffer_add(html, "</script>\n");
}

static void add_whole(vr_buffer *html, const vr_html_parts *parts, vr_bytes pack)
{
    vr_buffer module = {0};
    vr_gzip((vr_bytes){parts->module, parts->module_size}, &module);
    html->failed |= module.failed;
    vr_buffer_add(html, "\">\n");
    add_data_block(html, "module", vr_buffer_bytes(&module));
    add_data_block(html, "pack", pack);
    vr_buffer_add(html, "</vob-route>\n<script>\n");
    vr_buffer_add(html, parts->script);
    vr_buffer_add(html, "</script>\n");
    vr_buffer_free(&module);
}

static void add_references(vr_buffer *html, const vr_html_parts *parts)
{
    vr_buffer_add(html, "\" src=\"");
    for (const char *at = parts->pack_file; *at; at++) {
        bool is_plain = vr_is_letter(*at) || vr_is_digit(*at) || strchr("._-", *at);
        vr_buffer_format(html, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
    vr_buffer_format(html, "\"></vob-route>\n<script src=\"%s\"></script>\n", parts->script_file);
}

vr_status vr_world_write_html(vr_world *world, const vr_html_parts *parts, const void **bytes, size_t *size)
{
    VR_TRY(vr_world_begin(world));
    const char *title = title_of(world, parts->name);
    vr_buffer html = {0};
    vr_buffer_add(&html, "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n");
    vr_buffer_add(&html, parts->script ? POLICY : "");
    vr_buffer_add(&html, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                         "<meta name=\"generator\" content=\"vobroute " PACKAGE_VERSION "\">\n"
                         "<link rel=\"icon\" href=\"data:,\">\n<title>");
    vr_buffer_add_xml(&html, title);
    vr_buffer_add(
        &html,
        "</title>\n<style>body { margin: 0 } "
        "vob-route { position: fixed; inset: 0; width: 100%; height: 100% }</style>\n"
        "<noscript>This scene needs JavaScript. Save the file, and open it in a web browser.</noscript>\n"
        "<vob-route page aria-label=\"");
    vr_buffer_add_xml(&html, title);
    if (parts->script)
        add_whole(&html, parts, vr_buffer_bytes(&world->result));
    else
        add_references(&html, parts);
    vr_buffer_free(&world->result);
    world->result = html;
    *bytes = vr_buffer_chars(&html);
    *size = html.length;
    return html.failed ? vr_world_out_of_memory(world) : VR_OK;
}
