/* SVG documents, drawn by librsvg. It is given no address to count from, so it opens no file. */
#pragma once

#include "base/maths/plane.h"
#include "media/image.h"

/* GLib ends the process when memory runs out, so it is handed no more than this. */
enum { VR_MOST_SVG_BYTES = 32 << 20 };

#define VR_SVG_NEEDS "install librsvg2-dev and build vobroute again"

typedef struct vr_svg vr_svg;

bool vr_is_svg(vr_bytes file);
/* VR_MEDIA_UNSUPPORTED without librsvg. */
vr_media_result vr_svg_open(vr_bytes file, vr_svg **svg);
/* Takes NULL. */
void vr_svg_close(vr_svg *svg);
/* Of its page, in CSS pixels; above 0. */
vr_vec2 vr_svg_size(const vr_svg *svg);

/* These draw the element with that id where it stands on the page, or with NULL the whole. Their lengths are
 * the page's times `scale`, from its top left. */

/* Appends the SVG that Cairo writes of it, which has nothing but paths, clips, masks, gradients and images.
 */
vr_media_result vr_svg_simplify(const vr_svg *svg, const char *id, float scale, vr_buffer *out);
/* Sets `area` to what it paints of the page, and makes an image of that with at most so many pixels. */
vr_media_result vr_svg_rasterize(const vr_svg *svg, const char *id, float scale, uint64_t most_pixels,
                                 vr_box *area, vr_image *image);
