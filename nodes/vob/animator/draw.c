/* Dresses what a transition draws, and hands it to the scene. */
#include "nodes/vob/animator/animator.h"

#include <string.h>

static vr_outfit outfit_of(const vr_player *player, vr_end side, uint32_t vob)
{
    const vr_vob_view *view = vr_player_view(player, side);
    if (!view)
        return player->still->outfits.items[vob];
    const vr_spot *spot = &view->stage->content.items[vob];
    if (spot->node->type->role->shape || !vr_is_connection(spot->node))
        return (vr_outfit){.node = spot->node, .view = player->chosen[side], .influence = spot->influence};
    const vr_connection_node *connection = (const vr_connection_node *)spot->node;
    return (vr_outfit){.node = spot->node,
                       .has_material = true,
                       .material = {.emissive = connection->color, .transparency = connection->transparency},
                       .stroke = {connection->width, connection->headSize},
                       .view = player->chosen[side],
                       .influence = spot->influence};
}

static inline vr_node *node_of(const vr_player *player, vr_end side, uint32_t vob)
{
    const vr_vob_view *view = vr_player_view(player, side);
    return view ? view->stage->content.items[vob].node : player->still->outfits.items[vob].node;
}

static bool same_texture(const vr_texture *a, const vr_texture *b)
{
    const vr_image *p = a->image;
    const vr_image *q = b->image;
    if (!p || !q)
        return p == q;
    return a->repeat_s == b->repeat_s && a->repeat_t == b->repeat_t &&
           (p == q || (p->width == q->width && p->height == q->height && p->components == q->components &&
                       memcmp(p->rgba, q->rgba, (size_t)4 * p->width * p->height) == 0));
}

/* Whether the one look turns into the other by its material's numbers alone. */
static bool can_blend(const vr_look *a, const vr_look *b)
{
    static const vr_texture none = {.image = NULL};
    for (int kind = 0; (a->maps || b->maps) && kind < VR_MAP_KIND_COUNT; kind++)
        if (!same_texture(a->maps ? &a->maps->textures[kind] : &none,
                          b->maps ? &b->maps->textures[kind] : &none))
            return false;
    return a->shading == b->shading && same_texture(&a->texture, &b->texture) &&
           (!a->textured || vr_value_equal(VR_SFMatrix3f, &a->texture_matrix, &b->texture_matrix));
}

static bool are_alike(uint32_t source, uint32_t destination, void *user)
{
    vr_node *a = node_of(user, VR_SOURCE, source);
    vr_node *b = node_of(user, VR_DESTINATION, destination);
    if (a == b || !a->type->role->shape || !b->type->role->shape)
        return a == b || (vr_is_connection(a) && vr_is_connection(b));
    vr_shape_parts first = a->type->role->shape(a);
    vr_shape_parts second = b->type->role->shape(b);
    if (first.geometry != second.geometry &&
        !vr_node_equal(vr_node_resolve(first.geometry), vr_node_resolve(second.geometry)))
        return false;
    if (first.appearance == second.appearance)
        return true;
    vr_look looks[] = {vr_shape_look(a), vr_shape_look(b)};
    return can_blend(&looks[0], &looks[1]);
}

bool vr_player_compose(vr_player *player)
{
    return vr_transition_compose(&player->transition, are_alike, player) ||
           vr_out_of_memory(player->node->graph->log);
}

static vr_material material_of(const vr_outfit *outfit)
{
    return outfit->has_material ? outfit->material : vr_shape_look(outfit->node).material;
}

static bool share_a_look(const vr_outfit *a, const vr_outfit *b)
{
    if (a->has_material || b->has_material)
        return false;
    return a->node == b->node ||
           a->node->type->role->shape(a->node).appearance == b->node->type->role->shape(b->node).appearance;
}

/* Whether both ends are one shape as it stands, which is the common case and cheap to tell. */
static bool is_one_shape(const vr_player *player, const vr_drawn *drawn)
{
    uint32_t early = drawn->vobs[VR_SOURCE];
    const vr_node *node = node_of(player, VR_SOURCE, early);
    return node == node_of(player, VR_DESTINATION, drawn->vobs[VR_DESTINATION]) && node->type->role->shape &&
           !(player->still && player->still->outfits.items[early].has_material);
}

vr_outfit vr_player_outfit(const vr_player *player, const vr_drawn *drawn)
{
    if (drawn->vobs[vr_other_end(drawn->side)] == VR_NONE || is_one_shape(player, drawn))
        return outfit_of(player, drawn->side, drawn->vobs[drawn->side]);
    vr_outfit ends[] = {outfit_of(player, VR_SOURCE, drawn->vobs[VR_SOURCE]),
                        outfit_of(player, VR_DESTINATION, drawn->vobs[VR_DESTINATION])};
    vr_outfit outfit = ends[drawn->side];
    if (share_a_look(&ends[0], &ends[1]))
        return outfit;

    enum { NUMBERS = sizeof(vr_material) / sizeof(float) };
    vr_material materials[] = {material_of(&ends[0]), material_of(&ends[1])};
    float numbers[2][NUMBERS];
    memcpy(numbers, materials, sizeof numbers);
    for (size_t i = 0; i < NUMBERS; i++)
        numbers[0][i] = vr_lerp(numbers[0][i], numbers[1][i], drawn->share);
    memcpy(&outfit.material, numbers[0], sizeof outfit.material);
    outfit.has_material = true;
    outfit.stroke = (vr_vec2){vr_lerp(ends[0].stroke.x, ends[1].stroke.x, drawn->share),
                              vr_lerp(ends[0].stroke.y, ends[1].stroke.y, drawn->share)};
    return outfit;
}

typedef struct lens_warp {
    vr_warp warp;
    const vr_distortion *distortion;
} lens_warp;

static vr_vec3 apply_lens(const vr_warp *warp, vr_vec3 point)
{
    return vr_quad_vec3(vr_distortion_apply(((const lens_warp *)warp)->distortion, vr_quad_of(point)));
}

/* A box that is bent otherwise than what it clips cuts along its tangent. */
static const vr_clip *find_clips(const vr_transition *transition, const vr_drawn *drawn,
                                 const vr_distortion *bend, vr_clip clips[VR_MOST_CLIPS])
{
    const vr_vob_plan *plan = &transition->plan;
    uint32_t boxes[VR_MOST_CLIPS];
    uint32_t system = plan->scenes[drawn->side]->map.items[drawn->vobs[drawn->side]].system;
    size_t count = vr_transition_clips(transition, drawn->side, system, boxes);
    for (size_t i = 0; i < count; i++) {
        vr_spacemap map = vr_vob_plan_map(plan, boxes[i]);
        vr_quad size = vr_vob_plan_size(plan, boxes[i]);
        bool before_warp = bend && map.bend == bend;
        vr_affine frame = before_warp ? map.matrix : vr_spacemap_tangent(&map);
        clips[i] = (vr_clip){vr_affine_mat4(&frame),
                             {vr_max(0, size[0]), vr_max(0, size[1])},
                             before_warp,
                             i + 1 < count ? &clips[i + 1] : NULL};
    }
    return count ? clips : NULL;
}

static void find_influence(const vr_player *player, const vr_drawn *drawn, const vr_outfit *outfit,
                           vr_placement *placement)
{
    const vr_vob_view *view = vr_player_view(player, drawn->side);
    const vr_vob_view *past = view ? NULL : vr_player_past_view(player, outfit->view);
    placement->influence = view || past ? outfit->influence : VR_NONE;
    if (!view && !past && drawn->vobs[VR_DESTINATION] != VR_NONE) {
        view = vr_player_view(player, VR_DESTINATION);
        placement->influence = view->stage->content.items[drawn->vobs[VR_DESTINATION]].influence;
    }
    placement->view = view ? &view->live.view : past ? &past->past.view : NULL;
}

static bool emit_drawn(vr_player *player, const vr_drawn *drawn, vr_emitter *emitter, vr_clip *clips)
{
    vr_outfit outfit = vr_player_outfit(player, drawn);
    vr_spacemap map = vr_vob_plan_map(&player->transition.plan, drawn->slot);
    vr_placement placement = {.node = outfit.node,
                              .matrix = vr_affine_mat4(&map.matrix),
                              .clip = find_clips(&player->transition, drawn, map.bend, clips),
                              .opacity = drawn->opacity,
                              .material = outfit.has_material ? &outfit.material : NULL};
    find_influence(player, drawn, &outfit, &placement);
    if (outfit.has_material && vr_is_connection(outfit.node))
        return vr_emit_arrow(emitter, &player->arrows, placement, &map.matrix, outfit.stroke);
    lens_warp lens;
    if (map.bend) {
        lens = (lens_warp){{apply_lens, map.bend->step}, map.bend};
        placement.warp = &lens.warp;
    }
    return vr_emit(emitter, &placement);
}

bool vr_player_emit(vr_node *node, vr_emitter *emitter)
{
    vr_player *player = vr_player_of(node);
    if (!player || !player->is_ready || !((const vr_group *)node)->visible)
        return true;
    if (!vr_player_compose(player))
        return false;
    vr_clip clips[VR_MOST_CLIPS];
    for (size_t i = 0; i < player->transition.picture.count; i++)
        if (!emit_drawn(player, &player->transition.picture.items[i], emitter, clips))
            return false;
    return true;
}
