/* The second half of a plan: which pass draws each piece, and when. */
#pragma once

#include "draw/queue/render_queue.h"

typedef struct vr_ordering vr_ordering;

/* Fills the passes from the pieces. False when memory runs out. */
bool vr_plan_order(vr_plan *plan);
void vr_ordering_free(vr_ordering *ordering);
