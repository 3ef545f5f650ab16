/* The families that X3D names, and the fonts that they stand for. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct vr_family {
    const char *preferred, *generic;
    bool is_standard;
} vr_family;

/* Any other name stands for itself. */
vr_family vr_family_of(const char *name);
/* As a CSS font-family. NULL when memory runs out. */
const char *vr_family_css(vr_family family, vr_arena *memory);
