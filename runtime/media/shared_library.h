/* For the libraries that are loaded only when a scene needs them. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* For a list of functions: a struct's member for one, and a term that fills it in `functions` from `library`.
 */
#define VR_FUNCTION_MEMBER(name) __typeof__(name) *name;
#define VR_FIND_FUNCTION(name) &&vr_find_symbol(library, #name, &functions->name)

/* It stays loaded after dlclose. NULL if it is not installed. */
static inline void *vr_open_library(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
}

static inline bool vr_find_symbol(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}
