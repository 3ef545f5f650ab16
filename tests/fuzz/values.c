/* The input as a value of every type in both syntaxes: what parses must print and parse back the same. Then
 * as an event for one field of a small scene, which its first byte picks. */
#include "field/print.h"
#include "field/value.h"
#include "tests/fuzz/fuzz.h"

#define SCENE(geometry)                                                                                    \
    "#X3D V4.0 utf8\n"                                                                                     \
    "DEF Clock TimeSensor { loop TRUE } DEF Replay InterpolatorInterpolator { key [0 1] }\n"               \
    "DEF Player VobSceneInterpolator { children [\n"                                                       \
    "  VobBox { key \"a\" clip TRUE children Shape { geometry " geometry "\n"                              \
    "    appearance Appearance { texture PixelTexture {} } } }\n"                                          \
    "  VobFisheye { key \"a\" children VobAffine { key \"b\" children Shape { geometry IndexedFaceSet {\n" \
    "    coordIndex [0 1 2] coord Coordinate { point [0 0 0, 0.1 0 0, 0 0.1 0] } } } } } ] }\n"            \
    "ROUTE Clock.fraction_changed TO Replay.set_fraction ROUTE Replay.value_changed TO "                   \
    "Player.set_fraction\n"

static void round_trip(vr_type type, const char *text, vr_syntax syntax)
{
    vr_any first = VR_ZERO_VALUE;
    vr_any second = VR_ZERO_VALUE;
    if (vr_type_item(type) == VR_SFNode || !vr_value_parse(type, &first, text, syntax).ok)
        return;
    vr_buffer printed = {0};
    vr_value_print(&printed, type, &first, syntax);
    if (!vr_value_parse(type, &second, vr_buffer_chars(&printed), syntax).ok ||
        !vr_value_equal(type, &first, &second))
        abort();
    vr_buffer_free(&printed);
    vr_value_clear(type, &first);
    vr_value_clear(type, &second);
}

/* To one field of each node, since most of them refuse a value of another type. */
static void send(uint8_t pick, const char *text)
{
    /* Opening a font takes ten times as long as all the rest. */
    const char *scene =
        strlen(text) % 16 == 3 ? SCENE("Text { string \"a\" }") : SCENE("Box { size 0.05 0.05 0.05 }");
    vr_world *world = vr_world_create(&(vr_world_options){.report = fuzz_hear});
    for (size_t i = 0; vr_limit_at(i); i++)
        vr_world_set_limit(world, vr_limit_at(i)->name, fuzz_limit(vr_limit_at(i)));
    if (vr_world_load_memory(world, scene, strlen(scene), NULL) != VR_OK ||
        vr_world_tick(world, VR_EPOCH) != VR_OK)
        abort();
    for (vr_node_id node = {0}; vr_world_next_node(world, &node);) {
        vr_node_info info;
        vr_field_info field;
        if (vr_world_describe_node(world, node, &info) == VR_OK &&
            vr_world_field_at(world, node, pick % info.field_count, &field) == VR_OK && field.is_input)
            vr_world_set_text(world, node, field.name, text);
    }
    if (vr_world_tick(world, VR_EPOCH + 0.5) == VR_OK)
        vr_world_prepare_picture(world);
    vr_world_free(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = size ? strndup((const char *)data + 1, size - 1) : NULL;
    if (!text)
        return 0;
    for (int type = 0; type < VR_TYPE_COUNT; type++) {
        round_trip((vr_type)type, text, VR_SYNTAX_CLASSIC);
        round_trip((vr_type)type, text, VR_SYNTAX_XML);
    }
    send(data[0], text);
    free(text);
    return 0;
}
