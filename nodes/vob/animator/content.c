/* Turns a stage's content into vobs: one for a shape or a connection, and one for each mark of a figure. */
#include "nodes/vob/figures/figure_node.h"
#include "scene/scene.h"
#include "vob/plan/local.h"

#include <string.h>

static const vr_node_use *use_of(const vr_vob_view *view, const vr_view_figure *figure)
{
    return &view->stage->content.items[figure->use];
}

static uint32_t system_of_connection(const vr_vob_view *view, size_t index)
{
    return (uint32_t)(view->stage->frames.count + index);
}

static void read_connection(vr_vob_view *view, size_t index)
{
    const vr_connection_node *node = (const vr_connection_node *)view->later_nodes.items[index];
    vr_view_connection *connection = &view->connections.items[index];
    connection->material = (vr_material){.emissive = node->color, .transparency = node->transparency};
    connection->arrow = vr_arrow_of(&node->base);
    *vr_coorder_parameters(&view->scene.coorder, system_of_connection(view, index)) =
        (vr_quad){node->gap, connection->arrow.bend, 0, 0};
}

static bool add_connections(vr_vob_view *view)
{
    for (size_t i = 0; i < view->stage->content.count; i++) {
        const vr_node_use *use = &view->stage->content.items[i];
        if (!use->node->type->role->draws_itself || !vr_is_connection(use->node))
            continue;
        vr_system *middle = &view->scene.coorder.systems.items[use->frame];
        if (middle->type == VR_SYSTEM_MIDDLE) {
            middle->parent = vr_vob_scene_size(&view->scene);
            view->has_riders = true;
        }
        if (!VR_PUSH(view->later_nodes, use->node) ||
            !vr_vob_scene_add(&view->scene, VR_SYSTEM_CONNECTION, 0) ||
            !VR_PUSH(view->connections, (vr_view_connection){.frame = use->frame}))
            return false;
        read_connection(view, view->connections.count - 1);
    }
    return true;
}

/* NULL unless it is a Text that can be cut into words. A texture lies on the whole. */
static const vr_glyph_run *words_of(vr_node *shape)
{
    const vr_node *geometry = vr_node_resolve(shape->type->role->shape(shape).geometry);
    if (!geometry || strcmp(geometry->type->name, "Text") != 0 || vr_shape_appearance(shape).textured)
        return NULL;
    const vr_mesh *mesh = vr_scene_shape_mesh(shape->graph->scene, shape);
    const vr_glyph_run *run = mesh ? vr_mesh_glyph_run(mesh) : NULL;
    return run && run->glyphs.count <= VR_MOST_PARTS ? run : NULL;
}

static vr_figure *make_words(vr_node *shape)
{
    vr_figure_job job = {.log = shape->graph->log, .place = shape->place};
    if (!vr_figure_begin(&job, &shape->graph->quotas))
        return NULL;
    vr_make_words(&job, words_of(shape));
    return vr_figure_end(&job);
}

/* A box without paint needs its marks only where it may become something that has some. */
static bool needs_figure(const vr_node *node)
{
    return node->type != vr_type_VobBox() || vr_figure_node_has_paint(node) || vr_box_fits_children(node) ||
           (node->graph->scene->has_paint && *vr_chars(VR_NODE_CAST(vr_timed_node, node)->key));
}

/* The caller gets a reference, or NULL if it needs none. False after an error. */
static bool take_figure(vr_node *node, vr_box around, vr_figure **figure)
{
    *figure = needs_figure(node) ? vr_figure_of(node, around) : NULL;
    if (!*figure)
        return !needs_figure(node);
    (*figure)->refs++;
    node->graph->scene->has_paint |= vr_figure_node_has_paint(node);
    return true;
}

static void place_part(vr_vob_view *view, const vr_view_figure *figure, uint32_t index)
{
    vr_plane_map frame = vr_part_frame(figure->figure, &figure->figure->parts.items[index]);
    vr_axes axes = {vr_quad_of(vr_in_plane(frame.x)), vr_quad_of(vr_in_plane(frame.y)), {0, 0, 1, 0}};
    vr_affine_store((vr_affine){axes, vr_quad_of(vr_in_plane(frame.origin))},
                    vr_coorder_parameters(&view->scene.coorder, figure->first_part + index));
}

static uint32_t system_of_part(const vr_vob_view *view, const vr_view_figure *figure, uint32_t part)
{
    return part == VR_NONE ? use_of(view, figure)->frame : figure->first_part + part;
}

static bool add_vob(vr_vob_view *view, vr_view_vob vob, uint32_t system)
{
    return VR_PUSH(view->vobs, vob) && vr_vob_scene_put(&view->scene, system);
}

static bool add_figure(vr_vob_view *view, uint32_t use)
{
    vr_node *node = view->stage->content.items[use].node;
    if (!VR_PUSH(view->figures, (vr_view_figure){.use = use,
                                                 .first_part = vr_vob_scene_size(&view->scene),
                                                 .around = VR_EMPTY_BOX}))
        return false;
    vr_view_figure *added = &VR_LAST(view->figures);
    if (node->type->role->shape) {
        added->text = vr_mesh_stamp_of(node);
        added->figure = make_words(node);
    }
    if (node->type->role->shape ? !added->figure : !take_figure(node, added->around, &added->figure))
        return false;
    const vr_figure *figure = added->figure;
    for (uint32_t i = 0; figure && i < figure->parts.count; i++) {
        const vr_part *part = &figure->parts.items[i];
        if (!VR_PUSH(view->later_nodes, node) || !VR_PUSH(view->part_kinds, (uint8_t)part->kind) ||
            !vr_vob_scene_add(&view->scene, VR_SYSTEM_AFFINE, system_of_part(view, added, part->parent)))
            return false;
        place_part(view, added, i);
    }
    for (size_t i = 0; figure && i < figure->marks.count; i++)
        if (!add_vob(view, (vr_view_vob){use, &figure->marks.items[i].mark},
                     system_of_part(view, added, figure->marks.items[i].part)))
            return false;
    return true;
}

void vr_vob_view_drop_figures(vr_vob_view *view)
{
    while (view->figures.count > 0)
        vr_figure_release(view->figures.items[--view->figures.count].figure);
}

bool vr_vob_view_read_content(vr_vob_view *view)
{
    const vr_stage *stage = view->stage;
    vr_vob_view_drop_figures(view);
    view->vobs.count = view->connections.count = view->part_kinds.count = 0;
    view->has_riders = false;
    if (!add_connections(view) || !VR_RESIZE(view->first_vobs, stage->content.count + 1))
        return false;
    size_t connections = 0;
    for (uint32_t i = 0; i < stage->content.count; i++) {
        const vr_node_use *use = &stage->content.items[i];
        const vr_role *role = use->node->type->role;
        bool is_figure = role->shape ? view->morphs && words_of(use->node) : vr_is_figure(use->node);
        view->first_vobs.items[i] = (uint32_t)view->vobs.count;
        if (!(is_figure
                  ? add_figure(view, i)
                  : add_vob(view, (vr_view_vob){i, NULL},
                            role->draws_itself ? system_of_connection(view, connections++) : use->frame)))
            return false;
    }
    VR_LAST(view->first_vobs) = (uint32_t)view->vobs.count;
    return true;
}

/* The array stays empty for as long as all have the usual value. */
#define FILL_FOR_ALL(view, array, usual)                                          \
    ((array).count > 0 || (VR_RESIZE(array, vr_vob_scene_size(&(view)->scene)) && \
                           fill_all((array).items, (array).count, &(usual), sizeof *(array).items)))

static bool fill_all(void *items, size_t count, const void *value, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, value, size);
    return true;
}

static bool set_opacity(vr_vob_view *view, uint32_t system, const vr_node *node)
{
    static const float opaque = 1;
    if (vr_opacity_of(node) == 1 && view->scene.opacities.count == 0)
        return true;
    if (!FILL_FOR_ALL(view, view->scene.opacities, opaque))
        return false;
    view->scene.opacities.items[system] = vr_opacity_of(node);
    return true;
}

static const vr_timing usual_timing = {.enter = VR_FADING};

static bool read_system_traits(vr_vob_view *view, uint32_t system, const vr_node *node)
{
    vr_timing timing;
    if (vr_read_timing(node, &timing)) {
        if (!FILL_FOR_ALL(view, view->scene.timings, usual_timing))
            return false;
        view->scene.timings.items[system] = timing;
        vr_key_state *state = &view->scene.matcher.identities.items[system].key_state;
        *state = *state == VR_KEYLESS && vr_timing_has_own_entrance(&timing) ? VR_UNMATCHED : *state;
    }
    return set_opacity(view, system, node);
}

static vr_border border_of_box(vr_box box)
{
    return (vr_border){.is_set = true, .center = vr_box_center2(box), .size = vr_box_size2(box)};
}

static bool set_borders(vr_vob_view *view, const vr_view_figure *at)
{
    static const vr_border none = {.is_set = false};
    const vr_figure *figure = at->figure;
    if (!figure || use_of(view, at)->node->type->role->shape ||
        (figure->has_plain_size && view->scene.borders.count == 0))
        return true;
    if (!FILL_FOR_ALL(view, view->scene.borders, none))
        return false;
    vr_border *border = &view->scene.borders.items[use_of(view, at)->frame];
    *border = figure->has_plain_size ? none : border_of_box(figure->box);
    border->points = figure->border.points.items;
    border->count = (uint32_t)figure->border.points.count;
    for (size_t i = 0; i < figure->parts.count; i++)
        view->scene.borders.items[at->first_part + i] = border_of_box(figure->parts.items[i].box);
    return true;
}

static bool time_parts(vr_vob_view *view, const vr_view_figure *at)
{
    /* A figure outside any player is never in a transition. */
    if (!at->figure || at->figure->parts.count == 0 || use_of(view, at)->node == view->animator->node)
        return true;
    if (!FILL_FOR_ALL(view, view->scene.timings, usual_timing))
        return false;
    vr_timing timing = view->scene.timings.items[use_of(view, at)->frame];
    timing.is_part = true;
    return fill_all(view->scene.timings.items + at->first_part, at->figure->parts.count, &timing,
                    sizeof timing);
}

/* NULL unless the frame's node has a timing and an opacity for the frame. A connection's are its own
 * system's. */
static const vr_node *timed_node(const vr_vob_view *view, uint32_t frame)
{
    const vr_node *node = view->stage->frames.items[frame].node;
    const vr_system_role *role = node ? node->type->role->system : NULL;
    return role && role->type != VR_SYSTEM_MIDDLE ? node : NULL;
}

bool vr_vob_view_read_traits(vr_vob_view *view)
{
    for (uint32_t frame = 1; frame < view->stage->frames.count; frame++)
        if (timed_node(view, frame) && !read_system_traits(view, frame, timed_node(view, frame)))
            return false;
    for (size_t i = 0; i < view->connections.count; i++)
        if (!read_system_traits(view, system_of_connection(view, i), view->later_nodes.items[i]))
            return false;
    for (size_t i = 0; i < view->figures.count; i++)
        if (!time_parts(view, &view->figures.items[i]) || !set_borders(view, &view->figures.items[i]))
            return false;
    return true;
}

static bool have_same_structure(const vr_figure *a, const vr_figure *b)
{
    if (!a || !b || a->parts.count != b->parts.count || a->marks.count != b->marks.count ||
        a->keys.length != b->keys.length ||
        memcmp(vr_buffer_chars(&a->keys), vr_buffer_chars(&b->keys), a->keys.length) != 0)
        return false;
    for (size_t i = 0; i < a->parts.count; i++) {
        const vr_part *p = &a->parts.items[i], *q = &b->parts.items[i];
        if (p->kind != q->kind || p->parent != q->parent || p->scope != q->scope)
            return false;
    }
    for (size_t i = 0; i < a->marks.count; i++)
        if (a->marks.items[i].part != b->marks.items[i].part)
            return false;
    return true;
}

vr_view_outcome vr_vob_view_follow_figure(vr_vob_view *view, vr_view_figure *figure)
{
    vr_node *node = use_of(view, figure)->node;
    if (node->type->role->shape)
        return vr_same_stamp(figure->text, vr_mesh_stamp_of(node)) ? VR_VIEW_FOLLOWED : VR_VIEW_NEEDS_READING;
    vr_figure *now;
    if (!take_figure(node, figure->around, &now))
        return VR_VIEW_FAILED;
    if (now == figure->figure || !have_same_structure(now, figure->figure)) {
        bool is_same = now == figure->figure;
        vr_figure_release(now);
        return is_same ? VR_VIEW_FOLLOWED : VR_VIEW_NEEDS_READING;
    }
    vr_figure_release(figure->figure);
    figure->figure = now;
    for (size_t i = 0; i < now->marks.count; i++)
        view->vobs.items[view->first_vobs.items[figure->use] + i].mark = &now->marks.items[i].mark;
    for (uint32_t i = 0; i < now->parts.count; i++) {
        place_part(view, figure, i);
        vr_coorder_touch(&view->scene.coorder, figure->first_part + i);
    }
    /* Connections follow its border. */
    vr_coorder_touch(&view->scene.coorder, use_of(view, figure)->frame);
    return set_borders(view, figure) ? VR_VIEW_FOLLOWED : VR_VIEW_FAILED;
}

static bool follow_connections(vr_vob_view *view)
{
    for (size_t i = 0; i < view->connections.count; i++) {
        uint32_t system = system_of_connection(view, i);
        const vr_quad *parameters = vr_coorder_parameters(&view->scene.coorder, system), before = *parameters;
        read_connection(view, i);
        if (before[0] != parameters[0][0] || before[1] != parameters[0][1])
            vr_coorder_touch(&view->scene.coorder, system);
        if (!set_opacity(view, system, view->later_nodes.items[i]))
            return false;
    }
    return true;
}

vr_view_outcome vr_vob_view_follow_content(vr_vob_view *view)
{
    const vr_stage *stage = view->stage;
    for (size_t i = 0; i < stage->moved.count; i++) {
        uint32_t frame = stage->moved.items[i];
        const vr_node *node = timed_node(view, frame);
        if (node && (view->flags.items[frame] & VR_COORD_FRAME_IS_PASSED) && vr_opacity_of(node) < 1)
            return VR_VIEW_NEEDS_READING;
        if (node && !set_opacity(view, frame, node))
            return VR_VIEW_FAILED;
    }
    if (stage->moved.count > 0 && !follow_connections(view))
        return VR_VIEW_FAILED;
    vr_view_outcome outcome = VR_VIEW_FOLLOWED;
    for (size_t i = 0;
         (stage->moved.count > 0 || view->morphs) && outcome == VR_VIEW_FOLLOWED && i < view->figures.count;
         i++)
        outcome = vr_vob_view_follow_figure(view, &view->figures.items[i]);
    return outcome;
}
