/* Interned strings: equal names have one address. */
#pragma once

#include "base/arena.h"

typedef struct vr_names {
    struct vr_name_slot *slots;
    size_t count, capacity;
    vr_arena text;
    size_t text_bytes;
    struct vr_name *spare[32]; /* free lists of released names, by the logarithm of their capacity */
} vr_names;

/* The name lasts as long as the table. NULL when memory runs out. */
const char *vr_names_intern(vr_names *names, const char *text, size_t length);
/* Interns a counted name, which lasts until each hold has been released. The text must have no NUL in it. */
const char *vr_names_hold(vr_names *names, const char *text, size_t length);
/* These two take an interned name or NULL. */
void vr_names_hold_again(const char *name);
void vr_names_release(vr_names *names, const char *name);
/* NULL if it is not interned. */
const char *vr_names_find(const vr_names *names, const char *text, size_t length);
void vr_names_free(vr_names *names);
