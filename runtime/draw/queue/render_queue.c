/* Culls the items and sorts them into batches. */
#include "draw/queue/render_queue.h"

#include "draw/queue/depth_sort.h"
#include "geom/flat/outline.h"
#include "scene/shader.h"
#include "scene/shadows.h"

/* Of the size of the coordinates: a few dozen rounding errors of a float. */
#define RELATIVE_TOLERANCE 4e-6f

enum { STYLE_SEED = 1, LIGHTING_SEED, BATCH_SEED };
enum { FINE_PIXELS = 3, BOX_INDICES = 36 };

/* The number that was first given with this hash. VR_NONE when memory runs out. */
static uint32_t first_with(vr_render_queue *queue, uint64_t hash, uint32_t number)
{
    vr_map_slot *slot = vr_map_add(&queue->known, hash | 1);
    if (!slot)
        return VR_NONE;
    if (slot->number == 0)
        slot->number = (size_t)number + 1;
    return (uint32_t)(slot->number - 1);
}

static bool is_translucent(const vr_texture *texture)
{
    return texture->image &&
           (texture->image->translucent || (texture->borders && texture->border_color[3] < UINT8_MAX));
}

static bool has_holes(const vr_appearance *appearance)
{
    if (appearance->combiners) {
        for (uint32_t i = 0; i < appearance->combiners->count; i++)
            if (is_translucent(&appearance->combiners->items[i].texture))
                return true;
        return appearance->combiners->factor.w < 1;
    }
    return is_translucent(&appearance->texture);
}

static bool add_back_appearance(vr_render_queue *queue, uint32_t front)
{
    vr_appearance appearance = *vr_render_queue_appearance(queue, front);
    const vr_side *side = appearance.back;
    appearance.back = NULL;
    appearance.shading = side->shading;
    appearance.material = side->material;
    appearance.texture = side->texture;
    appearance.maps = side->maps;
    queue->traits.items[front].back = (uint32_t)queue->traits.count;
    return VR_PUSH(queue->back_appearances, appearance) &&
           VR_PUSH(queue->traits, (vr_appearance_traits){.style = VR_NONE});
}

static bool learn_appearance(vr_render_queue *queue, uint32_t index)
{
    if (queue->traits.items[index].style != VR_NONE)
        return true;
    const vr_appearance *appearance = vr_render_queue_appearance(queue, index);
    const size_t style_size = sizeof *appearance - sizeof appearance->material;
    uint32_t style = index > 0 ? queue->traits.items[index - 1].style : VR_NONE;
    if (style == VR_NONE ||
        memcmp(&vr_render_queue_appearance(queue, style)->texture, &appearance->texture, style_size) != 0)
        style = first_with(queue, vr_hash_bytes(STYLE_SEED, &appearance->texture, style_size), index);

    vr_vec3 specular = appearance->material.specular;
    queue->traits.items[index] =
        (vr_appearance_traits){.style = style,
                               .back = VR_NONE,
                               .shiny = specular.x > 0 || specular.y > 0 || specular.z > 0,
                               .has_holes = has_holes(appearance)};
    if (style == VR_NONE)
        return false;
    return !appearance->back ||
           (add_back_appearance(queue, index) && learn_appearance(queue, queue->traits.items[index].back));
}

static uint32_t lighting_of(vr_render_queue *queue, uint32_t index)
{
    uint32_t *lighting = &queue->lightings.items[index];
    if (*lighting == VR_NONE) {
        const vr_surroundings *around = &queue->list->surroundings.items[index];
        uint64_t hash = vr_hash_number(LIGHTING_SEED, around->fog.exponential);
        hash = vr_hash_bytes(hash, &around->fog, offsetof(vr_fog, exponential));
        for (uint32_t i = 0; i < around->lights.count; i++)
            hash = vr_hash_bytes(hash, &queue->list->scoped_lights.items[around->lights.first + i],
                                 sizeof(vr_light));
        *lighting = first_with(queue, hash, index);
    }
    return *lighting;
}

typedef struct span {
    float low, high;
} span;

/* What a box covers of the picture along one of its axes, where the picture runs from -1 to 1. */
static span project_box(const vr_basis *box, const float *row, span w, float margin)
{
    vr_vec3 along = {row[0], row[4], row[8]};
    float centre = vr_dot(along, box->origin) + row[12], reach = vr_reach_along(box, along);
    float low = centre - reach, high = centre + reach;
    return (span){low / (low < 0 ? w.low : w.high) - margin, high / (high > 0 ? w.low : w.high) + margin};
}

static uint8_t cell_at(float place)
{
    return (uint8_t)vr_clamp((place + 1) * (0.5f * VR_GRID_SIDE), 0, VR_GRID_SIDE - 1);
}

typedef struct screen_size {
    float area;  /* of an item's box, in pixels */
    float scale; /* the most pixels to one of its units; 0 unless it has an outline */
} screen_size;

/* False if it is out of view. */
static bool place_entry(const vr_render_queue *queue, const vr_draw_item *item, vr_queue_entry *entry,
                        vr_draw_batch *batch, screen_size *size)
{
    const vr_camera *camera = queue->camera;
    const float *m = camera->projection.m;
    vr_basis frame = vr_eye_basis(camera, item), box = vr_box_basis(&frame, item->mesh->box);
    float centre = m[11] * box.origin.z + m[15], reach = vr_reach_along(&box, (vr_vec3){0, 0, m[11]});
    span w = {vr_max(centre - reach, 1e-20f), centre + reach};
    if (w.high <= 0)
        return false;

    float margin = vr_overhang(vr_render_queue_appearance(queue, item->appearance), item->mesh);
    float width = (float)camera->width, height = (float)camera->height;
    span x = project_box(&box, m, w, margin / width), y = project_box(&box, m + 1, w, margin / height);
    if (x.low > queue->high.x || x.high < queue->low.x || y.low > queue->high.y || y.high < queue->low.y)
        return false;

    entry->cells = (vr_cells){cell_at(x.low), cell_at(x.high), cell_at(y.low), cell_at(y.high)};
    entry->depth = -box.origin.z;
    size->scale = item->mesh->outline ? vr_max(vr_length(frame.axes[0]), vr_length(frame.axes[1])) *
                                            fabsf(m[5]) * height / (2 * w.low)
                                      : 0;
    if (vr_mesh_glyph_run(item->mesh)) {
        const vr_appearance *appearance = vr_render_queue_appearance(queue, item->appearance);
        bool is_label = !appearance->textured && !appearance->shaders &&
                        appearance->alpha_mode == VR_ALPHA_BLEND &&
                        vr_glyph_run_is_small(vr_mesh_glyph_run(item->mesh), size->scale);
        batch->mesh = is_label ? &queue->labels : item->mesh;
    }
    size->area = (x.high - x.low) * (y.high - y.low) * width * height / 4;
    batch->mirrored = vr_dot(frame.axes[0], vr_cross(frame.axes[1], frame.axes[2])) < 0;
    return true;
}

/* False if a plane cuts all of it away. */
static bool clip_entry(const vr_draw_list *list, const vr_draw_item *item, vr_draw_batch *batch)
{
    vr_index_range planes = list->surroundings.items[item->surroundings].planes;
    if (planes.count == 0)
        return true;
    const float *m = item->matrix.m;
    vr_basis frame = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
    vr_basis box = vr_box_basis(&frame, item->mesh->box);
    for (uint32_t i = 0; i < planes.count; i++) {
        vr_vec4 plane = list->planes.items[planes.first + i];
        vr_vec3 normal = {plane.x, plane.y, plane.z};
        float centre = vr_dot(normal, box.origin) + plane.w, reach = vr_reach_along(&box, normal);
        if (centre + reach < 0)
            return false;
        batch->clipped |= centre - reach < 0;
    }
    return true;
}

/* Member by member, since they have just been stored so. */
static bool same_batch(const vr_draw_batch *a, const vr_draw_batch *b)
{
    _Static_assert(sizeof *a == sizeof(uintptr_t) + 16, "a new member must be compared here");
    return a->mesh == b->mesh && a->style == b->style && a->lighting == b->lighting && a->faces == b->faces &&
           a->gives_alpha == b->gives_alpha && a->mirrored == b->mirrored && a->clipped == b->clipped &&
           a->shiny == b->shiny && a->blended == b->blended && a->is_vob == b->is_vob &&
           a->has_shell == b->has_shell && a->is_fine == b->is_fine;
}

static uint32_t find_batch(vr_render_queue *queue, const vr_draw_batch *batch)
{
    _Static_assert(offsetof(vr_draw_batch, is_fine) + sizeof(bool) == sizeof(vr_draw_batch),
                   "it is hashed as bytes");
    if (queue->entries.count > 0 && same_batch(&queue->batches.items[VR_LAST(queue->entries).batch], batch))
        return VR_LAST(queue->entries).batch;
    uint32_t fresh = (uint32_t)queue->batches.count;
    uint32_t found = first_with(queue, vr_hash_bytes(BATCH_SEED, batch, sizeof *batch), fresh);
    return found != fresh || VR_PUSH(queue->batches, *batch) ? found : VR_NONE;
}

static bool is_flat(const vr_mesh *mesh)
{
    vr_vec3 size = vr_sub(mesh->box.max, mesh->box.min);
    return size.x == 0 || size.y == 0 || size.z == 0;
}

/* Whether its material, as against its texture or its opacity, lets what is behind show. */
static bool is_glass(const vr_appearance *appearance, const vr_mesh *mesh)
{
    if (mesh->has_alpha || appearance->always_blends)
        return true;
    const vr_image *image = appearance->texture.image;
    bool replaced = appearance->texture_replaces && image && image->components % 2 == 0 &&
                    vr_has_texcoords(appearance, mesh);
    return appearance->material.transparency > 0 && !replaced;
}

static bool add_entry(vr_render_queue *queue, vr_queue_entry entry, vr_draw_batch *batch)
{
    const vr_draw_item *item = &queue->list->items.items[entry.item];
    const vr_mesh *mesh = batch->mesh;
    const vr_appearance *appearance = vr_render_queue_appearance(queue, entry.appearance);
    const vr_appearance_traits *traits = &queue->traits.items[entry.appearance];
    bool glass = appearance->alpha_mode == VR_ALPHA_BLEND && is_glass(appearance, mesh);
    bool holes = appearance->alpha_mode == VR_ALPHA_BLEND && traits->has_holes;
    if (glass && appearance->material.transparency >= 1 && !mesh->has_alpha && !appearance->combiners &&
        !appearance->shaders)
        return true;

    batch->has_shell = false;
    batch->style = traits->style;
    batch->shiny = traits->shiny;
    batch->gives_alpha = appearance->shaders && (glass || holes);
    batch->blended = glass || holes || vr_opacity_in(queue->list, item, &queue->slice) < 1;
    if (batch->blended && mesh->primitive == VR_TRIANGLES && !queue->shadow_light) {
        bool one_deep = is_flat(mesh) || (mesh->solid && mesh->indices.count <= BOX_INDICES && !holes);
        bool opaque_parts = !glass || mesh->has_alpha;
        batch->has_shell = opaque_parts && (!one_deep || (holes && !item->is_vob));
        /* Glass looks right from any side if its far side is drawn first. */
        if (glass && !one_deep && batch->faces == VR_BOTH_FACES) {
            batch->faces = VR_BACK_FACES;
            if (!add_entry(queue, entry, batch))
                return false;
            batch->faces = VR_FRONT_FACES;
        }
    }
    entry.batch = find_batch(queue, batch);
    return entry.batch != VR_NONE && VR_PUSH(queue->entries, entry);
}

static bool is_left_out(const vr_render_queue *queue, const vr_draw_item *item)
{
    if (!queue->shadow_light && !queue->cube_map)
        return false;
    const vr_appearance *appearance = vr_render_queue_appearance(queue, item->appearance);
    if (queue->cube_map)
        return appearance->generated == queue->cube_map;
    return appearance->casts_no_shadow || item->mesh->primitive != VR_TRIANGLES ||
           !vr_light_is_over(queue->list, queue->shadow_light, item);
}

static bool enqueue_item(vr_render_queue *queue, uint32_t index)
{
    const vr_draw_item *item = &queue->list->items.items[index];
    const vr_mesh *mesh = item->mesh;
    vr_queue_entry entry = {.item = index, .appearance = item->appearance};
    vr_draw_batch batch = {.mesh = mesh, .is_vob = item->is_vob && !queue->shadow_light};
    screen_size size;
    if (vr_opacity_in(queue->list, item, &queue->slice) == 0 || vr_mesh_is_empty(mesh) ||
        is_left_out(queue, item) || !place_entry(queue, item, &entry, &batch, &size) ||
        !clip_entry(queue->list, item, &batch))
        return true;
    batch.mesh = vr_mesh_refined(batch.mesh, size.scale);
    if (!batch.mesh)
        return false;
    bool is_label = batch.mesh == &queue->labels;
    if (!is_label && mesh->primitive != VR_POINTS && batch.mesh->indices.count == 0)
        return true;
    batch.is_fine = is_label || (mesh->primitive == VR_TRIANGLES &&
                                 size.area * 3 < FINE_PIXELS * (float)batch.mesh->indices.count);

    batch.lighting = batch.clipped ? item->surroundings : lighting_of(queue, item->surroundings);
    if (batch.lighting == VR_NONE || !learn_appearance(queue, item->appearance))
        return false;
    if (mesh->primitive != VR_TRIANGLES || queue->shadow_light)
        return add_entry(queue, entry, &batch);

    uint32_t back = mesh->solid ? VR_NONE : queue->traits.items[item->appearance].back;
    if (back != VR_NONE) {
        vr_queue_entry behind = entry;
        behind.appearance = back;
        batch.faces = VR_BACK_FACES;
        if (!add_entry(queue, behind, &batch))
            return false;
    }
    batch.faces = mesh->solid || back != VR_NONE ? VR_FRONT_FACES : VR_BOTH_FACES;
    /* A volume's far side covers it on the screen even when the viewer is inside. */
    vr_shader *const *shaders = vr_render_queue_appearance(queue, item->appearance)->shaders;
    if (shaders && shaders[0]->is_volume)
        batch.faces = VR_BACK_FACES;
    return add_entry(queue, entry, &batch);
}

static void choose_tolerance(vr_render_queue *queue)
{
    const vr_draw_list *list = queue->list;
    vr_vec3 eye = vr_mat4_origin(&queue->camera->to_world);
    float farthest = vr_max(vr_length(vr_sub(list->box.min, eye)), vr_length(vr_sub(list->box.max, eye)));
    queue->distance = vr_clamp(farthest, 1e-12f, 1e12f);
    queue->tolerance =
        RELATIVE_TOLERANCE * vr_clamp(queue->distance + vr_length(eye), 0, 250 * queue->distance);
    /* A flat scene may be far wider than it is deep, and nothing must be pushed past the far plane. */
    if (queue->camera->orthographic)
        queue->tolerance = vr_min(queue->tolerance, 0.01f / fabsf(queue->camera->projection.m[10]));
}

static void find_scissor(vr_render_queue *queue, const vr_pass *pass)
{
    vr_pixel_rect rect = vr_pass_scissor(pass);
    float across = 2 / (float)pass->camera.width, down = 2 / (float)pass->camera.height;
    queue->low = (vr_vec2){(float)rect.left * across - 1, 1 - (float)(rect.top + rect.height) * down};
    queue->high = (vr_vec2){(float)(rect.left + rect.width) * across - 1, 1 - (float)rect.top * down};
}

static void note_shadow_map(vr_shadow_maps *maps, const vr_draw_list *list, const vr_pass *pass)
{
    maps->count = pass->shadow.tile > 0 ? maps->count : 0;
    maps->list = list;
    if (pass->shadow.face > 0 || maps->count == VR_MOST_SHADOWS)
        return;
    bool is_cube = pass->shadow.face_count > 1;
    maps->items[maps->count++] = (vr_shadow_map){
        pass->shadow.light,
        is_cube ? vr_mat4_translation(vr_scale(pass->shadow.light->location, -1)) : pass->camera.from_world,
        pass->camera.projection,
        pass->shadow.tile,
        pass->camera.width,
        is_cube};
}

bool vr_render_queue_build(vr_render_queue *queue, const vr_draw_list *list, const vr_pass *pass)
{
    queue->list = list;
    queue->camera = &pass->camera;
    queue->slice = pass->slice;
    queue->shadow_light = pass->shadow.light;
    queue->cube_map = pass->cube_map.image;
    if (pass->shadow.light)
        note_shadow_map(&queue->shadows, list, pass);
    find_scissor(queue, pass);
    queue->entries.count = queue->batches.count = queue->back_appearances.count = 0;
    vr_map_clear(&queue->known);
    if (!VR_RESIZE(queue->traits, list->appearances.count) ||
        !VR_RESIZE(queue->lightings, list->surroundings.count))
        return false;
    for (size_t i = 0; i < queue->traits.count; i++)
        queue->traits.items[i].style = VR_NONE;
    for (size_t i = 0; i < queue->lightings.count; i++)
        queue->lightings.items[i] = VR_NONE;

    choose_tolerance(queue);
    for (uint32_t i = 0; i < pass->items.count; i++) {
        if (!enqueue_item(queue, pass->items.first + i))
            return false;
    }
    return vr_render_queue_sort(queue);
}

vr_mat4 vr_render_queue_projection(const vr_render_queue *queue, vr_write_mask writes)
{
    const vr_camera *camera = queue->camera;
    vr_mat4 projection = camera->projection;
    if (writes & VR_WRITES_DEPTH)
        projection.m[14] -=
            queue->tolerance * (camera->orthographic ? projection.m[10] : projection.m[14] / queue->distance);
    return projection;
}

float vr_render_queue_slack(const vr_render_queue *queue, vr_write_mask writes, float width)
{
    const vr_camera *camera = queue->camera;
    const float *m = camera->projection.m;
    float slack = (width + 1) / (fabsf(m[5]) * (float)camera->height) * m[camera->orthographic ? 10 : 14];
    return writes == VR_WRITES_DEPTH ? -slack : slack;
}

void vr_render_queue_free(vr_render_queue *queue)
{
    VR_FREE(queue->entries);
    VR_FREE(queue->batches);
    for (size_t bucket = 0; bucket < VR_BUCKET_COUNT; bucket++)
        VR_FREE(queue->buckets[bucket]);
    VR_FREE(queue->back_appearances);
    VR_FREE(queue->traits);
    VR_FREE(queue->lightings);
    vr_map_free(&queue->known);
    vr_depth_sorter_free(queue->sorter);
    queue->sorter = NULL;
}
