/* What a player tells the scene besides its picture: where lights, sensors and viewpoints stand, and under
 * autoKey what they turn into. */
#include "nodes/vob/animator/animator.h"
#include "scene/viewer/bindable.h"

static const vr_vob_view *view_behind(const vr_view *face)
{
    return ((const vr_face *)face)->of;
}

static vr_end side_of(const vr_vob_view *view)
{
    return view == vr_player_view(view->player, VR_DESTINATION) ? VR_DESTINATION : VR_SOURCE;
}

static bool give_matrix(vr_spacemap map, vr_mat4 *matrix)
{
    vr_affine tangent = vr_spacemap_tangent(&map);
    *matrix = vr_affine_mat4(&tangent);
    return vr_affine_is_finite(&tangent);
}

static bool locate_live(const vr_view *face, uint32_t frame, vr_mat4 *matrix)
{
    const vr_vob_view *view = view_behind(face);
    const vr_vob_plan *plan = &view->player->transition.plan;
    return give_matrix(vr_vob_plan_map(plan, plan->slots[side_of(view)].items[frame]), matrix);
}

/* A frame that was not frozen stands where its own scene has it. */
static bool locate_past(const vr_view *face, uint32_t frame, vr_mat4 *matrix)
{
    vr_vob_view *view = ((const vr_face *)face)->of;
    const vr_vob_plan *plan = &view->player->transition.plan;
    uint32_t system = view->frozen_frames.items[frame];
    if (system != VR_NONE)
        return give_matrix(vr_vob_plan_map(plan, plan->slots[VR_SOURCE].items[system]), matrix);
    if (!vr_vob_scene_evaluate(&view->scene))
        return vr_out_of_memory(view->player->node->graph->log);
    return give_matrix(vr_vob_scene_map(&view->scene, frame), matrix);
}

static const vr_face *source_face(const vr_player *player)
{
    const vr_vob_view *view = vr_player_view(player, VR_SOURCE);
    if (view || !player->still)
        return view ? &view->live : NULL;
    view = vr_player_past_view(player, player->still->leading_view);
    return view ? &view->past : NULL;
}

const vr_view *vr_player_current(const vr_node *node)
{
    const vr_player *player = vr_player_of(node);
    if (!player || !player->is_ready || !((const vr_group *)node)->visible)
        return NULL;
    if (vr_transition_side(&player->transition) == VR_SOURCE) {
        const vr_face *face = source_face(player);
        if (face || !player->still || player->still->leading_view == VR_NONE)
            return face ? &face->view : NULL;
    }
    const vr_vob_view *view = vr_player_view(player, VR_DESTINATION);
    return view ? &view->live.view : NULL;
}

static bool has_auto_key(const vr_vob_view *view)
{
    const vr_scene_node *scene = view ? vr_vob_view_scene(view) : NULL;
    return scene && scene->autoKey;
}

/* A stage's marks, then its influences. */
static vr_spot reacher(const vr_stage *stage, size_t index)
{
    if (index < stage->marks.count)
        return stage->marks.items[index];
    const vr_influence *influence = &stage->influences.items[index - stage->marks.count];
    return (vr_spot){influence->node, influence->frame, VR_NONE};
}

/* DEF names are interned, so equal ones have one address, and the nameless share NULL. */
static bool are_namesakes(const vr_node *a, const vr_node *b)
{
    return a->type == b->type && a->name == b->name;
}

/* The nth of its type and name stands for the nth of the other view. */
static bool find_twin(const vr_view *face, const vr_node *node, vr_twin *twin)
{
    const vr_player *player = view_behind(face)->player;
    const vr_vob_view *destination = vr_player_view(player, VR_DESTINATION);
    const vr_face *source = source_face(player);
    float f = vr_clamp(vr_clock_fraction(&player->transition.plan.clock), 0, 1);
    if (f == 0 || f == 1 || !source || !has_auto_key(source->of) || !has_auto_key(destination))
        return false;
    bool is_destination = face == &destination->live.view;
    const vr_view *other = is_destination ? &source->view : &destination->live.view;
    *twin = (vr_twin){.weight = is_destination ? 1 - f : f};

    size_t ordinal = 0;
    const vr_stage *stage = face->stage;
    for (size_t i = 0; i < stage->marks.count + stage->influences.count && reacher(stage, i).node != node;
         i++)
        ordinal += are_namesakes(reacher(stage, i).node, node);
    stage = other->stage;
    for (size_t i = 0; !twin->node && i < stage->marks.count + stage->influences.count; i++) {
        vr_spot spot = reacher(stage, i);
        if (are_namesakes(spot.node, node) && ordinal-- == 0 &&
            other->locate(other, spot.frame, &twin->matrix))
            twin->node = spot.node;
    }
    return true;
}

void vr_faces_init(vr_vob_view *view)
{
    view->live = (vr_face){{.stage = view->stage, .locate = locate_live, .twin = find_twin}, view};
    view->past = (vr_face){{.stage = view->stage, .locate = locate_past, .twin = find_twin}, view};
}

/* It compares addresses only, since views that are not on show may be out of date. */
static bool holds_mark(const vr_player *player, const vr_node *node)
{
    for (size_t i = 0; i < player->views.count; i++) {
        const vr_stage *stage = player->views.items[i]->stage;
        for (size_t mark = 0; mark < stage->marks.count; mark++)
            if (stage->marks.items[mark].node == node)
                return true;
    }
    return false;
}

/* The bound node, else its namesake, else the view's first of that stack. NULL if it has none. */
static const vr_spot *find_bindable(const vr_vob_view *view, vr_stack stack, const vr_node *bound)
{
    const vr_spot *best = NULL;
    int best_claim = 0;
    for (size_t i = 0; view && i < view->stage->marks.count; i++) {
        const vr_spot *spot = &view->stage->marks.items[i];
        const vr_bindable_role *role = spot->node->type->role->bindable;
        bool is_namesake = bound && bound->name && bound->name == spot->node->name;
        int claim = !role || role->stack != stack ? 0 : spot->node == bound ? 3 : is_namesake ? 2 : 1;
        if (claim > best_claim) {
            best = spot;
            best_claim = claim;
        }
    }
    return best;
}

/* False, and the default, if the view has no viewpoint. */
static bool find_lens(const vr_vob_view *view, const vr_node *bound, const vr_mat4 *to_world, vr_lens *lens)
{
    const vr_spot *best = find_bindable(view, VR_STACK_VIEWPOINT, bound);
    vr_mat4 matrix;
    *lens = vr_lens_default();
    if (!best || !locate_live(&view->live.view, best->frame, &matrix))
        return false;
    matrix = vr_mat4_mul(to_world, &matrix);
    *lens = vr_lens_of(best->node, &matrix);
    return true;
}

static bool blend_lenses(vr_player *player, vr_viewer *viewer)
{
    const vr_vob_view *destination = vr_player_view(player, VR_DESTINATION);

    const vr_node *bound = vr_viewer_bound(viewer, VR_STACK_VIEWPOINT);
    vr_mat4 to_eye;
    if ((bound && !holds_mark(player, bound)) || !vr_mat4_invert(&player->eye, &to_eye))
        return false;
    vr_mat4 eye = vr_viewer_eye(viewer);
    vr_mat4 to_world = vr_mat4_mul(&eye, &to_eye);
    /* The product is the same from tick to tick but for rounding, which must not shake the camera. */
    for (size_t i = 0; i < VR_COUNT_OF(to_world.m); i++)
        if (fabsf(to_world.m[i] - player->to_world.m[i]) > 1e-5f * (1 + vr_length(vr_mat4_origin(&eye))))
            player->to_world = to_world;

    vr_lens from;
    vr_lens to;
    bool has_lens = find_lens(vr_player_view(player, VR_SOURCE), bound, &player->to_world, &from);
    has_lens = find_lens(destination, bound, &player->to_world, &to) || has_lens;
    if (player->still && player->still->has_lens) {
        from = player->still->lens;
        has_lens = true;
    }
    float f = vr_clamp(vr_clock_fraction(&player->transition.plan.clock), 0, 1);
    player->lens = f == 0 ? from : f == 1 ? to : vr_lens_blend(&from, &to, f);
    return has_lens || bound;
}

static void hand_over(const vr_player *player, vr_scene *scene, vr_stack stack)
{
    const vr_node *bound = vr_viewer_bound(scene->viewer, stack);
    const vr_face *source = source_face(player);
    const vr_spot *from = find_bindable(source ? source->of : NULL, stack, bound);
    const vr_spot *to = find_bindable(vr_player_view(player, VR_DESTINATION), stack, bound);
    if (bound ? holds_mark(player, bound) : from || to)
        scene->handovers[stack] =
            (vr_handover){{from ? from->node : NULL, to ? to->node : NULL},
                          vr_clamp(vr_clock_fraction(&player->transition.plan.clock), 0, 1),
                          true};
}

void vr_player_steer_camera(vr_player *player)
{
    vr_scene *scene = player->node->graph->scene;
    vr_viewer *viewer = scene->viewer;
    bool glides = has_auto_key(vr_player_view(player, VR_DESTINATION)) && vr_as_player(player->node);
    for (vr_stack stack = 0; glides && stack < VR_STACK_COUNT; stack++)
        if (stack != VR_STACK_VIEWPOINT)
            hand_over(player, scene, stack);
    if (!glides || !blend_lenses(player, viewer)) {
        vr_player_release_camera(player);
        return;
    }
    player->steers_camera = true;
    vr_viewer_stand_in(viewer, &player->lens);
}

void vr_player_release_camera(vr_player *player)
{
    if (player->steers_camera)
        vr_viewer_stand_in(player->node->graph->scene->viewer, NULL);
    player->steers_camera = false;
}
