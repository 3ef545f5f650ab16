/* Decides which frames of an animator's scenes become pieces, and which pieces share a Transform. */
#include "nodes/vob/bake/clip.h"
#include "nodes/vob/explain/key_paths.h"
#include "nodes/vob/system.h"
#include "scene/scene.h"

static bool compose_at(vr_bake_clip *clip, const vr_bake_segment *segment, vr_vob_clock clock)
{
    vr_baker *baker = clip->timeline.baker;
    vr_animator *animator = clip->animator;
    animator->chosen[VR_SOURCE] = segment->scenes[VR_SOURCE];
    animator->chosen[VR_DESTINATION] = segment->scenes[VR_DESTINATION];
    baker->failed =
        baker->failed || !vr_animator_seek(animator, &clock, false) || !vr_animator_compose(animator);
    return !baker->failed;
}

bool vr_bake_clip_seek(vr_bake_clip *clip, const vr_bake_segment *segment, float t)
{
    if (clip->animator->node->type == vr_type_VobSceneInterpolator())
        t = vr_time_in_span(clip->animator->node, t);
    return compose_at(clip, segment,
                      isfinite(segment->begin) ? vr_animator_clock(clip->animator, t, clip->easing)
                                               : (vr_vob_clock){.t = 1});
}

/* Timings of their own would keep some vobs out. */
bool vr_bake_clip_list_all(vr_bake_clip *clip, const vr_bake_segment *segment, vr_end leading)
{
    clip->animator->transition.lists_all = true;
    bool ok =
        compose_at(clip, segment, (vr_vob_clock){.t = leading == VR_SOURCE ? 0.25f : 0.75f, .exit_at = 1});
    clip->animator->transition.lists_all = false;
    return ok;
}

static uint32_t add_track(vr_bake_clip *clip, const char *path)
{
    bool ok = vr_bake_check(clip->timeline.baker,
                            VR_PUSH(clip->tracks, (vr_transform_track){.path = path, .segment = VR_NONE}));
    return ok ? (uint32_t)clip->tracks.count - 1 : VR_NONE;
}

static uint32_t keyed_track(vr_bake_clip *clip, vr_map *by_path, const vr_vob_view *view, uint32_t frame)
{
    vr_baker *baker = clip->timeline.baker;
    vr_buffer text = {0};
    if (frame > 0)
        vr_key_path_print_of(&text, &view->scene.matcher, frame);
    const char *path = vr_names_intern(&baker->graph->names, vr_buffer_chars(&text), text.length);
    vr_map_slot *slot = path && !text.failed ? vr_map_add(by_path, vr_key(path)) : NULL;
    vr_buffer_free(&text);
    if (!vr_bake_check(baker, slot != NULL))
        return VR_NONE;
    if (slot->number == 0)
        slot->number = (size_t)add_track(clip, path) + 1;
    return (uint32_t)slot->number - 1;
}

static void warn_of_what_is_lost(const vr_vob_view *view)
{
    const vr_scene_node *scene = vr_vob_view_scene(view);
    if (scene && scene->autoKey && view->stage->global_nodes.count > 0)
        vr_node_warn(&scene->base, "the gliding of its viewpoints and lights is not baked");
    for (size_t i = 1; i < view->stage->frames.count; i++) {
        const vr_node *node = view->stage->frames.items[i].node;
        const bool *clips = node && node->type->role->system ? vr_node_value_named(node, "clip") : NULL;
        if (clips && *clips)
            vr_node_warn(node, "its clipping is not baked, so all that is in it shows");
        if (node && node->type->role->system && node->type->role->system->type == VR_SYSTEM_FISHEYE)
            vr_node_warn(node, "its bending is not baked: what is in it is moved and stretched as a whole");
    }
}

static void cut_scene(vr_bake_clip *clip, vr_map *by_path, vr_bake_clip_scene *scene)
{
    vr_baker *baker = clip->timeline.baker;
    vr_vob_view *view = scene->view;
    const vr_stage *stage = view->stage;
    if (!vr_vob_view_refresh(view, &clip->animator->place.eye, false))
        baker->failed = true;
    if (baker->failed ||
        !vr_bake_check(baker, vr_vob_scene_index(&view->scene) && vr_vob_scene_evaluate(&view->scene) &&
                                  VR_RESIZE(scene->tracks, vr_vob_scene_size(&view->scene)) &&
                                  VR_RESERVE(scene->shape_tracks, view->vobs.count)))
        return;
    for (uint32_t i = 0; i < stage->frames.count; i++) {
        const vr_node *node = stage->frames.items[i].node;
        if (i == 0 || view->scene.owners.items[i] == i)
            scene->tracks.items[i] = keyed_track(clip, by_path, view, i);
        else if (!node || node->type->role->system || (view->flags.items[i] & VR_COORD_FRAME_IS_FOLDED) ||
                 vr_vob_scene_is_distorted(&view->scene, i))
            scene->tracks.items[i] = add_track(clip, NULL);
        else
            scene->tracks.items[i] = VR_NONE;
    }
    for (uint32_t i = (uint32_t)stage->frames.count; i < scene->tracks.count; i++)
        scene->tracks.items[i] =
            vr_vob_view_part_kind(view, i, &(vr_part_kind){0}) ? add_track(clip, NULL) : VR_NONE;
    for (uint32_t i = 0; i < view->vobs.count; i++) {
        const vr_node *node = vr_vob_view_use(view, i)->node;
        vr_shape_track *shape_track = &scene->shape_tracks.items[scene->shape_tracks.count++];
        *shape_track = (vr_shape_track){.first_track = VR_NONE};
        if (vr_is_connection(node)) {
            shape_track->first_track = add_track(clip, NULL);
            add_track(clip, NULL);
        } else if (view->vobs.items[i].mark && view->vobs.items[i].mark->form->image) {
            vr_node_warn(node, "its images, gradients and colour emoji are not baked; use plain fills");
        }
    }
    for (size_t i = 0; i < view->connections.count; i++)
        clip->has_curves |= !vr_arrow_is_plain(&view->connections.items[i].arrow);
    warn_of_what_is_lost(view);
}

/* A VobMatch can send two systems with one path different ways. */
static void find_splits(vr_bake_clip *clip, uint32_t index)
{
    const vr_bake_segment *segment = &clip->segments.items[index];
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_bake_clip_scene *scene = vr_bake_clip_side(clip, segment, side);
        for (size_t i = 0; scene && i < scene->tracks.count; i++) {
            if (scene->tracks.items[i] == VR_NONE)
                continue;
            vr_transform_track *track = &clip->tracks.items[scene->tracks.items[i]];
            uint32_t slot = clip->animator->transition.plan.slots[side].items[i];
            track->is_split |= track->segment == index && track->slot != slot;
            track->segment = index;
            track->slot = slot;
        }
    }
}

void vr_bake_clip_cut(vr_bake_clip *clip)
{
    vr_baker *baker = clip->timeline.baker;
    vr_map by_path = {0};
    for (size_t i = 0; !baker->failed && i < clip->animator->views.count; i++)
        if (vr_bake_check(
                baker, VR_PUSH(clip->scenes, (vr_bake_clip_scene){.view = clip->animator->views.items[i]})))
            cut_scene(clip, &by_path, &VR_LAST(clip->scenes));
    vr_map_free(&by_path);
    for (uint32_t i = 0; i < clip->segments.count && vr_bake_clip_seek(clip, &clip->segments.items[i], 0);
         i++)
        find_splits(clip, i);
    for (size_t s = 0; !baker->failed && s < clip->scenes.count; s++) {
        for (size_t i = 0; i < clip->scenes.items[s].tracks.count; i++) {
            uint32_t *track = &clip->scenes.items[s].tracks.items[i];
            if (*track != VR_NONE && clip->tracks.items[*track].is_split)
                *track = add_track(clip, clip->tracks.items[*track].path);
        }
    }
}
