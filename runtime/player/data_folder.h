/* Finds the folder with the program's protos, examples and schema. */
#pragma once

#include <limits.h>

/* It is beside the running program if the data is there, as in a build folder or an install that was moved;
 * else it is the folder that configure was given. */
void vr_cli_find_data_folder(char folder[PATH_MAX]);

/* One of the files that `export` copies, which the build makes. It may not exist. */
void vr_cli_find_web_file(const char *name, char path[PATH_MAX]);
