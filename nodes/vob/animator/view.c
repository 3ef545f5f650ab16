/* Converts a stage's frames to a coorder, and follows their changes. */
#include "nodes/vob/animator/view.h"

#include "nodes/vob/animator/animator.h"
#include "nodes/vob/connection.h"
#include "nodes/vob/explain/mistakes.h"
#include "nodes/vob/layout.h"
#include "nodes/vob/system.h"

#include <string.h>

vr_vob_view *vr_vob_view_create(vr_animator *animator, vr_scene *scene, vr_node *root, bool open_root)
{
    vr_stage *stage = vr_stage_create(scene, root, open_root);
    if (!stage)
        return NULL;
    vr_vob_view *view = calloc(1, sizeof *view);
    if (!view) {
        vr_stage_free(stage);
        vr_out_of_memory(animator->node->graph->log);
        return NULL;
    }
    view->animator = animator;
    view->root = root;
    view->stage = stage;
    return view;
}

void vr_vob_view_free(vr_vob_view *view)
{
    if (!view)
        return;
    vr_stage_free(view->stage);
    vr_vob_scene_dispose(&view->scene);
    vr_velocity_free(&view->velocity);
    VR_FREE(view->flags);
    VR_FREE(view->later_nodes);
    VR_FREE(view->matches);
    VR_FREE(view->scratch);
    VR_FREE(view->layouts);
    VR_FREE(view->places);
    VR_FREE(view->frozen_frames);
    free(view);
}

vr_node *vr_vob_view_node(const vr_vob_view *view, uint32_t system)
{
    size_t frames = view->stage->frames.count;
    return system < frames ? view->stage->frames.items[system].node
                           : view->later_nodes.items[system - frames];
}

const vr_scene_node *vr_vob_view_scene(const vr_vob_view *view)
{
    return vr_node_as(view->root, vr_type_VobScene());
}

/* Which of a type's parameters moves its origin in the parent's frame, or VR_NONE. */
static uint32_t translation_in(unsigned type)
{
    if (type == VR_SYSTEM_AFFINE)
        return 3;
    return type == VR_SYSTEM_TRANSLATE || type == VR_SYSTEM_BOX || type == VR_SYSTEM_TRANSFORM ? 0 : VR_NONE;
}

static void read_parameters(vr_vob_view *view, uint32_t frame)
{
    const vr_coord_frame *at = &view->stage->frames.items[frame];
    vr_coorder *coorder = &view->scene.coorder;
    vr_quad *parameters = vr_coorder_parameters(coorder, frame);
    unsigned type = coorder->systems.items[frame].type;
    const vr_system_role *role = at->node ? at->node->type->role->system : NULL;
    if (!at->node) {
        parameters[0] = (vr_quad){view->places.items[frame].x, view->places.items[frame].y, 0, 0};
    } else if (role) {
        if (role->read)
            role->read(at->node, parameters);
    } else if (type == VR_SYSTEM_TRANSFORM) {
        vr_pose pose = vr_transform_pose(at->node);
        vr_transform_parameters(&pose, parameters);
    } else {
        vr_mat4 matrix = vr_stage_local_matrix(view->stage, frame);
        vr_affine_store(vr_affine_of(&matrix), parameters);
    }
    if (view->flags.items[frame] & VR_COORD_FRAME_IS_FOLDED)
        parameters[translation_in(type)] += *vr_coorder_parameters(coorder, at->parent);
}

static bool is_item(const vr_vob_view *view, uint32_t cell)
{
    const vr_coord_frame *frames = view->stage->frames.items;
    for (uint32_t frame = cell + 1; frame < frames[cell].end; frame = frames[frame].end)
        if (!vr_stage_frame_is_hidden(view->stage, frame))
            return true;
    return view->flags.items[cell] & VR_COORD_FRAME_HAS_CONTENT;
}

static void arrange(vr_vob_view *view, uint32_t layout)
{
    const vr_coord_frame *frames = view->stage->frames.items;
    uint32_t count = 0;
    for (uint32_t cell = layout + 1; cell < frames[layout].end; cell = frames[cell].end)
        count += is_item(view, cell);
    vr_vec2 *place = view->places.items + view->stage->frames.count;
    vr_layout_arrange(frames[layout].node, count, view->scratch.items, place);
    for (uint32_t cell = layout + 1; cell < frames[layout].end; cell = frames[cell].end)
        view->places.items[cell] = is_item(view, cell) ? *place++ : (vr_vec2){0, 0};
}

static uint32_t sum_arrangements(const vr_vob_view *view)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < view->layouts.count; i++)
        sum += vr_layout_arrangement(view->stage->frames.items[view->layouts.items[i]].node);
    return sum;
}

static uint32_t sum_wiring(const vr_vob_view *view)
{
    uint32_t sum = 0;
    const vr_scene_node *scene = vr_vob_view_scene(view);
    for (size_t i = 0; scene && i < scene->matches.count; i++) {
        const vr_node *match = vr_node_resolve(scene->matches.items[i]);
        sum += match ? match->revision : 0;
    }
    for (size_t i = 0; i < view->connections; i++)
        sum += ((const vr_connection_node *)view->later_nodes.items[i])->rewirings;
    return sum;
}

static bool read_layout(vr_vob_view *view, uint32_t frame)
{
    if (!VR_PUSH(view->layouts, frame) || !VR_RESIZE(view->places, 2 * view->stage->frames.count))
        return false;
    view->flags.items[frame] |=
        VR_COORD_FRAME_IS_LAYOUT | (*vr_vob_view_key(view, frame) ? 0 : VR_COORD_FRAME_IS_PASSED);
    arrange(view, frame);
    return true;
}

/* A child takes a layout's move into its own translation, so that it keeps its parent from view to view. */
static bool read_frame(vr_vob_view *view, uint32_t frame)
{
    const vr_coord_frame *at = &view->stage->frames.items[frame];
    const vr_role *role = at->node ? at->node->type->role : NULL;
    vr_system_type type = VR_SYSTEM_TRANSLATE;
    if (!role)
        view->flags.items[frame] |= VR_COORD_FRAME_IS_PASSED;
    else if (role->system)
        type = role->system->type;
    else
        type = *vr_vob_view_key(view, frame) ? VR_SYSTEM_TRANSFORM : VR_SYSTEM_AFFINE;

    uint32_t parent = at->parent;
    if ((view->flags.items[parent] & VR_COORD_FRAME_IS_PASSED) && translation_in(type) != VR_NONE) {
        view->flags.items[frame] |= VR_COORD_FRAME_IS_FOLDED;
        parent = view->scene.coorder.systems.items[parent].parent;
    }
    if (!vr_vob_scene_add(&view->scene, type, parent))
        return false;
    if (role && role->system && role->system->adjust)
        role->system->adjust(at->node, &VR_LAST(view->scene.coorder.systems));
    read_parameters(view, frame);
    return !role || !role->has_cells || read_layout(view, frame);
}

static vr_quad gap_of(const vr_node *connection)
{
    return (vr_quad){((const vr_connection_node *)connection)->gap, 0, 0, 0};
}

static bool read_content(vr_vob_view *view)
{
    const vr_stage *stage = view->stage;
    for (size_t i = 0; i < stage->content.count; i++)
        if (!vr_vob_scene_put(&view->scene, stage->content.items[i].frame))
            return false;
    for (size_t i = 0; i < stage->directors.count; i++) {
        vr_node *node = stage->content.items[stage->directors.items[i]].node;
        uint32_t system = vr_vob_scene_size(&view->scene);
        if (!vr_is_connection(node))
            continue;
        if (!VR_PUSH(view->later_nodes, node) || !vr_vob_scene_add(&view->scene, VR_SYSTEM_CONNECTION, 0))
            return false;
        *vr_coorder_parameters(&view->scene.coorder, system) = gap_of(node);
        view->scene.map.items[stage->directors.items[i]].system = system;
        view->connections++;
    }
    return true;
}

static bool read_all(vr_vob_view *view)
{
    const vr_stage *stage = view->stage;
    view->later_nodes.count = view->layouts.count = view->places.count = view->connections = 0;
    vr_velocity_forget(&view->velocity);
    if (!vr_vob_scene_reset(&view->scene) || !VR_RESIZE(view->flags, stage->frames.count) ||
        !VR_RESIZE(view->scratch, stage->frames.count + stage->enclosures.count))
        return false;
    memset(view->flags.items, 0, view->flags.count);
    for (size_t i = 0; i < stage->content.count; i++) {
        const vr_node_use *use = &stage->content.items[i];
        if (!stage->frames.items[use->frame].node && !vr_is_connection(use->node))
            view->flags.items[use->frame] |= VR_COORD_FRAME_HAS_CONTENT;
    }
    for (uint32_t frame = 1; frame < stage->frames.count; frame++)
        if (!read_frame(view, frame))
            return false;
    if (!read_content(view) || !vr_vob_view_read_keys(view) || !vr_vob_scene_finish(&view->scene))
        return false;
    view->arrangement = sum_arrangements(view);
    view->wiring = sum_wiring(view);
    view->key_text_limit = 2 * view->scene.matcher.text.count + 4096;
    vr_warn_of_circular_inputs(view);
    return true;
}

static void reread(vr_vob_view *view, uint32_t frame)
{
    read_parameters(view, frame);
    vr_coorder_touch(&view->scene.coorder, frame);
}

static void reread_moved(vr_vob_view *view, uint32_t frame)
{
    vr_coorder *coorder = &view->scene.coorder;
    vr_quad before[VR_MOST_QUADS];
    bool notes_velocity = view->velocity.ticks.count > 0;
    if (notes_velocity)
        memcpy(before, vr_coorder_parameters(coorder, frame),
               vr_coorder_quads(coorder, frame) * sizeof *before);
    reread(view, frame);
    if (notes_velocity)
        vr_velocity_note(&view->velocity, coorder, frame, before);
}

void vr_vob_view_shift(vr_vob_view *view, float seconds)
{
    for (size_t i = 0; i < view->velocity.systems.count; i++) {
        uint32_t frame = view->velocity.systems.items[i];
        reread(view, frame);
        if (seconds != 0)
            vr_velocity_apply(&view->velocity, &view->scene.coorder, frame, seconds);
    }
}

static void rearrange(vr_vob_view *view)
{
    for (size_t i = 0; i < view->layouts.count; i++)
        arrange(view, view->layouts.items[i]);
    uint32_t frame = 0;
    for (size_t i = 0; i < view->layouts.count; i++) {
        uint32_t layout = view->layouts.items[i];
        for (frame = frame > layout ? frame : layout; frame < view->stage->frames.items[layout].end; frame++)
            reread(view, frame);
    }
    view->arrangement = sum_arrangements(view);
}

typedef enum outcome { FOLLOWED, NEEDS_READING, OUT_OF_MEMORY } outcome;

/* One key in place of another changes nothing but the matcher, unless paths lead through it. */
static outcome follow_keys(vr_vob_view *view)
{
    vr_matcher *matcher = &view->scene.matcher;
    bool changed = false;
    for (size_t i = 0; i < view->stage->moved.count; i++) {
        uint32_t frame = view->stage->moved.items[i];
        const char *key = vr_vob_view_key(view, frame);
        const char *before = vr_matcher_key(matcher, frame);
        if (strcmp(key, before) == 0)
            continue;
        if (!*key || !*before || view->has_paths || matcher->text.count > view->key_text_limit)
            return NEEDS_READING;
        if (!vr_matcher_rename(matcher, frame, key))
            return OUT_OF_MEMORY;
        changed = true;
    }
    if (!changed)
        return FOLLOWED;
    if (matcher->duplicates > 0 && !vr_matcher_finish(matcher))
        return OUT_OF_MEMORY;
    view->scene.generation++;
    vr_warn_of_keys(view);
    return FOLLOWED;
}

static outcome follow_changes(vr_vob_view *view, bool hold)
{
    const vr_stage *stage = view->stage;
    outcome keys = view->wiring == sum_wiring(view) ? follow_keys(view) : NEEDS_READING;
    if (keys != FOLLOWED)
        return keys;
    const vr_node *animator = view->animator->node;
    if ((stage->moved.count > 0 || view->velocity.ticks.count > 0) && animator->type == vr_type_VobSwitch() &&
        !vr_velocity_advance(&view->velocity, &view->scene.coorder, animator->graph->now))
        return OUT_OF_MEMORY;
    bool is_held = vr_vob_view_is_held(view);
    bool a_layout_moved = is_held;
    for (size_t i = 0; i < stage->moved.count; i++) {
        reread_moved(view, stage->moved.items[i]);
        a_layout_moved =
            a_layout_moved || (view->flags.items[stage->moved.items[i]] & VR_COORD_FRAME_IS_LAYOUT);
    }
    if (a_layout_moved && !(hold && is_held))
        rearrange(view);
    for (uint32_t i = 0; i < view->connections; i++) {
        uint32_t system = (uint32_t)stage->frames.count + i;
        vr_quad *parameters = vr_coorder_parameters(&view->scene.coorder, system);
        vr_quad gap = gap_of(view->later_nodes.items[i]);
        if (parameters[0][0] != gap[0]) {
            parameters[0] = gap;
            vr_coorder_touch(&view->scene.coorder, system);
        }
    }
    return FOLLOWED;
}

bool vr_vob_view_refresh(vr_vob_view *view, const vr_mat4 *eye, bool hold)
{
    bool ok = vr_stage_refresh(view->stage, eye);
    if (view->generation != view->stage->generation)
        view->is_read = view->is_past = false;
    view->generation = view->stage->generation;
    outcome result = view->is_read ? follow_changes(view, hold) : NEEDS_READING;
    view->is_read = result == FOLLOWED || (result == NEEDS_READING && read_all(view));
    return view->is_read ? ok : vr_out_of_memory(view->animator->node->graph->log);
}

bool vr_vob_view_is_held(const vr_vob_view *view)
{
    return view->arrangement != sum_arrangements(view);
}
