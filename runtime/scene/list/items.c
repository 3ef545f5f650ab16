/* Turns placed shapes into draw items, and recurses into placed directors. */
#include "geo/doubles.h"
#include "geom/flat/outline.h"
#include "scene/list/builder.h"
#include "scene/list/mesh_cache.h"

#include <string.h>

static bool list_lacks_memory(const vr_list_builder *self)
{
    return vr_out_of_memory(self->scene->graph->log);
}

static void apply_appearance(vr_node *node, vr_appearance *appearance)
{
    const vr_role *role = vr_role_of(node);
    if (role->appearance)
        role->appearance(node, appearance);
}

vr_appearance vr_shape_appearance(vr_node *shape)
{
    vr_shape_parts parts = shape->type->role->shape(shape);
    vr_appearance appearance = vr_appearance_default();
    apply_appearance(vr_node_resolve(parts.appearance), &appearance);
    apply_appearance(vr_node_resolve(parts.geometry), &appearance);
    apply_appearance(shape, &appearance);
    appearance.casts_no_shadow = parts.casts_no_shadow;
    return appearance;
}

const vr_mesh *vr_scene_shape_mesh(vr_scene *scene, vr_node *shape)
{
    vr_node *geometry = vr_node_resolve(shape->type->role->shape(shape).geometry);
    if (!vr_role_of(geometry)->mesh)
        return NULL;
    return vr_mesh_cache_get(scene->state->meshes, geometry, vr_shape_appearance(shape).textured);
}

const vr_mesh *vr_scene_geometry_mesh(vr_scene *scene, const vr_node *geometry, bool textured)
{
    vr_node *node = vr_node_resolve(geometry);
    const vr_mesh *mesh =
        vr_role_of(node)->mesh ? vr_mesh_cache_get(scene->state->meshes, node, textured) : NULL;
    return mesh ? vr_mesh_triangulated(mesh) : NULL;
}

static bool find_appearance(vr_list_builder *self, vr_node *shape, vr_shape_parts parts, uint32_t *appearance)
{
    /* Shapes with the same Appearance node share an entry, unless they or their geometry change it. */
    uint64_t key = vr_role_of(parts.geometry)->appearance || shape->type->role->appearance
                       ? vr_key(shape)
                       : vr_key(parts.appearance) + 1 + parts.casts_no_shadow;
    vr_map_slot *slot = vr_map_add(&self->appearances, key);
    if (!slot)
        return false;
    if (slot->number == 0) {
        if (!VR_PUSH(self->list.appearances, vr_shape_appearance(shape)))
            return false;
        slot->number = self->list.appearances.count;
    }
    *appearance = (uint32_t)slot->number - 1;
    return true;
}

static bool resolve_shape(vr_list_builder *self, vr_node *shape, bool touchable)
{
    vr_resolved_shape *resolved = &self->last_shape;
    if (resolved->node == shape && resolved->touchable == touchable)
        return true;
    *resolved = (vr_resolved_shape){.node = shape, .touchable = touchable};
    vr_shape_parts parts = shape->type->role->shape(shape);
    vr_node *geometry = vr_node_resolve(parts.geometry);
    if (!vr_role_of(geometry)->mesh)
        return true;
    if (!find_appearance(self, shape, parts, &resolved->appearance))
        return list_lacks_memory(self);

    /* A TouchSensor tells the texture coordinate that was hit. */
    bool has_texture = self->list.appearances.items[resolved->appearance].textured;
    bool textured = touchable || has_texture;
    vr_mesh_cache *meshes = self->scene->state->meshes;
    vr_mesh_model model = {0};
    /* A texture's coordinates may be generated from the true positions. */
    resolved->is_model = !has_texture && vr_mesh_cache_scales(geometry, &model);
    resolved->scale = model.scale;
    resolved->is_in_pixels =
        geometry->type->role->is_in_pixels && geometry->type->role->is_in_pixels(geometry);
    const vr_mesh *mesh = resolved->is_model ? vr_mesh_cache_model(meshes, geometry, model.variant, textured)
                                             : vr_mesh_cache_get(meshes, geometry, textured);
    if (mesh && !vr_mesh_is_empty(mesh))
        resolved->mesh = mesh;
    return mesh != NULL;
}

static bool is_within_quota(const vr_list_builder *self, vr_quota quota, uint64_t amount,
                            const vr_placement *placement)
{
    vr_graph *graph = self->scene->graph;
    if (amount <= graph->quotas.most[quota])
        return true;
    const vr_node *node = placement->node ? placement->node : self->context->director;
    return vr_within(&graph->quotas, quota, amount, graph->log, node ? node->place : (vr_place){0});
}

/* Items count twice, since a renderer keeps as much again for each. */
static uint64_t list_bytes(const vr_draw_list *list)
{
    return 2 * VR_BYTES_OF(list->items) + VR_BYTES_OF(list->appearances) + VR_BYTES_OF(list->surroundings) +
           VR_BYTES_OF(list->scoped_lights) + VR_BYTES_OF(list->planes) + VR_BYTES_OF(list->handlers) +
           VR_BYTES_OF(list->groups) + VR_BYTES_OF(list->keyed_items);
}

/* Lines and points count by their vertices, and a glyph as a typical coarse one. */
static uint64_t triangles_in(const vr_mesh *mesh)
{
    enum { IN_A_GLYPH = 16 };
    const vr_outline *outline = mesh->outline;
    if (outline)
        return outline->glyph_run ? IN_A_GLYPH * outline->glyph_run->glyphs.count : outline->index_count / 3;
    return vr_max_size(mesh->indices.count, mesh->positions.count) / 3;
}

static bool warp_item(vr_list_builder *self, vr_draw_item *item, const vr_warp_chain *warps)
{
    self->warper.most_work = self->scene->graph->quotas.most[VR_QUOTA_VERTICES];
    if (self->warped_count == self->warped_meshes.count) {
        vr_mesh *mesh = calloc(1, sizeof *mesh);
        if (!mesh || !VR_PUSH(self->warped_meshes, mesh)) {
            free(mesh);
            return false;
        }
        mesh->id = vr_scene_new_id(self->scene);
    }
    vr_mesh *warped = self->warped_meshes.items[self->warped_count++];
    if (!vr_warp_mesh(&self->warper, item->mesh, &item->matrix, warps, warped))
        return false;
    item->mesh = warped;
    item->matrix = VR_IDENTITY;
    return true;
}

/* Neighbours mostly have one colour, and then share their appearance. */
static bool add_appearance(vr_draw_list *list, const vr_appearance *appearance, uint32_t *index)
{
    bool is_last = list->appearances.count > 0 && memcmp((const char *)&VR_LAST(list->appearances),
                                                         (const char *)appearance, sizeof *appearance) == 0;
    *index = (uint32_t)list->appearances.count - is_last;
    return is_last || VR_PUSH(list->appearances, *appearance);
}

static bool resolve_own_mesh(vr_list_builder *self, vr_node *shape, const vr_mat4 *matrix)
{
    vr_resolved_shape *resolved = &self->last_shape;
    *resolved = (vr_resolved_shape){0};
    if (!find_appearance(self, shape, shape->type->role->shape(shape), &resolved->appearance))
        return list_lacks_memory(self);
    vr_shape_use use = {vr_eye_in(&self->layer->eye, matrix),
                        .textured = self->list.appearances.items[resolved->appearance].textured};
    bool ok = shape->type->role->own_mesh(shape, &use);
    self->follows_eye |= use.follows_eye;
    resolved->mesh = use.mesh && !vr_mesh_is_empty(use.mesh) ? use.mesh : NULL;
    return ok;
}

/* Sets `last_shape`. False after an error. */
static bool resolve_placement(vr_list_builder *self, const vr_placement *placement, const vr_director_use *at)
{
    if (!placement->mesh && !placement->form)
        return placement->node->type->role->own_mesh
                   ? resolve_own_mesh(self, placement->node, &at->matrix)
                   : resolve_shape(self, placement->node, at->inherited.handler != VR_NONE);
    vr_resolved_shape *resolved = &self->last_shape;
    *resolved = (vr_resolved_shape){.mesh = placement->form ? vr_list_take_form(self, placement->form)
                                                            : placement->mesh};
    vr_node *shape = placement->node;
    return (resolved->mesh &&
            (placement->appearance
                 ? add_appearance(&self->list, placement->appearance, &resolved->appearance)
                 : find_appearance(self, shape, shape->type->role->shape(shape), &resolved->appearance))) ||
           list_lacks_memory(self);
}

/* A mesh's anchor and its frame may both be far away, and cancel. False when memory runs out. */
static bool anchor_exactly(vr_list_builder *self, vr_draw_item *item, const vr_mat4d *frame)
{
    if (!self->last_shape.is_model && !(item->mesh = vr_list_near_mesh(self, item->mesh, frame)))
        return false;
    vr_vec3 anchor = vr_narrow(vr_mat4d_point(frame, vr_widen(item->mesh->anchor)));
    if (isfinite(anchor.x + anchor.y + anchor.z))
        memcpy(&item->matrix.m[12], &anchor, sizeof anchor);
    return true;
}

static vr_vec3 pixel_size_at(vr_list_builder *self, const vr_mat4 *matrix)
{
    self->follows_eye = true;
    vr_eye eye = vr_eye_in(&self->layer->eye, matrix);
    return vr_eye_pixel_size(&eye);
}

static bool add_item(vr_list_builder *self, const vr_placement *placement, const vr_director_use *at)
{
    vr_draw_list *list = &self->list;
    if (!resolve_placement(self, placement, at))
        return false;
    if (!self->last_shape.mesh)
        return true;
    vr_draw_item item = {.matrix = vr_mesh_matrix(self->last_shape.mesh, &at->matrix),
                         .mesh = self->last_shape.mesh,
                         .appearance = self->last_shape.appearance,
                         .surroundings = at->inherited.surroundings,
                         .handler = at->inherited.handler,
                         .opacity = at->fade.length,
                         .fade_start = at->fade.start,
                         .group = at->group,
                         .is_vob = self->context->is_vob};
    if (placement->exact_matrix && !anchor_exactly(self, &item, placement->exact_matrix))
        return list_lacks_memory(self);
    if (self->last_shape.is_model || self->last_shape.is_in_pixels) {
        vr_vec3 scale =
            self->last_shape.is_model ? self->last_shape.scale : pixel_size_at(self, &item.matrix);
        const float by[] = {scale.x, scale.y, scale.z};
        for (size_t i = 0; i < 12; i++)
            item.matrix.m[i] *= by[i / 4];
        if (!vr_mat4_is_finite(&item.matrix))
            return true;
    }
    if (placement->material) {
        vr_appearance blended = list->appearances.items[item.appearance];
        blended.material = *placement->material;
        item.appearance = (uint32_t)list->appearances.count;
        if (!VR_PUSH(list->appearances, blended))
            return list_lacks_memory(self);
    }
    if (at->warps && !warp_item(self, &item, at->warps))
        return is_within_quota(self, VR_QUOTA_VERTICES, self->warper.work, placement) &&
               list_lacks_memory(self);
    if (vr_mesh_is_empty(item.mesh))
        return true;
    list->triangles += triangles_in(item.mesh);
    if (!is_within_quota(self, VR_QUOTA_TRIANGLES, list->triangles, placement))
        return false;
    vr_box box = vr_box_transform(item.mesh->box, &item.matrix);
    list->box = vr_box_union(list->box, box);
    if (list->appearances.items[item.appearance].shaders)
        list->shaded_size = vr_max(list->shaded_size, vr_length(vr_sub(box.max, box.min)));
    list->fading_count += item.opacity < 1;
    vr_keyed_item keyed = {(uint32_t)list->items.count, placement->node, placement->key};
    return ((!keyed.key || VR_PUSH(list->keyed_items, keyed)) && VR_PUSH(list->items, item)) ||
           list_lacks_memory(self);
}

static bool enter_director(vr_list_builder *self, const vr_placement *placement, vr_director_use *inner)
{
    const vr_director_use *outer = self->context;
    vr_node *node = placement->node;
    const vr_director_role *director = node->type->role->director;
    /* Updating it has warned of both. */
    if (director && outer->depth == VR_DEEPEST_DIRECTOR)
        return true;
    for (const vr_director_use *at = outer; at; at = at->outer)
        if (at->director == node)
            return true;

    inner->outer = outer;
    inner->director = node;
    inner->unwarped = vr_mat4_mul(&outer->unwarped, &placement->matrix);
    inner->depth = outer->depth + (director != NULL);
    inner->serial = ++self->contexts;
    inner->is_identity = false;
    inner->is_vob = director != NULL;
    self->context = inner;
    const vr_plain_view *substage = director ? NULL : vr_substage_of(self->layer, node);
    bool ok = director ? director->draw(node, self) : !substage || vr_draw_plain_view(self, substage);
    self->context = outer;
    return ok;
}

bool vr_draw_placement(vr_list_builder *builder, const vr_placement *placement)
{
    vr_graph *graph = builder->scene->graph;
    const vr_director_use *outer = builder->context;
    if (!is_within_quota(builder, VR_QUOTA_INSTANCES, ++builder->visits, placement) ||
        (builder->visits % 16 == 0 &&
         !is_within_quota(builder, VR_QUOTA_MEMORY, graph->quotas.memory + list_bytes(&builder->list),
                          placement)))
        return false;

    vr_director_use at;
    at.fade = vr_interval_within(outer->fade, placement->fade);
    at.group = placement->group ? placement->group : outer->group;
    at.warps = outer->warps;
    at.inherited = outer->inherited;
    at.matrix = placement->warp || outer->is_identity ? placement->matrix
                                                      : vr_mat4_mul(&outer->matrix, &placement->matrix);
    if (!(at.fade.length > 0) || !vr_mat4_is_finite(&at.matrix))
        return true;
    vr_warp_chain warps;
    if (placement->warp) {
        warps = (vr_warp_chain){placement->warp, outer->matrix, outer->warps};
        at.warps = &warps;
    }

    size_t cuts = builder->warper.cuts.count;
    if ((placement->influence != VR_NONE &&
         !vr_inherited_state_of(builder, placement->view, placement->influence, &at.inherited)) ||
        (placement->clip && !vr_inherited_state_clip(builder, placement, at.warps, &at.inherited)))
        return list_lacks_memory(builder);
    bool ok = placement->mesh || placement->form || placement->node->type->role->shape
                  ? add_item(builder, placement, &at)
                  : enter_director(builder, placement, &at);
    builder->warper.cuts.count = cuts;
    return ok;
}

uint32_t vr_add_opacity_group(vr_list_builder *builder, uint32_t outer, float opacity)
{
    if (VR_PUSH(builder->list.groups, (vr_opacity_group){opacity, outer ? outer : builder->context->group}))
        return (uint32_t)builder->list.groups.count - 1;
    list_lacks_memory(builder);
    return 0;
}

bool vr_draw_plain_view(vr_list_builder *builder, const vr_plain_view *view)
{
    const vr_stage *stage = view->stage;
    vr_placement placement = {.fade = VR_WHOLE_INTERVAL, .view = &view->view};
    for (size_t i = 0; i < stage->content.count; i++) {
        vr_node_use use = stage->content.items[i];
        placement.node = use.node;
        placement.matrix = stage->state->matrices.items[use.frame];
        if (stage->state->is_exact)
            placement.exact_matrix = &stage->state->exact_matrices.items[use.frame];
        placement.influence = use.influence;
        if (!vr_draw_placement(builder, &placement))
            return false;
    }
    return true;
}
