/* Paints the bands of a display list. */
#pragma once

#include "draw/cpu/display_list.h"

/* One job's samples of one band: for each target, and then their depths. */
typedef VR_ARRAY(uint32_t) vr_band_samples;

/* Makes room for a picture that wide. False when memory runs out. */
bool vr_band_samples_fit(vr_band_samples *samples, uint32_t width);
/* Writes the band's rows of the picture. */
void vr_paint_band(const vr_display_list *list, size_t band, vr_band_samples *samples, uint8_t *rgba);
