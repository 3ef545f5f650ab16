/* What `convert` does before it replaces its own input. */
#pragma once

#include <stdbool.h>

/* Whether the scene file has comments or other text that no writer keeps. True if that cannot be told. */
bool vr_cli_has_unkept_text(const char *path);
/* Copies the file to PATH.orig, or to PATH.orig.2 and so on if that is taken, and says so. False after a
 * message. */
bool vr_cli_keep_original(const char *path);
