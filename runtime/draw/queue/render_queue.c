/* Culls the items and sorts them into batches. */
#include "draw/queue/render_queue.h"

#include "draw/queue/depth_sort.h"
#include "geom/glyph_run.h"

/* Of the size of the coordinates: a few dozen rounding errors of a float. */
#define RELATIVE_TOLERANCE 4e-6f

enum { STYLE_SEED = 1, SETTING_SEED, BATCH_SEED };
enum { FINE_PIXELS = 3, BOX_INDICES = 36 };

/* The number that was first given with this hash. VR_NONE when memory runs out. */
static uint32_t first_with(vr_plan *plan, uint64_t hash, uint32_t number)
{
    vr_map_slot *slot = vr_map_add(&plan->known, hash | 1);
    if (!slot)
        return VR_NONE;
    if (slot->number == 0)
        slot->number = (size_t)number + 1;
    return (uint32_t)(slot->number - 1);
}

static bool has_holes(const vr_look *look)
{
    if (look->layers) {
        for (uint32_t i = 0; i < look->layers->count; i++) {
            const vr_image *image = look->layers->items[i].texture.image;
            if (image && image->translucent)
                return true;
        }
        return look->layers->factor.w < 1;
    }
    return look->texture.image && look->texture.image->translucent;
}

static bool add_back_look(vr_plan *plan, uint32_t front)
{
    vr_look look = *vr_plan_look(plan, front);
    const vr_side *side = look.back;
    look.back = NULL;
    look.shading = side->shading;
    look.material = side->material;
    look.texture = side->texture;
    look.maps = side->maps;
    plan->facts.items[front].back = (uint32_t)plan->facts.count;
    return VR_PUSH(plan->back_looks, look) && VR_PUSH(plan->facts, (vr_look_facts){.style = VR_NONE});
}

static bool learn_look(vr_plan *plan, uint32_t index)
{
    if (plan->facts.items[index].style != VR_NONE)
        return true;
    const vr_look *look = vr_plan_look(plan, index);
    const size_t style_size = sizeof *look - sizeof look->material;
    uint32_t style = index > 0 ? plan->facts.items[index - 1].style : VR_NONE;
    if (style == VR_NONE || memcmp(&vr_plan_look(plan, style)->texture, &look->texture, style_size) != 0)
        style = first_with(plan, vr_hash_bytes(STYLE_SEED, &look->texture, style_size), index);

    vr_vec3 specular = look->material.specular;
    plan->facts.items[index] = (vr_look_facts){.style = style,
                                               .back = VR_NONE,
                                               .shiny = specular.x > 0 || specular.y > 0 || specular.z > 0,
                                               .has_holes = has_holes(look)};
    if (style == VR_NONE)
        return false;
    return !look->back || (add_back_look(plan, index) && learn_look(plan, plan->facts.items[index].back));
}

static uint32_t setting_of(vr_plan *plan, uint32_t index)
{
    uint32_t *setting = &plan->settings.items[index];
    if (*setting == VR_NONE) {
        const vr_surroundings *around = &plan->list->surroundings.items[index];
        uint64_t hash = vr_hash_number(SETTING_SEED, around->fog.exponential);
        hash = vr_hash_bytes(hash, &around->fog, offsetof(vr_fog, exponential));
        for (uint32_t i = 0; i < around->lights.count; i++)
            hash = vr_hash_bytes(hash, &plan->list->scoped_lights.items[around->lights.first + i],
                                 sizeof(vr_light));
        *setting = first_with(plan, hash, index);
    }
    return *setting;
}

typedef struct span {
    float low, high;
} span;

/* What a box covers of the picture along one of its axes, where the picture runs from -1 to 1. */
static span project(const vr_basis *box, const float *row, span w, float margin)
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

/* How many pixels lines and points may stick out of their box. */
static float overhang(const vr_look *look, const vr_mesh *mesh)
{
    if (mesh->primitive == VR_TRIANGLES)
        return 0;
    if (mesh->primitive == VR_LINES)
        return look->line_width;
    return look->point_scaling ? look->point_scaling->most : look->point_size;
}

/* False if it is out of view. `pixels` gets the area of its box. */
static bool place_piece(const vr_plan *plan, const vr_draw_item *item, vr_piece *piece, vr_batch *batch,
                        float *pixels)
{
    const vr_camera *camera = &plan->list->camera;
    const float *m = camera->projection.m;
    vr_basis frame = vr_eye_basis(camera, item), box = vr_box_basis(&frame, item->mesh->box);
    float centre = m[11] * box.origin.z + m[15], reach = vr_reach_along(&box, (vr_vec3){0, 0, m[11]});
    span w = {vr_max(centre - reach, 1e-20f), centre + reach};
    if (w.high <= 0)
        return false;

    float margin = overhang(vr_plan_look(plan, item->look), item->mesh);
    float width = (float)camera->width, height = (float)camera->height;
    span x = project(&box, m, w, margin / width), y = project(&box, m + 1, w, margin / height);
    if (x.low > 1 || x.high < -1 || y.low > 1 || y.high < -1)
        return false;

    piece->cells = (vr_cells){cell_at(x.low), cell_at(x.high), cell_at(y.low), cell_at(y.high)};
    piece->depth = -box.origin.z;
    if (item->mesh->wording) {
        const vr_look *look = vr_plan_look(plan, item->look);
        float scale = vr_max(vr_length(frame.axes[0]), vr_length(frame.axes[1]));
        bool is_label = !look->textured && look->alpha_mode == VR_ALPHA_BLEND &&
                        vr_wording_is_small(item->mesh->wording, scale * fabsf(m[5]) * height / (2 * w.low));
        batch->mesh = is_label ? &plan->labels : item->mesh;
    }
    *pixels = (x.high - x.low) * (y.high - y.low) * width * height / 4;
    batch->mirrored = vr_dot(frame.axes[0], vr_cross(frame.axes[1], frame.axes[2])) < 0;
    return true;
}

/* False if a plane cuts all of it away. */
static bool clip_piece(const vr_draw_list *list, const vr_draw_item *item, vr_batch *batch)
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

static uint32_t find_batch(vr_plan *plan, const vr_batch *batch)
{
    _Static_assert(offsetof(vr_batch, is_fine) + sizeof(bool) == sizeof(vr_batch), "it is compared as bytes");
    if (plan->pieces.count > 0) {
        uint32_t latest = VR_LAST(plan->pieces).batch;
        if (memcmp(&plan->batches.items[latest], batch, sizeof *batch) == 0)
            return latest;
    }
    uint32_t fresh = (uint32_t)plan->batches.count;
    uint32_t found = first_with(plan, vr_hash_bytes(BATCH_SEED, batch, sizeof *batch), fresh);
    return found != fresh || VR_PUSH(plan->batches, *batch) ? found : VR_NONE;
}

static bool is_flat(const vr_mesh *mesh)
{
    vr_vec3 size = vr_sub(mesh->box.max, mesh->box.min);
    return size.x == 0 || size.y == 0 || size.z == 0;
}

/* Whether its material, as against its texture or its opacity, lets what is behind show. */
static bool is_glass(const vr_look *look, const vr_mesh *mesh)
{
    if (mesh->has_alpha)
        return true;
    const vr_image *image = look->texture.image;
    bool replaced =
        look->texture_replaces && image && image->components % 2 == 0 && mesh->texcoords.count > 0;
    return look->material.transparency > 0 && !replaced;
}

static bool add_piece(vr_plan *plan, vr_piece piece, vr_batch batch)
{
    const vr_draw_item *item = &plan->list->items.items[piece.item];
    const vr_mesh *mesh = batch.mesh;
    const vr_look *look = vr_plan_look(plan, piece.look);
    const vr_look_facts *facts = &plan->facts.items[piece.look];
    bool glass = look->alpha_mode == VR_ALPHA_BLEND && is_glass(look, mesh);
    bool holes = look->alpha_mode == VR_ALPHA_BLEND && facts->has_holes;
    if (glass && look->material.transparency >= 1 && !mesh->has_alpha && !look->layers)
        return true;

    batch.style = facts->style;
    batch.shiny = facts->shiny;
    batch.blended = glass || holes || item->opacity < 1;
    if (batch.blended && mesh->primitive == VR_TRIANGLES) {
        bool one_deep = is_flat(mesh) || (mesh->solid && mesh->indices.count <= BOX_INDICES && !holes);
        bool opaque_parts = !glass || mesh->has_alpha;
        batch.has_shell = opaque_parts && (!one_deep || (holes && !item->is_vob));
        /* Glass looks right from any side if its far side is drawn first. */
        if (glass && !one_deep && batch.faces == VR_BOTH_FACES) {
            batch.faces = VR_BACK_FACES;
            if (!add_piece(plan, piece, batch))
                return false;
            batch.faces = VR_FRONT_FACES;
        }
    }
    piece.batch = find_batch(plan, &batch);
    return piece.batch != VR_NONE && VR_PUSH(plan->pieces, piece);
}

static bool add_item(vr_plan *plan, uint32_t index)
{
    const vr_draw_item *item = &plan->list->items.items[index];
    const vr_mesh *mesh = item->mesh;
    vr_piece piece = {.item = index, .look = item->look};
    vr_batch batch = {.mesh = mesh, .is_vob = item->is_vob};
    float pixels;
    if (vr_mesh_is_empty(mesh) || !place_piece(plan, item, &piece, &batch, &pixels) ||
        !clip_piece(plan->list, item, &batch))
        return true;
    batch.mesh = vr_mesh_spelled(batch.mesh);
    if (!batch.mesh)
        return false;
    bool is_label = batch.mesh == &plan->labels;
    if (!is_label && mesh->primitive != VR_POINTS && batch.mesh->indices.count == 0)
        return true;
    batch.is_fine = is_label || (mesh->primitive == VR_TRIANGLES &&
                                 pixels * 3 < FINE_PIXELS * (float)batch.mesh->indices.count);

    batch.setting = batch.clipped ? item->surroundings : setting_of(plan, item->surroundings);
    if (batch.setting == VR_NONE || !learn_look(plan, item->look))
        return false;
    if (mesh->primitive != VR_TRIANGLES)
        return add_piece(plan, piece, batch);

    uint32_t back = mesh->solid ? VR_NONE : plan->facts.items[item->look].back;
    if (back != VR_NONE) {
        vr_piece behind = piece;
        behind.look = back;
        batch.faces = VR_BACK_FACES;
        if (!add_piece(plan, behind, batch))
            return false;
    }
    batch.faces = mesh->solid || back != VR_NONE ? VR_FRONT_FACES : VR_BOTH_FACES;
    return add_piece(plan, piece, batch);
}

static void choose_tolerance(vr_plan *plan)
{
    const vr_draw_list *list = plan->list;
    vr_vec3 eye = vr_mat4_origin(&list->camera.to_world);
    float farthest = vr_max(vr_length(vr_sub(list->box.min, eye)), vr_length(vr_sub(list->box.max, eye)));
    plan->distance = vr_clamp(farthest, 1e-12f, 1e12f);
    plan->tolerance = RELATIVE_TOLERANCE * vr_clamp(plan->distance + vr_length(eye), 0, 250 * plan->distance);
    /* A flat scene may be far wider than it is deep, and nothing must be pushed past the far plane. */
    if (list->camera.orthographic)
        plan->tolerance = vr_min(plan->tolerance, 0.01f / fabsf(list->camera.projection.m[10]));
}

bool vr_plan_make(vr_plan *plan, const vr_draw_list *list)
{
    plan->list = list;
    plan->pieces.count = plan->batches.count = plan->back_looks.count = 0;
    vr_map_clear(&plan->known);
    if (!VR_RESIZE(plan->facts, list->looks.count) || !VR_RESIZE(plan->settings, list->surroundings.count))
        return false;
    for (size_t i = 0; i < plan->facts.count; i++)
        plan->facts.items[i].style = VR_NONE;
    for (size_t i = 0; i < plan->settings.count; i++)
        plan->settings.items[i] = VR_NONE;

    choose_tolerance(plan);
    for (uint32_t i = 0; i < list->items.count; i++) {
        if (!add_item(plan, i))
            return false;
    }
    return vr_plan_order(plan);
}

void vr_plan_free(vr_plan *plan)
{
    VR_FREE(plan->pieces);
    VR_FREE(plan->batches);
    for (size_t pass = 0; pass < VR_PASS_COUNT; pass++)
        VR_FREE(plan->passes[pass]);
    VR_FREE(plan->back_looks);
    VR_FREE(plan->facts);
    VR_FREE(plan->settings);
    vr_map_free(&plan->known);
    vr_ordering_free(plan->ordering);
    plan->ordering = NULL;
}
