/* With the runtime's WebAssembly objects, this makes a module that runs a route test on exported packs. */
#include "player/output.h"
#include "player/routetest/run.h"
#include "web/page.h"

/* routes.mjs: hands over the scene's pack, or else reports what the export has said and gives false. */
bool vr_test_open_pack(const char *name);

static vr_reporter *reporter;
static void *reporters_user;

VR_EXPORT(reportError) void report_error(const char *message)
{
    reporter(&(vr_diagnostic){VR_ERROR, {"", 0, 0}, message}, reporters_user);
}

/* The linker puts this in place of vr_cli_open. */
vr_world *__wrap_vr_cli_open(const vr_cli_call *call, vr_cli_source source, vr_reporter *report, void *user)
{
    reporter = report;
    reporters_user = user;
    vr_world *world = vr_test_open_pack(source.name) ? vr_web_load(report, user) : NULL;
    vr_world_set_viewport(world, call->width, call->height);
    return world;
}

char *vr_cli_path_beside(const char *path, const char *name)
{
    (void)path;
    return strdup(name);
}

/* Pictures are page.mjs's to check. */
bool vr_cli_do_expect_pixel(vr_cli_run *run)
{
    return vr_cli_run_succeeded(run, vr_world_prepare_picture(run->world));
}

bool vr_cli_do_expect_picture(vr_cli_run *run)
{
    return vr_cli_do_expect_pixel(run);
}

VR_EXPORT(runTest) bool run_test(const char *path, const char *text)
{
    const vr_cli_call call = {.width = 640, .height = 480};
    vr_cli_suite suite = {.call = &call, .out = stdout, .margin = "# ", .most_ticks = UINT32_MAX};
    bool passed = vr_cli_run_route_test(&suite, path, text, strlen(text));
    fflush(stdout);
    return passed;
}
