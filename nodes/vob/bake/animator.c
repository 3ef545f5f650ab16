/* A player, from its scenes to the standard nodes that stand for it. */
#include "nodes/vob/bake/clip.h"

#include <string.h>

vr_node *vr_reel_transform(vr_reel *reel, uint32_t index)
{
    vr_baker *baker = reel->timeline.baker;
    vr_mover *mover = &reel->movers.items[index];
    if (mover->transform)
        return mover->transform;
    mover->transform = vr_bake_make(baker, "Transform");
    if (!mover->path || !*mover->path)
        return mover->transform;

    const char *player = reel->player->node->name;
    vr_text name = {0};
    vr_text_add(&name, player ? player : "Vob");
    static const char separators[] = " \t\r\n\"#',.[\\]{}<>&:/";
    for (const char *at = mover->path; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
        vr_text_add(&name, "_");
        vr_text_add_bytes(&name, at, strcspn(at, separators));
    }
    if (vr_bake_check(baker, !name.failed))
        vr_bake_name(baker, mover->transform, vr_text_chars(&name));
    vr_text_free(&name);
    return mover->transform;
}

static void free_reel(vr_reel *reel)
{
    for (size_t i = 0; i < reel->scenes.count; i++) {
        vr_reel_scene *scene = &reel->scenes.items[i];
        for (size_t k = 0; k < scene->props.count; k++) {
            VR_FREE(scene->props.items[k].showing);
            for (size_t field = 0; field < VR_MATERIAL_FIELDS; field++)
                vr_curve_free(&scene->props.items[k].material[field]);
        }
        VR_FREE(scene->props);
        VR_FREE(scene->movers);
        VR_FREE(scene->leading);
    }
    for (size_t i = 0; i < reel->movers.count; i++)
        vr_motion_free(&reel->movers.items[i].motion);
    VR_FREE(reel->scenes);
    VR_FREE(reel->movers);
    VR_FREE(reel->legs);
    vr_map_free(&reel->timeline.interpolators);
}

vr_node *vr_bake_player(vr_baker *baker, vr_node *node)
{
    vr_reel reel = {.timeline.baker = baker, .player = vr_player_catch_up(node), .easing = VR_EASING_LINEAR};
    if (!reel.player) {
        baker->failed = true;
        return NULL;
    }
    vr_reel_plan(&reel);
    vr_reel_cut(&reel);
    vr_reel_sample(&reel);
    vr_node *group = vr_reel_build(&reel);
    vr_bake_set(group, "visible", vr_bake_field(node, "visible"));
    vr_bake_stand_in(baker, node, group, " visible ");
    free_reel(&reel);
    return group;
}
