/* Turns one pass into draw calls, for any GPU renderer: it culls the items, groups them into batches and
 * sorts them.
 *
 * Vobs at equal depth must be drawn in list order. So the opaque ones first write their depth, offset
 * slightly backwards, and then draw their colours against it without writing depth. */
#pragma once

#include "base/map.h"
#include "draw/queue/radix_sort.h"
#include "scene/frame.h"

/* The picture is cut into this many cells each way, to tell what may overlap. */
enum { VR_GRID_SIDE = 64 };

typedef enum vr_drawn_faces { VR_BOTH_FACES, VR_FRONT_FACES, VR_BACK_FACES } vr_drawn_faces;

/* What the entries of one draw call share. They may differ in matrix, material and opacity. */
typedef struct vr_draw_batch {
    const vr_mesh *mesh;     /* the queue's `labels` for small Texts */
    uint32_t style;          /* an appearance that equals theirs but for the material */
    uint32_t lighting;       /* surroundings with their lights and fog, and with their planes if `clipped` */
    uint8_t faces : 2;       /* a vr_drawn_faces */
    uint8_t gives_alpha : 6; /* it is blended even when it does not fade */
    bool mirrored, clipped, shiny, blended, is_vob;
    bool has_shell; /* blended, yet its near parts hide its far ones, so it has a depth pre-pass */
    bool is_fine;   /* its triangles are no larger than a pixel or two */
} vr_draw_batch;

typedef struct vr_cells {
    uint8_t left, right, bottom, top; /* all included */
} vr_cells;

/* An item that is in view, or one side of it. */
typedef struct vr_queue_entry {
    uint32_t item, appearance, batch;
    vr_cells cells;
    float depth; /* of its centre */
} vr_queue_entry;

typedef struct vr_appearance_traits {
    uint32_t style; /* VR_NONE until the appearance is first met */
    uint32_t back;  /* the appearance of its back faces, or VR_NONE */
    bool shiny, has_holes;
} vr_appearance_traits;

/* A bucket holds indices of entries. Neighbours with equal keys belong to one draw call. */
typedef enum vr_bucket { VR_OPAQUE_BUCKET, VR_VOB_BUCKET, VR_BLENDED_BUCKET, VR_BUCKET_COUNT } vr_bucket;

typedef enum vr_write_mask {
    VR_WRITES_UNKNOWN,
    VR_WRITES_DEPTH,
    VR_WRITES_COLOR,
    VR_WRITES_BOTH
} vr_write_mask;

/* What writes depth is offset by this share of its slope, and by so many steps of 24 bits. Corners snap to a
 * sixteenth of a pixel at worst, and the depth buffer rounds. */
#define VR_OFFSET_FACTOR (1.0f / 16)
#define VR_OFFSET_UNITS 8.0f

typedef struct vr_shadow_map {
    const vr_light *light;
    vr_mat4 from_world; /* to the light's eye; for a cube map, only to its place */
    vr_mat4 projection;
    uint32_t tile, side;
    bool is_cube;
} vr_shadow_map;

/* Those that the passes so far have drawn. */
typedef struct vr_shadow_maps {
    const vr_draw_list *list; /* that they belong to */
    vr_shadow_map items[VR_MOST_SHADOWS];
    size_t count;
} vr_shadow_maps;

/* All zeroes is an empty one. It keeps its memory from frame to frame. */
typedef struct vr_render_queue {
    const vr_draw_list *list;
    const vr_camera *camera;
    vr_slice slice;
    const vr_light *shadow_light; /* of a pass that draws a shadow map */
    const vr_image *cube_map;     /* of one that draws a face of that */
    vr_shadow_maps shadows;       /* empty it before a frame */
    vr_vec2 low, high;            /* the corners of the scissor box, where the picture runs from -1 to 1 */
    VR_ARRAY(vr_queue_entry) entries;
    VR_ARRAY(vr_draw_batch) batches;
    vr_sort_entries buckets[VR_BUCKET_COUNT];
    vr_mesh labels;  /* stands for all small Texts; it stays empty, and the renderer gathers their glyphs */
    float distance;  /* a measure of how far off the content is */
    float tolerance; /* depths that differ by less at that distance are equal */

    VR_ARRAY(vr_appearance) back_appearances; /* numbered on from the list's */
    VR_ARRAY(vr_appearance_traits) traits;
    VR_ARRAY(uint32_t) lightings; /* for each of the surroundings, the first with its lights and fog */
    vr_map known;                 /* styles, settings and batches, by hash */
    struct vr_depth_sorter *sorter;
} vr_render_queue;

/* False when memory runs out. */
bool vr_render_queue_build(vr_render_queue *queue, const vr_draw_list *list, const vr_pass *pass);
void vr_render_queue_free(vr_render_queue *queue);

/* The camera's. While depth is written it is a hair too far, so that what is drawn later at the same depth
 * passes the test. */
vr_mat4 vr_render_queue_projection(const vr_render_queue *queue, vr_write_mask writes);
/* For a vob's lines and points: the depth that a slope of 1 adds across half their width, and half a pixel.
 */
float vr_render_queue_slack(const vr_render_queue *queue, vr_write_mask writes, float width);

static inline const vr_appearance *vr_render_queue_appearance(const vr_render_queue *queue,
                                                              uint32_t appearance)
{
    size_t listed = queue->list->appearances.count;
    return appearance < listed ? &queue->list->appearances.items[appearance]
                               : &queue->back_appearances.items[appearance - listed];
}

static inline bool vr_is_lit(const vr_appearance *appearance, const vr_mesh *mesh)
{
    return appearance->shading != VR_UNLIT && (mesh->primitive == VR_TRIANGLES || mesh->normals.count > 0);
}

/* Where an item's axes and origin lie in eye coordinates. */
typedef struct vr_basis {
    vr_vec3 axes[3], origin;
} vr_basis;

static inline vr_basis vr_eye_basis(const vr_camera *camera, const vr_draw_item *item)
{
    const vr_mat4 *view = &camera->from_world;
    const float *m = item->matrix.m;
    return (vr_basis){{vr_mat4_direction(view, (vr_vec3){m[0], m[1], m[2]}),
                       vr_mat4_direction(view, (vr_vec3){m[4], m[5], m[6]}),
                       vr_mat4_direction(view, (vr_vec3){m[8], m[9], m[10]})},
                      vr_mat4_point(view, vr_mat4_origin(&item->matrix))};
}

static inline vr_mat4 vr_mat4_of_basis(const vr_basis *basis)
{
    const vr_vec3 *axes = basis->axes, origin = basis->origin;
    return (vr_mat4){{axes[0].x, axes[0].y, axes[0].z, 0, axes[1].x, axes[1].y, axes[1].z, 0, axes[2].x,
                      axes[2].y, axes[2].z, 0, origin.x, origin.y, origin.z, 1}};
}

/* A mesh's box in some frame: its centre, and half of each edge. */
static inline vr_basis vr_box_basis(const vr_basis *frame, vr_box box)
{
    vr_vec3 half = vr_scale(vr_sub(box.max, box.min), 0.5f), centre = vr_add(box.min, half);
    const vr_vec3 *axes = frame->axes;
    return (vr_basis){{vr_scale(axes[0], half.x), vr_scale(axes[1], half.y), vr_scale(axes[2], half.z)},
                      vr_add(vr_add(vr_scale(axes[0], centre.x), vr_scale(axes[1], centre.y)),
                             vr_add(vr_scale(axes[2], centre.z), frame->origin))};
}

/* How far such a box reaches from its centre along a direction, times the direction's length. */
static inline float vr_reach_along(const vr_basis *box, vr_vec3 direction)
{
    return fabsf(vr_dot(box->axes[0], direction)) + fabsf(vr_dot(box->axes[1], direction)) +
           fabsf(vr_dot(box->axes[2], direction));
}
