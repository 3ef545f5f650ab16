/* VobLayout: a system that gives each of its children a place. */
#pragma once

#include "graph/node.h"

VR_DECLARE_NODE(VobLayout);

typedef struct vr_layout_item {
    vr_box box;      /* in its own frame; read only if the layout measures */
    uint32_t parent; /* in a tree: another item, or VR_NONE */
    uint32_t next;   /* the layout's own: the item that takes the place with this one's number */
    vr_vec2 place;   /* the result, relative to the layout's origin */
} vr_layout_item;

/* Grows when `type`, `order` or `columns` is set. */
uint32_t vr_layout_arrangement(const vr_node *layout);
/* Whether it needs its items' boxes, and whether their parents. */
bool vr_layout_measures(const vr_node *layout);
bool vr_layout_is_tree(const vr_node *layout);
/* False when memory runs out. */
bool vr_layout_arrange(const vr_node *layout, vr_layout_item *items, uint32_t count);
