/* Keeps what other programs have answered in the user's cache folder, from one run to the next. Where there
 * is no such folder, or it cannot be written, nothing is kept. */
#pragma once

#include "base/buffer.h"

/* Appends the answer. False if none is kept. */
bool vr_disk_cache_get(const char *question, vr_buffer *answer);
void vr_disk_cache_put(const char *question, const char *answer);
