/* The second half of a plan: which pass draws each piece, and when. */
#pragma once

#include "draw/queue/render_queue.h"

typedef struct vr_depth_sorter vr_depth_sorter;

/* Fills the passes from the pieces. False when memory runs out. */
bool vr_render_queue_sort(vr_render_queue *queue);
void vr_depth_sorter_free(vr_depth_sorter *sorter);
