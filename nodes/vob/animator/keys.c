/* Reads a view's match tree, and the paths by which its systems name each other. */
#include "nodes/vob/animator/view.h"
#include "nodes/vob/explain/mistakes.h"
#include "nodes/vob/system.h"

#include <string.h>

typedef struct key_reader {
    vr_vob_view *view;
    vr_matcher *matcher;
    uint32_t *scopes;     /* by frame: the nearest keyed system at or above it with keyScope */
    uint32_t *enclosures; /* by enclosure: the system that stands for it in the match tree, or VR_NONE */
    vr_map unnamed;       /* how many enclosures of each type each scope has had */
} key_reader;

const char *vr_vob_view_key(const vr_vob_view *view, uint32_t frame)
{
    const vr_node *node = view->stage->frames.items[frame].node;
    if (!node || vr_stage_frame_is_hidden(view->stage, frame))
        return "";
    const vr_system_role *role = node->type->role->system;
    if (role)
        return role->type == VR_SYSTEM_MIDDLE ? "" : vr_chars(VR_NODE_CAST(vr_timed_node, node)->key);
    const vr_scene_node *scene = node->name ? vr_vob_view_scene(view) : NULL;
    return scene && scene->autoKey && node->type->role->matrix == vr_transform_matrix ? node->name : "";
}

static bool store_path(vr_matcher *matcher, const vr_MFString *keys, vr_stored_key_path *path)
{
    *path = (vr_stored_key_path){0, 0};
    for (size_t i = 0; i < keys->count; i++)
        if (!vr_matcher_extend_path(matcher, path, vr_chars(keys->items[i])))
            return false;
    return true;
}

/* An enclosure's key is its DEF name, or else its type and its number among the nameless of that type. */
static bool add_key_scope(key_reader *r, uint32_t index, uint32_t parent)
{
    vr_vob_view *view = r->view;
    vr_node *node = view->stage->enclosures.items[index].node;
    uint32_t system = r->enclosures[index] = vr_vob_scene_size(&view->scene);
    if (!VR_PUSH(view->later_nodes, node) || !vr_vob_scene_add(&view->scene, VR_SYSTEM_IDENTITY, 0))
        return false;
    if (node->name)
        return vr_matcher_set_key(r->matcher, system, parent, node->name);
    const char *type = node->type->name;
    vr_map_slot *count = vr_map_add(&r->unnamed, vr_hash_string(parent, type) | 1);
    if (!count)
        return false;
    vr_buffer key = {0};
    vr_buffer_format(&key, "%s#%zu", type, ++count->number);
    bool ok = !key.failed && vr_matcher_set_key(r->matcher, system, parent, vr_buffer_chars(&key));
    vr_buffer_free(&key);
    return ok;
}

static bool keeps_names_apart(const key_reader *r, uint32_t enclosure)
{
    const vr_enclosure *at = &r->view->stage->enclosures.items[enclosure];
    const vr_scene_node *scene = vr_vob_view_scene(r->view);
    bool is_only_child = scene->children.count == 1 && scene->children.items[0] == at->node;
    return at->node != r->view->root && !is_only_child;
}

/* The match parent of a Transform under autoKey: the innermost of its scope and its enclosures. Those that
 * have no system yet get one, outermost first. VR_NONE when memory runs out. */
static uint32_t parent_of_name(key_reader *r, uint32_t frame, uint32_t scope)
{
    const vr_stage *stage = r->view->stage;
    for (;;) {
        uint32_t parent = scope;
        uint32_t missing = VR_NONE;
        for (uint32_t at = stage->frames.items[frame].enclosure;
             at != stage->frames.items[scope].enclosure && at != VR_NONE && keeps_names_apart(r, at);
             at = stage->enclosures.items[at].outer) {
            if (r->enclosures[at] != VR_NONE) {
                parent = r->enclosures[at];
                break;
            }
            missing = at;
        }
        if (missing == VR_NONE)
            return parent;
        if (!add_key_scope(r, missing, parent))
            return VR_NONE;
    }
}

static bool read_key(key_reader *r, uint32_t frame)
{
    const vr_coord_frame *at = &r->view->stage->frames.items[frame];
    uint32_t scope = r->scopes[frame] = r->scopes[at->parent];
    const char *key = vr_vob_view_key(r->view, frame);
    if (!*key)
        return true;
    if (!at->node->type->role->system) {
        uint32_t parent = parent_of_name(r, frame, scope);
        return parent != VR_NONE && vr_matcher_set_key(r->matcher, frame, parent, key);
    }
    const vr_system_node *node = VR_NODE_CAST(vr_system_node, at->node);
    if (node->keyScope || at->node->type->role->system->is_scope)
        r->scopes[frame] = frame;
    vr_parent_link parent_link = {.system = frame};
    return vr_matcher_set_key(r->matcher, frame, scope, key) &&
           (node->matchParent.count == 0 ||
            (store_path(r->matcher, &node->matchParent, &parent_link.parent) &&
             VR_PUSH(r->matcher->parent_links, parent_link)));
}

static bool read_connection_keys(const key_reader *r)
{
    const vr_vob_view *view = r->view;
    for (size_t i = 0; i < view->connections.count; i++) {
        const char *key = vr_chars(VR_NODE_CAST(vr_timed_node, view->later_nodes.items[i])->key);
        if (*key && !vr_matcher_set_key(r->matcher, (uint32_t)(view->stage->frames.count + i),
                                        r->scopes[view->connections.items[i].frame], key))
            return false;
    }
    return true;
}

static bool read_matches(key_reader *r)
{
    const vr_scene_node *scene = vr_vob_view_scene(r->view);
    r->view->matches.count = 0;
    for (size_t i = 0; scene && i < scene->matches.count; i++) {
        vr_match_node *node = vr_node_as(scene->matches.items[i], vr_type_VobMatch());
        vr_forced_match match;
        if (node && node->enabled &&
            !(store_path(r->matcher, &node->from, &match.from) &&
              store_path(r->matcher, &node->to, &match.to) && VR_PUSH(r->matcher->matches, match) &&
              VR_PUSH(r->view->matches, node)))
            return false;
    }
    return true;
}

static bool rides_on_a_connection(const vr_vob_view *view, uint32_t system)
{
    const vr_system *systems = view->scene.coorder.systems.items;
    while (view->has_riders && system != 0 && systems[system].type != VR_SYSTEM_MIDDLE)
        system = systems[system].parent;
    return systems[system].type == VR_SYSTEM_MIDDLE;
}

/* No line can end at another. */
static uint32_t find_connection_end(const vr_vob_view *view, const vr_node *node, const char *field,
                                    const vr_MFString *path)
{
    uint32_t end = vr_key_path_find(&view->scene.matcher, path);
    if (end == VR_NONE || view->scene.coorder.systems.items[end].type == VR_SYSTEM_CONNECTION)
        vr_warn_of_unknown_path(view, node, field, path, "it is not drawn");
    else if (rides_on_a_connection(view, end))
        vr_node_warn(node, "%s names a child of a connection, so it is not drawn; connect other systems",
                     field);
    else
        return end;
    return VR_NONE;
}

static void resolve_inputs(vr_vob_view *view)
{
    for (uint32_t i = 1; i < vr_vob_scene_size(&view->scene); i++) {
        vr_system *system = &view->scene.coorder.systems.items[i];
        if (!vr_system_traits_of[system->type].has_determining)
            continue;
        view->has_paths = true;
        const vr_node *node = vr_vob_view_node(view, i);
        if (system->type == VR_SYSTEM_CONNECTION) {
            uint32_t from =
                find_connection_end(view, node, "from", &((const vr_connection_node *)node)->from);
            uint32_t to = find_connection_end(view, node, "to", &((const vr_connection_node *)node)->to);
            system->parent = from == VR_NONE ? 0 : from;
            system->determining = from == VR_NONE ? VR_NONE : to;
            continue;
        }
        const vr_MFString *path = &VR_NODE_CAST(vr_determined_node, node)->determining;
        system->determining = vr_key_path_find(&view->scene.matcher, path);
        if (system->determining == VR_NONE)
            vr_warn_of_unknown_path(view, node, "determining", path,
                                    "the system leaves its children as they are");
    }
}

bool vr_vob_view_read_keys(vr_vob_view *view)
{
    size_t frames = view->stage->frames.count;
    key_reader r = {view, &view->scene.matcher, view->scratch.items, view->scratch.items + frames, {0}};
    r.scopes[0] = 0;
    memset(r.enclosures, 0xFF, view->stage->enclosures.count * sizeof *r.enclosures);
    bool ok = true;
    for (uint32_t frame = 1; ok && frame < frames; frame++)
        ok = read_key(&r, frame);
    vr_map_free(&r.unnamed);
    if (!ok || !read_connection_keys(&r) || !vr_vob_view_read_part_keys(view, r.scopes) ||
        !read_matches(&r) || !vr_matcher_finish(r.matcher))
        return false;
    view->has_paths = r.matcher->parent_links.count > 0;
    vr_warn_of_keys(view);
    resolve_inputs(view);
    return true;
}
