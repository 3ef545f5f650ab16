/* The second step of building a render queue: puts each entry into a bucket, in drawing order. */
#pragma once

#include "draw/queue/render_queue.h"

typedef struct vr_depth_sorter vr_depth_sorter;

/* Fills the queue's buckets from its entries. False when memory runs out. */
bool vr_render_queue_sort(vr_render_queue *queue);
void vr_depth_sorter_free(vr_depth_sorter *sorter);
