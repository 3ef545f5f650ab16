#include "player/commands/morph_scene.h"

#include "player/output.h"
#include "player/print.h"
#include "player/session.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { STEPS = 64 };

static bool is_drawing(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".svg") == 0 || strcasecmp(dot, ".svgz") == 0);
}

/* An Inline that cannot be read only warns, so each file is tried alone first. */
static bool is_readable(const vr_cli_call *call, const char *path)
{
    if (is_drawing(path)) {
        if (access(path, R_OK) == 0)
            return true;
        vr_cli_fail("cannot read %s: %s", path, strerror(errno));
        return false;
    }
    vr_world *world = vr_cli_open(call, (vr_cli_source){.name = path}, vr_cli_report_errors, NULL);
    bool readable = world != NULL;
    vr_world_free(world);
    return readable;
}

/* A drawing is fitted into the picture, on white as in a web browser. */
static void put_view(FILE *out, const vr_cli_call *call, const char *path)
{
    double half_width = 4.0 * call->width / call->height;
    if (is_drawing(path)) {
        fprintf(out,
                "  VobScene { autoKey TRUE children [ Background { skyColor 1 1 1 }\n"
                "    OrthoViewpoint { fieldOfView [ %.9g -4 %.9g 4 ] }\n"
                "    VobDrawing { key \"drawing\" size %.9g 8 url \"",
                -half_width, half_width, 2 * half_width);
    } else {
        fputs("  VobScene { autoKey TRUE children [ Inline { url \"", out);
    }
    for (const char *at = path; *at; at++)
        fprintf(out, isalnum((unsigned char)*at) || strchr("/._-", *at) ? "%c" : "%%%02X",
                (unsigned char)*at);
    fputs("\" } ] }\n", out);
}

/* The way eases in and out. Going back and forth, it rests for half as long at each end. */
static void put_timing(FILE *out, double seconds, bool back_and_forth)
{
    double cycles = back_and_forth ? 3 : 1;
    int ways = back_and_forth ? 2 : 1;
    fprintf(out, "DEF CLOCK TimeSensor { startTime %.1f cycleInterval %.17g loop %s }\n", VR_EPOCH,
            cycles * seconds, back_and_forth ? "TRUE" : "FALSE");
    fputs("DEF EASE ScalarInterpolator { key [", out);
    for (int way = 0; way < ways; way++)
        for (int step = 0; step <= STEPS; step++)
            fprintf(out, " %.9g", (1.5 * way + (double)step / STEPS) / cycles);
    fputs(" ] keyValue [", out);
    for (int way = 0; way < ways; way++) {
        for (int step = 0; step <= STEPS; step++) {
            double t = (double)(way == 0 ? step : STEPS - step) / STEPS;
            fprintf(out, " %.9g", t * t * (3 - 2 * t));
        }
    }
    fputs(" ] }\n", out);
}

char *vr_cli_morph_scene(const vr_cli_call *call, double seconds, bool back_and_forth)
{
    vr_cli_memory_stream scene;
    if (!is_readable(call, call->files[0]) || !is_readable(call, call->files[1]) ||
        !vr_cli_memory_stream_open(&scene))
        return NULL;
    fputs("#X3D V4.0 utf8\nPROFILE Full\n", scene.stream);
    put_timing(scene.stream, seconds, back_and_forth);
    fputs("DEF MORPH VobSceneInterpolator { morph TRUE children [\n", scene.stream);
    put_view(scene.stream, call, call->files[0]);
    put_view(scene.stream, call, call->files[1]);
    fputs("] }\n"
          "ROUTE CLOCK.fraction_changed TO EASE.set_fraction\n"
          "ROUTE EASE.value_changed TO MORPH.set_fraction\n",
          scene.stream);
    vr_cli_memory_stream_close(&scene);
    return scene.bytes;
}
