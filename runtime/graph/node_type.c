/* Looks fields up in a node type's table, and checks values against it. */
#include "base/nearest.h"
#include "base/number.h"
#include "graph/field_index.h"
#include "graph/state.h"

#include <string.h>

static bool is_named(const char *own, const char *name)
{
    return own && own[0] == name[0] && strcmp(own, name) == 0;
}

static const vr_field *field_by_name(const vr_node_type *type, const char *name)
{
    if (vr_field_index_exists(type))
        return vr_field_index_find(type, "", 0, name);
    /* From the end, so that a declared field hides a built-in one. */
    for (size_t i = type->field_count; i-- > 0;)
        if (is_named(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}

const vr_field *vr_node_type_field(const vr_node_type *type, const char *name)
{
    const vr_field *field = field_by_name(type, name);
    if (field)
        return field;
    /* Declared fields come last, and have no aliases. */
    size_t built_in = type->proto ? 1 : type->extends ? type->extends->field_count : type->field_count;
    for (size_t i = 0; i < built_in; i++)
        if (is_named(type->fields[i].alias, name))
            return &type->fields[i];
    return NULL;
}

typedef struct stem {
    const char *chars;
    size_t length;
} stem;

/* The name without `set_` for an input, or without `_changed` for an output. */
static stem stem_of(const char *name, vr_access direction)
{
    size_t length = strlen(name);
    if (direction == VR_IN && strncmp(name, "set_", 4) == 0)
        return (stem){name + 4, length - 4};
    if (direction == VR_OUT && length > 8 && strcmp(name + length - 8, "_changed") == 0)
        return (stem){name, length - 8};
    return (stem){name, length};
}

static bool answers_to(const char *own, stem wanted, const char *name, vr_access direction)
{
    if (!own)
        return false;
    if (own[0] == wanted.chars[0] && strncmp(own, wanted.chars, wanted.length) == 0 && !own[wanted.length])
        return true;
    stem own_stem = stem_of(own, direction);
    return strncmp(own_stem.chars, name, own_stem.length) == 0 && !name[own_stem.length];
}

/* Only two names besides its own can answer to `name`, so a search may start at the later of those fields. */
static size_t search_start(const vr_node_type *type, stem wanted, const char *name, vr_access direction)
{
    if (!vr_field_index_exists(type))
        return type->field_count;
    const vr_field *shorter = vr_field_index_find(type, wanted.chars, wanted.length, "");
    const vr_field *longer = direction == VR_IN ? vr_field_index_find(type, "set_", 4, name)
                                                : vr_field_index_find(type, name, strlen(name), "_changed");
    const vr_field *later = !longer || (shorter && shorter > longer) ? shorter : longer;
    return later && !later->initial ? (size_t)(later - type->fields) + 1 : type->field_count;
}

static const vr_field *find_event(const vr_node_type *type, const char *name, vr_access direction)
{
    const vr_field *exact = vr_node_type_field(type, name);
    if (exact && (exact->access & direction))
        return exact;
    stem wanted = stem_of(name, direction);
    for (size_t i = search_start(type, wanted, name, direction); i-- > 0;) {
        const vr_field *field = &type->fields[i];
        if ((field->access & direction) && (answers_to(field->name, wanted, name, direction) ||
                                            answers_to(field->alias, wanted, name, direction)))
            return field;
    }
    return NULL;
}

const vr_field *vr_node_type_input(const vr_node_type *type, const char *name)
{
    return find_event(type, name, VR_IN);
}

const vr_field *vr_node_type_output(const vr_node_type *type, const char *name)
{
    return find_event(type, name, VR_OUT);
}

const char *vr_node_type_nearest(const vr_node_type *type, const char *name, vr_access access)
{
    char bare[128] = "";
    stem wanted = stem_of(stem_of(name, VR_IN).chars, VR_OUT);
    memcpy(bare, wanted.chars, vr_min_size(wanted.length, sizeof bare - 1));
    vr_nearest whole = {.wanted = name};
    vr_nearest stripped = {.wanted = bare};
    for (size_t i = type->field_count; i-- > 0;) {
        if ((type->fields[i].access & access) == access) {
            vr_nearest_offer(&whole, type->fields[i].name);
            vr_nearest_offer(&stripped, type->fields[i].name);
        }
    }
    return vr_nearest_hint(stripped.distance < whole.distance ? &stripped : &whole);
}

static bool is_among(const char *word, size_t length, const char *words)
{
    for (;;) {
        size_t each = strcspn(words, "|");
        if (each == length && memcmp(words, word, length) == 0)
            return true;
        if (!words[each])
            return false;
        words += each + 1;
    }
}

/* The type that instances stand for, or NULL if that is not known. */
static const vr_node_type *underlying(const vr_node_type *type)
{
    while (type && type->proto) {
        const vr_proto *proto = type->proto;
        if (proto->nesting == 0)
            return NULL;
        type = proto->body->roots.count > 0 ? proto->body->roots.items[0]->type : proto->definition;
    }
    return type;
}

bool vr_node_type_begins_with(const vr_node_type *type, const vr_field *rows, size_t count)
{
    if (type->field_count < count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const vr_field *own = &type->fields[i];
        if (own->offset != rows[i].offset || own->type != rows[i].type ||
            strcmp(own->name, rows[i].name) != 0)
            return false;
    }
    return true;
}

bool vr_field_accepts(const vr_field *field, const vr_node_type *child)
{
    child = underlying(child);
    if (!field->accepts || !child)
        return true;
    const char *is_a = child->is_a ? child->is_a : "X3DChildNode";
    for (const char *word = field->accepts;; word++) {
        size_t length = strcspn(word, "|");
        if (is_among(word, length, is_a) || is_among(word, length, child->name) ||
            is_among(word, length, "X3DNode"))
            return true;
        word += length;
        if (!*word)
            return false;
    }
}

static double number_at(vr_scalar scalar, const void *numbers, size_t i)
{
    if (scalar == VR_SCALAR_FLOAT)
        return ((const float *)numbers)[i];
    if (scalar == VR_SCALAR_INT32)
        return ((const int32_t *)numbers)[i];
    return ((const double *)numbers)[i];
}

bool vr_field_in_range(const vr_field *field, const void *value)
{
    const vr_type_info *info = &vr_types[field->type];
    const char *comma = field->range ? strchr(field->range, ',') : NULL;
    if (!comma || info->scalar < VR_SCALAR_INT32 || info->scalar > VR_SCALAR_DOUBLE)
        return true;
    double low = -INFINITY;
    double high = INFINITY;
    vr_parse_double(field->range + 1, &low);
    vr_parse_double(comma + 1 + (comma[1] == ' '), &high);
    if (info->scalar == VR_SCALAR_FLOAT) {
        low = (float)low;
        high = (float)high;
    }
    if (field->range[0] == '(')
        low = nextafter(low, INFINITY);
    if (strchr(comma, ')'))
        high = nextafter(high, -INFINITY);

    vr_list list = vr_value_items(field->type, value);
    for (size_t i = 0; i < list.count * info->width; i++) {
        double number = number_at(info->scalar, list.items, i);
        if (!(number >= low && number <= high))
            return false;
    }
    return true;
}

const char *vr_access_name(vr_access access)
{
    static const char *const names[] = {[VR_INIT] = "initializeOnly",
                                        [VR_IN] = "inputOnly",
                                        [VR_OUT] = "outputOnly",
                                        [VR_INOUT] = "inputOutput"};
    return names[access];
}
