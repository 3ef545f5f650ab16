#include "scene/fingerprint.h"

#include "base/map.h"

/* In a large scene it would be a good part of a frame, and something is likely to move. */
enum { MOST_FINGERPRINTED_ITEMS = 4096 };

#define ADD_VALUE(hash, value) vr_hash_bytes(hash, &(value), sizeof(value))

static uint64_t add_array(uint64_t hash, const void *items, size_t count, size_t size)
{
    hash = vr_hash_number(hash, count);
    return items && count > 0 ? vr_hash_bytes(hash, items, count * size) : hash;
}

#define ADD_ARRAY(hash, array) add_array(hash, (array).items, (array).count, sizeof *(array).items)

static uint64_t add_image(uint64_t hash, const vr_image *image)
{
    return image ? vr_hash_number(vr_hash_number(hash, image->id), image->revision) : vr_hash_number(hash, 0);
}

static uint64_t add_background(uint64_t hash, const vr_background *sky)
{
    hash = ADD_VALUE(hash, sky->transparency);
    hash = add_array(hash, sky->sky_colors, sky->sky_count, sizeof(vr_vec3));
    hash = add_array(hash, sky->ground_colors, sky->ground_count, sizeof(vr_vec3));
    hash = add_array(hash, sky->sky_angles, vr_max_size(sky->sky_count, 1) - 1, sizeof(float));
    hash = add_array(hash, sky->ground_angles, vr_max_size(sky->ground_count, 1) - 1, sizeof(float));
    for (size_t side = 0; side < VR_COUNT_OF(sky->panorama); side++)
        hash = add_image(hash, sky->panorama[side]);
    return hash;
}

/* Whether it points to more than one image: to what can change while its own bytes stay. */
static bool has_outer_parts(const vr_appearance *appearance)
{
    return appearance->maps || appearance->back || appearance->combiners || appearance->texture_matrices ||
           appearance->fill || appearance->point_scaling || appearance->texgen_parameters ||
           appearance->shaders || appearance->generated;
}

static bool has_projectors(const vr_light *lights, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (lights[i].projector)
            return true;
    return false;
}

static bool add_draw_list(uint64_t *total, const vr_draw_list *list)
{
    if (list->items.count > MOST_FINGERPRINTED_ITEMS ||
        has_projectors(list->global_lights.items, list->global_lights.count) ||
        has_projectors(list->scoped_lights.items, list->scoped_lights.count))
        return false;
    uint64_t hash = ADD_ARRAY(*total, list->appearances);
    for (size_t i = 0; i < list->appearances.count; i++) {
        if (has_outer_parts(&list->appearances.items[i]))
            return false;
        hash = add_image(hash, list->appearances.items[i].texture.image);
    }
    for (size_t i = 0; i < list->items.count; i++) {
        const vr_draw_item *item = &list->items.items[i];
        hash = vr_hash_bytes(hash, item, offsetof(vr_draw_item, is_vob) + sizeof item->is_vob);
        hash = vr_hash_number(vr_hash_number(hash, item->mesh->id), item->mesh->revision);
    }
    for (size_t i = 0; i < list->surroundings.count; i++) {
        const vr_surroundings *around = &list->surroundings.items[i];
        hash = vr_hash_bytes(hash, around, offsetof(vr_surroundings, fog.exponential) + sizeof(bool));
    }
    hash = ADD_ARRAY(ADD_ARRAY(hash, list->global_lights), list->scoped_lights);
    *total = ADD_ARRAY(ADD_ARRAY(hash, list->planes), list->groups);
    return true;
}

/* A pass's slice, shadow and scissor box follow from its list and its camera. */
uint64_t vr_frame_fingerprint(const vr_frame *frame)
{
    uint64_t hash = ADD_VALUE(0, frame->output);
    const vr_draw_list *added = NULL;
    for (size_t i = 0; i < frame->passes.count; i++) {
        const vr_pass *pass = &frame->passes.items[i];
        const vr_draw_list *list = pass->list ? pass->list : frame->list;
        if (list != added && !add_draw_list(&hash, list))
            return 0;
        added = list;
        hash = ADD_VALUE(ADD_VALUE(hash, pass->camera.projection), pass->camera.from_world);
        hash = vr_hash_number(vr_hash_number(hash, pass->camera.width), pass->camera.height);
        hash = ADD_VALUE(ADD_VALUE(hash, pass->viewport), pass->items);
        hash = pass->background ? add_background(hash, pass->background) : hash;
    }
    return hash | 1;
}
