/* Tables, and all that reads them. The first two bytes choose a node and its settings, and the rest is its
 * table, its `where`, or lines of --events. */
#include "player/events/timed_events.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

static const char *const marks[] = {"bar", "line", "area", "point", "pie"};
static const char *const encodings[] = {
    "x \"a\" y \"b\"",
    "x \"b\" y \"a\" color \"c\" sort \"descending\" limit 2 time \"d\"",
    "x \"b\" y \"d\" color \"d\" radius \"b\" id \"a\" xRange [ 9 -1 ]",
    "x \"d\" y \"b\" time \"d\" color \"a\" yRange [ 1 2 ] stroke 1 1 1 1",
    "y \"b\" sort \"ascending\" sortBy \"c\" time \"a\" format \",.1%\"",
    "x \"c\" color \"b\" decimal \",\" dateFormat \"dmy\" palette [ 1 0 0 ]",
};
static const char usual_table[] = "a,b,c,d\nOslo,4,x,2020-01-02\nBern,2.5,y,2021-03-04\n";

static vr_world *open_world(const uint8_t choices[2])
{
    char scene[1000];
    snprintf(scene, sizeof scene,
             "#X3D V4.0 utf8\nPROFILE Full\n"
             "PROTO P [ inputOutput SFString a \"\" initializeOnly SFInt32 b 0 inputOutput SFColor c 0 0 0\n"
             "inputOnly SFTime d ] { Group {} }\n"
             "DEF S VobSwitch { whichChoice 0 animateChanges TRUE children VobLayout { children [\n"
             "DEF R VobRepeat { proto \"P\" id \"a\" sort \"ascending\" sortBy \"b\" }\n"
             "DEF C VobChart { key \"k\" mark \"%s\" %s data \"%s\" } ] } }",
             marks[choices[1] % VR_CLI_COUNT_OF(marks)],
             encodings[choices[1] / VR_CLI_COUNT_OF(marks) % VR_CLI_COUNT_OF(encodings)], usual_table);
    vr_world *world = vr_world_create(&(vr_world_options){.report = fuzz_hear});
    for (size_t i = 0; vr_limit_at(i); i++)
        vr_world_set_limit(world, vr_limit_at(i)->name, fuzz_limit(vr_limit_at(i)));
    if (vr_world_load_memory(world, scene, strlen(scene), NULL) != VR_OK)
        abort();
    return world;
}

static void send_text(vr_world *world, const char *name, const char *field, const char *text)
{
    vr_node_id node;
    if (vr_world_find(world, name, &node) == VR_OK)
        vr_world_set_strings(world, node, field, &text, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = size >= 2 ? strndup((const char *)data + 2, size - 2) : NULL;
    if (!text)
        return 0;
    vr_world *world = open_world(data);
    vr_cli_timed_events events = {0};
    vr_node_id chart = {0};
    bool ok = vr_world_tick(world, 1) == VR_OK && vr_world_find(world, "C", &chart) == VR_OK;
    if (data[0] % 8 == 0 && vr_cli_timed_events_parse(&events, "fuzzed", strdup(text), strlen(text)))
        events.cues.send(&events.cues, world, 1e6);
    else
        send_text(world, data[0] % 8 == 1 ? "R" : "C", data[0] % 8 == 2 ? "where" : "data", text);
    for (int i = 1; ok && i < 4; i++) {
        ok = vr_world_tick(world, 1 + 0.2 * i) == VR_OK && vr_world_prepare_picture(world) == VR_OK;
        vr_world_set_numbers(world, chart, "fraction", &(double){i * 0.37}, 1);
    }
    vr_cli_timed_events_free(&events);
    vr_world_free(world);
    free(text);
    return 0;
}
