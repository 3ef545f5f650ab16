/* The public queries on VobSceneInterpolator and VobSwitch. */
#include "api/world.h"

#include "api/vob.h"
#include "nodes/vob/data/table_node.h"
#include "nodes/vob/explain/inspect.h"

#include <string.h>

const char *vr_match_kind_name(vr_match_kind kind)
{
    for (vr_pair_kind pair_kind = 0; pair_kind <= VR_PAIR_KIND_LEAVING; pair_kind++)
        if (vr_match_kind_of(pair_kind) == kind)
            return vr_pair_kind_name(pair_kind);
    return NULL;
}

/* `is_given` tells that the call's other arguments are not NULL. */
static vr_status begin_with_animator(vr_world *world, vr_node_id id, bool is_given, bool takes_charts,
                                     vr_node **player)
{
    vr_node *node;
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_node_of(world, id, &node));
    *player = vr_as_animator(node);
    if (!*player && takes_charts)
        *player = vr_node_as(node, vr_type_VobChart());
    if (!*player)
        return vr_world_fail(world, VR_BAD_CALL, "%s is no VobSceneInterpolator%s", vr_node_label(node).chars,
                             takes_charts ? ", VobSwitch or VobChart" : " or VobSwitch");
    return is_given ? VR_OK : vr_world_needs(world, NULL);
}

vr_status vr_world_describe_player(vr_world *world, vr_node_id player, vr_player_info *info)
{
    vr_node *node;
    VR_TRY(begin_with_animator(world, player, info != NULL, false, &node));
    *info = (vr_player_info){.player = vr_world_id_of(world, node),
                             .scene_count = vr_animator_scene_count(node),
                             .goes_anywhere = vr_animator_goes_anywhere(node)};
    return VR_OK;
}

static vr_system_info info_of(const vr_system_state *state)
{
    vr_system_info info = {
        .kind = vr_match_kind_of(state->pair_kind), .opacity = state->opacity, .is_placed = state->is_placed};
    if (state->is_placed) {
        memcpy(info.point, &state->point, sizeof info.point);
        memcpy(info.matrix, state->matrix.m, sizeof info.matrix);
    }
    return info;
}

static vr_status no_such_system(vr_world *world, vr_node *player, vr_key_path path)
{
    vr_buffer message = {0};
    vr_buffer_format(&message, "%s shows no system with the key path [", vr_node_label(player).chars);
    for (size_t i = 0; i < path.count; i++)
        vr_buffer_format(&message, "%s\"%s\"", i > 0 ? " " : "", path.keys[i]);
    vr_buffer suggestion = {0};
    bool is_close = vr_animator_suggest(player, path, &suggestion);
    vr_world_fail(world, VR_NOT_FOUND, "%s]%s%s", vr_buffer_chars(&message), is_close ? "; try " : "",
                  is_close ? vr_buffer_chars(&suggestion) : "");
    vr_buffer_free(&message);
    vr_buffer_free(&suggestion);
    return VR_NOT_FOUND;
}

vr_status vr_world_describe_system(vr_world *world, vr_node_id player, vr_keys path, const float local[3],
                                   vr_system_info *info)
{
    vr_node *node;
    VR_TRY(begin_with_animator(world, player, info && vr_keys_are_given(path), true, &node));
    vr_key_path keys = {path.items, path.count};
    vr_system_state state;
    bool found =
        vr_animator_query(node, keys, local ? (vr_vec3){local[0], local[1], local[2]} : (vr_vec3){0}, &state);
    VR_TRY(vr_world_end(world, true));
    if (!found)
        return no_such_system(world, node, keys);
    *info = info_of(&state);
    return VR_OK;
}

vr_status vr_world_get_system_bounds(vr_world *world, vr_node_id player, vr_keys path, float bounds[6])
{
    vr_node *node;
    VR_TRY(begin_with_animator(world, player, bounds && vr_keys_are_given(path), true, &node));
    vr_key_path keys = {path.items, path.count};
    vr_box box = VR_EMPTY_BOX;
    bool found = vr_animator_bounds(node, keys, &box);
    VR_TRY(vr_world_end(world, true));
    if (!found)
        return no_such_system(world, node, keys);
    if (vr_box_is_empty(box))
        return vr_world_fail(world, VR_NOT_FOUND, "that system of %s paints nothing now",
                             vr_node_label(node).chars);
    memcpy(bounds, &box, sizeof box);
    return VR_OK;
}

vr_status vr_world_get_system_text(vr_world *world, vr_node_id player, vr_keys path, const char **text)
{
    vr_node *node;
    VR_TRY(begin_with_animator(world, player, text && vr_keys_are_given(path), true, &node));
    vr_key_path keys = {path.items, path.count};
    vr_buffer_free(&world->system_text);
    bool found = vr_animator_text(node, keys, &world->system_text);
    VR_TRY(vr_world_end(world, !world->system_text.failed || vr_out_of_memory(&world->log)));
    if (!found)
        return no_such_system(world, node, keys);
    *text = world->system_text.chars;
    return *text ? VR_OK
                 : vr_world_fail(world, VR_NOT_FOUND, "that system of %s is no VobText, VobMath or VobNumber",
                                 vr_node_label(node).chars);
}

typedef struct match_visitor {
    vr_world *world;
    vr_match_visitor *match;
    vr_trail_visitor *trail;
    void *user;
} match_visitor;

static vr_match_side public_side(const vr_world *world, const vr_system_identity *system)
{
    return (vr_match_side){
        {system->path.keys, system->path.count}, system->type, vr_world_origin_of(world, system->place)};
}

static void report_explanation(const vr_match_explanation *explanation, void *user)
{
    const match_visitor *to = user;
    to->match(&(vr_match_report){.kind = vr_match_kind_of(explanation->pair_kind),
                                 .source = public_side(to->world, &explanation->source),
                                 .destination = public_side(to->world, &explanation->destination),
                                 .near_miss = public_side(to->world, &explanation->near_miss),
                                 .why = explanation->why,
                                 .advice = explanation->advice},
              to->user);
}

vr_status vr_world_explain(vr_world *world, vr_node_id player, size_t from, size_t to,
                           vr_match_visitor *visit, void *user)
{
    vr_node *node;
    VR_TRY(begin_with_animator(world, player, visit != NULL, false, &node));
    size_t count = vr_animator_scene_count(node);
    if (from >= count || to >= count || !vr_animator_can_go(node, from, to))
        return vr_world_fail(world, VR_NOT_FOUND, "%s never goes from scene %zu to scene %zu",
                             vr_node_label(node).chars, from, to);
    match_visitor account_visitor = {.world = world, .match = visit, .user = user};
    return vr_world_end(world, vr_animator_explain(node, from, to, report_explanation, &account_visitor));
}

static void report_trail(const vr_system_track *track, void *user)
{
    const match_visitor *to = user;
    float points[VR_TRAIL_POINTS][3];
    memcpy(points, track->trail, sizeof points);
    to->trail(&(vr_system_trail){.path = {track->path.keys, track->path.count},
                                 .now = info_of(&track->state),
                                 .points = (const float(*)[3])points,
                                 .point_count = VR_TRAIL_POINTS},
              to->user);
}

vr_status vr_world_visit_trails(vr_world *world, vr_node_id player, size_t most, vr_trail_visitor *visit,
                                void *user)
{
    vr_node *node;
    VR_TRY(begin_with_animator(world, player, visit != NULL, false, &node));
    match_visitor track_visitor = {.world = world, .trail = visit, .user = user};
    return vr_world_end(world, vr_animator_visit_trails(node, most, report_trail, &track_visitor));
}
