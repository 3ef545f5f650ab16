/* Plain SVG in a pack, as the shapes that are read from it. */
#pragma once

#include "base/pack.h"
#include "figure/svg/plain_svg.h"

void vr_pack_shapes(vr_pack *pack, uint64_t key, vr_bytes svg);
/* As vr_read_plain_svg did. VR_SVG_IS_RICH if the pack lacks them. */
vr_plain_svg_result vr_read_packed_shapes(const vr_pack *pack, uint64_t key, vr_svg_visitor *visit,
                                          void *user, vr_box *view_box);
