/* The parts of figures that no key can pair, such as words, glyphs and the nameless elements of a drawing. */
#pragma once

#include "base/maths/maths.h"
#include "vob/pairing.h"

typedef struct vr_loose_part {
    uint32_t system;
    bool goes_by_likeness; /* and not by the diff */
    bool tries_key_first;
    uint64_t hash; /* of its text; by likeness, of its commands */
    /* Only for likeness, among parts of one kind. Lengths are shares of the figure's size. */
    uint32_t kind;
    vr_vec2 center, size;
    vr_vec4 color;
} vr_loose_part;

/* Pairs those that have no partner, within each pair of scopes. False when memory runs out. */
bool vr_pair_loose_parts(vr_pairing *pairing);
