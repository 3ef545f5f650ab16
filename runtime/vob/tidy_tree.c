#include "vob/tidy_tree.h"

#include "base/array.h"

/* The left and right edges of a subtree at each level, as x and y, from the deepest up. */
typedef struct tree_contour {
    VR_ARRAY(vr_vec2) edges;
    float shift; /* is added to them all, which then count from the subtree's root */
} tree_contour;

/* One more than there are nodes: the last is the parent of the roots. */
typedef struct tree_links {
    uint32_t first_child, next_sibling, level, visitor;
    float offset; /* from its parent */
    tree_contour contour;
} tree_links;

static void cut_cycles(vr_tree_node *nodes, tree_links *links, uint32_t count)
{
    for (uint32_t start = 0; start < count; start++) {
        uint32_t at = start;
        for (; at != VR_NONE && links[at].visitor == 0; at = nodes[at].parent)
            links[at].visitor = start + 1;
        if (at == VR_NONE || links[at].visitor != start + 1)
            continue;
        uint32_t first = at;
        for (uint32_t other = nodes[at].parent; other != at; other = nodes[other].parent)
            first = other < first ? other : first;
        nodes[first].parent = VR_NONE;
    }
}

static vr_vec2 *edge_at(const tree_contour *contour, size_t level)
{
    return &contour->edges.items[contour->edges.count - 1 - level];
}

/* Moves `right` up against `left`, which becomes the two together. Returns how far. The time goes by the
 * shallower, so a whole tree takes linear time. */
static float join_contours(tree_contour *left, tree_contour *right, float gap)
{
    size_t shared = vr_min_size(left->edges.count, right->edges.count);
    float distance = shared > 0 ? -INFINITY : 0;
    for (size_t level = 0; level < shared; level++)
        distance = vr_max(distance, edge_at(left, level)->y + left->shift + gap - edge_at(right, level)->x -
                                        right->shift);
    right->shift += distance;
    tree_contour deeper = left->edges.count >= right->edges.count ? *left : *right;
    for (size_t level = 0; level < shared; level++)
        *edge_at(&deeper, level) = (vr_vec2){edge_at(left, level)->x + left->shift - deeper.shift,
                                             edge_at(right, level)->y + right->shift - deeper.shift};
    free(deeper.edges.items == left->edges.items ? right->edges.items : left->edges.items);
    *left = deeper;
    *right = (tree_contour){.shift = 0};
    return distance;
}

static bool place_children(tree_links *links, uint32_t parent, float width, float gap)
{
    tree_contour *contour = &links[parent].contour;
    float last = 0;
    for (uint32_t child = links[parent].first_child; child != VR_NONE; child = links[child].next_sibling)
        last = links[child].offset = join_contours(contour, &links[child].contour, gap);
    for (uint32_t child = links[parent].first_child; child != VR_NONE; child = links[child].next_sibling)
        links[child].offset -= last / 2;
    contour->shift -= last / 2;
    return VR_PUSH(contour->edges, (vr_vec2){-width / 2 - contour->shift, width / 2 - contour->shift});
}

/* `order` runs level by level. */
static void place_levels(vr_tree_node *nodes, const tree_links *links, const uint32_t *order, uint32_t count,
                         float gap)
{
    float top = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        float height = 0;
        for (; end < count && links[order[end]].level == links[order[first]].level; end++)
            height = vr_max(height, nodes[order[end]].size.y);
        for (uint32_t i = first; i < end; i++) {
            vr_tree_node *node = &nodes[order[i]];
            float above = node->parent == VR_NONE ? 0 : nodes[node->parent].center.x;
            node->center = (vr_vec2){above + links[order[i]].offset, top - height / 2};
        }
        top -= height + gap;
    }
}

static bool arrange_tree(vr_tree_node *nodes, tree_links *links, uint32_t *order, uint32_t count, vr_vec2 gap)
{
    cut_cycles(nodes, links, count);
    for (uint32_t i = 0; i <= count; i++)
        links[i].first_child = VR_NONE;
    for (uint32_t i = count; i-- > 0;) {
        tree_links *parent = &links[nodes[i].parent == VR_NONE ? count : nodes[i].parent];
        links[i].next_sibling = parent->first_child;
        parent->first_child = i;
    }
    order[0] = count;
    for (uint32_t i = 0, end = 1; i < end; i++) {
        for (uint32_t child = links[order[i]].first_child; child != VR_NONE;
             child = links[child].next_sibling) {
            links[child].level = links[order[i]].level + 1;
            order[end++] = child;
        }
    }
    for (uint32_t i = count + 1; i-- > 0;)
        if (!place_children(links, order[i], i > 0 ? nodes[order[i]].size.x : 0, gap.x))
            return false;
    place_levels(nodes, links, order + 1, count, gap.y);
    return true;
}

bool vr_tidy_tree(vr_tree_node *nodes, uint32_t count, vr_vec2 gap)
{
    tree_links *links = calloc((size_t)count + 1, sizeof *links);
    uint32_t *order = calloc((size_t)count + 1, sizeof *order);
    bool ok = links && order && arrange_tree(nodes, links, order, count, gap);
    for (size_t i = 0; links && i <= count; i++)
        VR_FREE(links[i].contour.edges);
    free(links);
    free(order);
    return ok;
}
