#include "scene/slices.h"

#include <string.h>

/* More fading items than this are taken to overlap, all over the picture. */
enum { MOST_COMPARED = 256 };
/* A thinner slice would change no pixel. */
#define THINNEST (1 / 1024.f)

/* The bounds of the slices, in order. One too many says that no set of slices is exact. */
typedef struct bounds {
    float at[VR_MOST_SLICES + 2];
    size_t count;
} bounds;

static void add_bound(bounds *self, float at)
{
    size_t place = 0;
    while (place < self->count && self->at[place] < at - THINNEST)
        place++;
    if (place == self->count || self->count == VR_COUNT_OF(self->at) || self->at[place] < at + THINNEST)
        return;
    memmove(self->at + place + 1, self->at + place, (self->count++ - place) * sizeof *self->at);
    self->at[place] = at;
}

static vr_box whole_picture(const vr_camera *camera)
{
    return (vr_box){{0, 0, 0}, {(float)camera->width, (float)camera->height, 0}};
}

/* In pixels. */
static vr_box bounds_on_screen(const vr_draw_list *list, const vr_draw_item *item, const vr_camera *camera)
{
    vr_mat4 to_eye = vr_mat4_mul(&camera->from_world, &item->matrix);
    vr_mat4 to_clip = vr_mat4_mul(&camera->projection, &to_eye);
    vr_box box = item->mesh->box, whole = whole_picture(camera), covered = VR_EMPTY_BOX;
    float margin = vr_overhang(&list->appearances.items[item->appearance], item->mesh);
    for (unsigned i = 0; i < 8; i++) {
        vr_vec3 corner = {i & 1U ? box.max.x : box.min.x, i & 2U ? box.max.y : box.min.y,
                          i & 4U ? box.max.z : box.min.z};
        float w = vr_dot(corner, (vr_vec3){to_clip.m[3], to_clip.m[7], to_clip.m[11]}) + to_clip.m[15];
        vr_vec3 at = vr_mat4_point(&to_clip, corner);
        at = (vr_vec3){(1 + at.x / w) * whole.max.x / 2, (1 - at.y / w) * whole.max.y / 2, 0};
        if (!(w > 0 && isfinite(at.x + at.y)))
            return whole;
        covered = vr_box_add(covered, (vr_vec3){at.x - margin, at.y - margin, 0});
        covered = vr_box_add(covered, (vr_vec3){at.x + margin, at.y + margin, 0});
    }
    return covered;
}

static bool overlap(vr_box a, vr_box b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

/* With a pixel to spare for antialiasing. */
static vr_pixel_rect pixels_of(vr_box box, const vr_camera *camera)
{
    vr_vec3 most = whole_picture(camera).max;
    uint32_t left = (uint32_t)vr_clamp(box.min.x - 1, 0, most.x),
             right = (uint32_t)vr_clamp(box.max.x + 2, 0, most.x);
    uint32_t top = (uint32_t)vr_clamp(box.min.y - 1, 0, most.y),
             bottom = (uint32_t)vr_clamp(box.max.y + 2, 0, most.y);
    return (vr_pixel_rect){left, top, right - left, bottom - top};
}

vr_slices vr_slices_of(const vr_draw_list *list, const vr_camera *camera)
{
    vr_box boxes[MOST_COMPARED], region = VR_EMPTY_BOX;
    bounds found = {{0, 1}, 2};
    size_t count = 0;
    bool some_overlap = false;
    for (size_t i = 0; list->fading_count > 1 && i < list->items.count; i++) {
        const vr_draw_item *item = &list->items.items[i];
        if (item->opacity == 1)
            continue;
        vr_box box = count < MOST_COMPARED ? bounds_on_screen(list, item, camera) : whole_picture(camera);
        if (!overlap(box, whole_picture(camera)))
            continue;
        for (size_t other = 0; !some_overlap && other < count; other++)
            some_overlap = overlap(box, boxes[other]);
        if (count < MOST_COMPARED)
            boxes[count++] = box;
        region = vr_box_union(region, box);
        add_bound(&found, item->fade_start);
        add_bound(&found, item->fade_start + item->opacity);
    }
    if (!some_overlap)
        return (vr_slices){.items = {VR_WHOLE_INTERVAL}, .count = 1};

    bool is_exact = found.count <= VR_MOST_SLICES + 1;
    vr_slices slices = {.count = is_exact ? found.count - 1 : VR_MOST_SLICES,
                        .region = pixels_of(region, camera)};
    for (size_t i = 0; i < slices.count; i++)
        slices.items[i] = is_exact ? (vr_interval){found.at[i], found.at[i + 1] - found.at[i]}
                                   : (vr_interval){(float)i / VR_MOST_SLICES, 1.f / VR_MOST_SLICES};
    return slices;
}
