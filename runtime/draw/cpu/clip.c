#include "draw/cpu/clip.h"

#include <string.h>

static void add_clipping_plane(vr_clip_volume *self, const vr_mat4 *to_its_frame, vr_vec4 plane)
{
    for (size_t column = 0; column < 4; column++) {
        const float *m = &to_its_frame->m[4 * column];
        self->planes[self->count][column] =
            (double)m[0] * plane.x + (double)m[1] * plane.y + (double)m[2] * plane.z + (double)m[3] * plane.w;
    }
    self->count++;
}

void vr_clip_volume_begin(vr_clip_volume *self, const vr_mat4 *to_clip, const vr_draw_list *list,
                          const vr_draw_item *item)
{
    static const vr_vec4 frustum[] = {{0, 0, 1, 1},
                                      {0, 0, -1, 1},
                                      {1, 0, 0, VR_GUARD_BAND},
                                      {-1, 0, 0, VR_GUARD_BAND},
                                      {0, 1, 0, VR_GUARD_BAND},
                                      {0, -1, 0, VR_GUARD_BAND}};
    self->count = 0;
    for (size_t i = 0; i < VR_COUNT_OF(frustum); i++)
        add_clipping_plane(self, to_clip, frustum[i]);
    vr_index_range planes = list ? list->surroundings.items[item->surroundings].planes : (vr_index_range){0};
    for (uint32_t i = 0; i < planes.count; i++)
        add_clipping_plane(self, &item->matrix, list->planes.items[planes.first + i]);
}

/* Always from the inner end, so that two triangles cut a shared edge at the very same point. */
static vr_clipped_corner cut_edge(const vr_clipped_corner *inner, const vr_clipped_corner *outer,
                                  double share)
{
    vr_clipped_corner cut = {.vertex = VR_NONE};
    for (size_t i = 0; i < 3; i++)
        cut.at[i] = inner->at[i] + share * (outer->at[i] - inner->at[i]);
    return cut;
}

static size_t clip_by_plane(const double plane[4], vr_clipped_corner *corners, size_t count, bool is_line)
{
    double sides[VR_MOST_CLIPPED_CORNERS];
    size_t inside = 0;
    for (size_t i = 0; i < count; i++) {
        const double *at = corners[i].at;
        sides[i] = plane[0] * at[0] + plane[1] * at[1] + plane[2] * at[2] + plane[3];
        inside += sides[i] >= 0;
    }
    if (inside == 0 || inside == count)
        return inside;
    vr_clipped_corner kept[2 * VR_MOST_CLIPPED_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t next = (i + 1) % count, in = sides[i] >= 0 ? i : next, out = i + next - in;
        if (sides[i] >= 0)
            kept[kept_count++] = corners[i];
        if ((sides[i] >= 0) != (sides[next] >= 0) && !(is_line && i > 0))
            kept[kept_count++] = cut_edge(&corners[in], &corners[out], sides[in] / (sides[in] - sides[out]));
    }
    /* Rounding can make a sliver cross a plane more than twice. */
    kept_count = vr_min_size(kept_count, VR_MOST_CLIPPED_CORNERS);
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

size_t vr_clip_corners(const vr_clip_volume *self, vr_clipped_corner corners[VR_MOST_CLIPPED_CORNERS],
                       size_t count)
{
    bool is_line = count == 2;
    for (size_t i = 0; i < self->count && count > 0; i++)
        count = clip_by_plane(self->planes[i], corners, count, is_line);
    return count;
}
