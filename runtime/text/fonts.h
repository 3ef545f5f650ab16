/* The fonts of one world, and the glyphs made from them. */
#pragma once

typedef struct vr_fonts vr_fonts;

/* Cheap: fontconfig and FreeType are opened on first use. NULL when memory runs out. */
vr_fonts *vr_fonts_create(void);
/* Takes NULL. */
void vr_fonts_free(vr_fonts *fonts);
