/* `vobroute convert`: from any encoding to any other. */
#include "player/output.h"
#include "player/session.h"

static vr_cli_exit run(const vr_cli_call *call)
{
    static const char *const extensions[] = {"x3d", "x3dv", "wrl", NULL};
    static const vr_file_format formats[] = {VR_FILE_X3D, VR_FILE_X3DV, VR_FILE_WRL};
    size_t chosen;
    if (!vr_cli_choose_format(call, extensions, &chosen))
        return VR_CLI_WRONG_CALL;
    const char *path = call->text[VR_FLAG_OUTPUT];
    const char *data_folder = vr_cli_is_stream(path) ? NULL : path;
    vr_world *world = vr_cli_open(call, (vr_cli_source){.name = call->files[0]}, NULL, NULL);
    const void *bytes;
    size_t size;
    bool converted =
        world && (!call->text[VR_FLAG_BAKE] || vr_cli_succeeded(world, vr_world_bake(world))) &&
        vr_cli_succeeded(world, vr_world_write(world, formats[chosen], data_folder, &bytes, &size)) &&
        vr_cli_save(path, bytes, size);
    vr_world_free(world);
    return converted ? VR_CLI_DONE : VR_CLI_FAILED;
}

const vr_cli_command vr_cli_convert_command = {
    .name = "convert",
    .operands = "FILE -o OUT",
    .summary = "write a scene as .x3d, .x3dv or .wrl",
    .details = "Writes the scene as XML (.x3d), X3D Classic (.x3dv) or VRML97 (.wrl), with its\n"
               "DEF names, PROTOs, ROUTEs and Scripts, and warns of what OUT cannot hold. OUT may\n"
               "be FILE itself. With --bake the result plays in any X3D browser.",
    .least_files = 1,
    .most_files = 1,
    .flags = {VR_FLAG_OUTPUT, VR_FLAG_FORMAT, VR_FLAG_BAKE},
    .run = run,
};
