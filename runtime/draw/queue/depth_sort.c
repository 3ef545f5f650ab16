/* Blended pieces go from far to near. Flat vobs that lie in one plane form a sheet, which keeps list order
 * within it, and parallel sheets form a stack, which is ordered by its planes and not by their centres. */
#include "draw/queue/depth_sort.h"

/* Normals that round to the same multiple of 1 / NORMAL_STEPS are parallel. */
#define NORMAL_STEPS 1024.0f
#define NORMAL_ERROR 2e-5f

typedef struct sheet {
    uint32_t stack; /* or VR_NONE */
    uint32_t blended_count, rank;
    float depth_sum; /* of its blended pieces */
} sheet;

typedef struct cell {
    uint32_t level, batch;
} cell;

struct vr_ordering {
    VR_ARRAY(sheet) sheets;      /* those of a stack lie together, the farthest first */
    VR_ARRAY(uint32_t) sheet_of; /* by piece, or VR_NONE */
    VR_ARRAY(float) distances;   /* by piece, to its plane */
    VR_ARRAY(uint32_t) next_in_stack;
    vr_map stacks; /* by rounded normal */
    vr_keyed_array entries, scratch;
    cell grid[VR_GRID_SIDE][VR_GRID_SIDE];
};

/* The broad face that a flat thing turns to the eye. */
typedef struct face {
    vr_vec3 normal;
    float distance, thickness;
} face;

static const vr_batch *batch_of(const vr_plan *plan, size_t piece)
{
    return &plan->batches.items[plan->pieces.items[piece].batch];
}

static const vr_draw_item *item_of(const vr_plan *plan, size_t piece)
{
    return &plan->list->items.items[plan->pieces.items[piece].item];
}

/* False if the piece is not flat. */
static bool find_face(const vr_plan *plan, size_t piece, face *found)
{
    const vr_draw_item *item = item_of(plan, piece);
    vr_basis frame = vr_eye_basis(&plan->list->camera, item), box = vr_box_basis(&frame, item->mesh->box);
    float squares[3];
    for (int i = 0; i < 3; i++)
        squares[i] = vr_dot(box.axes[i], box.axes[i]);
    int thin = squares[1] < squares[2] ? 1 : 2;
    thin = squares[0] < squares[thin] ? 0 : thin;
    int u = (thin + 1) % 3, v = (thin + 2) % 3;
    if (!(4 * squares[thin] <= vr_min(squares[u], squares[v])))
        return false;

    vr_vec3 normal = vr_unit(vr_cross(frame.axes[u], frame.axes[v]));
    float facing = plan->list->camera.orthographic ? normal.z : -vr_dot(normal, box.origin);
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
static bool vobs_are_one_sheet(const vr_plan *plan)
{
    face first = {0}, next;
    bool any = false;
    for (size_t i = 0; i < plan->pieces.count; i++) {
        const vr_batch *batch = batch_of(plan, i);
        if (!batch->is_vob) {
            if (batch->blended)
                return false;
            continue;
        }
        if (!find_face(plan, i, &next) || next.thickness > 0)
            return false;
        first = any ? first : next;
        any = true;
        if (!are_parallel(first.normal, next.normal) ||
            !(fabsf(first.distance - next.distance) <= plan->tolerance))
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
static uint32_t find_stack(vr_ordering *ordering, vr_vec3 normal)
{
    const float error = NORMAL_ERROR;
    uint64_t tried = 0;
    for (int corner = 0; corner < 8; corner++) {
        vr_vec3 nudge = {corner & 1 ? error : -error, corner & 2 ? error : -error,
                         corner & 4 ? error : -error};
        uint64_t key = round_normal(normal, nudge);
        const vr_map_slot *known = key == tried ? NULL : vr_map_find(&ordering->stacks, key);
        if (known)
            return (uint32_t)known->number;
        tried = key;
    }
    vr_map_slot *slot = vr_map_add(&ordering->stacks, round_normal(normal, (vr_vec3){0}));
    if (!slot)
        return VR_NONE;
    slot->number = ordering->stacks.count - 1;
    return (uint32_t)slot->number;
}

static bool sort_flat_vobs(vr_plan *plan)
{
    vr_ordering *ordering = plan->ordering;
    vr_vec3 normal = {0};
    uint32_t stack = VR_NONE;
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        face found;
        if (!batch_of(plan, i)->is_vob || !find_face(plan, i, &found))
            continue;
        if (stack == VR_NONE || !are_parallel(normal, found.normal)) {
            normal = found.normal;
            stack = find_stack(ordering, normal);
        }
        ordering->distances.items[i] = found.distance;
        vr_keyed entry = {(uint64_t)stack << 32 | vr_falling_key(found.distance), i};
        if (stack == VR_NONE || !VR_PUSH(ordering->entries, entry))
            return false;
    }
    return vr_sort_keyed(&ordering->entries, &ordering->scratch);
}

static bool gather_flat_vobs(vr_plan *plan)
{
    vr_ordering *ordering = plan->ordering;
    if (!VR_RESIZE(ordering->distances, plan->pieces.count) || !sort_flat_vobs(plan) ||
        !VR_RESIZE(ordering->next_in_stack, ordering->stacks.count))
        return false;

    uint32_t latest_stack = VR_NONE;
    float latest = 0, start = 0;
    for (size_t i = 0; i < ordering->entries.count; i++) {
        vr_keyed entry = ordering->entries.items[i];
        uint32_t stack = (uint32_t)(entry.key >> 32);
        float distance = ordering->distances.items[entry.index];
        if (stack != latest_stack)
            ordering->next_in_stack.items[stack] = (uint32_t)ordering->sheets.count;
        if (stack != latest_stack || latest - distance > plan->tolerance ||
            start - distance > 16 * plan->tolerance) {
            if (!VR_PUSH(ordering->sheets, (sheet){.stack = stack}))
                return false;
            start = distance;
        }
        ordering->sheet_of.items[entry.index] = (uint32_t)ordering->sheets.count - 1;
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

/* Gives a sheet to each blended piece that has none yet, and measures the sheets. */
static bool gather_the_rest(vr_plan *plan)
{
    vr_ordering *ordering = plan->ordering;
    uint32_t *sheet_of = ordering->sheet_of.items;
    for (size_t i = 0; i < plan->pieces.count; i++) {
        if (sheet_of[i] == VR_NONE && i > 0 && batch_of(plan, i - 1)->blended &&
            are_twins(item_of(plan, i - 1), item_of(plan, i)))
            sheet_of[i] = sheet_of[i - 1];
        if (!batch_of(plan, i)->blended)
            continue;
        if (sheet_of[i] == VR_NONE) {
            sheet_of[i] = (uint32_t)ordering->sheets.count;
            if (!VR_PUSH(ordering->sheets, (sheet){.stack = VR_NONE}))
                return false;
        }
        ordering->sheets.items[sheet_of[i]].blended_count++;
        ordering->sheets.items[sheet_of[i]].depth_sum += plan->pieces.items[i].depth;
    }
    return true;
}

/* By their centres; then the sheets of each stack share out their places by their planes. */
static bool rank_sheets(vr_ordering *ordering)
{
    sheet *sheets = ordering->sheets.items;
    ordering->entries.count = 0;
    for (uint32_t i = 0; i < ordering->sheets.count; i++) {
        if (sheets[i].blended_count == 0)
            continue;
        vr_keyed entry = {vr_falling_key(sheets[i].depth_sum / (float)sheets[i].blended_count), i};
        if (!VR_PUSH(ordering->entries, entry))
            return false;
    }
    if (!vr_sort_keyed(&ordering->entries, &ordering->scratch))
        return false;

    for (uint32_t rank = 0; rank < ordering->entries.count; rank++) {
        uint32_t index = ordering->entries.items[rank].index;
        if (sheets[index].stack != VR_NONE) {
            uint32_t *next = &ordering->next_in_stack.items[sheets[index].stack];
            while (sheets[*next].blended_count == 0)
                ++*next;
            index = (*next)++;
        }
        sheets[index].rank = rank + 1;
    }
    return true;
}

/* The highest level under the cells, where a piece of another batch counts one more. */
static uint32_t level_over(const vr_ordering *ordering, vr_cells cells, uint32_t batch)
{
    uint32_t level = 0;
    for (int y = cells.bottom; y <= cells.top; y++) {
        for (int x = cells.left; x <= cells.right; x++) {
            uint32_t over = ordering->grid[y][x].level + (ordering->grid[y][x].batch != batch);
            level = over > level ? over : level;
        }
    }
    return level;
}

static void cover(vr_ordering *ordering, vr_cells cells, cell with)
{
    for (int y = cells.bottom; y <= cells.top; y++) {
        for (int x = cells.left; x <= cells.right; x++)
            ordering->grid[y][x] = with;
    }
}

/* An opaque piece is drawn a second time only where it must cover a blended one of its own sheet. */
static void drop_needless_repeats(vr_plan *plan, vr_keyed_array *pass)
{
    memset(plan->ordering->grid, 0, sizeof plan->ordering->grid);
    size_t kept = 0;
    for (size_t i = 0; i < pass->count; i++) {
        vr_keyed entry = pass->items[i];
        vr_cells cells = plan->pieces.items[entry.index].cells;
        if (batch_of(plan, entry.index)->blended || level_over(plan->ordering, cells, 0) == entry.key) {
            cover(plan->ordering, cells, (cell){.level = (uint32_t)entry.key});
            pass->items[kept++] = entry;
        }
    }
    pass->count = kept;
}

static bool sort_blended(vr_plan *plan, bool has_blended_vobs)
{
    vr_ordering *ordering = plan->ordering;
    ordering->sheets.count = ordering->entries.count = 0;
    vr_map_clear(&ordering->stacks);
    if (!VR_RESIZE(ordering->sheet_of, plan->pieces.count))
        return false;
    for (size_t i = 0; i < plan->pieces.count; i++)
        ordering->sheet_of.items[i] = VR_NONE;
    if ((has_blended_vobs && !gather_flat_vobs(plan)) || !gather_the_rest(plan) || !rank_sheets(ordering))
        return false;

    vr_keyed_array *pass = &plan->passes[VR_BLENDED_PASS];
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        uint32_t index = ordering->sheet_of.items[i];
        uint32_t rank = index == VR_NONE ? 0 : ordering->sheets.items[index].rank;
        if (rank > 0 && !VR_PUSH(*pass, (vr_keyed){rank, i}))
            return false;
    }
    if (!vr_sort_keyed(pass, &ordering->scratch))
        return false;
    if (has_blended_vobs)
        drop_needless_repeats(plan, pass);
    return true;
}

/* Brings the pieces of each batch together, as far as can be done while those that overlap keep their order.
 */
static bool merge_batches(vr_plan *plan, vr_keyed_array *pass)
{
    bool mixed = false;
    for (size_t i = 0; i < pass->count; i++) {
        pass->items[i].key = plan->pieces.items[pass->items[i].index].batch;
        mixed |=
            pass->items[i].key != pass->items[0].key || plan->batches.items[pass->items[i].key].has_shell;
    }
    if (!mixed)
        return true;

    memset(plan->ordering->grid, 0, sizeof plan->ordering->grid);
    for (size_t i = 0; i < pass->count; i++) {
        const vr_piece *piece = &plan->pieces.items[pass->items[i].index];
        /* A shell would hide the others of its draw call, so it overlaps none of them. */
        uint32_t mark = plan->batches.items[piece->batch].has_shell ? VR_NONE : piece->batch + 1;
        uint32_t level = level_over(plan->ordering, piece->cells, piece->batch + 1);
        cover(plan->ordering, piece->cells, (cell){level, mark});
        pass->items[i].key |= (uint64_t)level << 32;
    }
    return vr_sort_keyed(pass, &plan->ordering->scratch);
}

static vr_pass pass_of_opaque(const vr_plan *plan, size_t piece)
{
    /* A solid whose faces are specks has no flat part that could be seen to flicker, so once is enough. */
    const vr_batch *batch = batch_of(plan, piece);
    return !batch->is_vob || (batch->is_fine && !find_face(plan, piece, &(face){0})) ? VR_PLAIN_PASS
                                                                                     : VR_VOB_PASS;
}

bool vr_plan_order(vr_plan *plan)
{
    if (!plan->ordering)
        plan->ordering = calloc(1, sizeof *plan->ordering);
    if (!plan->ordering)
        return false;
    vr_keyed_array *passes = plan->passes;
    for (size_t pass = 0; pass < VR_PASS_COUNT; pass++)
        passes[pass].count = 0;

    bool one_sheet = vobs_are_one_sheet(plan), has_blended = false, has_blended_vobs = false;
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        const vr_batch *batch = batch_of(plan, i);
        if (batch->blended && !one_sheet) {
            has_blended = true;
            has_blended_vobs |= batch->is_vob;
            continue;
        }
        vr_pass pass = batch->is_vob && one_sheet ? VR_BLENDED_PASS : pass_of_opaque(plan, i);
        if (!VR_PUSH(passes[pass], (vr_keyed){plan->pieces.items[i].batch, i}))
            return false;
    }
    return vr_sort_keyed(&passes[VR_PLAIN_PASS], &plan->ordering->scratch) &&
           (!has_blended || sort_blended(plan, has_blended_vobs)) &&
           merge_batches(plan, &passes[VR_VOB_PASS]) && merge_batches(plan, &passes[VR_BLENDED_PASS]);
}

void vr_ordering_free(vr_ordering *ordering)
{
    if (!ordering)
        return;
    VR_FREE(ordering->sheets);
    VR_FREE(ordering->sheet_of);
    VR_FREE(ordering->distances);
    VR_FREE(ordering->next_in_stack);
    vr_map_free(&ordering->stacks);
    VR_FREE(ordering->entries);
    VR_FREE(ordering->scratch);
    free(ordering);
}
