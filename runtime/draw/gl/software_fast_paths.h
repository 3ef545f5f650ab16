/* A software driver spends some 200 ns on each triangle or point, however small. These two fast paths save
 * most of that for large meshes, and give the same picture. */
#pragma once

#include "draw/gl/programs.h"
#include "draw/queue/render_queue.h"

typedef struct vr_splat {
    float depth;
    uint32_t color; /* 0 where there is no point */
} vr_splat;

enum { VR_MOST_FAST_PATH_SAMPLES = 4 };

/* All zeroes has made nothing yet. */
typedef struct vr_fast_paths {
    vr_vec2 samples[VR_MOST_FAST_PATH_SAMPLES]; /* from a pixel's centre */
    size_t sample_count;                        /* 0 if the fast paths are off */
    VR_ARRAY(vr_vec2) corners;
    VR_ARRAY(uint32_t) indices;
    VR_ARRAY(vr_splat) splats;
    GLuint index_buffer, splat_texture;
} vr_fast_paths;

/* Reads the sample positions of the bound framebuffer. OpenGL ES 3.0 does not tell them. */
void vr_fast_paths_begin(vr_fast_paths *fast_paths, bool is_es);
/* Draws those of the mesh's triangles that may cover a sample, with the program and the vertex
 * array that are bound. `frame` is the mesh's. False when memory runs out. */
bool vr_draw_covering_triangles(vr_fast_paths *fast_paths, const vr_camera *camera, const vr_mesh *mesh,
                                const vr_basis *frame);
/* Draws opaque points of one pixel as an image with depth, where a pixel has one sample. `color` is for a
 * mesh without colours, and `corner` is the viewport's. False after an error. */
bool vr_draw_splatted(vr_fast_paths *fast_paths, vr_programs *programs, const vr_camera *camera,
                      const vr_mesh *mesh, const vr_basis *frame, vr_vec4 color, vr_vec2 corner, vr_log *log);
void vr_fast_paths_delete_objects(vr_fast_paths *fast_paths);
void vr_fast_paths_free(vr_fast_paths *fast_paths);
