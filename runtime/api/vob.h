/* What lies behind a public vr_vob_scene. */
#pragma once

#include "api/vobroute.h"
#include "base/map.h"
#include "vob/scene.h"

typedef VR_ARRAY(void *) vr_vob_list;

typedef struct vr_vob_facade {
    vr_vob_scene scene; /* the handle points here */
    vr_vob_list vobs;   /* one for each entry of the map */
    vr_map paths;       /* hashes of the key paths that are taken */
    size_t refs;
    bool is_finished;
    const char *error;
} vr_vob_facade;

static inline vr_vob_facade *vr_facade_of(vr_vob_scene *scene)
{
    return (vr_vob_facade *)scene;
}

static inline vr_match_kind vr_match_kind_of(vr_pair_kind pair_kind)
{
    static const vr_match_kind kinds[] = {[VR_PAIR_KIND_PARAMETERWISE] = VR_MATCH_PARAMETERWISE,
                                          [VR_PAIR_KIND_POINTWISE] = VR_MATCH_POINTWISE,
                                          [VR_PAIR_KIND_ENTERING] = VR_MATCH_ENTERING,
                                          [VR_PAIR_KIND_LEAVING] = VR_MATCH_LEAVING};
    return kinds[pair_kind];
}

/* False if the list or a key in it is NULL. */
static inline bool vr_keys_are_given(vr_keys keys)
{
    for (size_t i = 0; i < keys.count; i++)
        if (!keys.items || !keys.items[i])
            return false;
    return true;
}
