/* Queries on the transition that an animator shows now. */
#include "nodes/vob/explain/inspect.h"

#include "figure/number.h"
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/explain/key_paths.h"
#include "scene/scene.h"

const char *vr_pair_kind_name(vr_pair_kind pair_kind)
{
    static const char *const names[] = {[VR_PAIR_KIND_PARAMETERWISE] = "parameterwise",
                                        [VR_PAIR_KIND_POINTWISE] = "pointwise",
                                        [VR_PAIR_KIND_ENTERING] = "entering",
                                        [VR_PAIR_KIND_LEAVING] = "leaving"};
    return names[pair_kind];
}

vr_node *vr_as_animator(const vr_node *node)
{
    vr_node *animator = vr_node_as(node, vr_type_VobSwitch());
    return animator ? animator : vr_node_as(node, vr_type_VobSceneInterpolator());
}

bool vr_animator_goes_anywhere(const vr_node *animator)
{
    return animator->type == vr_type_VobSwitch();
}

size_t vr_animator_scene_count(const vr_node *animator)
{
    return VR_NODE_CAST(vr_animator_node, animator)->children.count;
}

bool vr_animator_can_go(const vr_node *animator, size_t from, size_t to)
{
    return animator->type == vr_type_VobSwitch() ? from != to : from + 1 == to;
}

static vr_system_state system_state(const vr_transition *transition, uint32_t slot, vr_vec3 local)
{
    vr_spacemap map = vr_vob_plan_map(&transition->plan, slot);
    vr_system_state state = {.pair_kind = vr_transition_pair_kind(transition, slot),
                             .opacity = vr_transition_opacity(transition, slot),
                             .is_placed = vr_spacemap_is_finite(&map),
                             .is_warped = map.distortion != NULL};
    if (state.is_placed) {
        vr_affine tangent = vr_spacemap_tangent(&map);
        state.matrix = vr_affine_mat4(&tangent);
        state.point = vr_quad_vec3(vr_spacemap_apply(&map, vr_quad_of(local)));
    }
    return state;
}

bool vr_animator_query(vr_node *animator, vr_key_path path, vr_vec3 local, vr_system_state *state)
{
    const vr_animator *self = vr_animator_catch_up(animator);
    uint32_t slot = self ? vr_transition_find(&self->transition, path.keys, path.count) : VR_NONE;
    if (slot != VR_NONE)
        *state = system_state(&self->transition, slot, local);
    return slot != VR_NONE;
}

bool vr_animator_bounds(vr_node *animator, vr_key_path path, vr_box *box)
{
    vr_animator *self = vr_animator_catch_up(animator);
    uint32_t slot = self ? vr_transition_find(&self->transition, path.keys, path.count) : VR_NONE;
    if (slot == VR_NONE)
        return false;
    self->only_slot = slot;
    vr_scene_painted_box(animator->graph->scene, animator, box);
    self->only_slot = 0;
    return true;
}

/* Of the numbers that are drawn in the slot, the strongest counts. */
static bool read_number(vr_animator *self, uint32_t slot, vr_buffer *text)
{
    float strongest = 0;
    for (size_t i = 0; i < self->transition.picture.count; i++) {
        const vr_drawn *drawn = &self->transition.picture.items[i];
        vr_vob_style style;
        if (drawn->slot != slot || drawn->weight.length < strongest ||
            !vr_animator_style(self, drawn, &style))
            continue;
        if (style.mark.form && style.mark.form->counter) {
            strongest = drawn->weight.length;
            vr_buffer_clear(text);
            vr_buffer_add(text, vr_counter_text(style.mark.form->counter));
        }
        vr_form_release(style.mark.form);
    }
    return strongest > 0;
}

/* NULL unless the slot is a figure of that side's view. */
static const vr_figure *figure_in_slot(const vr_animator *self, vr_end side, uint32_t slot)
{
    const vr_vob_view *view = vr_animator_view(self, side);
    uint32_t system = self->transition.plan.steps.items[slot].systems[side];
    for (size_t i = 0; view && i < view->figures.count; i++) {
        const vr_node_use *use = &view->stage->content.items[view->figures.items[i].use];
        if (use->frame == system && !use->node->type->role->shape)
            return view->figures.items[i].figure;
    }
    return NULL;
}

bool vr_animator_text(vr_node *animator, vr_key_path path, vr_buffer *text)
{
    vr_animator *self = vr_animator_catch_up(animator);
    uint32_t slot = self ? vr_transition_find(&self->transition, path.keys, path.count) : VR_NONE;
    if (slot == VR_NONE || !vr_animator_compose(self) || read_number(self, slot, text))
        return slot != VR_NONE;
    vr_end side = vr_vob_plan_fraction(&self->transition.plan, slot) < 0.5f ? VR_SOURCE : VR_DESTINATION;
    const vr_figure *figure = figure_in_slot(self, side, slot);
    figure = figure && figure->text.chars ? figure : figure_in_slot(self, vr_other_end(side), slot);
    if (figure && figure->text.chars)
        vr_buffer_add(text, figure->text.chars);
    return true;
}

bool vr_animator_suggest(vr_node *animator, vr_key_path path, vr_buffer *suggestion)
{
    const vr_animator *self = path.count ? vr_animator_catch_up(animator) : NULL;
    const vr_end sides[] = {VR_DESTINATION, VR_SOURCE};
    for (size_t i = 0; self && i < VR_COUNT_OF(sides); i++) {
        const vr_matcher *matcher = &self->transition.plan.scenes[sides[i]]->matcher;
        uint32_t guess = vr_guess_system(matcher, path.keys[path.count - 1]);
        if (guess != VR_NONE) {
            vr_key_path_print_of(suggestion, matcher, guess);
            return true;
        }
    }
    return false;
}

typedef struct sighting {
    vr_system_track track;
    vr_end side;
    uint32_t system, slot;
} sighting;

typedef VR_ARRAY(sighting) sightings;

static bool choose_sightings(const vr_transition *transition, vr_end side, size_t most, sightings *all)
{
    const vr_vob_plan *plan = &transition->plan;
    const vr_vob_scene *scene = plan->scenes[side];
    for (uint32_t i = 1; i < vr_vob_scene_size(scene) && all->count < most; i++) {
        uint32_t slot = plan->slots[side].items[i];
        if (vr_vob_plan_side(plan, slot) != side || !*vr_matcher_key(&scene->matcher, i) ||
            scene->coorder.systems.items[i].type == VR_SYSTEM_IDENTITY)
            continue;
        sighting seen = {{.state = system_state(transition, slot, (vr_vec3){0, 0, 0})}, side, i, slot};
        if (seen.track.state.is_placed && !VR_PUSH(*all, seen))
            return false;
    }
    return true;
}

static bool trace_trails(vr_vob_plan *plan, sightings *all)
{
    vr_vob_clock now = plan->clock;
    vr_vob_clock clock = now;
    for (int step = 0; step < VR_TRAIL_POINTS; step++) {
        clock.t = (float)step / (VR_TRAIL_POINTS - 1);
        if (!vr_vob_plan_evaluate(plan, &clock))
            return false;
        for (size_t i = 0; i < all->count; i++) {
            vr_system_track *track = &all->items[i].track;
            vr_spacemap map = vr_vob_plan_map(plan, all->items[i].slot);
            track->trail[step] = vr_spacemap_is_finite(&map)
                                     ? vr_quad_vec3(vr_spacemap_apply(&map, (vr_quad){0, 0, 0, 0}))
                                     : track->state.point;
        }
    }
    return vr_vob_plan_evaluate(plan, &now);
}

bool vr_animator_visit_trails(vr_node *animator, size_t most, vr_track_visitor *visit, void *user)
{
    vr_animator *self = vr_animator_catch_up(animator);
    if (!self)
        return false;
    vr_transition *transition = &self->transition;
    sightings all = {0};
    vr_key_list keys = {0};
    bool ok = choose_sightings(transition, VR_DESTINATION, most, &all) &&
              choose_sightings(transition, VR_SOURCE, most, &all) && trace_trails(&transition->plan, &all);
    for (size_t i = 0; ok && i < all.count; i++) {
        sighting *seen = &all.items[i];
        ok = vr_key_path_list(&transition->plan.scenes[seen->side]->matcher, seen->system, &keys);
        seen->track.path = (vr_key_path){keys.items, keys.count};
        if (ok)
            visit(&seen->track, user);
    }
    VR_FREE(all);
    VR_FREE(keys);
    return ok || vr_out_of_memory(animator->graph->log);
}
