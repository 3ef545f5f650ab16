/* `vobroute morph`: animates between two ordinary scene files, or two SVG files. */
#include "player/commands/morph_scene.h"
#include "player/flags.h"
#include "player/print.h"

#include <stdlib.h>

static vr_cli_exit check_morph_flags(const vr_cli_call *call)
{
    static const vr_cli_flag for_files[] = {VR_FLAG_FORMAT, VR_FLAG_AT,       VR_FLAG_FROM, VR_FLAG_TO,
                                            VR_FLAG_FPS,    VR_FLAG_RENDERER, VR_FLAG_JOBS, VR_FLAG_VIEW_ALL};
    if (call->text[VR_FLAG_OUTPUT] && call->text[VR_FLAG_EXIT_AFTER])
        return vr_cli_wrong_call(call->command, "--exit-after closes the window, and with -o there is none");
    for (size_t i = 0; i < VR_CLI_COUNT_OF(for_files); i++)
        if (call->text[for_files[i]] && !call->text[VR_FLAG_OUTPUT])
            return vr_cli_wrong_call(call->command, "--%s is for writing pictures; add -o OUT",
                                     vr_cli_flag_name(for_files[i]));
    return VR_CLI_DONE;
}

static vr_cli_exit run(const vr_cli_call *call)
{
    if (check_morph_flags(call) != VR_CLI_DONE)
        return VR_CLI_WRONG_CALL;
    bool plays = !call->text[VR_FLAG_OUTPUT];
    double seconds = call->number[VR_FLAG_DURATION];
    char *text = vr_cli_morph_scene(call, seconds, plays);
    if (!text)
        return VR_CLI_FAILED;
    vr_cli_source source = {.name = VR_CLI_MORPH_NAME, .text = text, .seconds = seconds};
    vr_cli_exit status = plays ? vr_cli_play(call, source) : vr_cli_render(call, source);
    free(text);
    return status;
}

const vr_cli_command vr_cli_morph_command = {
    .name = "morph",
    .operands = "A B",
    .summary = "animate between two scene files, or two SVG files",
    .details = "Animates from A to B. In scenes, Transforms with the same DEF name move into\n"
               "each other, shapes and words morph, and the rest fades. In SVG files, elements go\n"
               "by their titles, labels, ids and likeness. It plays back and forth in a window;\n"
               "with -o it takes the options of \"render\", and goes one way.\n"
               "\"vobroute explain A B\" tells what matches.",
    .least_files = 2,
    .most_files = 2,
    .flags = {VR_FLAG_DURATION, VR_FLAG_EXIT_AFTER, VR_FLAG_OUTPUT, VR_FLAG_FORMAT, VR_FLAG_AT, VR_FLAG_FROM,
              VR_FLAG_TO, VR_FLAG_FPS, VR_FLAG_SIZE, VR_FLAG_RENDERER, VR_FLAG_JOBS, VR_FLAG_VIEW_ALL},
    .run = run,
};
