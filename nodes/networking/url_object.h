/* The fields of X3DUrlObject. */
#pragma once

#include "graph/cascade.h"

/* clang-format off */
#define VR_URL_FIELDS(F)                                              \
    F(INOUT, MFString, url,                  "[]")                    \
    F(INOUT, SFBool,   load,                 "TRUE")                  \
    F(INOUT, SFString, description,          "\"\"")                  \
    F(INOUT, SFTime,   autoRefresh,          "0",    .range = "[0,)") \
    F(INOUT, SFTime,   autoRefreshTimeLimit, "3600", .range = "[0,)")
/* clang-format on */
