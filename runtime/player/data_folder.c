#include "player/data_folder.h"

#include "player/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The folder, near the program, that holds `entry`. */
static void find_folder_with(const char *entry, char folder[PATH_MAX])
{
    static const char *const places[] = {"../share/vobroute", ".", ".."};
    char program[PATH_MAX];
    char *slash = realpath("/proc/self/exe", program) ? strrchr(program, '/') : NULL;
    for (size_t i = 0; slash && i < VR_CLI_COUNT_OF(places); i++) {
        char path[PATH_MAX + 64];
        int length = snprintf(path, sizeof path, "%.*s/%s", (int)(slash - program), program, places[i]);
        snprintf(path + length, sizeof path - (size_t)length, "/%s", entry);
        if (access(path, F_OK) != 0)
            continue;
        path[length] = '\0';
        if (realpath(path, folder))
            return;
    }
    snprintf(folder, PATH_MAX, "%s", VR_DATADIR);
}

void vr_cli_find_data_folder(char folder[PATH_MAX])
{
    find_folder_with("protos", folder);
}

void vr_cli_find_web_file(const char *name, char path[PATH_MAX])
{
    find_folder_with("web/vobroute.wasm", path);
    size_t length = strlen(path);
    snprintf(path + length, PATH_MAX - length, "/web/%s", name);
}
