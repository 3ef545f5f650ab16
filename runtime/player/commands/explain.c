/* `vobroute explain`: what each transition does with each keyed system, and why. */
#include "player/commands/morph_scene.h"
#include "player/json.h"
#include "player/print.h"
#include "player/session.h"

#include <stdlib.h>

/* With more scenes than this, only neighbours are paired: all pairs would be too many to read. */
enum { MOST_SCENES_FOR_ALL_PAIRS = 12, KIND_COUNT = VR_MATCH_LEAVING + 1 };

typedef struct account {
    vr_world *world;
    bool is_json;
    vr_cli_json_stream json;
    size_t players, systems; /* told so far, in the file and in the pair of scenes */
    size_t of_kind[KIND_COUNT];
} account;

static void put_path(vr_keys path)
{
    fputs(path.count != 1 ? "[" : "", stdout);
    for (size_t i = 0; i < path.count; i++) {
        fputs(i > 0 ? " " : "", stdout);
        vr_cli_put_quoted(stdout, path.items[i]);
    }
    fputs(path.count != 1 ? "]" : "", stdout);
}

static json_t *json_of_path(vr_keys path)
{
    json_t *keys = json_array();
    for (size_t i = 0; i < path.count; i++)
        keys = vr_cli_json_append(keys, vr_cli_json_string(path.items[i]));
    return keys;
}

static json_t *json_of_side(const vr_match_side *side)
{
    if (!side->type)
        return json_null();
    return vr_cli_json_add_origin(
        json_pack("{so so}", "path", json_of_path(side->path), "type", vr_cli_json_string(side->type)),
        side->origin);
}

static const vr_match_side *main_side(const vr_match_report *report)
{
    return report->destination.type ? &report->destination : &report->source;
}

static void tell_in_json(const vr_match_report *report, void *user)
{
    account *told = user;
    vr_cli_json_stream_add(
        &told->json,
        json_pack("{so ss so so so so so}", "path", json_of_path(main_side(report)->path), "how",
                  vr_match_kind_name(report->kind), "why", vr_cli_json_string(report->why), "advice",
                  vr_cli_json_string(report->advice), "source", json_of_side(&report->source), "destination",
                  json_of_side(&report->destination), "near_miss", json_of_side(&report->near_miss)));
}

static void put_side(const vr_match_side *side)
{
    put_path(side->path);
    fputs(" (", stdout);
    vr_cli_put_plain(stdout, side->type);
    printf(", line %u)", side->origin.line);
}

static void tell_in_words(const vr_match_report *report, void *user)
{
    account *told = user;
    told->systems++;
    told->of_kind[report->kind]++;
    printf("  %-14s ", vr_match_kind_name(report->kind));
    if (report->source.type && report->destination.type) {
        put_side(&report->source);
        fputs(" -> ", stdout);
    }
    put_side(main_side(report));
    putchar('\n');
    vr_cli_print(stdout, "%17s%s", "", report->why);
    if (*report->advice)
        vr_cli_print(stdout, "%17s%s", "", report->advice);
}

static bool print_transition(account *told, vr_node_id player, const vr_node_info *node, size_t from,
                             size_t to)
{
    if (told->is_json)
        vr_cli_json_stream_open(
            &told->json, json_pack("{sI sI}", "from", (json_int_t)from, "to", (json_int_t)to), "systems");
    else
        vr_cli_print(stdout, "%s:%u: %s%s%s, from scene %zu to scene %zu", node->origin.file,
                     node->origin.line, node->type, *node->name ? " " : "", node->name, from, to);
    *told = (account){
        .world = told->world, .is_json = told->is_json, .json = told->json, .players = told->players};
    vr_status status =
        vr_world_explain(told->world, player, from, to, told->is_json ? tell_in_json : tell_in_words, told);
    if (told->is_json)
        vr_cli_json_stream_close(&told->json);
    else if (told->systems == 0)
        puts("  Neither scene has a keyed system, so they only cross-fade. Give equal keys to what should "
             "move.\n");
    else
        printf("  %zu parameterwise, %zu pointwise, %zu entering, %zu leaving\n\n",
               told->of_kind[VR_MATCH_PARAMETERWISE], told->of_kind[VR_MATCH_POINTWISE],
               told->of_kind[VR_MATCH_ENTERING], told->of_kind[VR_MATCH_LEAVING]);
    return vr_cli_succeeded(told->world, status);
}

static bool explain_pairs(account *told, const vr_player_info *player, const vr_node_info *node)
{
    size_t count = player->scene_count;
    size_t reach = !player->goes_anywhere || count > MOST_SCENES_FOR_ALL_PAIRS ? 1 : count;
    for (size_t from = 0; from < count; from++) {
        size_t first = !player->goes_anywhere ? from : from > reach ? from - reach : 0;
        for (size_t to = first; to <= from + reach && to < count; to++)
            if (to != from && !print_transition(told, player->player, node, from, to))
                return false;
    }
    if (!told->is_json && count < 2)
        vr_cli_print(stdout, "%s:%u: %s%s%s has no two scenes to go between", node->origin.file,
                     node->origin.line, node->type, *node->name ? " " : "", node->name);
    if (!told->is_json && player->goes_anywhere && count > MOST_SCENES_FOR_ALL_PAIRS)
        printf("Of its %zu scenes, only neighbours were paired.\n\n", count);
    return true;
}

static bool explain_player(account *told, const vr_player_info *player)
{
    vr_node_info node;
    if (!vr_cli_succeeded(told->world, vr_world_describe_node(told->world, player->player, &node)))
        return false;
    if (told->is_json) {
        json_t *head = vr_cli_json_add_origin(
            json_pack("{so ss}", "name", vr_cli_json_string(node.name), "type", node.type), node.origin);
        head = vr_cli_json_join(head, json_pack("{sI}", "scenes", (json_int_t)player->scene_count));
        vr_cli_json_stream_open(&told->json, head, "transitions");
    }
    told->players++;
    bool ok = explain_pairs(told, player, &node);
    if (told->is_json)
        vr_cli_json_stream_close(&told->json);
    return ok;
}

static bool explain(vr_world *world, bool is_json)
{
    account told = {.world = world, .is_json = is_json};
    bool ok = true;
    if (is_json)
        vr_cli_json_stream_open(&told.json, json_object(), "players");
    for (vr_node_id node = {0}; ok && vr_world_next_node(world, &node);) {
        vr_player_info player;
        if (vr_world_describe_player(world, node, &player) == VR_OK && vr_cli_same_node(player.player, node))
            ok = explain_player(&told, &player);
    }
    if (is_json) {
        vr_cli_json_stream_close(&told.json);
        putchar('\n');
    } else if (told.players == 0) {
        puts("There is no VobSceneInterpolator or VobSwitch in this scene, and so no transition to explain.");
    }
    return ok && !told.json.failed;
}

static vr_cli_exit run(const vr_cli_call *call)
{
    char *morph = call->file_count == 2 ? vr_cli_morph_scene(call, 1, false) : NULL;
    if (call->file_count == 2 && !morph)
        return VR_CLI_FAILED;
    vr_cli_source source = {.name = morph ? VR_CLI_MORPH_NAME : call->files[0], .text = morph};
    vr_world *world = vr_cli_open(call, source, NULL, NULL);
    bool ok = world && vr_cli_succeeded(world, vr_world_tick(world, VR_EPOCH)) &&
              explain(world, call->text[VR_FLAG_JSON]);
    vr_world_free(world);
    free(morph);
    return ok ? VR_CLI_DONE : VR_CLI_FAILED;
}

const vr_cli_command vr_cli_explain_command = {
    .name = "explain",
    .operands = "FILE [FILE]",
    .summary = "tell what each transition matches, how and why",
    .details = "For each pair of scenes in each VobSceneInterpolator and VobSwitch, tells of every\n"
               "keyed system whether it moves parameterwise or pointwise, enters or leaves; why;\n"
               "and which key would change that. Given two files, it explains their \"morph\".",
    .least_files = 1,
    .most_files = 2,
    .flags = {VR_FLAG_JSON},
    .run = run,
};
