/* Blended entries go from far to near. Flat vobs that lie in one plane form a plane group, which keeps list
 * order. Parallel plane groups form a stack, which is ordered by its planes and not by their centres. */
#include "draw/queue/depth_sort.h"

#include "draw/queue/nesting.h"

/* Normals that round to the same multiple of 1 / NORMAL_STEPS are parallel. */
#define NORMAL_STEPS 1024.0f
#define NORMAL_ERROR 2e-5f

typedef struct plane_group {
    uint32_t stack; /* or VR_NONE */
    uint32_t blended_count, rank;
    float depth_sum; /* of its blended pieces */
} plane_group;

typedef struct cell {
    uint32_t level, batch;
} cell;

struct vr_depth_sorter {
    VR_ARRAY(plane_group) plane_groups; /* those of a stack lie together, the farthest first */
    VR_ARRAY(uint32_t) plane_group_of;  /* by entry, or VR_NONE */
    VR_ARRAY(float) distances;          /* by entry, to its plane */
    VR_ARRAY(uint32_t) next_in_stack;
    VR_ARRAY(vr_nested_box) boxes; /* of the blended entries */
    vr_map stacks;                 /* by rounded normal */
    vr_sort_entries entries, scratch;
    cell grid[VR_GRID_SIDE][VR_GRID_SIDE];
};

/* The broad face that a flat thing turns to the eye. */
typedef struct face {
    vr_vec3 normal;
    float distance, thickness;
} face;

static const vr_draw_batch *batch_of(const vr_render_queue *queue, size_t entry)
{
    return &queue->batches.items[queue->entries.items[entry].batch];
}

static const vr_draw_item *item_of_entry(const vr_render_queue *queue, size_t entry)
{
    return &queue->list->items.items[queue->entries.items[entry].item];
}

/* False if the entry is not flat. */
static bool find_face(const vr_render_queue *queue, size_t entry, face *found)
{
    const vr_draw_item *item = item_of_entry(queue, entry);
    vr_basis frame = vr_eye_basis(queue->camera, item), box = vr_box_basis(&frame, item->mesh->box);
    float squares[3];
    for (int i = 0; i < 3; i++)
        squares[i] = vr_dot(box.axes[i], box.axes[i]);
    int thin = squares[1] < squares[2] ? 1 : 2;
    thin = squares[0] < squares[thin] ? 0 : thin;
    int u = (thin + 1) % 3, v = (thin + 2) % 3;
    if (!(4 * squares[thin] <= vr_min(squares[u], squares[v])))
        return false;

    vr_vec3 normal = vr_unit(vr_cross(frame.axes[u], frame.axes[v]));
    float facing = queue->camera->orthographic ? normal.z : -vr_dot(normal, box.origin);
    found->normal = facing < 0 ? vr_scale(normal, -1) : normal;
    found->thickness = 2 * fabsf(vr_dot(normal, box.axes[thin]));
    found->distance = -vr_dot(found->normal, box.origin) - found->thickness / 2;
    return true;
}

static bool are_parallel(vr_vec3 a, vr_vec3 b)
{
    vr_vec3 apart = vr_sub(a, b);
    return vr_dot(apart, apart) <= NORMAL_ERROR * NORMAL_ERROR;
}

/* Whether all vobs are paper in one plane, and nothing is blended with them: then depth has no say. */
static bool vobs_are_one_plane_group(const vr_render_queue *queue)
{
    face first = {0}, next;
    bool any = false;
    for (size_t i = 0; i < queue->entries.count; i++) {
        const vr_draw_batch *batch = batch_of(queue, i);
        if (!batch->is_vob) {
            if (batch->blended)
                return false;
            continue;
        }
        if (!find_face(queue, i, &next) || next.thickness > 0)
            return false;
        first = any ? first : next;
        any = true;
        if (!are_parallel(first.normal, next.normal) ||
            !(fabsf(first.distance - next.distance) <= queue->tolerance))
            return false;
    }
    return true;
}

static uint64_t round_normal(vr_vec3 normal, vr_vec3 nudge)
{
    const float parts[] = {normal.x + nudge.x, normal.y + nudge.y, normal.z + nudge.z};
    uint64_t key = 1;
    for (int i = 0; i < 3; i++)
        key = key << 16 | (uint64_t)(vr_clamp(parts[i] + 2, 0, 4) * NORMAL_STEPS + 0.5f);
    return key;
}

/* VR_NONE when memory runs out. It looks on both sides of a rounding boundary. */
static uint32_t find_stack(vr_depth_sorter *sorter, vr_vec3 normal)
{
    const float error = NORMAL_ERROR;
    uint64_t tried = 0;
    for (int corner = 0; corner < 8; corner++) {
        vr_vec3 nudge = {corner & 1 ? error : -error, corner & 2 ? error : -error,
                         corner & 4 ? error : -error};
        uint64_t key = round_normal(normal, nudge);
        const vr_map_slot *known = key == tried ? NULL : vr_map_find(&sorter->stacks, key);
        if (known)
            return (uint32_t)known->number;
        tried = key;
    }
    vr_map_slot *slot = vr_map_add(&sorter->stacks, round_normal(normal, (vr_vec3){0}));
    if (!slot)
        return VR_NONE;
    slot->number = sorter->stacks.count - 1;
    return (uint32_t)slot->number;
}

static bool sort_flat_vobs(vr_render_queue *queue)
{
    vr_depth_sorter *sorter = queue->sorter;
    vr_vec3 normal = {0};
    uint32_t stack = VR_NONE;
    for (uint32_t i = 0; i < queue->entries.count; i++) {
        face found;
        if (!batch_of(queue, i)->is_vob || !find_face(queue, i, &found))
            continue;
        if (stack == VR_NONE || !are_parallel(normal, found.normal)) {
            normal = found.normal;
            stack = find_stack(sorter, normal);
        }
        sorter->distances.items[i] = found.distance;
        vr_sort_entry entry = {(uint64_t)stack << 32 | vr_falling_key(found.distance), i};
        if (stack == VR_NONE || !VR_PUSH(sorter->entries, entry))
            return false;
    }
    return vr_radix_sort(&sorter->entries, &sorter->scratch);
}

static bool gather_flat_vobs(vr_render_queue *queue)
{
    vr_depth_sorter *sorter = queue->sorter;
    if (!VR_RESIZE(sorter->distances, queue->entries.count) || !sort_flat_vobs(queue) ||
        !VR_RESIZE(sorter->next_in_stack, sorter->stacks.count))
        return false;

    uint32_t latest_stack = VR_NONE;
    float latest = 0, start = 0;
    for (size_t i = 0; i < sorter->entries.count; i++) {
        vr_sort_entry entry = sorter->entries.items[i];
        uint32_t stack = (uint32_t)(entry.key >> 32);
        float distance = sorter->distances.items[entry.index];
        if (stack != latest_stack)
            sorter->next_in_stack.items[stack] = (uint32_t)sorter->plane_groups.count;
        if (stack != latest_stack || latest - distance > queue->tolerance ||
            start - distance > 16 * queue->tolerance) {
            if (!VR_PUSH(sorter->plane_groups, (plane_group){.stack = stack}))
                return false;
            start = distance;
        }
        sorter->plane_group_of.items[entry.index] = (uint32_t)sorter->plane_groups.count - 1;
        latest_stack = stack;
        latest = distance;
    }
    return true;
}

/* Two vobs with one surface, as when only the texture of a solid cross-fades. */
static bool are_twins(const vr_draw_item *a, const vr_draw_item *b)
{
    bool same = a->is_vob && b->is_vob && a->mesh->indices.count == b->mesh->indices.count &&
                vr_length(vr_sub(a->mesh->box.min, b->mesh->box.min)) == 0 &&
                vr_length(vr_sub(a->mesh->box.max, b->mesh->box.max)) == 0;
    for (size_t i = 0; same && i < VR_COUNT_OF(a->matrix.m); i++)
        same = a->matrix.m[i] == b->matrix.m[i];
    return same;
}

/* Gives a plane group to each blended entry that has none yet, and measures the plane groups. */
static bool gather_the_rest(vr_render_queue *queue)
{
    vr_depth_sorter *sorter = queue->sorter;
    uint32_t *plane_group_of = sorter->plane_group_of.items;
    for (size_t i = 0; i < queue->entries.count; i++) {
        if (plane_group_of[i] == VR_NONE && i > 0 && batch_of(queue, i - 1)->blended &&
            are_twins(item_of_entry(queue, i - 1), item_of_entry(queue, i)))
            plane_group_of[i] = plane_group_of[i - 1];
        if (!batch_of(queue, i)->blended)
            continue;
        if (plane_group_of[i] == VR_NONE) {
            plane_group_of[i] = (uint32_t)sorter->plane_groups.count;
            if (!VR_PUSH(sorter->plane_groups, (plane_group){.stack = VR_NONE}))
                return false;
        }
        sorter->plane_groups.items[plane_group_of[i]].blended_count++;
        sorter->plane_groups.items[plane_group_of[i]].depth_sum += queue->entries.items[i].depth;
    }
    return true;
}

/* By their centres; then the plane groups of each stack share out their places by their planes. */
static bool rank_plane_groups(vr_depth_sorter *sorter)
{
    plane_group *plane_groups = sorter->plane_groups.items;
    sorter->entries.count = 0;
    for (uint32_t i = 0; i < sorter->plane_groups.count; i++) {
        if (plane_groups[i].blended_count == 0)
            continue;
        vr_sort_entry entry = {
            vr_falling_key(plane_groups[i].depth_sum / (float)plane_groups[i].blended_count), i};
        if (!VR_PUSH(sorter->entries, entry))
            return false;
    }
    if (!vr_radix_sort(&sorter->entries, &sorter->scratch))
        return false;

    for (uint32_t rank = 0; rank < sorter->entries.count; rank++) {
        uint32_t index = sorter->entries.items[rank].index;
        if (plane_groups[index].stack != VR_NONE) {
            uint32_t *next = &sorter->next_in_stack.items[plane_groups[index].stack];
            while (plane_groups[*next].blended_count == 0)
                ++*next;
            index = (*next)++;
        }
        plane_groups[index].rank = rank + 1;
    }
    return true;
}

/* The highest level under the cells, where a entry of another batch counts one more. */
static uint32_t level_over(const vr_depth_sorter *sorter, vr_cells cells, uint32_t batch)
{
    uint32_t level = 0;
    for (int y = cells.bottom; y <= cells.top; y++) {
        for (int x = cells.left; x <= cells.right; x++) {
            uint32_t over = sorter->grid[y][x].level + (sorter->grid[y][x].batch != batch);
            level = over > level ? over : level;
        }
    }
    return level;
}

static void cover(vr_depth_sorter *sorter, vr_cells cells, cell with)
{
    for (int y = cells.bottom; y <= cells.top; y++) {
        for (int x = cells.left; x <= cells.right; x++)
            sorter->grid[y][x] = with;
    }
}

/* An opaque entry is drawn a second time only where it must cover a blended one of its own plane group. */
static void drop_needless_repeats(vr_render_queue *queue, vr_sort_entries *bucket)
{
    memset(queue->sorter->grid, 0, sizeof queue->sorter->grid);
    size_t kept = 0;
    for (size_t i = 0; i < bucket->count; i++) {
        vr_sort_entry entry = bucket->items[i];
        vr_cells cells = queue->entries.items[entry.index].cells;
        if (batch_of(queue, entry.index)->blended || level_over(queue->sorter, cells, 0) == entry.key) {
            cover(queue->sorter, cells, (cell){.level = (uint32_t)entry.key});
            bucket->items[kept++] = entry;
        }
    }
    bucket->count = kept;
}

static bool enclose_what_is_in_glass(vr_render_queue *queue)
{
    vr_depth_sorter *sorter = queue->sorter;
    sorter->boxes.count = 0;
    for (size_t i = 0; i < queue->entries.count; i++) {
        if (!batch_of(queue, i)->blended)
            continue;
        const vr_draw_item *item = item_of_entry(queue, i);
        vr_basis frame = vr_eye_basis(queue->camera, item);
        float depth = queue->entries.items[i].depth;
        if (!VR_PUSH(sorter->boxes, (vr_nested_box){vr_box_basis(&frame, item->mesh->box), depth, depth,
                                                    item->mesh->primitive == VR_TRIANGLES}))
            return false;
    }
    vr_enclose_depths(sorter->boxes.items, sorter->boxes.count);
    const vr_nested_box *box = sorter->boxes.items;
    for (size_t i = 0; i < queue->entries.count; i++) {
        if (!batch_of(queue, i)->blended)
            continue;
        queue->entries.items[i].depth =
            batch_of(queue, i)->faces == VR_BACK_FACES ? box->far_depth : box->near_depth;
        box++;
    }
    return true;
}

static bool sort_blended(vr_render_queue *queue, bool has_blended_vobs)
{
    vr_depth_sorter *sorter = queue->sorter;
    sorter->plane_groups.count = sorter->entries.count = 0;
    vr_map_clear(&sorter->stacks);
    if (!VR_RESIZE(sorter->plane_group_of, queue->entries.count) || !enclose_what_is_in_glass(queue))
        return false;
    for (size_t i = 0; i < queue->entries.count; i++)
        sorter->plane_group_of.items[i] = VR_NONE;
    if ((has_blended_vobs && !gather_flat_vobs(queue)) || !gather_the_rest(queue) ||
        !rank_plane_groups(sorter))
        return false;

    vr_sort_entries *bucket = &queue->buckets[VR_BLENDED_BUCKET];
    for (uint32_t i = 0; i < queue->entries.count; i++) {
        uint32_t index = sorter->plane_group_of.items[i];
        uint32_t rank = index == VR_NONE ? 0 : sorter->plane_groups.items[index].rank;
        if (rank > 0 && !VR_PUSH(*bucket, (vr_sort_entry){rank, i}))
            return false;
    }
    if (!vr_radix_sort(bucket, &sorter->scratch))
        return false;
    if (has_blended_vobs)
        drop_needless_repeats(queue, bucket);
    return true;
}

/* Brings the pieces of each batch together, as far as can be done while those that overlap keep their order.
 */
static bool merge_batches(vr_render_queue *queue, vr_sort_entries *bucket)
{
    bool mixed = false;
    for (size_t i = 0; i < bucket->count; i++) {
        bucket->items[i].key = queue->entries.items[bucket->items[i].index].batch;
        mixed |= bucket->items[i].key != bucket->items[0].key ||
                 queue->batches.items[bucket->items[i].key].has_shell;
    }
    if (!mixed)
        return true;

    memset(queue->sorter->grid, 0, sizeof queue->sorter->grid);
    for (size_t i = 0; i < bucket->count; i++) {
        const vr_queue_entry *entry = &queue->entries.items[bucket->items[i].index];
        /* A shell would hide the others of its draw call, so it overlaps none of them. */
        uint32_t mark = queue->batches.items[entry->batch].has_shell ? VR_NONE : entry->batch + 1;
        uint32_t level = level_over(queue->sorter, entry->cells, entry->batch + 1);
        cover(queue->sorter, entry->cells, (cell){level, mark});
        bucket->items[i].key |= (uint64_t)level << 32;
    }
    return vr_radix_sort(bucket, &queue->sorter->scratch);
}

static vr_bucket bucket_of_opaque(const vr_render_queue *queue, size_t entry)
{
    /* A solid whose faces are specks has no flat part that could be seen to flicker, so once is enough. */
    const vr_draw_batch *batch = batch_of(queue, entry);
    return !batch->is_vob || (batch->is_fine && !find_face(queue, entry, &(face){0})) ? VR_OPAQUE_BUCKET
                                                                                      : VR_VOB_BUCKET;
}

bool vr_render_queue_sort(vr_render_queue *queue)
{
    if (!queue->sorter)
        queue->sorter = calloc(1, sizeof *queue->sorter);
    if (!queue->sorter)
        return false;
    vr_sort_entries *buckets = queue->buckets;
    for (size_t bucket = 0; bucket < VR_BUCKET_COUNT; bucket++)
        buckets[bucket].count = 0;

    bool one_plane_group = vobs_are_one_plane_group(queue), has_blended = false, has_blended_vobs = false;
    for (uint32_t i = 0; i < queue->entries.count; i++) {
        const vr_draw_batch *batch = batch_of(queue, i);
        if (batch->blended && !one_plane_group) {
            has_blended = true;
            has_blended_vobs |= batch->is_vob;
            continue;
        }
        vr_bucket bucket = batch->is_vob && one_plane_group ? VR_BLENDED_BUCKET : bucket_of_opaque(queue, i);
        if (!VR_PUSH(buckets[bucket], (vr_sort_entry){queue->entries.items[i].batch, i}))
            return false;
    }
    return vr_radix_sort(&buckets[VR_OPAQUE_BUCKET], &queue->sorter->scratch) &&
           (!has_blended || sort_blended(queue, has_blended_vobs)) &&
           merge_batches(queue, &buckets[VR_VOB_BUCKET]) && merge_batches(queue, &buckets[VR_BLENDED_BUCKET]);
}

void vr_depth_sorter_free(vr_depth_sorter *sorter)
{
    if (!sorter)
        return;
    VR_FREE(sorter->plane_groups);
    VR_FREE(sorter->plane_group_of);
    VR_FREE(sorter->distances);
    VR_FREE(sorter->next_in_stack);
    VR_FREE(sorter->boxes);
    vr_map_free(&sorter->stacks);
    VR_FREE(sorter->entries);
    VR_FREE(sorter->scratch);
    free(sorter);
}
