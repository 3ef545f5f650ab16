#include "scene/traverse.h"

#include "scene/viewer/viewer.h"

typedef struct level {
    vr_node *node; /* NULL at the top */
    vr_node_span children;
    size_t next;
    uint32_t part;
    vr_mat4 matrix;
} level;

static vr_mat4 eye_in(const vr_scene *scene, const vr_mat4 *frame)
{
    vr_mat4 eye = vr_viewer_eye(scene->viewer);
    vr_mat4 inverse;
    return vr_mat4_invert(frame, &inverse) ? vr_mat4_mul(&inverse, &eye) : eye;
}

vr_mat4 vr_survey_inner_matrix(const vr_scene *scene, const vr_node *node, const vr_mat4 *outer)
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

vr_node_span vr_survey_all_children(const vr_node *node)
{
    const vr_role *role = vr_role_of(node);
    const vr_field *field = role->director ? vr_node_type_field(node->type, "children") : NULL;
    if (field && field->type == VR_MFNode)
        return VR_SPAN(*(const vr_MFNode *)vr_node_value(node, field));
    return role->children ? role->children(node, 0) : VR_NO_NODES;
}

static vr_node_span children_of(const vr_survey *survey, vr_node *node, const vr_mat4 *matrix)
{
    if (survey->placeless)
        return vr_survey_all_children(node);
    const vr_role *role = vr_role_of(node);
    vr_node_span children = role->children ? role->children(node, 0) : VR_NO_NODES;
    if (role->level) {
        vr_mat4 eye = eye_in(survey->scene, matrix);
        uint32_t chosen = role->level(node, &eye);
        return chosen < children.count ? (vr_node_span){children.items + chosen, 1} : VR_NO_NODES;
    }
    return children;
}

/* False when the node has no children left. */
static bool next_child(level *at, vr_node **child)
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

static void leave(const level *at)
{
    if (at->node)
        at->node->flags &= ~(uint32_t)VR_NODE_ON_PATH;
}

bool vr_survey_run(vr_survey *survey, vr_node_span nodes, const vr_mat4 *matrix)
{
    vr_graph *graph = survey->scene->graph;
    VR_ARRAY(level) path = {0};
    bool ok = VR_PUSH(path, (level){.children = nodes, .matrix = *matrix});
    /* The stage reports a scene that is past this limit. */
    uint64_t budget = graph->quotas.most[VR_QUOTA_INSTANCES];
    while (ok && path.count > 0 && budget > 0) {
        level *at = &VR_LAST(path);
        vr_node *node = NULL;
        if (!next_child(at, &node)) {
            leave(at);
            path.count--;
            continue;
        }
        budget--;
        if (!node || (node->flags & VR_NODE_ON_PATH))
            continue;

        vr_survey_step step = survey->visit(survey, node, &at->matrix);
        if (step == VR_SURVEY_STOP)
            break;
        if (step == VR_SURVEY_SKIP)
            continue;
        level inner = {
            .node = node, .children = children_of(survey, node, &at->matrix), .matrix = at->matrix};
        if (inner.children.count == 0 && vr_role_of(node)->more_parts == 0)
            continue;
        if (!survey->placeless)
            inner.matrix = vr_survey_inner_matrix(survey->scene, node, &at->matrix);
        ok = VR_PUSH(path, inner);
        if (ok)
            node->flags |= VR_NODE_ON_PATH;
    }
    for (size_t i = 0; i < path.count; i++)
        leave(&path.items[i]);
    VR_FREE(path);
    return ok || vr_out_of_memory(graph->log);
}
