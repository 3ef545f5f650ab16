/* Transitions between vob scenes that a program has built. */
#include "api/vob.h"
#include "vob/transition.h"

#include <string.h>

struct vr_vob_transition {
    vr_transition inner;
    vr_vob_facade *scenes[2];
    vr_vob_facade *spare; /* a frozen source that has served, for the next interruption */
    vr_vob_clock clock;
};

/* What a painter is given comes first. */
typedef struct mapped_drawing {
    vr_vob_drawing drawing;
    vr_spacemap map;
} mapped_drawing;

vr_vob_options vr_vob_default_options(void)
{
    return (vr_vob_options){.enter_at = 0.8f, .exit_at = 0.2f, .fade = true};
}

static vr_vob_facade *retain(vr_vob_scene *scene)
{
    vr_facade_of(scene)->refs++;
    return vr_facade_of(scene);
}

static bool finish_scene(vr_vob_facade *facade)
{
    if (!facade->is_finished)
        facade->is_finished =
            vr_matcher_finish(&facade->scene.matcher) && vr_vob_scene_finish(&facade->scene);
    return facade->is_finished;
}

static bool update_transition(vr_vob_transition *self)
{
    vr_vob_facade *const *scenes = self->scenes;
    return finish_scene(scenes[VR_SOURCE]) && finish_scene(scenes[VR_DESTINATION]) &&
           vr_transition_seek(&self->inner, &scenes[VR_SOURCE]->scene, &scenes[VR_DESTINATION]->scene,
                              &self->clock);
}

vr_status vr_vob_transition_create(vr_vob_scene *source, vr_vob_scene *destination,
                                   const vr_vob_options *options, vr_vob_transition **transition)
{
    static const vr_easing_kind easings[] = {[VR_VOB_LINEAR] = VR_EASING_LINEAR,
                                             [VR_VOB_EASE] = VR_EASING_EASE,
                                             [VR_VOB_SPRING] = VR_EASING_SPRING};
    vr_vob_options chosen = options ? *options : vr_vob_default_options();
    if (transition)
        *transition = NULL;
    if (!source || !destination || !transition || (size_t)chosen.easing >= VR_COUNT_OF(easings) ||
        !isfinite(chosen.enter_at + chosen.exit_at + chosen.stagger + chosen.arc))
        return VR_BAD_CALL;
    vr_vob_transition *self = calloc(1, sizeof *self);
    if (!self)
        return VR_NO_MEMORY;
    self->scenes[VR_SOURCE] = retain(source);
    self->scenes[VR_DESTINATION] = retain(destination);
    self->clock = (vr_vob_clock){0,
                                 chosen.stagger,
                                 chosen.arc,
                                 chosen.enter_at,
                                 chosen.exit_at,
                                 {.kind = easings[chosen.easing]},
                                 chosen.fade};
    *transition = self;
    return VR_OK;
}

static void release_scene(vr_vob_facade *facade)
{
    if (facade)
        vr_vob_scene_free(&facade->scene);
}

void vr_vob_transition_free(vr_vob_transition *transition)
{
    if (!transition)
        return;
    vr_transition_free(&transition->inner);
    release_scene(transition->scenes[VR_SOURCE]);
    release_scene(transition->scenes[VR_DESTINATION]);
    release_scene(transition->spare);
    free(transition);
}

vr_status vr_vob_transition_seek(vr_vob_transition *transition, float fraction)
{
    if (!transition || isnan(fraction))
        return VR_BAD_CALL;
    transition->clock.t = vr_clamp(fraction, 0, 1);
    return update_transition(transition) ? VR_OK : VR_NO_MEMORY;
}

static void *user_vob_of(const vr_vob_transition *self, const vr_drawn *drawn)
{
    return self->scenes[drawn->side]->vobs.items[drawn->vobs[drawn->side]];
}

static vr_likeness compare_pointers(uint32_t source, uint32_t destination, void *user)
{
    const vr_vob_transition *self = user;
    return self->scenes[VR_SOURCE]->vobs.items[source] ==
                   self->scenes[VR_DESTINATION]->vobs.items[destination]
               ? VR_SAME
               : VR_UNLIKE;
}

static bool compose(vr_vob_transition *self)
{
    return update_transition(self) && vr_transition_compose(&self->inner, compare_pointers, self);
}

vr_status vr_vob_transition_interrupt(vr_vob_transition *transition, vr_vob_scene *destination)
{
    if (!transition || !destination)
        return VR_BAD_CALL;
    if (!transition->spare)
        transition->spare = vr_facade_of(vr_vob_scene_create());
    vr_vob_facade *frozen = transition->spare;
    vr_transition *inner = &transition->inner;
    if (!frozen || !compose(transition) ||
        !vr_transition_freeze(inner, &(vr_freezing){.pace = 1}, &frozen->scene) ||
        !VR_RESIZE(frozen->vobs, inner->picture.count))
        return VR_NO_MEMORY;
    for (size_t i = 0; i < inner->picture.count; i++)
        frozen->vobs.items[i] = user_vob_of(transition, &inner->picture.items[i]);
    frozen->is_finished = true;

    vr_vob_facade *before[] = {transition->scenes[VR_SOURCE], transition->scenes[VR_DESTINATION]};
    transition->scenes[VR_SOURCE] = frozen;
    transition->scenes[VR_DESTINATION] = retain(destination);
    transition->spare = before[VR_SOURCE]->scene.is_frozen ? before[VR_SOURCE] : NULL;
    if (!transition->spare)
        release_scene(before[VR_SOURCE]);
    release_scene(before[VR_DESTINATION]);
    inner->is_matched = false;
    transition->clock.t = 0;
    return VR_OK;
}

static void write_matrix(const vr_spacemap *map, float matrix[16])
{
    vr_affine tangent = vr_spacemap_tangent(map);
    memcpy(matrix, vr_affine_mat4(&tangent).m, sizeof(vr_mat4));
}

static void write_point(const vr_spacemap *map, const float local[3], float point[3])
{
    vr_quad drawn = vr_spacemap_apply(map, local ? (vr_quad){local[0], local[1], local[2], 0} : (vr_quad){0});
    memcpy(point, &drawn, sizeof(vr_vec3));
}

vr_status vr_vob_transition_describe(vr_vob_transition *transition, vr_keys path, const float local[3],
                                     vr_system_info *info)
{
    if (!transition || !info || !vr_keys_are_given(path))
        return VR_BAD_CALL;
    if (!update_transition(transition))
        return VR_NO_MEMORY;
    const vr_transition *inner = &transition->inner;
    uint32_t slot = vr_transition_find(inner, path.items, path.count);
    if (slot == VR_NONE)
        return VR_NOT_FOUND;
    vr_spacemap map = vr_vob_plan_map(&inner->plan, slot);
    *info = (vr_system_info){.kind = vr_match_kind_of(vr_transition_pair_kind(inner, slot)),
                             .opacity = vr_transition_opacity(inner, slot),
                             .is_placed = vr_spacemap_is_finite(&map)};
    if (info->is_placed) {
        write_point(&map, local, info->point);
        write_matrix(&map, info->matrix);
    }
    return VR_OK;
}

static vr_vob_box box_of(const vr_vob_plan *plan, uint32_t slot)
{
    vr_quad size = vr_vob_plan_size(plan, slot);
    vr_vob_box box = {.size = {vr_max(0, size[0]), vr_max(0, size[1])}};
    vr_spacemap map = vr_vob_plan_map(plan, slot);
    write_matrix(&map, box.matrix);
    return box;
}

vr_status vr_vob_transition_draw(vr_vob_transition *transition, vr_vob_painter *paint, void *user)
{
    if (!transition || !paint)
        return VR_BAD_CALL;
    if (!compose(transition))
        return VR_NO_MEMORY;
    const vr_transition *inner = &transition->inner;
    for (size_t i = 0; i < inner->picture.count; i++) {
        const vr_drawn *drawn = &inner->picture.items[i];
        uint32_t boxes[VR_MOST_CLIPS];
        vr_vob_box clips[VR_MOST_CLIPS];
        uint32_t system = inner->plan.scenes[drawn->side]->map.items[drawn->vobs[drawn->side]].system;
        size_t clip_count = vr_transition_clips(inner, drawn->side, system, boxes);
        for (size_t clip = 0; clip < clip_count; clip++)
            clips[clip] = box_of(&inner->plan, boxes[clip]);
        vr_spacemap map = vr_vob_plan_map(&inner->plan, drawn->slot);
        mapped_drawing mapped = {{user_vob_of(transition, drawn), box_of(&inner->plan, drawn->slot),
                                  vr_drawn_opacity(drawn), map.distortion != NULL, clips, clip_count},
                                 map};
        paint(&mapped.drawing, user);
    }
    return VR_OK;
}

void vr_vob_drawing_point(const vr_vob_drawing *drawing, const float local[3], float point[3])
{
    if (drawing && point)
        write_point(&((const mapped_drawing *)drawing)->map, local, point);
}
