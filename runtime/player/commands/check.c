/* `vobroute check`: loads scenes and reports what is wrong with them. */
#include "player/commands/route_graph.h"
#include "player/json.h"
#include "player/output.h"
#include "player/overwrite.h"
#include "player/print.h"
#include "player/session.h"

typedef struct findings {
    bool is_json;
    json_t *diagnostics;
    size_t warnings, errors;
} findings;

static void note_down(const vr_diagnostic *diagnostic, void *user)
{
    findings *found = user;
    found->warnings += diagnostic->severity == VR_WARNING;
    found->errors += diagnostic->severity == VR_ERROR;
    if (!found->is_json) {
        vr_cli_report(diagnostic, NULL);
        return;
    }
    json_t *entry = vr_cli_json_add_origin(
        json_pack("{ss}", "severity", vr_cli_severity_name(diagnostic->severity)), diagnostic->origin);
    entry = vr_cli_json_join(entry, json_pack("{so}", "message", vr_cli_json_string(diagnostic->message)));
    found->diagnostics = vr_cli_json_append(found->diagnostics, entry);
}

static bool examine(const vr_cli_call *call, const char *path, findings *found)
{
    vr_world *world = vr_cli_open(call, (vr_cli_source){.name = path}, note_down, found);
    const char *graph = call->text[VR_FLAG_GRAPH];
    bool ok = world && vr_cli_succeeded(world, vr_world_tick(world, VR_EPOCH)) &&
              vr_cli_succeeded(world, vr_world_check(world)) &&
              (!graph || (vr_cli_may_overwrite(call, world, graph) && vr_cli_save_route_graph(world, graph)));
    vr_world_free(world);
    return ok && !(call->text[VR_FLAG_STRICT] && found->warnings > 0);
}

static bool check_in_json(const vr_cli_call *call, const char *path)
{
    findings found = {.is_json = true, .diagnostics = json_array()};
    bool ok = examine(call, path, &found);
    return vr_cli_print_json(json_pack("{so so sI sI sb}", "file", vr_cli_json_string(path), "diagnostics",
                                       found.diagnostics, "errors", (json_int_t)found.errors, "warnings",
                                       (json_int_t)found.warnings, "ok", ok)) &&
           ok;
}

static bool check_in_words(const vr_cli_call *call, const char *path)
{
    findings found = {0};
    bool ok = examine(call, path, &found);
    const char *graph = call->text[VR_FLAG_GRAPH];
    if (graph && vr_cli_is_stream(graph))
        return ok;
    if (found.errors > 0)
        vr_cli_print(stdout, "%s: refused", path);
    else if (found.warnings > 0)
        vr_cli_print(stdout, "%s: %zu warning%s", path, found.warnings, found.warnings > 1 ? "s" : "");
    else if (ok)
        vr_cli_print(stdout, "%s: ok", path);
    return ok;
}

static vr_cli_exit run(const vr_cli_call *call)
{
    const char *graph = call->text[VR_FLAG_GRAPH];
    if (graph && call->file_count > 1)
        return vr_cli_wrong_call(call->command, "--graph draws one scene; give one file");
    if (graph && call->text[VR_FLAG_JSON] && vr_cli_is_standard_output(graph))
        return vr_cli_wrong_call(call->command, "--json takes standard output; give --graph a file");
    bool ok = true;
    for (size_t i = 0; i < call->file_count; i++)
        ok &= (call->text[VR_FLAG_JSON] ? check_in_json : check_in_words)(call, call->files[i]);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}

const vr_cli_command vr_cli_check_command = {
    .name = "check",
    .operands = "FILE...",
    .summary = "load scenes and report their mistakes",
    .details = "Loads each scene, runs its first tick and reports every mistake, also in what is\n"
               "not shown yet, and each animation that can never run. It needs no OpenGL. With\n"
               "--json it prints one line for each file.",
    .least_files = 1,
    .most_files = SIZE_MAX,
    .flags = {VR_FLAG_STRICT, VR_FLAG_JSON, VR_FLAG_GRAPH, VR_FLAG_SET},
    .run = run,
};
