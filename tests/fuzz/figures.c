/* The parsers behind figures. The first byte chooses one, and the rest is its text. */
#include "tests/fuzz/fuzz.h"

#include "figure/svg/plain_svg.h"

#include <stdio.h>

/* A node, and the field that gets the text. */
static const char *const targets[][2] = {
    {"VobPath { stroke 1 0 0 0.5 dashes [ 0.3 0.1 ] enter \"draw\"", "d"},
    {"VobPath { fillRule \"evenodd\" d \"M0 0H2V2H0Z M.5 .5h1v1h-1z\"", "d"},
    {"VobText { markup \"markdown\" width 3 string \"a *b* c\"", "string"},
    {"VobText { matchBy \"glyph\" width 1 align \"end\" stroke 1 1 1 1", "string"},
    {"VobNumber { value -1234.5", "format"},
    {"VobCircle { interval [ 0 1 ]", "easing"},
};

static void pass_over(const vr_svg_shape *shape, void *user)
{
    (void)user;
    if (shape->spline->cubics.count > 0 && shape->spline->contours.count == 0)
        abort();
}

static void morph_to(const char *const target[2], const char *text)
{
    char scene[400];
    snprintf(scene, sizeof scene,
             "#X3D V4.0 utf8\nPROFILE Full\nVobSwitch { whichChoice 0 animateChanges TRUE children DEF N %s "
             "key \"k\" } }",
             target[0]);
    vr_world *world = vr_world_create(&(vr_world_options){.report = fuzz_hear});
    for (size_t i = 0; vr_limit_at(i); i++)
        vr_world_set_limit(world, vr_limit_at(i)->name, fuzz_limit(vr_limit_at(i)));
    vr_node_id node;
    if (vr_world_load_memory(world, scene, strlen(scene), NULL) != VR_OK ||
        vr_world_find(world, "N", &node) != VR_OK)
        abort();
    vr_world_set_viewport(world, 32, 32);
    const char *const texts[] = {text, text + strlen(text) / 2, ""};
    uint8_t rgba[4 * 32 * 32];
    for (size_t i = 0; i < 6 && vr_world_tick(world, 0.1 * (double)i) == VR_OK; i++) {
        vr_world_rasterize(world, rgba, sizeof rgba);
        if (i % 2 == 0)
            vr_world_set_strings(world, node, target[1], &texts[i / 2], 1);
    }
    vr_world_free(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = size ? strndup((const char *)data + 1, size - 1) : NULL;
    if (!text)
        return 0;
    size_t choice = data[0] % (VR_COUNT_OF(targets) + 1);
    if (choice < VR_COUNT_OF(targets))
        morph_to(targets[choice], text);
    else
        vr_read_plain_svg((vr_bytes){data + 1, size - 1}, pass_over, NULL, &(vr_box){0});
    free(text);
    return 0;
}
