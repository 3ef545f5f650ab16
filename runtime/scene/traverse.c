#include "scene/traverse.h"

#include "scene/viewer/viewer.h"

typedef struct open_node {
    vr_node *node; /* NULL at the top */
    vr_node_span children;
    size_t next;
    uint32_t part;
    vr_mat4 matrix;
} open_node;

static vr_mat4 eye_in(const vr_scene *scene, const vr_mat4 *frame)
{
    vr_mat4 eye = vr_viewer_eye_to_world(scene->viewer);
    vr_mat4 inverse;
    return vr_mat4_invert(frame, &inverse) ? vr_mat4_mul(&inverse, &eye) : eye;
}

vr_mat4 vr_traversal_inner_matrix(const vr_scene *scene, const vr_node *node, const vr_mat4 *outer)
{
    const vr_role *role = vr_role_of(node);
    vr_mat4 own;
    if (role->facing_matrix) {
        vr_mat4 eye = eye_in(scene, outer);
        role->facing_matrix(node, &eye, &own);
    } else if (role->matrix) {
        role->matrix(node, &own);
    } else {
        return *outer;
    }
    return vr_mat4_mul(outer, &own);
}

vr_node_span vr_traversal_all_children(const vr_node *node)
{
    const vr_role *role = vr_role_of(node);
    const vr_field *field = role->director ? vr_node_type_field(node->type, "children") : NULL;
    if (field && field->type == VR_MFNode)
        return VR_SPAN(*(const vr_MFNode *)vr_node_value(node, field));
    return role->children ? role->children(node, 0) : VR_NO_NODES;
}

static vr_node_span open_children(const vr_traversal *traversal, vr_node *node, const vr_mat4 *matrix)
{
    if (traversal->placeless)
        return vr_traversal_all_children(node);
    const vr_role *role = vr_role_of(node);
    vr_node_span children = role->children ? role->children(node, 0) : VR_NO_NODES;
    if (role->level) {
        vr_mat4 eye = eye_in(traversal->scene, matrix);
        uint32_t chosen = role->level(node, &eye);
        return chosen < children.count ? (vr_node_span){children.items + chosen, 1} : VR_NO_NODES;
    }
    return children;
}

/* False when the node has no children left. */
static bool next_child(open_node *at, vr_node **child)
{
    while (at->next == at->children.count) {
        const vr_role *role = vr_role_of(at->node);
        if (at->part >= role->more_parts)
            return false;
        at->children = role->children(at->node, ++at->part);
        at->next = 0;
    }
    *child = vr_node_resolve(at->children.items[at->next++]);
    return true;
}

static void leave_group(const open_node *at)
{
    if (at->node)
        at->node->flags &= ~(uint32_t)VR_NODE_ON_PATH;
}

bool vr_traverse(vr_traversal *traversal, vr_node_span nodes, const vr_mat4 *matrix)
{
    vr_graph *graph = traversal->scene->graph;
    VR_ARRAY(open_node) path = {0};
    bool ok = VR_PUSH(path, (open_node){.children = nodes, .matrix = *matrix});
    /* The stage reports a scene that is past this limit. */
    uint64_t budget = graph->quotas.most[VR_QUOTA_INSTANCES];
    while (ok && path.count > 0 && budget > 0) {
        open_node *at = &VR_LAST(path);
        vr_node *node = NULL;
        if (!next_child(at, &node)) {
            leave_group(at);
            path.count--;
            continue;
        }
        budget--;
        if (!node || (node->flags & VR_NODE_ON_PATH))
            continue;

        vr_traversal_step step = traversal->visit(traversal, node, &at->matrix);
        if (step == VR_TRAVERSAL_STOP)
            break;
        if (step == VR_TRAVERSAL_SKIP)
            continue;
        open_node inner = {
            .node = node, .children = open_children(traversal, node, &at->matrix), .matrix = at->matrix};
        if (inner.children.count == 0 && vr_role_of(node)->more_parts == 0)
            continue;
        if (!traversal->placeless)
            inner.matrix = vr_traversal_inner_matrix(traversal->scene, node, &at->matrix);
        ok = VR_PUSH(path, inner);
        if (ok)
            node->flags |= VR_NODE_ON_PATH;
    }
    for (size_t i = 0; i < path.count; i++)
        leave_group(&path.items[i]);
    VR_FREE(path);
    return ok || vr_out_of_memory(graph->log);
}

bool vr_traverse_scene(vr_traversal *traversal)
{
    vr_mat4 matrix = vr_scene_root_matrix(traversal->scene);
    return vr_traverse(traversal, VR_SPAN(traversal->scene->graph->root->roots), &matrix);
}
