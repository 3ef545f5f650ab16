#include "player/data_folder.h"

#include "player/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void vr_cli_find_data_folder(char folder[PATH_MAX])
{
    static const char *const places[] = {"../share/vobroute", ".", ".."};
    char program[PATH_MAX];
    char *slash = realpath("/proc/self/exe", program) ? strrchr(program, '/') : NULL;
    for (size_t i = 0; slash && i < VR_CLI_COUNT_OF(places); i++) {
        char protos[PATH_MAX + 32];
        snprintf(protos, sizeof protos, "%.*s/%s/protos", (int)(slash - program), program, places[i]);
        if (access(protos, F_OK) != 0)
            continue;
        *strrchr(protos, '/') = '\0';
        if (realpath(protos, folder))
            return;
    }
    snprintf(folder, PATH_MAX, "%s", VR_DATADIR);
}
