/* Chooses the program for a batch, and tells it of the look, the lights, the planes and the fog. */
#pragma once

#include "draw/gl/programs.h"
#include "draw/gl/resources.h"
#include "draw/queue/render_queue.h"

vr_features vr_features_of(const vr_plan *plan, const vr_batch *batch, bool is_faceted);
/* Of those, only what decides which pixels are covered. */
vr_features vr_features_for_depth(const vr_plan *plan, const vr_batch *batch, vr_features all);

/* These two set uniforms of the program in use. */
void vr_program_set_style(const vr_program *program, const vr_look *look);
void vr_program_set_setting(const vr_program *program, const vr_draw_list *list, uint32_t setting,
                            vr_log *log);
/* False when memory runs out. */
bool vr_bind_textures(vr_store *store, const vr_look *look, const vr_features *features);
