/* What the loader remembers of the files that it has read. */
#include "codec/loader_state.h"

#include "base/nearest.h"
#include "graph/proto.h"

#include <string.h>

vr_file_record *vr_loader_record(vr_loader *loader, uint16_t file)
{
    while (loader->records.count <= file) {
        if (!VR_PUSH(loader->records, (vr_file_record){0})) {
            vr_out_of_memory(loader->graph->log);
            return NULL;
        }
    }
    return &loader->records.items[file];
}

static bool remember_number(vr_loader *loader, vr_map *map, uint64_t key, size_t number)
{
    vr_map_slot *slot = vr_map_add(map, key);
    if (!slot)
        return vr_out_of_memory(loader->graph->log);
    slot->number = number;
    return true;
}

bool vr_loader_note_file(vr_loader *loader, const char *path)
{
    const char *name = vr_names_intern(&loader->graph->names, path, strlen(path));
    if (name && vr_map_find(&loader->known_paths, vr_key(name)))
        return true;
    if (!name || !VR_PUSH(loader->paths, name))
        return vr_out_of_memory(loader->graph->log);
    return remember_number(loader, &loader->known_paths, vr_key(name), 1);
}

size_t vr_loader_file_count(const vr_loader *loader)
{
    return loader->paths.count;
}

const char *vr_loader_file(const vr_loader *loader, size_t index)
{
    return loader->paths.items[index];
}

static uint64_t place_key(vr_place place, size_t index)
{
    uint64_t packed = (uint64_t)place.line << 32 | (uint64_t)place.column << 16 | place.file;
    return vr_hash_number(packed, index) | 1;
}

bool vr_loader_note_text_line(vr_loader *loader, vr_place node_place, size_t url_index, uint32_t line)
{
    return remember_number(loader, &loader->text_lines, place_key(node_place, url_index), line);
}

uint32_t vr_loader_text_line(const vr_loader *loader, vr_place node_place, size_t url_index)
{
    const vr_map_slot *slot = vr_map_find(&loader->text_lines, place_key(node_place, url_index));
    return slot ? (uint32_t)slot->number : 0;
}

static bool is_external_instance(const vr_node *node)
{
    return node->type->proto && node->type->proto->is_external;
}

bool vr_loader_note_given(vr_loader *loader, const vr_node *node, const vr_field *field)
{
    return !is_external_instance(node) ||
           remember_number(loader, &loader->given, place_key(node->place, field->offset), 1);
}

bool vr_loader_was_given(const vr_loader *loader, const vr_node *node, const vr_field *field)
{
    return is_external_instance(node) && vr_map_find(&loader->given, place_key(node->place, field->offset));
}

/* Strings are shared, so an address follows one through IS. The hash tells when the address is another's. */
static size_t url_check(vr_string url)
{
    return (size_t)vr_hash_string(0, url.shared) & ~(size_t)UINT16_MAX;
}

bool vr_loader_note_url(vr_loader *loader, vr_string url, uint16_t file)
{
    return !url.shared ||
           remember_number(loader, &loader->url_origins, vr_key(url.shared), url_check(url) | file);
}

uint16_t vr_loader_url_origin(const vr_loader *loader, vr_string url)
{
    const vr_map_slot *slot = url.shared ? vr_map_find(&loader->url_origins, vr_key(url.shared)) : NULL;
    return slot && (slot->number & ~(size_t)UINT16_MAX) == url_check(url) ? (uint16_t)slot->number : 0;
}

static const vr_scope *protos_of_file(const vr_loader *loader, uint16_t file)
{
    const vr_scope *protos = file < loader->records.count ? loader->records.items[file].protos : NULL;
    return protos ? protos : loader->graph->root;
}

const vr_proto *vr_loader_find_proto(const vr_loader *loader, uint16_t file, const char *name)
{
    const vr_proto *proto = vr_scope_find_proto(protos_of_file(loader, file), name);
    proto = proto ? proto : vr_scope_find_proto(loader->graph->root, name);
    return proto && proto->nesting > 0 ? proto : NULL;
}

const char *vr_loader_nearest_proto(const vr_loader *loader, uint16_t file, const char *name)
{
    const vr_scope *scope = protos_of_file(loader, file);
    vr_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < scope->protos.count; i++)
        vr_nearest_offer(&nearest, scope->protos.items[i]->type.name);
    return nearest.best;
}
