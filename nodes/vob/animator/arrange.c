/* Measures a view's frames from the inside out, and has its layouts place their items. */
#include "nodes/vob/figures/figure_node.h"
#include "scene/scene.h"

static bool is_item(const vr_vob_view *view, uint32_t cell)
{
    const vr_coord_frame *frames = view->stage->frames.items;
    for (uint32_t frame = cell + 1; frame < frames[cell].end; frame = frames[frame].end)
        if (!vr_stage_frame_is_hidden(view->stage, frame) &&
            !(frames[frame].node && vr_is_connection(frames[frame].node)))
            return true;
    return view->flags.items[cell] & VR_COORD_FRAME_HAS_CONTENT;
}

/* The cell that starts at that frame of a layout, or after it. The frames between are VobRepeats. */
static uint32_t cell_from(const vr_vob_view *view, uint32_t layout, uint32_t frame)
{
    const vr_coord_frame *frames = view->stage->frames.items;
    while (frame < frames[layout].end && frames[frame].node)
        frame++;
    return frame;
}

/* The number of the layout's item that holds a system, or VR_NONE. `scratch` has those of the cells. */
static uint32_t item_around(const vr_vob_view *view, uint32_t layout, uint32_t system)
{
    const vr_coord_frame *frames = view->stage->frames.items;
    while (system != VR_NONE && system >= view->stage->frames.count)
        system = view->scene.coorder.systems.items[system].parent;
    if (system <= layout || system >= frames[layout].end)
        return VR_NONE;
    uint32_t cell = VR_NONE;
    for (; system != layout; system = frames[system].parent)
        cell = frames[system].node ? cell : system;
    return cell == VR_NONE ? VR_NONE : view->scratch.items[cell];
}

/* An item hangs under the first that has a connection to it. */
static void find_parents(const vr_vob_view *view, uint32_t layout)
{
    for (size_t i = 0; i < view->connections.count; i++) {
        const vr_system *connection = &view->scene.coorder.systems.items[view->stage->frames.count + i];
        uint32_t from = item_around(view, layout, connection->parent),
                 to = item_around(view, layout, connection->determining);
        if (to != VR_NONE && to != from && view->items.items[to].parent == VR_NONE)
            view->items.items[to].parent = from;
    }
}

static bool arrange_layout(vr_vob_view *view, uint32_t layout)
{
    const vr_coord_frame *frames = view->stage->frames.items;
    vr_box *bounds = view->bounds.count > 0 ? view->bounds.items : NULL;
    view->items.count = 0;
    for (uint32_t cell = cell_from(view, layout, layout + 1); cell < frames[layout].end;
         cell = cell_from(view, layout, frames[cell].end)) {
        view->scratch.items[cell] = is_item(view, cell) ? (uint32_t)view->items.count : VR_NONE;
        if (is_item(view, cell) &&
            !VR_PUSH(view->items,
                     (vr_layout_item){.box = bounds ? bounds[cell] : VR_EMPTY_BOX, .parent = VR_NONE}))
            return false;
    }
    if (vr_layout_is_tree(frames[layout].node))
        find_parents(view, layout);
    if (!vr_layout_arrange(frames[layout].node, view->items.items, (uint32_t)view->items.count))
        return false;
    for (uint32_t cell = cell_from(view, layout, layout + 1); cell < frames[layout].end;
         cell = cell_from(view, layout, frames[cell].end)) {
        uint32_t item = view->scratch.items[cell];
        view->places.items[cell] = item != VR_NONE ? view->items.items[item].place : (vr_vec2){0, 0};
        vr_plane_map outwards = vr_plane_map_of(1, view->places.items[cell]);
        if (bounds)
            bounds[layout] = vr_box_union(bounds[layout], vr_box_mapped(bounds[cell], &outwards));
    }
    return true;
}

/* A nested player counts as a point. */
static void measure_shapes(const vr_vob_view *view)
{
    for (size_t i = 0; i < view->bounds.count; i++)
        view->bounds.items[i] = VR_EMPTY_BOX;
    for (size_t i = 0; i < view->stage->content.count; i++) {
        const vr_node_use *use = &view->stage->content.items[i];
        const vr_mesh *mesh =
            use->node->type->role->shape ? vr_scene_shape_mesh(use->node->graph->scene, use->node) : NULL;
        vr_box *bounds = &view->bounds.items[use->frame];
        if (mesh && !vr_box_is_empty(mesh->box))
            *bounds = vr_box_union(
                *bounds, (vr_box){vr_add(mesh->box.min, mesh->anchor), vr_add(mesh->box.max, mesh->anchor)});
        else if (vr_is_nested(use->node))
            *bounds = vr_box_add(*bounds, (vr_vec3){0, 0, 0});
    }
}

static bool measure_figure(vr_vob_view *view, vr_view_figure *figure, uint32_t frame)
{
    const vr_node *node = view->stage->frames.items[frame].node;
    vr_box *bounds = &view->bounds.items[frame];
    bool fits = vr_box_fits_children(node);
    if (fits)
        figure->around = *bounds;
    if (fits && vr_vob_view_follow_figure(view, figure) != VR_VIEW_FOLLOWED)
        return false;
    vr_box own = figure->figure ? figure->figure->box : vr_rectangle_of_box(node, *bounds);
    *bounds = fits || view->scene.coorder.systems.items[frame].clips ? own : vr_box_union(*bounds, own);
    return true;
}

/* What takes its place from another system does not count. */
static void add_to_parent(const vr_vob_view *view, uint32_t frame)
{
    const vr_coord_frame *at = &view->stage->frames.items[frame];
    const vr_system_role *role = at->node->type->role->system;
    if (vr_box_is_empty(view->bounds.items[frame]) ||
        (role && (vr_system_traits_of[role->type].has_determining || role->type == VR_SYSTEM_MIDDLE ||
                  role->type == VR_SYSTEM_UNIT_SQUARE)))
        return;
    vr_mat4 matrix;
    if (role)
        vr_system_matrix(at->node, &matrix);
    else
        matrix = vr_stage_local_matrix(view->stage, frame);
    vr_box box = vr_box_transform(view->bounds.items[frame], &matrix);
    if (isfinite(vr_length(box.min) + vr_length(box.max)))
        view->bounds.items[at->parent] = vr_box_union(view->bounds.items[at->parent], box);
}

static bool measure_frames(vr_vob_view *view)
{
    const vr_stage *stage = view->stage;
    size_t figures = view->figures.count;
    measure_shapes(view);
    for (uint32_t frame = (uint32_t)stage->frames.count; frame-- > 1;) {
        while (figures > 0 &&
               stage->content.items[view->figures.items[figures - 1].use].node->type->role->shape)
            figures--;
        if (figures > 0 && stage->content.items[view->figures.items[figures - 1].use].frame == frame &&
            !measure_figure(view, &view->figures.items[--figures], frame))
            return false;
        if ((view->flags.items[frame] & VR_COORD_FRAME_IS_LAYOUT) && !arrange_layout(view, frame))
            return false;
        if (stage->frames.items[frame].node)
            add_to_parent(view, frame);
    }
    return true;
}

bool vr_vob_view_arrange(vr_vob_view *view)
{
    if (view->bounds.count > 0)
        return measure_frames(view);
    for (size_t i = 0; i < view->layouts.count; i++)
        if (!arrange_layout(view, view->layouts.items[i]))
            return false;
    return true;
}
