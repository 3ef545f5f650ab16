/* The timeline of each kind of animator, and the standard nodes that take over its node's fields. */
#include "nodes/vob/bake/clip.h"

#include <string.h>

/* A VobSwitch's segments lie in a row of slots, and each rests at its end for a while. */
#define SEGMENT_SHARE 0.75f

/* A few scenes get a slot for each pair of choices. More get four each, or the file would grow with the
 * square of their number. The scene after the last is the empty one. */
enum { MOST_FOR_ALL_PAIRS = 20 };
enum { TO_NEXT, TO_PREVIOUS, TO_EMPTY, FROM_EMPTY, SLOTS_OF_A_SCENE };
/* The samples of a slot need this many floats between them, of the 2^24 that a timeline has. */
enum { MOST_SLOTS = (1 << 24) / 512 };

#define SWITCH_PROGRAM                                                                    \
    "ecmascript:\n"                                                                       \
    "var shown, source, start, length;\n"                                                 \
    "function scene(choice) { return choice >= 0 && choice < count ? choice : count; }\n" \
    "function initialize() { shown = whichChoice; }\n"                                    \
    "function set_whichChoice(choice, time) {\n"                                          \
    "  if (choice == shown) return;\n"                                                    \
    "  source = scene(shown);\n"                                                          \
    "  shown = choice;\n"                                                                 \
    "  start = time;\n"                                                                   \
    "  length = duration;\n"                                                              \
    "  isActive = true;\n"                                                                \
    "  tick(time);\n"                                                                     \
    "}\n"                                                                                 \
    "function step(by, time) {\n"                                                         \
    "  var choice = Math.max(-1, Math.min(count, shown)) + by;\n"                         \
    "  if (loop && scene(choice) == count) choice = by > 0 ? 0 : count - 1;\n"            \
    "  if (scene(choice) < count) set_whichChoice(whichChoice = choice, time);\n"         \
    "}\n"                                                                                 \
    "function next(wanted, time) { if (wanted) step(1, time); }\n"                        \
    "function previous(wanted, time) { if (wanted) step(-1, time); }\n"                   \
    "function tick(time) {\n"                                                             \
    "  if (source === undefined) return;\n"                                               \
    "  var t = length > 0 ? Math.min(1, (time - start) / length) : 1;\n"                  \
    "  fraction_changed = t;\n"                                                           \
    "  position = place(source, scene(shown), t, t < 1 ? 0.75 * t : 0.875);\n"            \
    "  if (t == 1) { isActive = false; source = undefined; }\n"                           \
    "}\n"

static const char all_pairs_program[] =
    SWITCH_PROGRAM "function place(from, to, t, within) {\n"
                   "  return (from * (count + 1) + to + within) / (count + 1) / (count + 1);\n"
                   "}\n";

static const char neighbours_program[] =
    SWITCH_PROGRAM "function place(from, to, t, within) {\n"
                   "  var slot = to < count && (from == count || t >= 0.5) ? 4 * to + 3 : from < count ? 4 * "
                   "from + 2 : 4 * count;\n"
                   "  if (from < count && to == (from + 1) % count) slot = 4 * from;\n"
                   "  if (from < count && to == (from + count - 1) % count) slot = 4 * from + 1;\n"
                   "  return (slot + within) / (4 * count + 1);\n"
                   "}\n";

static void add_segment(vr_bake_clip *clip, size_t from, size_t to, float begin, float end, float held)
{
    size_t count = clip->animator->views.count;
    vr_bake_segment segment = {
        .scenes = {from < count ? (uint32_t)from : VR_NONE, to < count ? (uint32_t)to : VR_NONE},
        .begin = begin,
        .end = end,
        .held = held};
    vr_bake_check(clip->timeline.baker, VR_PUSH(clip->segments, segment));
}

static vr_node *make_switch_script(vr_baker *baker, const char *text)
{
    static const vr_field declared[] = {
        {.name = "whichChoice", .type = VR_SFInt32, .access = VR_INOUT},
        {.name = "duration", .type = VR_SFTime, .access = VR_INOUT},
        {.name = "count", .type = VR_SFInt32, .access = VR_INIT},
        {.name = "tick", .type = VR_SFTime, .access = VR_IN},
        {.name = "next", .type = VR_SFBool, .access = VR_IN},
        {.name = "previous", .type = VR_SFBool, .access = VR_IN},
        {.name = "loop", .type = VR_SFBool, .access = VR_INOUT},
        {.name = "isActive", .type = VR_SFBool, .access = VR_OUT},
        {.name = "fraction_changed", .type = VR_SFFloat, .access = VR_OUT},
        {.name = "position", .type = VR_SFFloat, .access = VR_OUT},
    };
    vr_graph *graph = baker->graph;
    vr_node_type *type =
        vr_node_type_extend(graph, vr_graph_find_type(graph, "Script"), declared, VR_COUNT_OF(declared));
    if (!type) {
        baker->failed = true;
        return NULL;
    }
    vr_node *script = vr_bake_make_typed(baker, type);
    vr_node_type_release(type);
    vr_string program = {0};
    if (script)
        vr_bake_check(baker, vr_string_set(&program, text, strlen(text)) &&
                                 vr_list_append(VR_MFString, vr_node_value_named(script, "url"), &program));
    vr_value_clear(VR_SFString, &program);
    return script;
}

typedef struct scene_pair {
    size_t from, to;
} scene_pair;

static scene_pair scenes_of_slot(size_t slot, size_t count)
{
    if (count <= MOST_FOR_ALL_PAIRS)
        return (scene_pair){slot / (count + 1), slot % (count + 1)};
    size_t scene = slot / SLOTS_OF_A_SCENE;
    const scene_pair pairs[] = {[TO_NEXT] = {scene, (scene + 1) % count},
                                [TO_PREVIOUS] = {scene, (scene + count - 1) % count},
                                [TO_EMPTY] = {scene, count},
                                [FROM_EMPTY] = {count, scene}};
    return scene < count ? pairs[slot % SLOTS_OF_A_SCENE] : (scene_pair){count, count};
}

static void plan_switch(vr_bake_clip *clip, const vr_node *node)
{
    vr_baker *baker = clip->timeline.baker;
    vr_graph *graph = baker->graph;
    size_t count = clip->animator->views.count;
    bool has_all_pairs = count <= MOST_FOR_ALL_PAIRS;
    size_t slots = has_all_pairs ? (count + 1) * (count + 1) : SLOTS_OF_A_SCENE * count + 1;
    if (slots > MOST_SLOTS) {
        baker->failed = true;
        vr_fail(graph->log, node->place,
                "a VobSwitch of more than %d scenes cannot be baked; split it into several",
                (MOST_SLOTS - 1) / SLOTS_OF_A_SCENE);
        return;
    }
    int32_t choice = *(const int32_t *)vr_node_value_named(node, "whichChoice");
    size_t first = choice >= 0 ? vr_min_size((size_t)choice, count) : count;
    for (size_t i = 0; i < slots; i++) {
        scene_pair pair = scenes_of_slot(i, count);
        float begin = (float)i / (float)slots;
        if (pair.from != pair.to || pair.to == count)
            add_segment(clip, pair.from, pair.to, begin, begin + SEGMENT_SHARE / (float)slots,
                        (float)(i + 1) / (float)slots);
        if (pair.from == count && pair.to == first)
            clip->timeline.start = ((float)i + (1 + SEGMENT_SHARE) / 2) / (float)slots;
    }
    if (*(const bool *)vr_node_value_named(node, "animateChanges"))
        vr_node_warn(node, "animateChanges is not baked: what an event changes in a scene changes at once");

    vr_node *script = clip->timeline.driver =
        make_switch_script(baker, has_all_pairs ? all_pairs_program : neighbours_program);
    clip->timeline.output = "position";
    vr_bake_set(script, "whichChoice", &choice);
    vr_bake_set(script, "duration", vr_node_value_named(node, "duration"));
    vr_bake_set(script, "loop", vr_node_value_named(node, "loop"));
    vr_bake_set(script, "count", &(int32_t){(int32_t)count});
    vr_bake_replace(baker, node, script,
                    " whichChoice duration next previous loop isActive fraction_changed ");
    vr_node *clock = vr_bake_make(baker, "TimeSensor");
    vr_bake_set(clock, "loop", &(bool){true});
    vr_bake_set(clock, "enabled", &(bool){false});
    vr_bake_route(baker, script, "isActive", clock, "enabled");
    vr_bake_route(baker, clock, "time", script, "tick");
    vr_bake_add_undrawn(baker, clock);
    vr_node_warn(node,
                 "interruptions are not baked: a new choice during a transition starts from that one's end");
    if (!has_all_pairs)
        vr_node_warn(node,
                     "it has more than %d scenes, so only the transitions between neighbours are baked; in a "
                     "longer jump, one scene leaves and the other enters",
                     MOST_FOR_ALL_PAIRS);
}

static void plan_interpolator(vr_bake_clip *clip, const vr_node *node)
{
    vr_baker *baker = clip->timeline.baker;
    size_t count = clip->animator->views.count;
    const vr_MFFloat *keys = vr_node_value_named(node, "key");
    bool has_keys = keys->count == count;
    for (size_t i = 1; has_keys && i < count; i++)
        has_keys = keys->items[i - 1] <= keys->items[i];
    for (size_t i = 0; i + 1 < count; i++) {
        float last = (float)(count - 1);
        float end = has_keys ? keys->items[i + 1] : (float)(i + 1) / last;
        add_segment(clip, i, i + 1, has_keys ? keys->items[i] : (float)i / last, end, end);
    }
    clip->timeline.start = *(const float *)vr_node_value_named(node, "fraction");

    /* It passes the fraction on as it is. */
    vr_node *relay = clip->timeline.driver = vr_bake_make(baker, "ScalarInterpolator");
    clip->timeline.output = "value_changed";
    float bounds[] = {0, 1};
    if (clip->segments.count > 0) {
        bounds[0] = vr_min(0, clip->segments.items[0].begin);
        bounds[1] = vr_max(1, VR_LAST(clip->segments).end);
    }
    for (size_t i = 0; relay && i < 2; i++)
        vr_bake_check(baker, vr_list_append(VR_MFFloat, vr_node_value_named(relay, "key"), &bounds[i]));
    vr_bake_set(relay, "keyValue", vr_node_value_named(relay, "key"));
    vr_bake_replace(baker, node, relay, " fraction ");
}

void vr_bake_clip_plan(vr_bake_clip *clip)
{
    const vr_node *node = clip->animator->node;
    if (node->type == vr_type_VobSwitch())
        plan_switch(clip, node);
    else if (node->type == vr_type_VobSceneInterpolator())
        plan_interpolator(clip, node);
    if (vr_as_animator(node))
        clip->easing = vr_player_easing(node);
    vr_bake_add_undrawn(clip->timeline.baker, clip->timeline.driver);
    /* A scene on its own is a segment of no length, which is always at its end. */
    if (clip->segments.count == 0)
        add_segment(clip, SIZE_MAX, 0, -INFINITY, -INFINITY, -INFINITY);
}
