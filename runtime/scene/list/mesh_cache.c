#include "scene/list/mesh_cache.h"

#include "geom/flat/outline.h"

#include <string.h>

enum { DEEPEST_PROPERTY = 3 };

typedef struct shared_mesh {
    vr_mesh mesh;
    size_t users;
    uint64_t memory; /* held against the quota */
} shared_mesh;

/* Both change when a node that the mesh was made from does. */
typedef struct signature {
    uint64_t points; /* its Coordinate and Normal */
    uint64_t rest;
    bool points_edited;
} signature;

typedef struct entry {
    vr_node *node; /* weak */
    bool textured;
    bool is_used; /* since the last sweep */
    signature made_from;
    uint64_t checked; /* the graph's edits when it was last found current */
    uint64_t content; /* its key among the originals, or 0 */
    shared_mesh *shared;
    struct entry *next;
} entry;

struct vr_mesh_cache {
    vr_scene *scene;
    entry *entries;
    vr_map by_node;
    vr_map originals; /* by a hash of their fields: those that others may share */
    vr_map models;    /* by type, variant and whether textured */
};

vr_mesh_cache *vr_mesh_cache_create(vr_scene *scene)
{
    vr_mesh_cache *cache = calloc(1, sizeof *cache);
    if (cache)
        cache->scene = scene;
    return cache;
}

static uint64_t entry_key(const vr_node *node, bool textured)
{
    return vr_key(node) + textured;
}

static void withdraw(vr_mesh_cache *cache, entry *from)
{
    if (from->content)
        vr_map_remove(&cache->originals, from->content);
    from->content = 0;
}

static void release_entry(entry *from)
{
    if (from->shared && --from->shared->users == 0) {
        vr_return_memory(&from->node->graph->quotas, from->shared->memory);
        vr_mesh_free(&from->shared->mesh);
        free(from->shared);
    }
    from->shared = NULL;
}

static void drop_entries(vr_mesh_cache *cache, bool all)
{
    bool is_tight = vr_memory_is_tight(&cache->scene->graph->quotas);
    for (entry **link = &cache->entries; *link;) {
        entry *at = *link;
        if (!all && !(at->node->flags & VR_NODE_DEAD) && (at->is_used || !is_tight)) {
            at->is_used = false;
            link = &at->next;
            continue;
        }
        *link = at->next;
        vr_map_remove(&cache->by_node, entry_key(at->node, at->textured));
        withdraw(cache, at);
        release_entry(at);
        vr_node_release_weak(at->node);
        free(at);
    }
}

void vr_mesh_cache_free(vr_mesh_cache *cache)
{
    if (!cache)
        return;
    drop_entries(cache, true);
    for (size_t i = 0; i < cache->models.capacity; i++) {
        vr_mesh *mesh = cache->models.slots[i].key ? cache->models.slots[i].pointer : NULL;
        if (mesh)
            vr_mesh_free(mesh);
        free(mesh);
    }
    vr_map_free(&cache->models);
    vr_map_free(&cache->by_node);
    vr_map_free(&cache->originals);
    free(cache);
}

void vr_mesh_cache_sweep(vr_mesh_cache *cache)
{
    drop_entries(cache, false);
}

static bool holds_points(const vr_node_type *type)
{
    return type->is_a && (strstr(type->is_a, "X3DCoordinateNode") || strstr(type->is_a, "X3DNormalNode"));
}

static void sign(signature *total, const vr_node *node, int depth)
{
    /* Points count in `rest` as if they had never changed, so only a changed node's type is looked at. */
    uint64_t *part = node->revision > 0 && holds_points(node->type) ? &total->points : &total->rest;
    if (part == &total->points)
        total->rest = vr_hash_number(total->rest, 0);
    *part = vr_hash_number(*part, node->revision);
    total->points_edited |= part == &total->points;
    /* Field 0 is metadata. */
    for (size_t i = 1; i < node->type->field_count && depth < DEEPEST_PROPERTY; i++) {
        const vr_field *field = &node->type->fields[i];
        if (vr_type_item(field->type) != VR_SFNode)
            continue;
        const void *value = vr_node_value(node, field);
        vr_node_span held =
            field->type == VR_SFNode ? (vr_node_span){value, 1} : VR_SPAN(*(const vr_MFNode *)value);
        for (size_t k = 0; k < held.count; k++) {
            const vr_node *property = vr_node_resolve(held.items[k]);
            if (property && !vr_role_of(property)->children)
                sign(total, property, depth + 1);
        }
    }
}

static signature signature_of(const vr_node *node)
{
    signature total = {0};
    sign(&total, node, 0);
    return total;
}

static bool same_signature(signature a, signature b)
{
    return a.points == b.points && a.rest == b.rest;
}

static uint64_t mesh_bytes(const vr_mesh *mesh)
{
    /* Even a blank takes time to shape. */
    enum { GLYPH_COST = 256 };
    uint64_t bytes = sizeof *mesh + (mesh->outline ? vr_outline_triangulated_bytes(mesh->outline) : 0);
    const vr_glyph_run *glyph_run = vr_mesh_glyph_run(mesh);
    for (size_t i = 0; glyph_run && i < glyph_run->lines.count; i++)
        bytes += GLYPH_COST * (1 + strlen(glyph_run->lines.items[i].utf8));
    for (vr_attribute_kind kind = 0; kind < VR_ATTRIBUTE_COUNT; kind++)
        bytes += vr_attribute_bytes(mesh, kind);
    return bytes + vr_named_attribute_bytes(mesh) + VR_BYTES_OF(mesh->indices) +
           VR_BYTES_OF(mesh->origin.sources);
}

static bool build_mesh(vr_mesh_cache *cache, entry *self, bool points_moved)
{
    withdraw(cache, self);
    if (self->shared && self->shared->users > 1)
        release_entry(self);
    vr_mesh_request request = {.fonts = cache->scene->fonts, .textured = self->textured};
    request.points_moved = points_moved && self->shared;
    if (!self->shared) {
        self->shared = calloc(1, sizeof *self->shared);
        if (!self->shared)
            return vr_out_of_memory(cache->scene->graph->log);
        self->shared->users = 1;
        self->shared->mesh.id = vr_scene_new_id(cache->scene);
    }

    vr_mesh *mesh = &self->shared->mesh;
    vr_graph *graph = cache->scene->graph;
    /* A mesh's size is known only afterwards; the quota on vertices bounds how far one can overshoot. */
    bool built = self->node->type->role->mesh(self->node, &request, mesh) &&
                 vr_hold_memory(&graph->quotas, &self->shared->memory, mesh_bytes(mesh), graph->log,
                                self->node->place);
    if (!built)
        vr_mesh_free(mesh);
    vr_scene_redraw(cache->scene);
    mesh->revision++;
    mesh->topology_revision += !(built && request.kept_topology);
    return built;
}

static bool share_or_build(vr_mesh_cache *cache, entry *self)
{
    /* A skin's deformed points are in no field, so equal fields do not make it an equal mesh. */
    if (self->made_from.points_edited)
        return build_mesh(cache, self, false);
    uint64_t content = vr_hash_number(vr_node_hash(self->node), self->textured) | 1U;
    const vr_map_slot *found = vr_map_find(&cache->originals, content);
    const entry *original = found ? found->pointer : NULL;
    if (original && !(original->node->flags & VR_NODE_DEAD) && original->textured == self->textured &&
        same_signature(original->made_from, signature_of(original->node)) &&
        vr_node_equal(original->node, self->node)) {
        self->shared = original->shared;
        self->shared->users++;
        return true;
    }
    if (!build_mesh(cache, self, false))
        return false;
    if (original)
        return true;
    vr_map_slot *slot = vr_map_add(&cache->originals, content);
    if (!slot)
        return vr_out_of_memory(cache->scene->graph->log);
    slot->pointer = self;
    self->content = content;
    return true;
}

static entry *entry_for(vr_mesh_cache *cache, vr_node *node, bool textured)
{
    const vr_map_slot *found = vr_map_find(&cache->by_node, entry_key(node, textured));
    if (found)
        return found->pointer;
    entry *made = malloc(sizeof *made);
    vr_map_slot *slot = made ? vr_map_add(&cache->by_node, entry_key(node, textured)) : NULL;
    if (!slot) {
        free(made);
        vr_out_of_memory(cache->scene->graph->log);
        return NULL;
    }
    *made = (entry){.node = node, .textured = textured, .next = cache->entries};
    vr_node_retain_weak(node);
    slot->pointer = cache->entries = made;
    return made;
}

const vr_mesh *vr_mesh_cache_get(vr_mesh_cache *cache, vr_node *geometry, bool textured)
{
    entry *self = entry_for(cache, geometry, textured);
    if (!self)
        return NULL;
    self->is_used = true;
    if (self->shared && self->checked == cache->scene->graph->edits)
        return &self->shared->mesh;

    signature now = signature_of(geometry);
    signature before = self->made_from;
    self->made_from = now;
    self->checked = cache->scene->graph->edits;
    bool ok = true;
    if (!self->shared)
        ok = share_or_build(cache, self);
    else if (!same_signature(now, before))
        ok = build_mesh(cache, self, now.rest == before.rest);
    /* Unlike a geometry past its quota, one that met a lack of memory is worth another try. */
    if (!ok && cache->scene->graph->log->fault == VR_FAULT_MEMORY) {
        withdraw(cache, self);
        release_entry(self);
    }
    /* A geometry past its quota is left empty, and many such would each take as long to refuse. */
    return ok && cache->scene->graph->log->fault != VR_FAULT_LIMIT ? &self->shared->mesh : NULL;
}

static bool is_moderate(vr_vec3 scale)
{
    float least = vr_min(scale.x, vr_min(scale.y, scale.z));
    float most = vr_max(scale.x, vr_max(scale.y, scale.z));
    return least > 1e-4f && most < 1e4f && most < 1e3f * least;
}

bool vr_mesh_cache_scales(const vr_node *geometry, vr_mesh_model *model)
{
    const vr_role *role = geometry->type->role;
    if (!role->model)
        return false;
    *model = role->model(geometry);
    return is_moderate(model->scale);
}

const vr_mesh *vr_mesh_cache_model(vr_mesh_cache *cache, vr_node *geometry, uint32_t variant, bool textured)
{
    uint64_t key = vr_key(geometry->type) + 2 * variant + textured;
    vr_map_slot *slot = vr_map_add(&cache->models, key);
    if (slot && slot->pointer)
        return slot->pointer;
    vr_mesh *mesh = slot ? calloc(1, sizeof *mesh) : NULL;
    if (!mesh) {
        vr_out_of_memory(geometry->graph->log);
        return NULL;
    }
    mesh->id = vr_scene_new_id(cache->scene);
    if (geometry->type->role->mesh(geometry, &(vr_mesh_request){.textured = textured, .is_model = true},
                                   mesh) &&
        geometry->graph->log->fault != VR_FAULT_LIMIT)
        return slot->pointer = mesh;
    vr_mesh_free(mesh);
    free(mesh);
    return NULL;
}
