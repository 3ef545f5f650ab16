/* Gives each vob of a transition its place, clips and opacity group, and hands it to the scene's draw list.
 */
#include "nodes/vob/animator/animator.h"
#include "scene/input/targets.h"

typedef struct distortion_warp {
    vr_warp warp;
    const vr_distortion *distortion;
} distortion_warp;

static vr_vec3 apply_distortion(const vr_warp *warp, vr_vec3 point)
{
    return vr_quad_vec3(vr_distortion_apply(((const distortion_warp *)warp)->distortion, vr_quad_of(point)));
}

/* A box under another distortion than what it clips cuts along its tangent. */
static const vr_clip_rect *find_clips(const vr_transition *transition, const vr_drawn *drawn,
                                      const vr_distortion *distortion, vr_clip_rect clips[VR_MOST_CLIPS])
{
    const vr_vob_plan *plan = &transition->plan;
    uint32_t boxes[VR_MOST_CLIPS];
    uint32_t system = plan->scenes[drawn->side]->map.items[drawn->vobs[drawn->side]].system;
    size_t count = vr_transition_clips(transition, drawn->side, system, boxes);
    for (size_t i = 0; i < count; i++) {
        vr_spacemap map = vr_vob_plan_map(plan, boxes[i]);
        vr_quad size = vr_vob_plan_size(plan, boxes[i]);
        bool before_warp = distortion && map.distortion == distortion;
        vr_affine frame = before_warp ? map.matrix : vr_spacemap_tangent(&map);
        clips[i] = (vr_clip_rect){vr_affine_mat4(&frame),
                                  {vr_max(0, size[0]), vr_max(0, size[1])},
                                  before_warp,
                                  i + 1 < count ? &clips[i + 1] : NULL};
    }
    return count ? clips : NULL;
}

static void find_influence(const vr_animator *animator, const vr_drawn *drawn, const vr_vob_style *style,
                           vr_placement *placement)
{
    const vr_vob_view *view = vr_animator_view(animator, drawn->side);
    const vr_vob_view *past = view ? NULL : vr_animator_past_view(animator, style->view);
    placement->influence = view || past ? style->influence : VR_NONE;
    if (!view && !past && drawn->vobs[VR_DESTINATION] != VR_NONE) {
        view = vr_animator_view(animator, VR_DESTINATION);
        placement->influence = vr_vob_view_use(view, drawn->vobs[VR_DESTINATION])->influence;
    }
    placement->view = view ? &view->live.view : past ? &past->past.view : NULL;
}

static vr_appearance appearance_of_mark(const vr_mark *mark)
{
    vr_appearance appearance = vr_appearance_default();
    appearance.shading = VR_UNLIT;
    appearance.material = vr_material_of_color(mark->color);
    appearance.texture.image = mark->form->image;
    appearance.textured = mark->form->image != NULL;
    appearance.texture_replaces = false;
    return appearance;
}

static bool search_vob(const vr_animator *animator, const vr_drawn *drawn, const vr_placement *placement,
                       vr_list_builder *builder)
{
    vr_use_in_view uses[2] = {0};
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_vob_view *view = vr_animator_view(animator, side);
        if (view && drawn->vobs[side] != VR_NONE)
            uses[side] = (vr_use_in_view){&view->live.view, vr_vob_view_use(view, drawn->vobs[side])};
    }
    return vr_search_placement(builder, placement, uses);
}

static bool place_style(vr_animator *animator, const vr_drawn *drawn, const vr_vob_style *style,
                        vr_list_builder *builder, vr_clip_rect *clips)
{
    vr_spacemap map = vr_vob_plan_map(&animator->transition.plan, drawn->slot);
    /* A word that changes its face is kept as wide in both, so that its letters cross-fade in their places.
     */
    if (style->mark.word_width > 0 && drawn->weight.length < 1)
        map.matrix.basis.x *=
            vr_border_size(&animator->transition.plan, drawn->slot).x / style->mark.word_width;
    vr_placement placement = {.node = style->node,
                              .matrix = vr_affine_mat4(&map.matrix),
                              .clip = find_clips(&animator->transition, drawn, map.distortion, clips),
                              .fade = drawn->fade,
                              .group = animator->groups.count > 0 ? animator->groups.items[drawn->slot] : 0,
                              .material = style->has_material ? &style->material : NULL,
                              .form = style->mark.form};
    find_influence(animator, drawn, style, &placement);
    if (style->has_material && vr_is_connection(style->node))
        return vr_draw_arrow(builder, &animator->arrows, placement, &map.matrix, &style->arrow);
    vr_appearance appearance;
    if (vr_style_is_mark(style)) {
        if (style->mark.color.w == 0)
            return true;
        appearance = appearance_of_mark(&style->mark);
        placement.appearance = &appearance;
        const vr_vob_scene *scene = animator->transition.plan.scenes[drawn->side];
        if (style->mark.is_pickable)
            placement.key =
                vr_matcher_key(&scene->matcher, scene->map.items[drawn->vobs[drawn->side]].system);
    }
    distortion_warp fisheye;
    if (map.distortion) {
        fisheye = (distortion_warp){{apply_distortion, map.distortion->step}, map.distortion};
        placement.warp = &fisheye.warp;
    }
    return vr_list_is_for_search(builder) ? search_vob(animator, drawn, &placement, builder)
                                          : vr_draw_placement(builder, &placement);
}

/* A slot comes after the one that it lies in. What has no opacity at all gets VR_NONE. */
static bool add_groups(vr_animator *animator, vr_list_builder *builder)
{
    const vr_vob_plan *plan = &animator->transition.plan;
    if (!VR_RESIZE(animator->groups,
                   vr_transition_has_opacities(&animator->transition) ? plan->steps.count : 0))
        return vr_out_of_memory(animator->node->graph->log);
    uint32_t *groups = animator->groups.items;
    for (uint32_t slot = 0; slot < animator->groups.count; slot++) {
        uint32_t outer = slot == 0 ? 0 : groups[vr_vob_plan_outer(plan, slot)];
        float opacity = vr_vob_plan_own_opacity(plan, slot);
        groups[slot] = opacity == 0 ? VR_NONE : outer;
        if (opacity < 1 && groups[slot] != VR_NONE) {
            groups[slot] = vr_add_opacity_group(builder, outer, opacity);
            if (groups[slot] == 0)
                return false;
        }
    }
    return true;
}

static bool lies_in_slot(const vr_vob_plan *plan, const vr_drawn *drawn, uint32_t slot)
{
    const vr_vob_scene *scene = plan->scenes[drawn->side];
    uint32_t system = scene->map.items[drawn->vobs[drawn->side]].system;
    while (system != 0 && plan->slots[drawn->side].items[system] != slot)
        system = scene->coorder.systems.items[system].type == VR_SYSTEM_CONNECTION
                     ? 0
                     : scene->coorder.systems.items[system].parent;
    return system != 0;
}

static bool is_left_out(const vr_animator *animator, const vr_drawn *drawn)
{
    return (animator->groups.count > 0 && animator->groups.items[drawn->slot] == VR_NONE) ||
           (animator->only_slot != 0 &&
            !lies_in_slot(&animator->transition.plan, drawn, animator->only_slot));
}

bool vr_animator_draw(vr_node *node, vr_list_builder *builder)
{
    vr_animator *animator = vr_animator_of(node);
    if (!animator || !animator->is_ready || !VR_NODE_CAST(vr_group, node)->visible)
        return true;
    bool ok = vr_animator_compose(animator) && add_groups(animator, builder);
    vr_clip_rect clips[VR_MOST_CLIPS];
    const vr_side_styles sides[] = {vr_animator_side(animator, VR_SOURCE),
                                    vr_animator_side(animator, VR_DESTINATION)};
    vr_vob_style plain_style = {.node = NULL};
    for (size_t i = 0; ok && i < animator->transition.picture.count; i++) {
        const vr_drawn *drawn = &animator->transition.picture.items[i];
        vr_kept_style plain;
        bool is_plain = vr_is_drawn_plainly(sides, drawn, &plain);
        if (is_left_out(animator, drawn) || (!is_plain && vr_animator_is_clear(animator, drawn)))
            continue;
        if (is_plain) {
            plain_style.node = plain.node;
            plain_style.view = plain.view;
            plain_style.influence = plain.influence;
            ok = place_style(animator, drawn, &plain_style, builder, clips);
            continue;
        }
        vr_vob_style style;
        ok = vr_animator_shown_style(animator, drawn, &style) &&
             place_style(animator, drawn, &style, builder, clips);
        vr_form_release(style.mark.form);
    }
    if (animator->only_slot == 0 && animator->blender.morphs.count > 0)
        vr_form_blender_sweep(&animator->blender);
    return ok;
}
