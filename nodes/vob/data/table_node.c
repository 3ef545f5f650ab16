#include "nodes/vob/data/table_node.h"

#include "codec/url_search.h"
#include "nodes/choice.h"

#include <string.h>

static vr_spelling spelling_of(const vr_node *node, const vr_table_fields *fields)
{
    static const char *const marks[] = {"", ".", ",", NULL};
    const char *format = vr_chars(fields->dateFormat);
    vr_spelling spelling = {marks[vr_choose(node, "decimal", vr_chars(fields->decimal), marks)][0],
                            vr_date_order_of(format)};
    if (*format && spelling.dates == VR_ANY_ORDER)
        vr_node_warn(node, "dateFormat \"%.40s\" is not used; write \"dmy\", \"mdy\" or \"ymd\"", format);
    return spelling;
}

static uint64_t hash_path(const char *path)
{
    return vr_hash_string(0, path) | 1;
}

static vr_table *read_table_file(const vr_node *node, const vr_MFString *url, vr_table_source source,
                                 uint64_t *file)
{
    vr_url_search search = vr_url_begin(node, url, VR_TEXT_FILE);
    vr_table *table = NULL;
    while (!table && vr_url_next(&search)) {
        source.name = vr_url_found_name(&search);
        *file = hash_path(source.name);
        if (vr_url_read_decoded(&search, true))
            table = vr_table_parse(&source, vr_buffer_chars(&search.bytes), search.bytes.length);
    }
    vr_url_end(&search);
    return table;
}

void vr_table_node_read(const vr_node *node, const vr_table_fields *fields, const char *const *wanted,
                        vr_table_state *state)
{
    vr_label label = vr_node_label(node);
    vr_table_source source = {node->graph->log, &node->graph->quotas,      node->place, label.chars,
                              "data",           spelling_of(node, fields), wanted};
    const char *text = vr_chars(fields->data);
    bool has_file = fields->url.count > 0 && !state->prefers_data;
    vr_table *table = has_file ? read_table_file(node, &fields->url, source, &state->file) : NULL;
    if (!table && *vr_past_blanks(text) && (!has_file || state->reads == 0) &&
        vr_node_spend_values(node, strlen(text)))
        table = vr_table_parse(&source, text, strlen(text));
    else if (!has_file && state->reads > 0 && !*vr_past_blanks(text))
        table = vr_table_parse(&source, "[]", 2);
    if (!table)
        return;
    vr_table_free(state->latest);
    state->latest = table;
    state->reads++;
}

bool vr_table_node_use(vr_node *node, const vr_table_fields *fields, vr_table_state *state,
                       bool (*use)(vr_node *node, vr_table *table))
{
    vr_table *tables[] = {state->latest, state->good};
    for (size_t i = 0; i < VR_COUNT_OF(tables); i++) {
        if (!tables[i])
            continue;
        vr_table_respell(tables[i], spelling_of(node, fields));
        if (!use(node, tables[i]))
            continue;
        if (tables[i] == state->latest) {
            vr_table_free(state->good);
            state->good = state->latest;
            state->latest = NULL;
        }
        return true;
    }
    return false;
}

vr_row_query vr_table_node_query(const vr_node *node, const vr_table_fields *fields)
{
    static const char *const orders[] = {
        [VR_UNSORTED] = "none", [VR_ASCENDING] = "ascending", [VR_DESCENDING] = "descending", NULL};
    return (vr_row_query){vr_chars(fields->where), vr_chars(fields->id), vr_chars(fields->sortBy),
                          (vr_sort_order)vr_choose(node, "sort", vr_chars(fields->sort), orders),
                          fields->limit > 0 ? (size_t)fields->limit : 0};
}

void vr_table_state_free(vr_table_state *state)
{
    vr_table_free(state->latest);
    vr_table_free(state->good);
    state->latest = state->good = NULL;
}

bool vr_table_node_reads(const vr_node *node, const char *path)
{
    const vr_table_state *state = node->type == vr_type_VobChart()    ? vr_table_state_of_chart(node)
                                  : node->type == vr_type_VobRepeat() ? vr_table_state_of_repeat(node)
                                                                      : NULL;
    return state && state->file == hash_path(path);
}
