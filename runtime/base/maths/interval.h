/* A picture in which things fade is the mean of a row of pictures, from 0 to 1, in which nothing does. Each
 * thing is in an interval of that row, as long as its opacity. So things with one interval fade as one
 * picture, and things whose intervals do not meet are mixed with each other. */
#pragma once

typedef struct vr_interval {
    float start, length;
} vr_interval;

#define VR_WHOLE_INTERVAL ((vr_interval){0, 1})

/* The part of `outer` that `inner` is of the whole. */
static inline vr_interval vr_interval_within(vr_interval outer, vr_interval inner)
{
    return (vr_interval){outer.start + inner.start * outer.length, inner.length * outer.length};
}
