/* Counts what USE expands a graph to, without expanding it. */
#include "scene/state.h"

#define UNDER_WAY UINT64_MAX

typedef struct count_visit {
    const vr_node *node;
    vr_node_span children;
    size_t next_child, next_field;
    uint64_t total;
} count_visit;

typedef struct instance_count {
    VR_ARRAY(count_visit) path;
    uint64_t *totals; /* by node index; 0 until it is met */
} instance_count;

/* Moves on to the next field that holds nodes. */
static bool next_children(count_visit *at)
{
    if (!at->node)
        return false;
    const vr_node_type *type = at->node->type;
    at->next_child = 0;
    /* A Script only refers to its nodes. */
    while (at->next_field < type->field_count && !type->declares_fields && !type->extends) {
        const vr_field *field = &type->fields[at->next_field++];
        if (vr_type_item(field->type) != VR_SFNode || field->access == VR_IN || field->access == VR_OUT)
            continue;
        const void *value = vr_node_value(at->node, field);
        at->children =
            field->type == VR_SFNode ? (vr_node_span){value, 1} : VR_SPAN(*(const vr_MFNode *)value);
        return true;
    }
    if (!type->inner_scope || at->next_field > type->field_count)
        return false;
    at->next_field = type->field_count + 1;
    const vr_scope *inner = type->inner_scope(at->node);
    at->children = inner ? VR_SPAN(inner->roots) : (vr_node_span){NULL, 0};
    return true;
}

static bool count_instances(instance_count *self, vr_graph *graph)
{
    while (self->path.count > 0) {
        count_visit *at = &VR_LAST(self->path);
        if (at->next_child < at->children.count) {
            const vr_node *child = vr_node_resolve(at->children.items[at->next_child++]);
            if (!child || self->totals[child->index] == UNDER_WAY)
                continue;
            if (self->totals[child->index] == 0) {
                at->next_child--;
                self->totals[child->index] = UNDER_WAY;
                if (!VR_PUSH(self->path, (count_visit){.node = child, .total = 1}))
                    return vr_out_of_memory(graph->log);
                continue;
            }
            at->total += self->totals[child->index];
            if (!vr_within(&graph->quotas, VR_QUOTA_INSTANCES, at->total, graph->log,
                           (at->node ? at->node : child)->place))
                return false;
        } else if (!next_children(at)) {
            if (at->node)
                self->totals[at->node->index] = at->total;
            self->path.count--;
        }
    }
    return true;
}

bool vr_check_instance_count(vr_graph *graph, vr_node_span roots)
{
    instance_count self = {.totals = calloc(graph->nodes.count + 1, sizeof *self.totals)};
    bool ok = self.totals && VR_PUSH(self.path, (count_visit){.children = roots})
                  ? count_instances(&self, graph)
                  : vr_out_of_memory(graph->log);
    free(self.totals);
    VR_FREE(self.path);
    return ok;
}
