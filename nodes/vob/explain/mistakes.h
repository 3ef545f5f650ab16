/* The warnings about vob scenes. */
#pragma once

#include "nodes/vob/animator/view.h"
#include "nodes/vob/explain/key_paths.h"

/* `result` ends the message by saying what was done instead. */
void vr_warn_of_unknown_path(const vr_vob_view *view, const vr_node *node, const char *field,
                             const vr_MFString *path, const char *result);
/* Key paths used twice, and match parents and matches that lead nowhere. */
void vr_warn_of_keys(const vr_vob_view *view);
void vr_warn_of_circular_inputs(const vr_vob_view *view);
/* Systems whose result is not finite. A view is NULL where that side is empty or a snapshot. */
void vr_warn_of_non_finite(const vr_vob_plan *plan, vr_vob_view *const views[2]);
/* The destination's matches that the pairing overruled. */
void vr_warn_of_overruled_matches(const vr_pairing *pairing, const vr_vob_view *destination);
/* The destination's matches whose `from` is in none of the views, which must be up to date. */
void vr_warn_of_lost_matches(const vr_vob_view *destination, vr_vob_view *const *views, size_t count);
