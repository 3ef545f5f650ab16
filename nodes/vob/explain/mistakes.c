#include "nodes/vob/explain/mistakes.h"

#include "nodes/vob/system.h"

static const char *last_key(const vr_MFString *path)
{
    return path->count ? vr_chars(path->items[path->count - 1]) : "";
}

/* Takes the text over. */
static void warn_of_node(const vr_node *node, vr_buffer *message)
{
    if (message->failed)
        vr_out_of_memory(node->graph->log);
    else
        vr_node_warn(node, "%s", vr_buffer_chars(message));
    vr_buffer_free(message);
}

static void add_guess(vr_buffer *message, const vr_matcher *matcher, const vr_MFString *path)
{
    uint32_t guess = vr_guess_system(matcher, last_key(path));
    if (guess == VR_NONE || guess == vr_key_path_find(matcher, path)) {
        vr_buffer_add(message, "; give the keys that lead to a system, from the outermost keyScope down");
        return;
    }
    vr_buffer_add(message, "; try ");
    vr_key_path_print_of(message, matcher, guess);
}

void vr_warn_of_unknown_path(const vr_vob_view *view, const vr_node *node, const char *field,
                             const vr_MFString *path, const char *result)
{
    vr_buffer message = {0};
    vr_buffer_format(&message, "%s ", field);
    vr_key_path_print(&message, path);
    vr_buffer_format(&message, " names nothing in this scene, so %s", result);
    add_guess(&message, &view->scene.matcher, path);
    warn_of_node(node, &message);
}

static void warn_of_duplicate(const vr_vob_view *view, uint32_t system)
{
    vr_part_kind kind;
    if (vr_vob_view_part_kind(view, system, &kind) && kind != VR_PART_BY_NAME_OUTSIDE)
        return;
    const vr_matcher *matcher = &view->scene.matcher;
    uint32_t holder =
        vr_matcher_child(matcher, matcher->identities.items[system].parent, vr_matcher_key(matcher, system));
    const vr_node *node = vr_vob_view_node(view, system);
    const vr_node *first = vr_vob_view_node(view, holder);
    vr_buffer message = {0};
    vr_buffer_add(&message, "the key path ");
    vr_key_path_print_of(&message, matcher, system);
    vr_buffer_format(
        &message,
        " already belongs to %s %s at %s:%u, so this one enters or leaves instead of moving; give it "
        "another key, or set keyScope on a keyed system around each",
        node == first ? "an earlier use of this" : "the", first->type->name,
        vr_log_file(node->graph->log, first->place), first->place.line);
    warn_of_node(node, &message);
}

static void warn_of_parent_link(const vr_vob_view *view, const vr_parent_link *parent_link)
{
    const vr_node *node = vr_vob_view_node(view, parent_link->system);
    const vr_MFString *path = &VR_NODE_CAST(vr_system_node, node)->matchParent;
    if (parent_link->outcome == VR_PARENT_LINK_UNKNOWN) {
        vr_warn_of_unknown_path(view, node, "matchParent", path, "it is ignored");
        return;
    }
    vr_buffer message = {0};
    vr_buffer_add(&message, "matchParent ");
    vr_key_path_print(&message, path);
    vr_buffer_add(&message,
                  " leads into a cycle of match parents, so it is ignored; let one of them keep the default");
    warn_of_node(node, &message);
}

static bool names_a_system(const vr_vob_view *view, const vr_MFString *path)
{
    uint32_t system = vr_key_path_find(&view->scene.matcher, path);
    return system != VR_NONE && system != 0;
}

void vr_warn_of_keys(const vr_vob_view *view)
{
    const vr_matcher *matcher = &view->scene.matcher;
    for (uint32_t i = 1; matcher->duplicates > 0 && i < matcher->identities.count; i++)
        if (matcher->identities.items[i].key_state == VR_DUPLICATE_KEY)
            warn_of_duplicate(view, i);
    for (size_t i = 0; i < matcher->parent_links.count; i++)
        if (matcher->parent_links.items[i].outcome != VR_PARENT_LINK_DONE)
            warn_of_parent_link(view, &matcher->parent_links.items[i]);
    for (size_t i = 0; i < view->matches.count; i++) {
        const vr_match_node *match = view->matches.items[i];
        if (!names_a_system(view, &match->to))
            vr_warn_of_unknown_path(view, &match->base, "to", &match->to, "the match is ignored");
    }
}

void vr_warn_of_circular_inputs(const vr_vob_view *view)
{
    for (uint32_t i = 1; view->has_paths && i < vr_vob_scene_size(&view->scene); i++) {
        const vr_system *system = &view->scene.coorder.systems.items[i];
        if (!system->is_circular)
            continue;
        const vr_node *node = vr_vob_view_node(view, i);
        if (system->type == VR_SYSTEM_CONNECTION) {
            vr_node_warn(node,
                         "its end depends on it, in a cycle, so it is not drawn; connect other systems");
            continue;
        }
        vr_buffer message = {0};
        vr_buffer_add(&message, "determining ");
        vr_key_path_print(&message, &VR_NODE_CAST(vr_determined_node, node)->determining);
        vr_buffer_add(&message,
                      " depends on this system, in a cycle, so this one leaves its children as they are; "
                      "name a system that is neither inside it nor determined by it");
        warn_of_node(node, &message);
    }
}

static bool slot_is_placed(const vr_vob_plan *plan, uint32_t slot)
{
    return slot == VR_NONE || vr_vob_plan_is_placed(plan, slot);
}

static void warn_of_non_finite(const vr_vob_view *view, uint32_t system)
{
    const vr_node *node = vr_vob_view_node(view, system);
    if (!node)
        node = vr_vob_view_node(view, view->stage->frames.items[system].parent);
    const vr_matcher *matcher = &view->scene.matcher;
    vr_buffer message = {0};
    vr_buffer_add(&message, "the system ");
    if (*vr_matcher_key(matcher, system)) {
        vr_key_path_print_of(&message, matcher, system);
        vr_buffer_add(&message, " ");
    }
    switch (view->scene.coorder.systems.items[system].type) {
    case VR_SYSTEM_UNDO:
    case VR_SYSTEM_NADIR:
    case VR_SYSTEM_BUOY:
        vr_buffer_add(&message,
                      "needs an inverse that does not exist, or its result is not finite; it is not drawn "
                      "while that lasts. Look for a scale of 0 or a VobFisheye above it or its "
                      "determining system");
        break;
    case VR_SYSTEM_FISHEYE:
    case VR_SYSTEM_CONCAT:
        vr_buffer_add(&message,
                      "has a result that is not finite, or passes through hundreds of lenses; it is not "
                      "drawn while that lasts. Check its values");
        break;
    default:
        vr_buffer_add(&message,
                      "has a result that is not finite (infinite or NaN); it is not drawn while that "
                      "lasts. Check its values and those of the systems around it");
    }
    warn_of_node(node, &message);
}

void vr_warn_of_non_finite(const vr_vob_plan *plan, vr_vob_view *const views[2])
{
    for (size_t i = 0; plan->has_non_finite && i < plan->runs.count; i++) {
        const vr_step_run *run = &plan->runs.items[i];
        /* A point-wise pair is not finite because of one of its scenes; any other pair may be so because of
         * its inputs. */
        for (uint32_t slot = run->first; run->kind < VR_STEP_POINTWISE && slot < run->first + run->count;
             slot++) {
            vr_end side = vr_vob_plan_side(plan, slot);
            if (views[side] && !slot_is_placed(plan, slot) &&
                slot_is_placed(plan, plan->parents.items[slot]) &&
                slot_is_placed(plan, vr_vob_plan_determining(plan, slot)))
                warn_of_non_finite(views[side], plan->steps.items[slot].systems[side]);
        }
    }
}

void vr_warn_of_overruled_matches(const vr_pairing *pairing, const vr_vob_view *destination)
{
    for (size_t i = 0; i < pairing->overruled.count; i++) {
        const vr_match_node *match = destination->matches.items[pairing->overruled.items[i]];
        vr_buffer message = {0};
        vr_buffer_add(&message, "the match from ");
        vr_key_path_print(&message, &match->from);
        vr_buffer_add(&message, " to ");
        vr_key_path_print(&message, &match->to);
        vr_buffer_add(&message,
                      " shares an end with an earlier VobMatch, which wins; remove or disable one of them");
        warn_of_node(&match->base, &message);
    }
}

void vr_warn_of_lost_matches(const vr_vob_view *destination, vr_vob_view *const *views, size_t count)
{
    for (size_t i = 0; i < destination->matches.count; i++) {
        const vr_match_node *match = destination->matches.items[i];
        size_t at = 0;
        while (at < count && !names_a_system(views[at], &match->from))
            at++;
        if (at < count)
            continue;
        vr_buffer message = {0};
        vr_buffer_add(&message, "from ");
        vr_key_path_print(&message, &match->from);
        vr_buffer_add(&message, " names nothing in any of the player's scenes, so the match is ignored");
        add_guess(&message, &views[count > 1 && views[0] == destination]->scene.matcher, &match->from);
        warn_of_node(&match->base, &message);
    }
}
