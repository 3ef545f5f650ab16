/* Makes the draw list: the items, and the world's lights, fog and background. */
#include "scene/list/builder.h"
#include "scene/list/mesh_cache.h"
#include "scene/viewer/viewer.h"

vr_list_builder *vr_list_builder_create(const vr_layer *layer)
{
    vr_list_builder *builder = calloc(1, sizeof *builder);
    if (builder) {
        builder->scene = layer->scene;
        builder->layer = layer;
    }
    return builder;
}

void vr_list_builder_free(vr_list_builder *builder)
{
    if (!builder)
        return;
    vr_draw_list *list = &builder->list;
    VR_FREE(list->items);
    VR_FREE(list->sections);
    VR_FREE(list->appearances);
    VR_FREE(list->surroundings);
    VR_FREE(list->global_lights);
    VR_FREE(list->scoped_lights);
    VR_FREE(list->planes);
    VR_FREE(list->handlers);
    VR_FREE(list->keyed_items);
    VR_FREE(list->groups);
    vr_list_release_forms(builder);
    VR_FREE(builder->forms);
    VR_FREE(builder->form_ids);
    for (size_t i = 0; i < builder->warped_meshes.count; i++) {
        vr_mesh_free(builder->warped_meshes.items[i]);
        free(builder->warped_meshes.items[i]);
    }
    VR_FREE(builder->warped_meshes);
    for (size_t i = 0; i < VR_MOST_NEAR_MESHES; i++)
        VR_FREE(builder->near_meshes[i].positions);
    VR_FREE(builder->chain);
    VR_FREE(builder->inline_lights);
    vr_warper_free(&builder->warper);
    vr_map_free(&builder->appearances);
    vr_map_free(&builder->inherited_states);
    free(builder);
}

bool vr_list_builder_begin(vr_list_builder *builder, vr_director_use *root)
{
    vr_draw_list *list = &builder->list;
    list->items.count = list->appearances.count = list->surroundings.count = list->global_lights.count = 0;
    list->scoped_lights.count = list->planes.count = list->handlers.count = list->groups.count = 0;
    list->box = VR_EMPTY_BOX;
    list->shaded_size = 0;
    list->fading_count = list->keyed_items.count = list->sections.count = 0;
    builder->follows_eye = false;
    builder->contexts = builder->visits = builder->warped_count = builder->warper.cuts.count = 0;
    builder->list.triangles = builder->warper.work = 0;
    builder->last_shape.node = NULL;
    vr_map_clear(&builder->appearances);
    vr_map_clear(&builder->inherited_states);
    vr_list_release_forms(builder);
    *root = (vr_director_use){.matrix = VR_IDENTITY,
                              .unwarped = VR_IDENTITY,
                              .fade = VR_WHOLE_INTERVAL,
                              .inherited = {0, VR_NONE},
                              .is_identity = true};
    builder->context = root;
    return VR_PUSH(list->surroundings, (vr_surroundings){.fog = vr_layer_fog(builder->layer)}) &&
           VR_PUSH(list->sections, (vr_list_section){.boundary = VR_WHOLE_BOUNDARY}) &&
           VR_PUSH(list->groups, (vr_opacity_group){1, 0});
}

static bool add_global_lights(vr_list_builder *self)
{
    const vr_layer *layer = self->layer;
    vr_draw_list *list = &self->list;
    vr_light headlight = {
        .kind = VR_DIRECTIONAL_LIGHT, .color = {1, 1, 1}, .intensity = vr_layer_headlight_intensity(layer)};
    self->has_headlight = headlight.intensity > 0;
    if (self->has_headlight && !VR_PUSH(list->global_lights, headlight))
        return false;
    for (size_t i = 0; i < layer->global_nodes.count; i++) {
        vr_light light;
        if (vr_light_of(vr_layer_global_node(layer, i), &light) && !VR_PUSH(list->global_lights, light))
            return false;
    }
    return true;
}

static bool fill_list(vr_list_builder *self)
{
    vr_log *log = self->scene->graph->log;
    vr_director_use root;
    self->list.background = vr_layer_background(self->layer, &self->sky);
    bool ok = vr_list_builder_begin(self, &root) && add_global_lights(self)
                  ? vr_draw_plain_view(self, &self->layer->root)
                  : vr_out_of_memory(log);
    self->context = NULL;
    return ok && (vr_list_sort_sections(&self->list) || vr_out_of_memory(log));
}

/* All at once, since the caches keep what the latest lists show. The limits are for them together. */
static bool fill_lists(vr_scene *scene)
{
    vr_mesh_cache_sweep(scene->state->meshes);
    uint64_t triangles = 0;
    for (size_t i = 0; i < scene->layers.count; i++) {
        vr_list_builder *builder = scene->layers.items[i]->builder;
        if (builder && !fill_list(builder))
            return false;
    }
    for (size_t i = 0; i < scene->shown_layers.count; i++)
        triangles += scene->shown_layers.items[i]->builder->list.triangles;
    const vr_node *set = scene->state->layer_set;
    return !set ||
           vr_within(&scene->graph->quotas, VR_QUOTA_TRIANGLES, triangles, scene->graph->log, set->place);
}

const vr_draw_list *vr_layer_draw_list(vr_layer *layer)
{
    static const vr_draw_list nothing = {
        .box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    vr_scene *scene = layer->scene;
    vr_scene_state *state = scene->state;
    vr_scene_catch_up(scene);
    if (!state->has_lists || state->eye_moved_items ||
        state->lists_at != scene->graph->edits + state->redraws) {
        scene->lists_made++;
        scene->is_listing = true;
        state->has_lists = fill_lists(scene);
        scene->is_listing = false;
        state->lists_at = scene->graph->edits + state->redraws;
        state->eye_moved_items = false;
    }
    vr_list_builder *self = layer->builder;
    if (!state->has_lists || !self)
        return state->has_lists ? &nothing : NULL;
    if (self->has_headlight) {
        vr_mat4 eye = vr_viewer_eye_to_world(layer->viewer);
        self->list.global_lights.items[0].direction = vr_unit(vr_mat4_direction(&eye, (vr_vec3){0, 0, -1}));
    }
    return &self->list;
}

const vr_draw_list *vr_scene_draw_list(vr_scene *scene)
{
    vr_scene_catch_up(scene);
    return vr_layer_draw_list(scene->active_layer);
}
