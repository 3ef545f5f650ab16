/* Reading all of a file or of standard input. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* `path` may be "-". The bytes, with a NUL after them, for the caller to free. NULL after a message, which
 * gives the advice if there are more than `most`. */
char *vr_cli_read_whole(const char *path, size_t most, const char *advice, size_t *size);

/* Stops once `size` has passed `most`. Returns 0, or the number of an error in reading. */
int vr_cli_copy_stream(FILE *from, FILE *to, size_t most, size_t *size);
