#include "vob/scene.h"

#include "vob/measure.h"

bool vr_vob_scene_reset(vr_vob_scene *scene)
{
    vr_coorder_clear(&scene->coorder);
    vr_matcher_clear(&scene->matcher);
    vr_arena_reset(&scene->distortions);
    scene->map.count = scene->presences.count = scene->clippers.count = scene->clipper_of.count = 0;
    scene->is_frozen = scene->has_connections = false;
    scene->loose_parts.count = scene->timings.count = scene->opacities.count = scene->borders.count = 0;
    return vr_vob_scene_add(scene, VR_SYSTEM_IDENTITY, 0);
}

bool vr_vob_scene_make_empty(vr_vob_scene *scene)
{
    return vr_vob_scene_reset(scene) && vr_matcher_finish(&scene->matcher) && vr_vob_scene_finish(scene);
}

bool vr_vob_scene_add(vr_vob_scene *scene, vr_system_type type, uint32_t parent)
{
    if (!vr_matcher_add(&scene->matcher))
        return false;
    if (!vr_coorder_add(&scene->coorder, type, parent)) {
        scene->matcher.identities.count--;
        return false;
    }
    if (type == VR_SYSTEM_CONNECTION) {
        VR_LAST(scene->matcher.identities).key_state = VR_BY_ENDS;
        scene->has_connections = true;
    }
    return true;
}

bool vr_vob_scene_put(vr_vob_scene *scene, uint32_t system)
{
    scene->is_indexed = false;
    return VR_PUSH(scene->map, (vr_vob){system, 0, VR_WHOLE_INTERVAL});
}

bool vr_vob_scene_finish(vr_vob_scene *scene)
{
    scene->generation++;
    scene->is_planned = scene->is_indexed = false;
    return vr_coorder_finish(&scene->coorder);
}

static bool find_owners_and_clippers(vr_vob_scene *scene)
{
    uint32_t count = vr_vob_scene_size(scene);
    if (!VR_RESIZE(scene->owners, count) || !VR_RESIZE(scene->clipper_of, count))
        return false;
    const vr_system *systems = scene->coorder.systems.items;
    uint32_t *clipper_of = scene->clipper_of.items;
    scene->clippers.count = 0;
    clipper_of[0] = VR_NONE;
    for (uint32_t position = 0; position < count; position++) {
        uint32_t i = vr_coorder_nth(&scene->coorder, position);
        uint32_t parent = systems[i].parent;
        bool is_keyless = scene->matcher.identities.items[i].key_state == VR_KEYLESS;
        scene->owners.items[i] = is_keyless ? scene->owners.items[parent] : i;
        clipper_of[i] = clipper_of[vr_vob_scene_outer(scene, i)];
        if (!systems[i].clips)
            continue;
        if (!VR_PUSH(scene->clippers, (vr_clipper){i, clipper_of[i]}))
            return false;
        clipper_of[i] = (uint32_t)scene->clippers.count - 1;
    }
    if (scene->clippers.count == 0)
        scene->clipper_of.count = 0;
    return true;
}

static bool number_vobs(vr_vob_scene *scene)
{
    size_t count = vr_vob_scene_size(scene);
    if (!VR_RESIZE(scene->first_owned, count + 1) || !VR_RESIZE(scene->owned, scene->map.count))
        return false;
    const uint32_t *owners = scene->owners.items;
    uint32_t *first = memset(scene->first_owned.items, 0, (count + 1) * sizeof *first);
    for (size_t i = 0; i < scene->map.count; i++)
        scene->map.items[i].ordinal = first[owners[scene->map.items[i].system] + 1]++;
    for (size_t i = 0; i < count; i++)
        first[i + 1] += first[i];
    for (uint32_t i = 0; i < scene->map.count; i++)
        scene->owned.items[first[owners[scene->map.items[i].system]] + scene->map.items[i].ordinal] = i;
    return true;
}

bool vr_vob_scene_index(vr_vob_scene *scene)
{
    if (!scene->is_indexed && !scene->is_frozen)
        scene->is_indexed = find_owners_and_clippers(scene) && number_vobs(scene);
    return scene->is_indexed || scene->is_frozen;
}

bool vr_vob_scene_evaluate(vr_vob_scene *scene)
{
    if (scene->is_frozen) {
        scene->is_planned = scene->is_planned || vr_measure_other_maps(scene);
        return scene->is_planned;
    }
    if (!scene->is_planned)
        scene->is_planned = vr_vob_plan_single(&scene->alone, scene);
    return scene->is_planned && vr_vob_plan_evaluate(&scene->alone, &(vr_vob_clock){.t = 1});
}

void vr_vob_scene_dispose(vr_vob_scene *scene)
{
    vr_coorder_free(&scene->coorder);
    vr_matcher_free(&scene->matcher);
    vr_vob_plan_free(&scene->alone);
    vr_arena_free(&scene->distortions);
    VR_FREE(scene->map);
    VR_FREE(scene->loose_parts);
    VR_FREE(scene->timings);
    VR_FREE(scene->opacities);
    VR_FREE(scene->borders);
    VR_FREE(scene->owners);
    VR_FREE(scene->owned);
    VR_FREE(scene->first_owned);
    VR_FREE(scene->clippers);
    VR_FREE(scene->clipper_of);
    VR_FREE(scene->presences);
    VR_FREE(scene->maps);
    VR_FREE(scene->rates);
}
