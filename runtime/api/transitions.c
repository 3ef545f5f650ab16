/* Questions about the vob players. */
#include "api/world.h"

#include "api/vob.h"
#include "nodes/vob/explain/inspect.h"

#include <string.h>

const char *vr_match_kind_name(vr_match_kind kind)
{
    for (vr_passage passage = 0; passage <= VR_PASSAGE_LEAVING; passage++)
        if (vr_match_kind_of(passage) == kind)
            return vr_passage_name(passage);
    return NULL;
}

/* `is_given` tells that the call's other arguments are not NULL. */
static vr_status begin_with_player(vr_world *world, vr_node_id id, bool is_given, vr_node **player)
{
    vr_node *node;
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_node_of(world, id, &node));
    *player = vr_as_player(node);
    if (!*player)
        return vr_world_fail(world, VR_BAD_CALL, "%s is no VobSceneInterpolator or VobSwitch",
                             vr_node_label(node).chars);
    return is_given ? VR_OK : vr_world_needs(world, NULL);
}

vr_status vr_world_describe_player(vr_world *world, vr_node_id player, vr_player_info *info)
{
    vr_node *node;
    VR_TRY(begin_with_player(world, player, info != NULL, &node));
    *info = (vr_player_info){.player = vr_world_id_of(world, node),
                             .scene_count = vr_player_scene_count(node),
                             .goes_anywhere = strcmp(node->type->name, "VobSwitch") == 0};
    return VR_OK;
}

static vr_system_info info_of(const vr_system_state *state)
{
    vr_system_info info = {
        .kind = vr_match_kind_of(state->passage), .opacity = state->opacity, .is_placed = state->is_placed};
    if (state->is_placed) {
        memcpy(info.point, &state->point, sizeof info.point);
        memcpy(info.matrix, state->matrix.m, sizeof info.matrix);
    }
    return info;
}

static vr_status no_such_system(vr_world *world, vr_node *player, vr_key_path path)
{
    vr_text message = {0};
    vr_text_format(&message, "%s shows no system with the key path [", vr_node_label(player).chars);
    for (size_t i = 0; i < path.count; i++)
        vr_text_format(&message, "%s\"%s\"", i > 0 ? " " : "", path.keys[i]);
    vr_text suggestion = {0};
    bool is_close = vr_player_suggest(player, path, &suggestion);
    vr_world_fail(world, VR_NOT_FOUND, "%s]%s%s", vr_text_chars(&message), is_close ? "; try " : "",
                  is_close ? vr_text_chars(&suggestion) : "");
    vr_text_free(&message);
    vr_text_free(&suggestion);
    return VR_NOT_FOUND;
}

vr_status vr_world_describe_system(vr_world *world, vr_node_id player, vr_keys path, const float local[3],
                                   vr_system_info *info)
{
    vr_node *node;
    VR_TRY(begin_with_player(world, player, info && vr_keys_are_given(path), &node));
    vr_key_path keys = {path.items, path.count};
    vr_system_state state;
    bool found =
        vr_player_query(node, keys, local ? (vr_vec3){local[0], local[1], local[2]} : (vr_vec3){0}, &state);
    VR_TRY(vr_world_end(world, true));
    if (!found)
        return no_such_system(world, node, keys);
    *info = info_of(&state);
    return VR_OK;
}

typedef struct visitor {
    vr_world *world;
    vr_match_visitor *match;
    vr_trail_visitor *trail;
    void *user;
} visitor;

static vr_match_side side_of(const vr_world *world, const vr_system_identity *system)
{
    return (vr_match_side){
        {system->path.keys, system->path.count}, system->type, vr_world_origin_of(world, system->place)};
}

static void show_account(const vr_system_account *account, void *user)
{
    const visitor *to = user;
    to->match(&(vr_match_report){.kind = vr_match_kind_of(account->passage),
                                 .source = side_of(to->world, &account->source),
                                 .destination = side_of(to->world, &account->destination),
                                 .near_miss = side_of(to->world, &account->near_miss),
                                 .why = account->why,
                                 .advice = account->advice},
              to->user);
}

vr_status vr_world_explain(vr_world *world, vr_node_id player, size_t from, size_t to,
                           vr_match_visitor *visit, void *user)
{
    vr_node *node;
    VR_TRY(begin_with_player(world, player, visit != NULL, &node));
    size_t count = vr_player_scene_count(node);
    if (from >= count || to >= count || !vr_player_can_go(node, from, to))
        return vr_world_fail(world, VR_NOT_FOUND, "%s never goes from scene %zu to scene %zu",
                             vr_node_label(node).chars, from, to);
    visitor account_visitor = {.world = world, .match = visit, .user = user};
    return vr_world_end(world, vr_player_explain(node, from, to, show_account, &account_visitor));
}

static void show_sight(const vr_system_sight *sight, void *user)
{
    const visitor *to = user;
    float points[VR_TRAIL_POINTS][3];
    memcpy(points, sight->trail, sizeof points);
    to->trail(&(vr_system_trail){.path = {sight->path.keys, sight->path.count},
                                 .now = info_of(&sight->state),
                                 .points = (const float(*)[3])points,
                                 .point_count = VR_TRAIL_POINTS},
              to->user);
}

vr_status vr_world_visit_trails(vr_world *world, vr_node_id player, size_t most, vr_trail_visitor *visit,
                                void *user)
{
    vr_node *node;
    VR_TRY(begin_with_player(world, player, visit != NULL, &node));
    visitor sight_visitor = {.world = world, .trail = visit, .user = user};
    return vr_world_end(world, vr_player_survey(node, most, show_sight, &sight_visitor));
}
