/* Bakes one animator: from its scenes to the standard nodes that replace it. */
#include "nodes/vob/bake/clip.h"

#include <string.h>

vr_node *vr_bake_clip_transform(vr_bake_clip *clip, uint32_t index)
{
    vr_baker *baker = clip->timeline.baker;
    vr_transform_track *track = &clip->tracks.items[index];
    if (track->transform)
        return track->transform;
    track->transform = vr_bake_make(baker, "Transform");
    if (!track->path || !*track->path)
        return track->transform;

    const char *animator = clip->animator->node->name;
    vr_buffer name = {0};
    vr_buffer_add(&name, animator ? animator : "Vob");
    static const char separators[] = " \t\r\n\"#',.[\\]{}<>&:/";
    for (const char *at = track->path; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
        vr_buffer_add(&name, "_");
        vr_buffer_add_bytes(&name, at, strcspn(at, separators));
    }
    if (vr_bake_check(baker, !name.failed))
        vr_bake_name(baker, track->transform, vr_buffer_chars(&name));
    vr_buffer_free(&name);
    return track->transform;
}

static void free_clip(vr_bake_clip *clip)
{
    for (size_t i = 0; i < clip->scenes.count; i++) {
        vr_bake_clip_scene *scene = &clip->scenes.items[i];
        for (size_t k = 0; k < scene->shape_tracks.count; k++) {
            for (size_t span = 0; span < scene->shape_tracks.items[k].spans.count; span++)
                VR_FREE(scene->shape_tracks.items[k].spans.items[span].visibility);
            VR_FREE(scene->shape_tracks.items[k].spans);
            VR_FREE(scene->shape_tracks.items[k].visibility);
            vr_keyframes_free(&scene->shape_tracks.items[k].lift);
            for (size_t field = 0; field < VR_MATERIAL_FIELDS; field++)
                vr_keyframes_free(&scene->shape_tracks.items[k].material[field]);
        }
        VR_FREE(scene->shape_tracks);
        VR_FREE(scene->tracks);
        VR_FREE(scene->leading);
    }
    for (size_t i = 0; i < clip->tracks.count; i++)
        vr_pose_keyframes_free(&clip->tracks.items[i].motion);
    VR_FREE(clip->scenes);
    VR_FREE(clip->tracks);
    VR_FREE(clip->segments);
    vr_map_free(&clip->lifted);
    vr_map_free(&clip->geometries);
    vr_map_free(&clip->timeline.interpolators);
}

vr_node *vr_bake_animator(vr_baker *baker, vr_node *node)
{
    bool *morphs = vr_node_value_named(node, "morph");
    if (morphs && *morphs) {
        vr_node_warn(node, "morph is not baked, so standard shapes that differ cross-fade; figures do morph");
        *morphs = false;
    }
    vr_bake_clip clip = {.timeline.baker = baker, .animator = vr_animator_catch_up(node)};
    if (!clip.animator) {
        baker->failed = true;
        return NULL;
    }
    vr_bake_clip_plan(&clip);
    vr_bake_clip_cut(&clip);
    vr_bake_clip_sample(&clip);
    vr_node *group = vr_bake_clip_build(&clip);
    vr_bake_set(group, "visible", vr_node_value_named(node, "visible"));
    vr_bake_replace(baker, node, group, " visible ");
    free_clip(&clip);
    return group;
}
