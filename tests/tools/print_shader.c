/* print_shader INDEX vert|frag desktop|es: prints a stage of a built-in program as a driver gets it, for a
 * GLSL linter. The exit status is 1 past the last program. */
#include "draw/gl/shaders.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    unsigned long index = strtoul(argv[1], NULL, 10);
    if (index >= VR_BUILTIN_SHADER_COUNT)
        return 1;
    bool is_es = strcmp(argv[3], "es") == 0;
    /* The other features are constants, so all their code is compiled whatever their values. */
    vr_features features = {.planes = is_es ? 0 : VR_HARDWARE_PLANES};
    vr_buffer text = {0};
    vr_shader_write(&text, &vr_builtin_shaders[index],
                    strcmp(argv[2], "vert") == 0 ? VR_VERTEX_STAGE : VR_FRAGMENT_STAGE, &features, is_es);
    bool ok = !text.failed && fputs(text.chars, stdout) >= 0;
    vr_buffer_free(&text);
    return ok ? 0 : 2;
}
