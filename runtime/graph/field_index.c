#include "graph/field_index.h"

#include <string.h>

#include "base/map.h"

enum { FEW_FIELDS = 32, PLACES_PER_FIELD = 2 };

static size_t place_count(size_t field_count)
{
    return field_count > FEW_FIELDS ? PLACES_PER_FIELD * field_count : 0;
}

size_t vr_field_index_room(size_t field_count)
{
    return field_count * sizeof(vr_field) + place_count(field_count) * sizeof(uint32_t);
}

bool vr_field_index_exists(const vr_node_type *type)
{
    return type->field_count > FEW_FIELDS && (type->proto || type->extends);
}

/* A place holds the number of a row plus one, or 0 if it is free. */
static const uint32_t *places_of(const vr_node_type *type)
{
    return (const uint32_t *)(type->fields + type->field_count);
}

/* The place that holds that name, or the free one where it belongs. */
static size_t field_slot(const vr_node_type *type, const char *head, size_t length, const char *tail)
{
    const uint32_t *places = places_of(type);
    size_t count = place_count(type->field_count);
    uint32_t hash =
        vr_hash_chars(vr_hash_chars(VR_HASH_CHARS_SEED, head, length), tail, strlen(tail)) * 0x9E3779B1U;
    size_t at = (size_t)((uint64_t)hash * count >> 32);
    for (; places[at]; at = at + 1 < count ? at + 1 : 0) {
        const char *name = type->fields[places[at] - 1].name;
        if (strncmp(name, head, length) == 0 && strcmp(name + length, tail) == 0)
            break;
    }
    return at;
}

void vr_field_index_fill(const vr_node_type *type, vr_field *rows)
{
    size_t count = place_count(type->field_count);
    uint32_t *places = memset(rows + type->field_count, 0, count * sizeof *places);
    for (uint32_t i = 0; count > 0 && i < type->field_count; i++)
        places[field_slot(type, "", 0, rows[i].name)] = i + 1;
}

const vr_field *vr_field_index_find(const vr_node_type *type, const char *head, size_t length,
                                    const char *tail)
{
    uint32_t row = places_of(type)[field_slot(type, head, length, tail)];
    return row ? &type->fields[row - 1] : NULL;
}
