/* `vobroute explain`: what each transition does with each keyed system, and why. */
#include "player/commands/morph_scene.h"
#include "player/print.h"
#include "player/session.h"

#include <stdlib.h>

/* With more scenes than this, only neighbours are paired: all pairs would be too many to read. */
enum { MOST_SCENES_FOR_ALL_PAIRS = 12, KIND_COUNT = VR_MATCH_LEAVING + 1 };

typedef struct account {
    vr_world *world;
    bool is_json;
    size_t players, pairs, systems; /* told so far, in the file, the player and the pair */
    size_t of_kind[KIND_COUNT];
} account;

static void put_path(vr_keys path, bool is_json)
{
    bool is_list = is_json || path.count != 1;
    fputs(is_list ? "[" : "", stdout);
    for (size_t i = 0; i < path.count; i++) {
        fputs(i == 0 ? "" : is_json ? "," : " ", stdout);
        vr_cli_put_json(stdout, path.items[i]);
    }
    fputs(is_list ? "]" : "", stdout);
}

static void put_side_in_json(const char *name, const vr_match_side *side)
{
    printf(",\"%s\":", name);
    if (!side->type) {
        fputs("null", stdout);
        return;
    }
    fputs("{\"path\":", stdout);
    put_path(side->path, true);
    fputs(",\"type\":", stdout);
    vr_cli_put_json(stdout, side->type);
    putchar(',');
    vr_cli_put_json_origin(stdout, side->origin);
    putchar('}');
}

static const vr_match_side *main_side(const vr_match_report *report)
{
    return report->destination.type ? &report->destination : &report->source;
}

static void tell_in_json(const vr_match_report *report, void *user)
{
    account *told = user;
    fputs(told->systems++ > 0 ? ",{\"path\":" : "{\"path\":", stdout);
    put_path(main_side(report)->path, true);
    printf(",\"how\":\"%s\",\"why\":", vr_match_kind_name(report->kind));
    vr_cli_put_json(stdout, report->why);
    fputs(",\"advice\":", stdout);
    vr_cli_put_json(stdout, report->advice);
    put_side_in_json("source", &report->source);
    put_side_in_json("destination", &report->destination);
    put_side_in_json("near_miss", &report->near_miss);
    putchar('}');
}

static void put_side(const vr_match_side *side)
{
    put_path(side->path, false);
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
        printf("%s{\"from\":%zu,\"to\":%zu,\"systems\":[", told->pairs > 0 ? "," : "", from, to);
    else
        vr_cli_print(stdout, "%s:%u: %s%s%s, from scene %zu to scene %zu", node->origin.file,
                     node->origin.line, node->type, *node->name ? " " : "", node->name, from, to);
    *told = (account){
        .world = told->world, .is_json = told->is_json, .players = told->players, .pairs = told->pairs + 1};
    vr_status status =
        vr_world_explain(told->world, player, from, to, told->is_json ? tell_in_json : tell_in_words, told);
    if (told->is_json)
        fputs("]}", stdout);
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
        fputs(told->players > 0 ? ",{\"name\":" : "{\"name\":", stdout);
        vr_cli_put_json(stdout, node.name);
        printf(",\"type\":\"%s\",", node.type);
        vr_cli_put_json_origin(stdout, node.origin);
        printf(",\"scenes\":%zu,\"transitions\":[", player->scene_count);
    }
    told->players++;
    told->pairs = 0;
    bool ok = explain_pairs(told, player, &node);
    fputs(told->is_json ? "]}" : "", stdout);
    return ok;
}

static bool explain(vr_world *world, bool is_json)
{
    account told = {.world = world, .is_json = is_json};
    bool ok = true;
    fputs(is_json ? "{\"players\":[" : "", stdout);
    for (vr_node_id node = {0}; ok && vr_world_next_node(world, &node);) {
        vr_player_info player;
        if (vr_world_describe_player(world, node, &player) == VR_OK && vr_cli_same_node(player.player, node))
            ok = explain_player(&told, &player);
    }
    if (is_json)
        puts("]}");
    else if (told.players == 0)
        puts("There is no VobSceneInterpolator or VobSwitch in this scene, and so no transition to explain.");
    return ok;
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
