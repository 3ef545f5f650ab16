/* Resolves PROTO instances, compares nodes by value, and labels nodes for messages. */
#include "graph/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Comparing and hashing stop here, so that cycles and shared subgraphs cost little. */
enum { DEEPEST = 64, MOST_COMPARED = 10000, MOST_HASHED = 64 };

vr_node *vr_node_resolve(const vr_node *node)
{
    while (node && node->type->proto) {
        const vr_scope *body = ((const vr_instance *)node)->body;
        node = body && body->roots.count > 0 ? body->roots.items[0] : NULL;
    }
    return (vr_node *)node;
}

void *vr_node_as(const vr_node *node, const vr_node_type *type)
{
    vr_node *resolved = vr_node_resolve(node);
    return resolved && (resolved->type == type || resolved->type->extends == type) ? resolved : NULL;
}

bool vr_node_is_built_in(const vr_node *node, const char *type)
{
    return !node->type->proto && strcmp(node->type->name, type) == 0;
}

void *vr_node_value_named(const vr_node *node, const char *name)
{
    const vr_field *field = node ? vr_node_type_field(node->type, name) : NULL;
    return field ? vr_node_value(node, field) : NULL;
}

static bool counts(const vr_field *field)
{
    return vr_field_holds_state(field) && field->offset != offsetof(vr_node, metadata);
}

static bool equal(const vr_node *a, const vr_node *b, unsigned depth, unsigned *budget)
{
    a = vr_node_resolve(a);
    b = vr_node_resolve(b);
    if (a == b)
        return true;
    if (!a || !b || a->type != b->type || depth == DEEPEST || *budget == 0)
        return false;
    --*budget;
    for (size_t i = 0; i < a->type->field_count; i++) {
        const vr_field *field = &a->type->fields[i];
        if (!counts(field) || vr_value_equal(field->type, vr_node_value(a, field), vr_node_value(b, field)))
            continue;
        vr_list first = vr_value_items(field->type, vr_node_value(a, field));
        vr_list second = vr_value_items(field->type, vr_node_value(b, field));
        if (!vr_field_holds_nodes(field) || first.count != second.count)
            return false;
        for (size_t k = 0; k < first.count; k++)
            if (!equal(((vr_node **)first.items)[k], ((vr_node **)second.items)[k], depth + 1, budget))
                return false;
    }
    return true;
}

bool vr_node_equal(const vr_node *a, const vr_node *b)
{
    unsigned budget = MOST_COMPARED;
    return equal(a, b, 0, &budget);
}

static uint64_t hash(const vr_node *node, uint64_t seed, unsigned *budget)
{
    node = vr_node_resolve(node);
    if (!node || *budget == 0)
        return vr_hash_number(seed, 0);
    --*budget;
    seed = vr_hash_number(seed, vr_key(node->type));
    for (size_t i = 0; i < node->type->field_count; i++) {
        const vr_field *field = &node->type->fields[i];
        if (!counts(field))
            continue;
        if (!vr_field_holds_nodes(field)) {
            seed = vr_value_hash(field->type, vr_node_value(node, field), seed);
            continue;
        }
        vr_list children = vr_value_items(field->type, vr_node_value(node, field));
        for (size_t k = 0; k < children.count; k++)
            seed = hash(((vr_node **)children.items)[k], seed, budget);
    }
    return seed;
}

uint64_t vr_node_hash(const vr_node *node)
{
    unsigned budget = MOST_HASHED;
    return hash(node, 0, &budget);
}

/* How much of the text fits in `most` bytes without cutting a character. */
static int fitting(const char *text, int most)
{
    int length = 0;
    while (length < most && text[length])
        length++;
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

vr_label vr_node_label(const vr_node *node)
{
    vr_label label;
    const char *type = node ? node->type->name : "NULL";
    if (node && node->name)
        snprintf(label.chars, sizeof label.chars, "%.*s \"%.*s\"", fitting(type, 48), type,
                 fitting(node->name, 76), node->name);
    else
        snprintf(label.chars, sizeof label.chars, "%.*s", fitting(type, 120), type);
    return label;
}

vr_label vr_hint(const char *nearest)
{
    vr_label hint = {""};
    if (nearest)
        snprintf(hint.chars, sizeof hint.chars, "; try \"%.100s\"", nearest);
    return hint;
}

void vr_node_warn(const vr_node *node, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vr_warn(node->graph->log, node->place, "%s: %s", vr_node_label(node).chars, message);
}
