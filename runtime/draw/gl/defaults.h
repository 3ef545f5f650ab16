/* Resets the OpenGL state that drawing depends on, which the caller may have left in any way. */
#pragma once

#include <stdbool.h>

/* What a context has beyond OpenGL 3.3 core. */
typedef struct vr_gl_dialect {
    bool is_compatible; /* with the fixed pipeline */
    bool has_clip_control;
} vr_gl_dialect;

vr_gl_dialect vr_gl_find_dialect(void);
void vr_gl_restore_defaults(vr_gl_dialect dialect);
