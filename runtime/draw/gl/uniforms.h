/* Chooses the program for a batch, and sets its uniforms: the appearance, lights, clip planes and fog. */
#pragma once

#include "draw/gl/programs.h"
#include "draw/gl/resources.h"
#include "draw/queue/render_queue.h"

/* Planes past the context's `clip_distances` are tested in the fragment stage. */
vr_features vr_features_of(const vr_render_queue *queue, const vr_draw_batch *batch, bool is_faceted,
                           size_t clip_distances);
/* The features for a depth-only draw: of `all`, those that decide which pixels are covered. */
vr_features vr_features_for_depth(const vr_render_queue *queue, const vr_draw_batch *batch, vr_features all);

/* These two set uniforms of the program in use. */
void vr_program_set_style(const vr_program *program, const vr_appearance *appearance);
void vr_program_set_lighting(const vr_program *program, const vr_render_queue *queue, uint32_t lighting,
                             vr_log *log);
/* False when memory runs out. */
bool vr_bind_textures(vr_gl_resources *resources, const vr_appearance *appearance,
                      const vr_features *features);
