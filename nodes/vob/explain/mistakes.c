#include "nodes/vob/explain/mistakes.h"

#include "nodes/vob/system.h"

static const char *last_key(const vr_MFString *path)
{
    return path->count ? vr_chars(path->items[path->count - 1]) : "";
}

/* Takes the text over. */
static void warn(const vr_node *node, vr_text *message)
{
    if (message->failed)
        vr_out_of_memory(node->graph->log);
    else
        vr_node_warn(node, "%s", vr_text_chars(message));
    vr_text_free(message);
}

static void add_guess(vr_text *message, const vr_matcher *matcher, const vr_MFString *path)
{
    uint32_t guess = vr_guess_system(matcher, last_key(path));
    if (guess == VR_NONE || guess == vr_find_path(matcher, path)) {
        vr_text_add(message, "; give the keys that lead to a system, from the outermost keyScope down");
        return;
    }
    vr_text_add(message, "; try ");
    vr_write_path_of(message, matcher, guess);
}

void vr_warn_of_unknown_path(const vr_vob_view *view, const vr_node *node, const char *field,
                             const vr_MFString *path, const char *result)
{
    vr_text message = {0};
    vr_text_format(&message, "%s ", field);
    vr_write_path(&message, path);
    vr_text_format(&message, " names nothing in this scene, so %s", result);
    add_guess(&message, &view->scene.matcher, path);
    warn(node, &message);
}

static void warn_of_ousted(const vr_vob_view *view, uint32_t system)
{
    const vr_matcher *matcher = &view->scene.matcher;
    uint32_t holder =
        vr_matcher_child(matcher, matcher->identities.items[system].parent, vr_matcher_key(matcher, system));
    const vr_node *node = vr_vob_view_node(view, system);
    const vr_node *first = vr_vob_view_node(view, holder);
    vr_text message = {0};
    vr_text_add(&message, "the key path ");
    vr_write_path_of(&message, matcher, system);
    vr_text_format(
        &message,
        " already belongs to %s %s at %s:%u, so this one enters or leaves instead of moving; give it "
        "another key, or set keyScope on a keyed system around each",
        node == first ? "an earlier use of this" : "the", first->type->name,
        vr_log_file(node->graph->log, first->place), first->place.line);
    warn(node, &message);
}

static void warn_of_adoption(const vr_vob_view *view, const vr_adoption *adoption)
{
    const vr_node *node = vr_vob_view_node(view, adoption->system);
    const vr_MFString *path = &((const vr_system_node *)node)->matchParent;
    if (adoption->outcome == VR_ADOPTION_UNKNOWN) {
        vr_warn_of_unknown_path(view, node, "matchParent", path, "it is ignored");
        return;
    }
    vr_text message = {0};
    vr_text_add(&message, "matchParent ");
    vr_write_path(&message, path);
    vr_text_add(&message,
                " leads into a cycle of match parents, so it is ignored; let one of them keep the default");
    warn(node, &message);
}

static bool names_a_system(const vr_vob_view *view, const vr_MFString *path)
{
    uint32_t system = vr_find_path(&view->scene.matcher, path);
    return system != VR_NONE && system != 0;
}

void vr_warn_of_keys(const vr_vob_view *view)
{
    const vr_matcher *matcher = &view->scene.matcher;
    for (uint32_t i = 1; matcher->ousted > 0 && i < matcher->identities.count; i++)
        if (matcher->identities.items[i].standing == VR_OUSTED)
            warn_of_ousted(view, i);
    for (size_t i = 0; i < matcher->adoptions.count; i++)
        if (matcher->adoptions.items[i].outcome != VR_ADOPTION_DONE)
            warn_of_adoption(view, &matcher->adoptions.items[i]);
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
        vr_text message = {0};
        vr_text_add(&message, "determining ");
        vr_write_path(&message, &((const vr_determined_node *)node)->determining);
        vr_text_add(&message,
                    " depends on this system, in a cycle, so this one leaves its children as they are; "
                    "name a system that is neither inside it nor determined by it");
        warn(node, &message);
    }
}

static bool is_placed(const vr_vob_plan *plan, uint32_t slot)
{
    return slot == VR_NONE || vr_vob_plan_is_placed(plan, slot);
}

static void warn_of_flaw(const vr_vob_view *view, uint32_t system)
{
    const vr_node *node = vr_vob_view_node(view, system);
    if (!node)
        node = vr_vob_view_node(view, view->stage->frames.items[system].parent);
    const vr_matcher *matcher = &view->scene.matcher;
    vr_text message = {0};
    vr_text_add(&message, "the system ");
    if (*vr_matcher_key(matcher, system)) {
        vr_write_path_of(&message, matcher, system);
        vr_text_add(&message, " ");
    }
    switch (view->scene.coorder.systems.items[system].type) {
    case VR_SYSTEM_UNDO:
    case VR_SYSTEM_NADIR:
    case VR_SYSTEM_BUOY:
        vr_text_add(&message,
                    "needs an inverse that does not exist, or its result is not finite; it is not drawn "
                    "while that lasts. Look for a scale of 0 or a VobFisheye above it or its "
                    "determining system");
        break;
    case VR_SYSTEM_FISHEYE:
    case VR_SYSTEM_CONCAT:
        vr_text_add(&message,
                    "has a result that is not finite, or passes through hundreds of lenses; it is not "
                    "drawn while that lasts. Check its values");
        break;
    default:
        vr_text_add(&message, "has a result that is not finite (infinite or NaN); it is not drawn while that "
                              "lasts. Check its values and those of the systems around it");
    }
    warn(node, &message);
}

void vr_warn_of_flaws(const vr_vob_plan *plan, vr_vob_view *const views[2])
{
    for (size_t i = 0; plan->has_flaws && i < plan->runs.count; i++) {
        const vr_step_run *run = &plan->runs.items[i];
        /* A point-wise pair's flaw lies in one of the scenes, and any other's may lie in its inputs. */
        for (uint32_t slot = run->first; run->kind < VR_STEP_POINTWISE && slot < run->first + run->count;
             slot++) {
            vr_end side = vr_vob_plan_side(plan, slot);
            if (views[side] && !is_placed(plan, slot) && is_placed(plan, plan->parents.items[slot]) &&
                is_placed(plan, vr_vob_plan_determining(plan, slot)))
                warn_of_flaw(views[side], plan->steps.items[slot].systems[side]);
        }
    }
}

void vr_warn_of_overruled_matches(const vr_pairing *pairing, const vr_vob_view *destination)
{
    for (size_t i = 0; i < pairing->overruled.count; i++) {
        const vr_match_node *match = destination->matches.items[pairing->overruled.items[i]];
        vr_text message = {0};
        vr_text_add(&message, "the match from ");
        vr_write_path(&message, &match->from);
        vr_text_add(&message, " to ");
        vr_write_path(&message, &match->to);
        vr_text_add(&message,
                    " shares an end with an earlier VobMatch, which wins; remove or disable one of them");
        warn(&match->base, &message);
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
        vr_text message = {0};
        vr_text_add(&message, "from ");
        vr_write_path(&message, &match->from);
        vr_text_add(&message, " names nothing in any of the player's scenes, so the match is ignored");
        add_guess(&message, &views[count > 1 && views[0] == destination]->scene.matcher, &match->from);
        warn(&match->base, &message);
    }
}
