#include "scene/input/bvh.h"

/* Below MIDDLE_DEPTH ranges are halved by count, which takes at most 32 levels more. */
enum { LEAF_SIZE = 8, MIDDLE_DEPTH = 36 };

typedef struct bvh_builder {
    vr_bvh *tree;
    const vr_mesh *mesh;
    vr_vec3 *centers; /* in the order of the tree's triangles */
} bvh_builder;

static vr_vec3 triangle_corner(const vr_mesh *mesh, uint32_t triangle, size_t which)
{
    return mesh->positions.items[mesh->indices.items[3 * (size_t)triangle + which]];
}

/* Moves the triangles on the low side of the middle of the longest axis to the front, and counts them. */
static uint32_t split_triangles(bvh_builder *b, uint32_t first, uint32_t count)
{
    vr_vec3 *centers = b->centers + first;
    uint32_t *triangles = b->tree->triangles.items + first;
    vr_box box = VR_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        box = vr_box_add(box, centers[i]);
    vr_vec3 size = vr_sub(box.max, box.min);
    vr_vec3 axis = {0, 0, 1};
    if (size.x >= size.y && size.x >= size.z)
        axis = (vr_vec3){1, 0, 0};
    else if (size.y >= size.z)
        axis = (vr_vec3){0, 1, 0};
    float middle = vr_dot(vr_lerp3(box.min, box.max, 0.5F), axis);

    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(vr_dot(centers[i], axis) < middle))
            continue;
        vr_vec3 center = centers[i];
        uint32_t triangle = triangles[i];
        centers[i] = centers[low];
        triangles[i] = triangles[low];
        centers[low] = center;
        triangles[low++] = triangle;
    }
    return low;
}

static bool build_subtree(bvh_builder *b, uint32_t branch, uint32_t first, uint32_t count, unsigned depth)
{
    vr_bvh *tree = b->tree;
    if (count <= LEAF_SIZE) {
        vr_box box = VR_EMPTY_BOX;
        for (uint32_t i = first; i < first + count; i++)
            for (size_t which = 0; which < 3; which++)
                box = vr_box_add(box, triangle_corner(b->mesh, tree->triangles.items[i], which));
        tree->branches.items[branch] = (vr_bvh_node){box, first, count};
        return true;
    }

    uint32_t low = depth < MIDDLE_DEPTH ? split_triangles(b, first, count) : 0;
    if (low == 0 || low == count)
        low = count / 2;
    uint32_t left = (uint32_t)tree->branches.count;
    if (!VR_RESIZE(tree->branches, (size_t)left + 2) || !build_subtree(b, left, first, low, depth + 1) ||
        !build_subtree(b, left + 1, first + low, count - low, depth + 1))
        return false;
    vr_bvh_node *branches = tree->branches.items;
    branches[branch] = (vr_bvh_node){vr_box_union(branches[left].box, branches[left + 1].box), left, 0};
    return true;
}

bool vr_bvh_build(vr_bvh *tree, const vr_mesh *mesh)
{
    uint32_t count = (uint32_t)(mesh->indices.count / 3);
    tree->branches.count = 0;
    if (count == 0)
        return true;

    bvh_builder b = {tree, mesh, malloc(count * sizeof *b.centers)};
    bool ok = b.centers && VR_RESIZE(tree->triangles, count) && VR_RESIZE(tree->branches, 1);
    for (uint32_t i = 0; ok && i < count; i++) {
        tree->triangles.items[i] = i;
        b.centers[i] = vr_add(vr_add(triangle_corner(mesh, i, 0), triangle_corner(mesh, i, 1)),
                              triangle_corner(mesh, i, 2));
    }
    ok = ok && build_subtree(&b, 0, 0, count, 0);
    free(b.centers);
    if (!ok)
        vr_bvh_free(tree);
    return ok;
}

void vr_bvh_free(vr_bvh *tree)
{
    VR_FREE(tree->branches);
    VR_FREE(tree->triangles);
}
