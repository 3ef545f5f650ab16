/* In place of libxml2 and Jansson. An XML file comes from the pack; the browser parses any other text. */
#include "codec/formats.h"
#include "codec/xml/reader.h"
#include "table/table.h"
#include "web/page.h"

typedef VR_ARRAY(vr_xml_attribute) xml_attributes;

static bool replay_element(vr_xml_scene *scene, vr_pack_record *record, xml_attributes *attributes)
{
    const vr_graph *graph = scene->builder->graph;
    vr_xml_element element = {0};
    size_t count = vr_transfer_xml_element(record, &element);
    if (!VR_RESIZE(*attributes, count))
        return vr_out_of_memory(graph->log);
    for (size_t i = 0; i < count; i++)
        attributes->items[i] = vr_transfer_xml_attribute(record, (vr_xml_attribute){0});
    element.attributes = attributes->items;
    element.place = vr_build_place(scene->builder, element.place.line, element.place.column);
    return !record->failed && vr_xml_may_nest(scene, element.place) && vr_xml_begin_element(scene, &element);
}

static bool replay_xml(vr_xml_scene *scene, vr_pack_record *record)
{
    xml_attributes attributes = {0};
    vr_xml_event event = VR_XML_DONE;
    bool ok = true;
    do {
        vr_xml_packed_text text = {0};
        VR_TRANSFER(record, event);
        if (event == VR_XML_BEGIN) {
            ok = replay_element(scene, record, &attributes);
        } else if (event == VR_XML_END) {
            ok = vr_xml_end_element(scene);
        } else if (event == VR_XML_TEXT) {
            vr_transfer_xml_text(record, &text);
            ok = vr_xml_text(scene, (const char *)text.text.data, text.text.size, text.is_cdata, text.line);
        }
    } while (ok && event != VR_XML_DONE);
    VR_FREE(attributes);
    return ok && !record->failed;
}

/* False after an error. */
static bool parse_in_browser(vr_builder *builder, vr_input_stream *input, vr_place place, vr_buffer *events)
{
    vr_buffer text = {0};
    do
        vr_buffer_add_bytes(&text, input->at, (size_t)(input->end - input->at));
    while (vr_input_stream_advance(input));
    bool was_refused = vr_is_stand_in(vr_buffer_bytes(&text));
    bool ok = !was_refused && !text.failed && vr_page_parse_xml(text.chars, text.length, events);
    if (text.failed || events->failed)
        ok = vr_out_of_memory(builder->graph->log);
    else if (was_refused)
        vr_build_fail(builder, place, "it did not load when the page was exported");
    else if (!ok)
        vr_build_fail(builder, place, "malformed XML: %.300s", vr_buffer_chars(events));
    vr_buffer_free(&text);
    return ok && !input->failed;
}

bool vr_read_xml(vr_builder *builder, vr_input_stream *input, size_t line, size_t column)
{
    vr_place place = vr_build_place(builder, line, column);
    const char *path = builder->source->path;
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_XML, path ? vr_hash_string(0, path) : 0);
    vr_xml_scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        return vr_out_of_memory(builder->graph->log);
    scene->builder = builder;
    builder->any_case = true;
    vr_buffer events = {0};
    bool ok = !record.failed || parse_in_browser(builder, input, place, &events);
    if (record.failed)
        record = (vr_pack_record){.is_reading = true, .unread = vr_buffer_bytes(&events)};
    ok = ok && replay_xml(scene, &record) && vr_xml_was_a_scene(scene, place);
    vr_buffer_free(&events);
    vr_xml_scene_free(scene);
    free(scene);
    return ok;
}

static bool add_json_cells(vr_table *table, const vr_buffer *cells)
{
    uint32_t columns = 0, row = 0, column = 0;
    memcpy(&columns, cells->chars, sizeof columns);
    if (columns == 0)
        return vr_table_end_row(table, 0);
    for (size_t at = sizeof columns, length; at < cells->length; at += length + 1) {
        length = strlen(cells->chars + at);
        if (!vr_table_add_cell(table, cells->chars + at, length) ||
            (++column % columns == 0 && !vr_table_end_row(table, row++)))
            return false;
    }
    return true;
}

bool vr_table_read_json(vr_table *table, const char *text, size_t length)
{
    vr_buffer cells = {0};
    bool ok = vr_page_parse_json_table(text, length, &cells);
    if (cells.failed)
        ok = vr_out_of_memory(table->source.log);
    else if (!ok)
        vr_table_warn(table, VR_NONE, "is not read: %.300s", vr_buffer_chars(&cells));
    ok = ok && add_json_cells(table, &cells) && vr_table_take_header(table, 0);
    vr_buffer_free(&cells);
    return ok;
}
