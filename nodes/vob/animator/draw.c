/* Gives each vob of a transition its material and clips, and hands it to the scene's draw list. */
#include "nodes/vob/animator/animator.h"

#include <string.h>

enum { MATERIAL_NUMBERS = sizeof(vr_material) / sizeof(float) };

static vr_vob_style style_of(const vr_animator *animator, vr_end side, uint32_t vob)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    if (!view)
        return animator->snapshot->styles.items[vob];
    const vr_node_use *use = &view->stage->content.items[vob];
    if (use->node->type->role->shape || !vr_is_connection(use->node))
        return (vr_vob_style){.node = use->node, .view = animator->chosen[side], .influence = use->influence};
    const vr_connection_node *connection = (const vr_connection_node *)use->node;
    return (vr_vob_style){
        .node = use->node,
        .has_material = true,
        .material = {.emissive = connection->color, .transparency = connection->transparency},
        .stroke = {connection->width, connection->headSize},
        .view = animator->chosen[side],
        .influence = use->influence};
}

static inline vr_node *node_of(const vr_animator *animator, vr_end side, uint32_t vob)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    return view ? view->stage->content.items[vob].node : animator->snapshot->styles.items[vob].node;
}

static bool same_texture(const vr_texture *a, const vr_texture *b)
{
    const vr_image *p = a->image;
    const vr_image *q = b->image;
    if (!p || !q)
        return p == q;
    return a->repeat_s == b->repeat_s && a->repeat_t == b->repeat_t && a->mapping == b->mapping &&
           (p == q || (p->rgba && q->rgba && p->width == q->width && p->height == q->height &&
                       p->components == q->components &&
                       memcmp(p->rgba, q->rgba, (size_t)4 * p->width * p->height) == 0));
}

/* Whether two appearances differ only in their materials' numbers, so that they can be blended. */
static bool can_blend(const vr_appearance *a, const vr_appearance *b)
{
    static const vr_texture none = {.image = NULL};
    for (int kind = 0; (a->maps || b->maps) && kind < VR_MAP_KIND_COUNT; kind++)
        if (!same_texture(a->maps ? &a->maps->textures[kind] : &none,
                          b->maps ? &b->maps->textures[kind] : &none))
            return false;
    return a->shading == b->shading && same_texture(&a->texture, &b->texture) &&
           (!a->textured || vr_value_equal(VR_SFMatrix3f, &a->texture_matrix, &b->texture_matrix));
}

static vr_likeness compare_shapes(uint32_t source, uint32_t destination, void *user)
{
    vr_node *a = node_of(user, VR_SOURCE, source);
    vr_node *b = node_of(user, VR_DESTINATION, destination);
    if (a == b || !a->type->role->shape || !b->type->role->shape)
        return a == b || (vr_is_connection(a) && vr_is_connection(b)) ? VR_SAME : VR_UNLIKE;
    vr_shape_parts first = a->type->role->shape(a);
    vr_shape_parts second = b->type->role->shape(b);
    if (first.geometry != second.geometry &&
        !vr_node_equal(vr_node_resolve(first.geometry), vr_node_resolve(second.geometry)))
        return VR_UNLIKE;
    if (first.appearance == second.appearance)
        return VR_SAME;
    vr_appearance appearances[] = {vr_shape_appearance(a), vr_shape_appearance(b)};
    if (!can_blend(&appearances[0], &appearances[1]))
        return VR_UNLIKE;
    float numbers[2][MATERIAL_NUMBERS];
    memcpy(numbers, (vr_material[]){appearances[0].material, appearances[1].material}, sizeof numbers);
    for (size_t i = 0; i < MATERIAL_NUMBERS; i++)
        if (numbers[0][i] != numbers[1][i])
            return VR_BLENDABLE;
    return VR_SAME;
}

bool vr_animator_compose(vr_animator *animator)
{
    return vr_transition_compose(&animator->transition, compare_shapes, animator) ||
           vr_out_of_memory(animator->node->graph->log);
}

static vr_material material_of(const vr_vob_style *style)
{
    return style->has_material ? style->material : vr_shape_appearance(style->node).material;
}

static bool share_an_appearance(const vr_vob_style *a, const vr_vob_style *b)
{
    if (a->has_material || b->has_material)
        return false;
    return a->node == b->node ||
           a->node->type->role->shape(a->node).appearance == b->node->type->role->shape(b->node).appearance;
}

/* Whether both ends are one shape as it stands, which is the common case and cheap to tell. */
static bool is_one_shape(const vr_animator *animator, const vr_drawn *drawn)
{
    uint32_t early = drawn->vobs[VR_SOURCE];
    const vr_node *node = node_of(animator, VR_SOURCE, early);
    return node == node_of(animator, VR_DESTINATION, drawn->vobs[VR_DESTINATION]) &&
           node->type->role->shape &&
           !(animator->snapshot && animator->snapshot->styles.items[early].has_material);
}

vr_vob_style vr_animator_style(const vr_animator *animator, const vr_drawn *drawn)
{
    if (drawn->vobs[vr_other_end(drawn->side)] == VR_NONE || is_one_shape(animator, drawn))
        return style_of(animator, drawn->side, drawn->vobs[drawn->side]);
    vr_vob_style ends[] = {style_of(animator, VR_SOURCE, drawn->vobs[VR_SOURCE]),
                           style_of(animator, VR_DESTINATION, drawn->vobs[VR_DESTINATION])};
    vr_vob_style style = ends[drawn->side];
    if (share_an_appearance(&ends[0], &ends[1]))
        return style;

    vr_material materials[] = {material_of(&ends[0]), material_of(&ends[1])};
    float numbers[2][MATERIAL_NUMBERS];
    memcpy(numbers, materials, sizeof numbers);
    for (size_t i = 0; i < MATERIAL_NUMBERS; i++)
        numbers[0][i] = vr_lerp(numbers[0][i], numbers[1][i], drawn->share);
    memcpy(&style.material, numbers[0], sizeof style.material);
    style.has_material = true;
    style.stroke = (vr_vec2){vr_lerp(ends[0].stroke.x, ends[1].stroke.x, drawn->share),
                             vr_lerp(ends[0].stroke.y, ends[1].stroke.y, drawn->share)};
    return style;
}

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
        placement->influence = view->stage->content.items[drawn->vobs[VR_DESTINATION]].influence;
    }
    placement->view = view ? &view->live.view : past ? &past->past.view : NULL;
}

static bool place_drawn(vr_animator *animator, const vr_drawn *drawn, vr_list_builder *builder,
                        vr_clip_rect *clips)
{
    vr_vob_style style = vr_animator_style(animator, drawn);
    vr_spacemap map = vr_vob_plan_map(&animator->transition.plan, drawn->slot);
    vr_placement placement = {.node = style.node,
                              .matrix = vr_affine_mat4(&map.matrix),
                              .clip = find_clips(&animator->transition, drawn, map.distortion, clips),
                              .fade = drawn->fade,
                              .material = style.has_material ? &style.material : NULL};
    find_influence(animator, drawn, &style, &placement);
    if (style.has_material && vr_is_connection(style.node))
        return vr_draw_arrow(builder, &animator->arrows, placement, &map.matrix, style.stroke);
    distortion_warp fisheye;
    if (map.distortion) {
        fisheye = (distortion_warp){{apply_distortion, map.distortion->step}, map.distortion};
        placement.warp = &fisheye.warp;
    }
    return vr_draw_placement(builder, &placement);
}

bool vr_animator_draw(vr_node *node, vr_list_builder *builder)
{
    vr_animator *animator = vr_animator_of(node);
    if (!animator || !animator->is_ready || !VR_NODE_CAST(vr_group, node)->visible)
        return true;
    if (!vr_animator_compose(animator))
        return false;
    vr_clip_rect clips[VR_MOST_CLIPS];
    for (size_t i = 0; i < animator->transition.picture.count; i++)
        if (!place_drawn(animator, &animator->transition.picture.items[i], builder, clips))
            return false;
    return true;
}
