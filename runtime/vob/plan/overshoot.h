/* Keeps a scale, an axis or a size that overshoots, by a spring or by momentum, from turning inside out. */
#pragma once

#include "vob/plan/plan.h"

/* `blended` are the parameters of one step at fraction f, between `from` and `to`. */
void vr_stop_overshoot(uint8_t kind, const vr_quad *from, const vr_quad *to, float f, bool has_momentum,
                       vr_quad *blended);
/* The same for each number of a scale or a size. */
vr_quad vr_stop_at_zero(vr_quad from, vr_quad to, float f, vr_quad blended);
