#include "draw/cpu/plain_frames.h"

#include "draw/queue/render_queue.h"
#include "scene/line_types.h"

enum { MOST_RASTER_PASSES = 1024 };

static bool is_one_color(const vr_background *background)
{
    for (size_t side = 0; side < VR_COUNT_OF(background->panorama); side++)
        if (background->panorama[side])
            return false;
    return background->sky_count <= 1 && background->ground_count <= 1;
}

static bool are_plain_lights(const vr_light *lights, size_t count, bool is_lit)
{
    for (size_t i = 0; i < count; i++)
        if (lights[i].projector ||
            (is_lit && (lights[i].kind != VR_DIRECTIONAL_LIGHT || lights[i].shadow > 0)))
            return false;
    return true;
}

static bool is_plain_place(const vr_draw_list *list, const vr_surroundings *around, bool is_lit)
{
    return !(around->fog.range > 0) && around->planes.count <= VR_MOST_RASTER_PLANES &&
           around->lights.count + list->global_lights.count <= VR_MOST_RASTER_LIGHTS &&
           are_plain_lights(list->global_lights.items, list->global_lights.count, is_lit) &&
           (around->lights.count == 0 ||
            are_plain_lights(&list->scoped_lights.items[around->lights.first], around->lights.count, is_lit));
}

static bool is_plain_appearance(const vr_appearance *appearance, const vr_mesh *mesh)
{
    if (appearance->texture.image || appearance->maps || appearance->back || appearance->combiners ||
        appearance->fill || appearance->shaders || mesh->primitive == VR_POINTS)
        return false;
    if (mesh->primitive == VR_LINES)
        return !appearance->dashes && !vr_decorates_lines(appearance) && !vr_is_lit(appearance, mesh);
    vr_vec3 specular = appearance->material.specular;
    return appearance->shading == VR_UNLIT ||
           (appearance->shading == VR_PHONG && !(specular.x > 0 || specular.y > 0 || specular.z > 0));
}

static bool is_plain_list(const vr_draw_list *list)
{
    const vr_draw_item *last = NULL;
    bool was_lit = false;
    for (size_t i = 0; i < list->items.count; i++) {
        const vr_draw_item *item = &list->items.items[i];
        const vr_appearance *appearance = &list->appearances.items[item->appearance];
        const vr_mesh *mesh = item->mesh;
        bool is_lit = vr_is_lit(appearance, mesh), is_new = !last || is_lit != was_lit;
        if (!is_plain_appearance(appearance, mesh) ||
            ((is_new || item->surroundings != last->surroundings) &&
             !is_plain_place(list, &list->surroundings.items[item->surroundings], is_lit)) ||
            ((is_new || mesh != last->mesh) && !(vr_mesh_is_flat_in(mesh, VR_ATTRIBUTE_COLOR) &&
                                                 (!is_lit || vr_mesh_is_flat_in(mesh, VR_ATTRIBUTE_NORMAL)))))
            return false;
        last = item;
        was_lit = is_lit;
    }
    return true;
}

static bool is_plain_target(vr_pass_target target, vr_pass_target output)
{
    return target.width == output.width && target.height == output.height && target.samples == output.samples;
}

bool vr_frame_is_plain(const vr_frame *frame)
{
    vr_pass_target output = frame->output;
    if (output.width > VR_MOST_RASTER_SIDE || output.height > VR_MOST_RASTER_SIDE ||
        (output.samples != 1 && output.samples != 4) || frame->passes.count > MOST_RASTER_PASSES)
        return false;
    const vr_draw_list *checked = NULL;
    for (size_t i = 0; i < frame->passes.count; i++) {
        const vr_pass *pass = &frame->passes.items[i];
        const vr_draw_list *list = pass->list ? pass->list : frame->list;
        if (pass->shadow.light || pass->cube_map.image || !is_plain_target(pass->target, output) ||
            (pass->background && !is_one_color(pass->background)) ||
            (list != checked && !is_plain_list(list)))
            return false;
        checked = list;
    }
    return true;
}
