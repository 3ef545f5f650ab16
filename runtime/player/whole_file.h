/* Reading all of a file or of standard input. */
#pragma once

#include <stddef.h>

/* `path` may be "-". The bytes, with a NUL after them, for the caller to free. NULL after a message, which
 * gives the advice if there are more than `most`. */
char *vr_cli_read_whole(const char *path, size_t most, const char *advice, size_t *size);
