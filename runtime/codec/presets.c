/* Values from the command line, which take the place of the main file's. */
#include "codec/loader_state.h"
#include "codec/packed_files.h"
#include "field/parse.h"
#include "graph/cascade.h"

#include <string.h>

bool vr_loader_add_preset(vr_loader *loader, const char *name, const char *field, const char *text)
{
    if (loader->graph->pack) {
        vr_pack_record record = {0};
        vr_transfer_preset(&record, &name, &field, &text);
        vr_pack_store(loader->graph->pack, VR_RECORD_PRESET, loader->presets.count, &record);
    }
    vr_names *names = &loader->graph->names;
    vr_preset preset = {vr_names_intern(names, name, strlen(name)),
                        vr_names_intern(names, field, strlen(field)),
                        vr_names_intern(names, text, strlen(text)), false};
    return (preset.name && preset.field && preset.text && VR_PUSH(loader->presets, preset)) ||
           vr_out_of_memory(loader->graph->log);
}

/* A string may stand in quotes, as in a route test, or bare. */
static vr_parse_result parse_preset(const vr_field *field, const char *text, vr_any *value)
{
    vr_parse_result result = {0};
    if (field->type == VR_SFString && *text == '"')
        result = vr_value_parse(field->type, value, text, VR_SYNTAX_CLASSIC);
    return result.ok && !text[result.end] ? result : vr_value_parse(field->type, value, text, VR_SYNTAX_XML);
}

static bool apply_preset(vr_loader *loader, vr_node *node, const vr_preset *preset)
{
    vr_log *log = loader->graph->log;
    const vr_field *field = vr_node_type_field(node->type, preset->field);
    field = field ? field : vr_node_type_input(node->type, preset->field);
    if (!field || field->access == VR_OUT)
        return vr_fail(
            log, node->place, "--set %s.%s: %s has no such field to set%s", preset->name, preset->field,
            vr_node_label(node).chars,
            vr_hint(field ? NULL : vr_node_type_nearest(node->type, preset->field, VR_INIT)).chars);
    vr_any value = VR_ZERO_VALUE;
    vr_parse_result result = parse_preset(field, preset->text, &value);
    bool ok = result.ok && !result.ragged;
    if (result.out_of_memory)
        vr_out_of_memory(log);
    else if (!ok)
        vr_fail(log, node->place, "--set %s.%s: \"%.60s\" is no %s; expected %s", preset->name, preset->field,
                preset->text, vr_types[field->type].name, result.ok ? "more numbers" : result.expected);
    else if (field->access == VR_IN)
        ok = vr_post(node, field, &value);
    else
        vr_value_assign(field->type, vr_node_value(node, field), &value);
    vr_value_clear(field->type, &value);
    return ok;
}

bool vr_loader_apply_presets(vr_loader *loader, vr_node *node)
{
    for (size_t i = 0; i < loader->presets.count; i++) {
        vr_preset *preset = &loader->presets.items[i];
        if (preset->name != node->name)
            continue;
        preset->is_used = true;
        if (!apply_preset(loader, node, preset))
            return false;
    }
    return true;
}

bool vr_loader_end_presets(vr_loader *loader)
{
    bool ok = true;
    for (size_t i = 0; i < loader->presets.count; i++) {
        const vr_preset *preset = &loader->presets.items[i];
        if (!preset->is_used)
            ok = vr_fail(loader->graph->log, (vr_place){.file = loader->main_file},
                         "--set %s.%s: no node has the DEF name \"%s\"%s", preset->name, preset->field,
                         preset->name, vr_hint(vr_scope_nearest(loader->graph->root, preset->name)).chars);
    }
    loader->presets.count = 0;
    return ok;
}
