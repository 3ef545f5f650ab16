/* The order for the painter's algorithm. Items in parallel planes are sorted by their planes, which is exact,
 * and others by their depth. At equal depth the later is on top. */
#include "draw/cairo/painter.h"
#include "draw/queue/nesting.h"

enum { MOST_COMPARISONS = 1 << 24 };
#define RELATIVE_TOLERANCE 1e-5f

typedef struct slab {
    uint32_t item;
    vr_vec3 centre, axes[3]; /* its box in eye coordinates, from the centre to the sides */
    float low, high, key;    /* toward the viewer */
    vr_box on_screen;
} slab;

static slab slab_of(const vr_draw_list *list, const vr_camera *camera, uint32_t index)
{
    const vr_draw_item *item = &list->items.items[index];
    vr_mat4 to_eye = vr_mat4_mul(&camera->from_world, &item->matrix);
    vr_box box = item->mesh->box;
    vr_vec3 half = vr_scale(vr_sub(box.max, box.min), 0.5f);
    slab made = {.item = index,
                 .centre = vr_mat4_point(&to_eye, vr_add(box.min, half)),
                 .axes = {vr_mat4_direction(&to_eye, (vr_vec3){half.x, 0, 0}),
                          vr_mat4_direction(&to_eye, (vr_vec3){0, half.y, 0}),
                          vr_mat4_direction(&to_eye, (vr_vec3){0, 0, half.z})},
                 .on_screen = VR_EMPTY_BOX};
    for (unsigned i = 0; i < 8; i++) {
        vr_screen_vertex corner = {.eye = made.centre};
        for (unsigned axis = 0; axis < 3; axis++)
            corner.eye = vr_add(corner.eye, vr_scale(made.axes[axis], i >> axis & 1U ? 1 : -1));
        vr_screen_vertex_project(&corner, camera);
        made.on_screen = vr_box_add(made.on_screen, (vr_vec3){corner.screen.x, corner.screen.y, 0});
        if (!(corner.w > 0))
            made.on_screen = (vr_box){{-INFINITY, -INFINITY, 0}, {INFINITY, INFINITY, 0}};
    }
    return made;
}

static float reach_along(const slab *of, vr_vec3 direction)
{
    return fabsf(vr_dot(of->axes[0], direction)) + fabsf(vr_dot(of->axes[1], direction)) +
           fabsf(vr_dot(of->axes[2], direction));
}

static bool is_thin_along(const slab *of, vr_vec3 direction)
{
    return 4 * reach_along(of, direction) <=
           vr_length(of->axes[0]) + vr_length(of->axes[1]) + vr_length(of->axes[2]);
}

/* The normal of the broadest side of any item if all are thin that way, and else the line of sight. */
static vr_vec3 choose_direction(const slab *slabs, size_t count, const vr_camera *camera)
{
    const vr_vec3 sight = {0, 0, 1};
    vr_vec3 broadest = {0, 0, 0};
    for (size_t i = 0; i < 3 * count; i++) {
        const slab *of = &slabs[i / 3];
        vr_vec3 side = vr_cross(of->axes[i % 3], of->axes[(i + 1) % 3]);
        if (vr_dot(side, side) > vr_dot(broadest, broadest))
            broadest =
                vr_scale(side, (camera->orthographic ? side.z : -vr_dot(side, of->centre)) < 0 ? -1 : 1);
    }
    vr_vec3 normal = vr_unit(broadest);
    for (size_t i = 0; i < count; i++)
        if (!is_thin_along(&slabs[i], normal))
            return sight;
    return vr_length(normal) > 0 ? normal : sight;
}

static int by_item(const void *first, const void *second)
{
    const slab *a = first;
    const slab *b = second;
    return (a->item > b->item) - (a->item < b->item);
}

static int by_key(const void *first, const void *second)
{
    const slab *a = first;
    const slab *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : by_item(a, b);
}

static float tolerance_at(const slab *of, const vr_camera *camera)
{
    return RELATIVE_TOLERANCE * (vr_length(of->centre) + vr_length(vr_mat4_origin(&camera->to_world)));
}

/* Glass is painted after what lies inside it. */
static bool enclose_what_is_in_glass(const vr_draw_list *list, slab *slabs, size_t count)
{
    vr_nested_box *boxes = calloc(count + 1, sizeof *boxes);
    if (!boxes)
        return false;
    for (size_t i = 0; i < count; i++) {
        const slab *of = &slabs[i];
        const vr_draw_item *item = &list->items.items[of->item];
        bool is_glass = item->mesh->primitive == VR_TRIANGLES &&
                        vr_appearance_color(&list->appearances.items[item->appearance]).w < 1;
        boxes[i] = (vr_nested_box){
            {{of->axes[0], of->axes[1], of->axes[2]}, of->centre}, -of->key, -of->key, is_glass};
    }
    vr_enclose_depths(boxes, count);
    for (size_t i = 0; i < count; i++)
        slabs[i].key = -boxes[i].near_depth;
    free(boxes);
    return true;
}

static bool sort_slabs(const vr_draw_list *list, slab *slabs, size_t count, const vr_camera *camera)
{
    vr_vec3 direction = choose_direction(slabs, count, camera);
    for (size_t i = 0; i < count; i++) {
        float middle = vr_dot(slabs[i].centre, direction);
        slabs[i].low = middle - reach_along(&slabs[i], direction);
        slabs[i].high = middle + reach_along(&slabs[i], direction);
        slabs[i].key = vr_max(-INFINITY, is_thin_along(&slabs[i], direction) ? slabs[i].high : middle);
    }
    if (!enclose_what_is_in_glass(list, slabs, count))
        return false;
    qsort(slabs, count, sizeof *slabs, by_key);
    for (size_t first = 0, end; first < count; first = end) {
        float limit = slabs[first].key + tolerance_at(&slabs[first], camera);
        for (end = first + 1; end < count && slabs[end].key <= limit;)
            end++;
        qsort(slabs + first, end - first, sizeof *slabs, by_item);
    }
    return true;
}

static bool overlap(vr_box a, vr_box b)
{
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

/* Whether anything might reach in front of something that is painted over it. */
static bool may_interleave(const slab *slabs, size_t count, const vr_camera *camera)
{
    size_t comparisons = 0;
    float nearest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        float back = slabs[i].low + 2 * tolerance_at(&slabs[i], camera);
        for (size_t k = 0; nearest > back && k < i; k++)
            if (++comparisons > MOST_COMPARISONS ||
                (slabs[k].high > back && overlap(slabs[k].on_screen, slabs[i].on_screen)))
                return true;
        nearest = vr_max(nearest, slabs[i].high);
    }
    return false;
}

static bool is_in_scissor(const vr_painter *painter, const slab *of)
{
    const vr_draw_item *item = &painter->list->items.items[of->item];
    vr_pixel_rect rect = painter->pass->scissor;
    float margin = vr_overhang(&painter->list->appearances.items[item->appearance], item->mesh);
    vr_box wide = {{(float)rect.left - margin, (float)rect.top - margin, 0},
                   {(float)(rect.left + rect.width) + margin, (float)(rect.top + rect.height) + margin, 0}};
    return rect.width == 0 || overlap(wide, of->on_screen);
}

bool vr_order_items(vr_painter *painter, vr_item_order *order)
{
    const vr_draw_list *list = painter->list;
    const vr_camera *camera = &painter->pass->camera;
    vr_index_range items = painter->pass->items;
    slab *slabs = malloc(((size_t)items.count + 1) * sizeof *slabs);
    if (!slabs || !VR_RESERVE(*order, items.count)) {
        free(slabs);
        return false;
    }
    size_t count = 0;
    for (uint32_t i = items.first; i < items.first + items.count; i++)
        if (!vr_box_is_empty(list->items.items[i].mesh->box) &&
            vr_opacity_in(list, &list->items.items[i], &painter->pass->slice) > 0) {
            slabs[count] = slab_of(list, camera, i);
            count += is_in_scissor(painter, &slabs[count]);
        }
    bool ok = sort_slabs(list, slabs, count, camera);
    painter->is_approximate |= may_interleave(slabs, count, camera);
    for (order->count = 0; order->count < count; order->count++)
        order->items[order->count] = slabs[order->count].item;
    free(slabs);
    return ok;
}
