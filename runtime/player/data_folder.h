/* Where the program's protos, examples and schema are. */
#pragma once

#include <limits.h>

/* Beside the running program if they are there, as in a build folder or an install that was moved; else in
 * the folder that configure was given. */
void vr_cli_find_data_folder(char folder[PATH_MAX]);
