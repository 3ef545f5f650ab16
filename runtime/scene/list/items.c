/* Turns placed shapes into draw items, and placed directors into what they place. */
#include "geom/glyph_run.h"
#include "scene/list/builder.h"
#include "scene/list/mesh_cache.h"

static bool out_of_memory(const vr_emitter *self)
{
    return vr_out_of_memory(self->scene->graph->log);
}

static void apply_look(vr_node *node, vr_look *look)
{
    const vr_role *role = vr_role_of(node);
    if (role->look)
        role->look(node, look);
}

vr_look vr_shape_look(vr_node *shape)
{
    vr_shape_parts parts = shape->type->role->shape(shape);
    vr_look look = vr_look_default();
    apply_look(vr_node_resolve(parts.appearance), &look);
    apply_look(vr_node_resolve(parts.geometry), &look);
    return look;
}

const vr_mesh *vr_scene_shape_mesh(vr_scene *scene, vr_node *shape)
{
    vr_node *geometry = vr_node_resolve(shape->type->role->shape(shape).geometry);
    if (!vr_role_of(geometry)->mesh)
        return NULL;
    return vr_mesh_cache_get(scene->state->meshes, geometry, vr_shape_look(shape).textured);
}

static bool find_look(vr_emitter *self, vr_node *shape, vr_shape_parts parts, uint32_t *look)
{
    /* Shapes share a look through their Appearance, unless the geometry has a say in it. */
    uint64_t key = vr_role_of(parts.geometry)->look ? vr_key(shape) : vr_key(parts.appearance) + 1;
    vr_map_slot *slot = vr_map_add(&self->looks, key);
    if (!slot)
        return false;
    if (slot->number == 0) {
        if (!VR_PUSH(self->list.looks, vr_shape_look(shape)))
            return false;
        slot->number = self->list.looks.count;
    }
    *look = (uint32_t)slot->number - 1;
    return true;
}

static bool dress(vr_emitter *self, vr_node *shape, bool touchable)
{
    vr_dressed_shape *dressed = &self->last_shape;
    if (dressed->node == shape && dressed->touchable == touchable)
        return true;
    *dressed = (vr_dressed_shape){.node = shape, .touchable = touchable};
    vr_shape_parts parts = shape->type->role->shape(shape);
    vr_node *geometry = vr_node_resolve(parts.geometry);
    if (!vr_role_of(geometry)->mesh)
        return true;
    if (!find_look(self, shape, parts, &dressed->look))
        return out_of_memory(self);

    /* A TouchSensor tells the texture coordinate that was hit. */
    bool has_texture = self->list.looks.items[dressed->look].textured;
    bool textured = touchable || has_texture;
    vr_mesh_cache *meshes = self->scene->state->meshes;
    vr_mesh_model model = {0};
    /* A texture's coordinates may be generated from the true positions. */
    dressed->is_model = !has_texture && vr_mesh_cache_scales(geometry, &model);
    dressed->scale = model.scale;
    const vr_mesh *mesh = dressed->is_model ? vr_mesh_cache_model(meshes, geometry, model.variant, textured)
                                            : vr_mesh_cache_get(meshes, geometry, textured);
    if (mesh && !vr_mesh_is_empty(mesh))
        dressed->mesh = mesh;
    return mesh != NULL;
}

static bool is_within(const vr_emitter *self, vr_quota quota, uint64_t amount, const vr_placement *placement)
{
    vr_graph *graph = self->scene->graph;
    if (amount <= graph->quotas.most[quota])
        return true;
    const vr_node *node = placement->node ? placement->node : self->context->director;
    return vr_within(&graph->quotas, quota, amount, graph->log, node ? node->place : (vr_place){0});
}

/* Items count twice, since a renderer keeps as much again for each. */
static uint64_t bytes_of(const vr_draw_list *list)
{
    return 2 * VR_BYTES_OF(list->items) + VR_BYTES_OF(list->looks) + VR_BYTES_OF(list->surroundings) +
           VR_BYTES_OF(list->scoped_lights) + VR_BYTES_OF(list->planes) + VR_BYTES_OF(list->handlers);
}

/* Lines and points count by their vertices, and a letter as its usual draft. */
static uint64_t triangles_in(const vr_mesh *mesh)
{
    enum { IN_A_LETTER = 16 };
    return mesh->wording ? IN_A_LETTER * mesh->wording->letters.count
                         : vr_max_size(mesh->indices.count, mesh->positions.count) / 3;
}

static bool bend_item(vr_emitter *self, vr_draw_item *item, const vr_bend *bend)
{
    self->bender.most_work = self->scene->graph->quotas.most[VR_QUOTA_VERTICES];
    if (self->bent_count == self->bent_meshes.count) {
        vr_mesh *mesh = calloc(1, sizeof *mesh);
        if (!mesh || !VR_PUSH(self->bent_meshes, mesh)) {
            free(mesh);
            return false;
        }
        mesh->id = vr_scene_new_id(self->scene);
    }
    vr_mesh *bent = self->bent_meshes.items[self->bent_count++];
    if (!vr_bend_mesh(&self->bender, item->mesh, &item->matrix, bend, bent))
        return false;
    item->mesh = bent;
    item->matrix = VR_IDENTITY;
    return true;
}

static bool add_item(vr_emitter *self, const vr_placement *placement, const vr_context *at)
{
    vr_draw_list *list = &self->list;
    if (placement->mesh) {
        self->last_shape = (vr_dressed_shape){.mesh = placement->mesh, .look = (uint32_t)list->looks.count};
        if (!VR_PUSH(list->looks, *placement->look))
            return out_of_memory(self);
    } else if (!dress(self, placement->node, at->setting.handler != VR_NONE)) {
        return false;
    }
    if (!self->last_shape.mesh)
        return true;
    vr_draw_item item = {.matrix = at->matrix,
                         .mesh = self->last_shape.mesh,
                         .look = self->last_shape.look,
                         .surroundings = at->setting.surroundings,
                         .handler = at->setting.handler,
                         .opacity = at->opacity,
                         .is_vob = self->context->is_vob};
    if (self->last_shape.is_model) {
        const float by[] = {self->last_shape.scale.x, self->last_shape.scale.y, self->last_shape.scale.z};
        for (size_t i = 0; i < 12; i++)
            item.matrix.m[i] *= by[i / 4];
        if (!vr_mat4_is_finite(&item.matrix))
            return true;
    }
    if (placement->material) {
        vr_look blended = list->looks.items[item.look];
        blended.material = *placement->material;
        item.look = (uint32_t)list->looks.count;
        if (!VR_PUSH(list->looks, blended))
            return out_of_memory(self);
    }
    if (at->bend && !bend_item(self, &item, at->bend))
        return is_within(self, VR_QUOTA_VERTICES, self->bender.work, placement) && out_of_memory(self);
    if (vr_mesh_is_empty(item.mesh))
        return true;
    self->triangles += triangles_in(item.mesh);
    if (!is_within(self, VR_QUOTA_TRIANGLES, self->triangles, placement))
        return false;
    list->box = vr_box_union(list->box, vr_box_transform(item.mesh->box, &item.matrix));
    return VR_PUSH(list->items, item) || out_of_memory(self);
}

static bool enter_director(vr_emitter *self, const vr_placement *placement, vr_context *inner)
{
    const vr_context *outer = self->context;
    vr_node *node = placement->node;
    const vr_director_role *director = node->type->role->director;
    /* Updating it has warned of both. */
    if (director && outer->depth == VR_DEEPEST_DIRECTOR)
        return true;
    for (const vr_context *at = outer; at; at = at->outer)
        if (at->director == node)
            return true;

    inner->outer = outer;
    inner->director = node;
    inner->unbent = vr_mat4_mul(&outer->unbent, &placement->matrix);
    inner->depth = outer->depth + (director != NULL);
    inner->serial = ++self->contexts;
    inner->is_identity = false;
    inner->is_vob = director != NULL;
    self->context = inner;
    const vr_plain_view *island = director ? NULL : vr_island_of(self->scene, node);
    bool ok = director ? director->emit(node, self) : !island || vr_emit_plainly(self, island);
    self->context = outer;
    return ok;
}

bool vr_emit(vr_emitter *emitter, const vr_placement *placement)
{
    vr_graph *graph = emitter->scene->graph;
    const vr_context *outer = emitter->context;
    if (!is_within(emitter, VR_QUOTA_INSTANCES, ++emitter->visits, placement) ||
        (emitter->visits % 16 == 0 &&
         !is_within(emitter, VR_QUOTA_MEMORY, graph->quotas.memory + bytes_of(&emitter->list), placement)))
        return false;

    vr_context at;
    at.opacity = outer->opacity * vr_min(placement->opacity, 1);
    at.bend = outer->bend;
    at.setting = outer->setting;
    at.matrix = placement->warp || outer->is_identity ? placement->matrix
                                                      : vr_mat4_mul(&outer->matrix, &placement->matrix);
    if (!(at.opacity > 0) || !vr_mat4_is_finite(&at.matrix))
        return true;
    vr_bend bend;
    if (placement->warp) {
        bend = (vr_bend){placement->warp, outer->matrix, outer->bend};
        at.bend = &bend;
    }

    size_t cuts = emitter->bender.cuts.count;
    if ((placement->influence != VR_NONE &&
         !vr_setting_of(emitter, placement->view, placement->influence, &at.setting)) ||
        (placement->clip && !vr_setting_clip(emitter, placement, at.bend, &at.setting)))
        return out_of_memory(emitter);
    bool ok = placement->mesh || placement->node->type->role->shape ? add_item(emitter, placement, &at)
                                                                    : enter_director(emitter, placement, &at);
    emitter->bender.cuts.count = cuts;
    return ok;
}

bool vr_emit_plainly(vr_emitter *emitter, const vr_plain_view *view)
{
    const vr_stage *stage = view->stage;
    vr_placement placement = {.opacity = 1, .view = &view->view};
    for (size_t i = 0; i < stage->content.count; i++) {
        vr_spot spot = stage->content.items[i];
        placement.node = spot.node;
        placement.matrix = stage->state->matrices.items[spot.frame];
        placement.influence = spot.influence;
        if (!vr_emit(emitter, &placement))
            return false;
    }
    return true;
}
