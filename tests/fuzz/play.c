#include "api/unpublished.h"
#include "tests/fuzz/fuzz.h"

void fuzz_hear(const vr_diagnostic *diagnostic, void *user)
{
    (void)user;
    if (strlen(diagnostic->message) == 0 || strlen(diagnostic->origin.file) > 1 << 20)
        abort();
}

static bool run(vr_world *world)
{
    const double times[] = {0, 0.1, 0.35, 0.6, 2.5};
    const vr_pointer_action actions[] = {VR_POINTER_MOVE, VR_POINTER_PRESS, VR_POINTER_MOVE,
                                         VR_POINTER_RELEASE, VR_POINTER_LEAVE};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        if (vr_world_tick(world, VR_EPOCH + times[i]) != VR_OK || vr_world_prepare_picture(world) != VR_OK)
            return false;
        vr_world_pointer(world, actions[i], 320 + 5 * (float)i, 240);
        vr_world_key(world, "Right", i % 2 == 0);
    }
    return true;
}

static void rasterize(vr_world *world)
{
    enum { WIDTH = 61, HEIGHT = 37 };
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    bool is_drawn;
    vr_rasterizer *rasterizer = vr_rasterizer_create(1);
    vr_world_set_viewport(world, WIDTH, HEIGHT);
    vr_rasterizer_read(rasterizer, world, 4, rgba, sizeof rgba, &is_drawn);
    vr_rasterizer_free(rasterizer);
}

vr_world *fuzz_create_world(vr_file_reader *read, void *user)
{
    vr_world *world = vr_world_create(&(vr_world_options){.report = fuzz_hear, .read = read, .user = user});
    for (size_t i = 0; vr_limit_at(i); i++)
        vr_world_set_limit(world, vr_limit_at(i)->name, fuzz_limit(vr_limit_at(i)));
    return world;
}

void fuzz_play(const uint8_t *data, size_t size)
{
    vr_world *world = fuzz_create_world(NULL, NULL);
    if (vr_world_load_memory(world, data, size, "fuzzed") == VR_OK && run(world)) {
        const vr_file_format formats[] = {VR_FILE_X3D, VR_FILE_X3DV, VR_FILE_X3DJ, VR_FILE_WRL};
        const void *bytes = NULL;
        size_t written = 0;
        rasterize(world);
        vr_world_write(world, formats[size % 4], NULL, &bytes, &written);
    }
    vr_world_free(world);
}
