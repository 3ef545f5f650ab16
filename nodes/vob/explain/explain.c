/* Tells, for a pair of an animator's scenes, what becomes of each keyed system and why. */
#include "base/nearest.h"
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/explain/key_paths.h"

#include <string.h>

/* Likeness is sought by comparing all with all, so large scenes get only so many tries. */
enum { MOST_COMPARISONS = 2000000 };

static const char *const side_names[] = {[VR_SOURCE] = "source", [VR_DESTINATION] = "destination"};

typedef struct explainer {
    vr_vob_view *views[2];
    vr_pairing pairing;
    VR_ARRAY(uint32_t) unmatched[2];
    vr_map by_key[2]; /* from a key's hash to a system that has it, an unmatched one if possible */
    size_t comparisons;
    vr_key_list paths[3];
    vr_buffer why, advice;
} explainer;

static const vr_matcher *matcher_of(const explainer *x, vr_end side)
{
    return &x->views[side]->scene.matcher;
}

static const vr_identity *describe_side(const explainer *x, vr_end side, uint32_t system)
{
    return &matcher_of(x, side)->identities.items[system];
}

static const vr_system *system_of(const explainer *x, vr_end side, uint32_t system)
{
    return &x->views[side]->scene.coorder.systems.items[system];
}

static uint32_t partner_of(const explainer *x, vr_end side, uint32_t system)
{
    return x->pairing.partners[side].items[system];
}

static const char *system_key(const explainer *x, vr_end side, uint32_t system)
{
    return vr_matcher_key(matcher_of(x, side), system);
}

static bool identify(const explainer *x, vr_end side, uint32_t system, vr_key_list *keys,
                     vr_system_identity *out)
{
    if (system == VR_NONE)
        return true;
    const vr_node *node = vr_vob_view_node(x->views[side], system);
    if (!vr_key_path_list(matcher_of(x, side), system, keys))
        return false;
    *out = (vr_system_identity){{keys->items, keys->count}, node->type->name, node->place};
    return true;
}

static void name(const explainer *x, vr_buffer *text, vr_end side, uint32_t system)
{
    const vr_node *node = system == VR_NONE ? NULL : vr_vob_view_node(x->views[side], system);
    if (!node)
        vr_buffer_add(text, system == VR_NONE ? "nothing"
                            : system == 0     ? "the root"
                                              : "a place in a VobLayout");
    else if (*system_key(x, side, system))
        vr_key_path_print_of(text, matcher_of(x, side), system);
    else
        vr_buffer_format(text, "the %s without a key at line %u", node->type->name, node->place.line);
}

static bool could_be_keyed(const explainer *x, vr_end side, uint32_t system)
{
    return system != VR_NONE && vr_vob_view_node(x->views[side], system) &&
           partner_of(x, side, system) == VR_NONE;
}

static bool is_standard_node(const explainer *x, vr_end side, uint32_t system)
{
    return !*system_key(x, side, system) && !vr_vob_view_node(x->views[side], system)->type->role->system;
}

static void advise_on_inputs(explainer *x, const uint32_t inputs[2], const char *key, const char *role)
{
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        if (inputs[side] != VR_NONE && inputs[side] != 0 && !vr_vob_view_node(x->views[side], inputs[side])) {
            vr_buffer_add(
                &x->advice,
                "Wrap it in a VobTranslate with a key, which can take over its place in the layout.");
            return;
        }
    }
    if (!could_be_keyed(x, VR_SOURCE, inputs[VR_SOURCE]) ||
        !could_be_keyed(x, VR_DESTINATION, inputs[VR_DESTINATION])) {
        vr_buffer_format(&x->advice,
                         "If it should not go in a straight line, give it the same %s in both scenes.", role);
        return;
    }
    const char *keys[] = {system_key(x, VR_SOURCE, inputs[VR_SOURCE]),
                          system_key(x, VR_DESTINATION, inputs[VR_DESTINATION])};
    if (*keys[0] && strcmp(keys[0], keys[1]) == 0)
        vr_buffer_format(&x->advice, "Make the two systems with the key \"%s\" match.", keys[0]);
    else if (*keys[0] || *keys[1])
        vr_buffer_format(&x->advice, "Give both the key \"%s\".", *keys[0] ? keys[0] : keys[1]);
    else
        vr_buffer_format(&x->advice, "Give both one key, such as \"%s-%s\".", key, role);
    if (is_standard_node(x, VR_SOURCE, inputs[VR_SOURCE]) ||
        is_standard_node(x, VR_DESTINATION, inputs[VR_DESTINATION]))
        vr_buffer_add(&x->advice,
                      " For a Transform, write VobTransform, or give it a DEF name and set autoKey.");
}

static void explain_inputs(explainer *x, const uint32_t systems[2], bool by_parent)
{
    const char *role = by_parent ? "parent" : "determining system";
    uint32_t inputs[2];
    vr_buffer_format(&x->why, "its %s is ", role);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_system *system = system_of(x, side, systems[side]);
        inputs[side] = by_parent ? system->parent : system->determining;
        name(x, &x->why, side, inputs[side]);
        vr_buffer_format(&x->why, " in the %s%s", side_names[side], side == VR_SOURCE ? " and " : "");
    }
    vr_buffer_add(&x->why, ", and those do not match.");
    advise_on_inputs(x, inputs, system_key(x, VR_DESTINATION, systems[VR_DESTINATION]), role);
}

/* NULL unless it is a part that needs no key to be paired. */
static const char *way_of_part(const explainer *x, vr_end side, uint32_t system)
{
    vr_part_kind kind;
    vr_vob_view_part_kind(x->views[side], system, &kind);
    return kind == VR_PART_BY_DIFF                                              ? "text"
           : kind == VR_PART_BY_LIKENESS || kind == VR_PART_BY_NAME_OR_LIKENESS ? "look"
                                                                                : NULL;
}

static vr_pair_kind explain_pair(explainer *x, const uint32_t systems[2],
                                 const vr_match_explanation *explanation)
{
    const vr_identity *to = describe_side(x, VR_DESTINATION, systems[VR_DESTINATION]);
    bool by_key =
        strcmp(system_key(x, VR_SOURCE, systems[0]), system_key(x, VR_DESTINATION, systems[1])) == 0 &&
        partner_of(x, VR_DESTINATION, to->parent) == describe_side(x, VR_SOURCE, systems[0])->parent;
    const char *way = way_of_part(x, VR_DESTINATION, systems[VR_DESTINATION]);
    if (way)
        vr_buffer_format(&x->why, "These parts are paired by their %s, ", way);
    else
        vr_buffer_add(&x->why, by_key ? "The keys match, " : "A VobMatch pairs them, ");
    vr_obstacle obstacle = vr_pairing_obstacle(&x->pairing, systems[VR_DESTINATION]);
    if (obstacle == VR_OBSTACLE_NONE) {
        bool is_one_type = strcmp(explanation->source.type, explanation->destination.type) == 0;
        vr_buffer_format(&x->why, "the types %s, and the inputs match.",
                         is_one_type ? "are the same" : "go together");
        return VR_PAIR_KIND_PARAMETERWISE;
    }
    vr_buffer_add(&x->why, "but ");
    if (obstacle != VR_OBSTACLE_TYPE) {
        explain_inputs(x, systems, obstacle == VR_OBSTACLE_PARENT);
    } else if (vr_vob_view_part_kind(x->views[0], systems[0], &(vr_part_kind){0}) ||
               vr_vob_view_part_kind(x->views[1], systems[1], &(vr_part_kind){0})) {
        vr_buffer_add(&x->why, "it is a part of a figure in only one of the scenes.");
    } else if (strcmp(explanation->source.type, explanation->destination.type) == 0) {
        vr_buffer_add(&x->why, "inverse is set in only one of the scenes.");
    } else {
        vr_buffer_format(&x->why, "its type is %s in the source and %s in the destination.",
                         explanation->source.type, explanation->destination.type);
        vr_buffer_add(&x->advice, "Use one type in both scenes to interpolate its parameters.");
    }
    return VR_PAIR_KIND_POINTWISE;
}

static uint32_t find_near_miss(explainer *x, vr_end side, uint32_t system)
{
    vr_end other = vr_other_end(side);
    const char *key = system_key(x, side, system);
    const vr_map_slot *slot =
        vr_map_find(&x->by_key[other], (uint64_t)describe_side(x, side, system)->hash + 1);
    if (slot && strcmp(system_key(x, other, (uint32_t)slot->number), key) == 0)
        return (uint32_t)slot->number;
    vr_nearest nearest = {.wanted = key};
    uint32_t best = VR_NONE;
    for (size_t i = 0; i < x->unmatched[other].count && x->comparisons++ < MOST_COMPARISONS; i++) {
        const char *candidate = system_key(x, other, x->unmatched[other].items[i]);
        vr_nearest_offer(&nearest, candidate);
        if (nearest.best == candidate)
            best = x->unmatched[other].items[i];
    }
    return best != VR_NONE && vr_nearest_is_close(&nearest) ? best : VR_NONE;
}

/* Returns the near miss, or VR_NONE. */
static uint32_t explain_unmatched(explainer *x, vr_end side, uint32_t system)
{
    vr_end other = vr_other_end(side);
    const vr_identity *identity = describe_side(x, side, system);
    if (identity->key_state == VR_DUPLICATE_KEY) {
        vr_buffer_add(&x->why, "An earlier system of its scene has the same key path.");
        vr_buffer_add(&x->advice, "Give it another key, or set keyScope on a keyed system around each.");
        return VR_NONE;
    }
    uint32_t scope = partner_of(x, side, identity->parent);
    uint32_t taken = vr_matcher_child(matcher_of(x, other), scope, system_key(x, side, system));
    if (scope == VR_NONE) {
        vr_buffer_add(&x->why, "Its match parent ");
        name(x, &x->why, side, identity->parent);
        vr_buffer_format(&x->why, " has no match in the %s.", side_names[other]);
    } else if (way_of_part(x, side, system)) {
        vr_buffer_format(&x->why, "The %s has no part left with its %s.", side_names[other],
                         way_of_part(x, side, system));
    } else if (taken != VR_NONE) {
        vr_buffer_format(&x->why, "A VobMatch pairs the %s's system of that key with another.",
                         side_names[other]);
        vr_buffer_add(&x->advice, "Add a VobMatch for this one too.");
        return taken;
    } else {
        vr_buffer_format(&x->why, "The %s has no system with this key%s.", side_names[other],
                         scope ? " in the matching scope" : "");
    }
    uint32_t miss = way_of_part(x, side, system) ? VR_NONE : find_near_miss(x, side, system);
    if (miss == VR_NONE)
        return miss;
    bool has_same_key = strcmp(system_key(x, other, miss), system_key(x, side, system)) == 0;
    vr_buffer_format(&x->advice, "The %s has %s: ", side_names[other],
                     has_same_key ? "the same key in another scope" : "a like key");
    name(x, &x->advice, other, miss);
    vr_buffer_add(&x->advice, has_same_key
                                  ? ". If that is the same thing, set matchParent or add a VobMatch."
                                  : ". If that is the same thing, spell them alike or add a VobMatch.");
    return miss;
}

static bool explain_system(explainer *x, vr_end side, uint32_t system, vr_match_explanation *explanation)
{
    uint32_t systems[2];
    systems[side] = system;
    systems[vr_other_end(side)] = partner_of(x, side, system);
    vr_buffer_clear(&x->why);
    vr_buffer_clear(&x->advice);
    if (!identify(x, VR_SOURCE, systems[VR_SOURCE], &x->paths[0], &explanation->source) ||
        !identify(x, VR_DESTINATION, systems[VR_DESTINATION], &x->paths[1], &explanation->destination))
        return false;
    if (partner_of(x, side, system) != VR_NONE) {
        explanation->pair_kind = explain_pair(x, systems, explanation);
    } else {
        explanation->pair_kind = side == VR_SOURCE ? VR_PAIR_KIND_LEAVING : VR_PAIR_KIND_ENTERING;
        if (!identify(x, vr_other_end(side), explain_unmatched(x, side, system), &x->paths[2],
                      &explanation->near_miss))
            return false;
    }
    explanation->why = vr_buffer_chars(&x->why);
    explanation->advice = vr_buffer_chars(&x->advice);
    return !x->why.failed && !x->advice.failed;
}

static bool index_keys(explainer *x, vr_end side)
{
    for (uint32_t i = 1; i < matcher_of(x, side)->identities.count; i++) {
        if (describe_side(x, side, i)->key_state != VR_KEYED || way_of_part(x, side, i))
            continue;
        bool is_free = partner_of(x, side, i) == VR_NONE;
        vr_map_slot *slot = vr_map_add(&x->by_key[side], (uint64_t)describe_side(x, side, i)->hash + 1);
        if (!slot || (is_free && !VR_PUSH(x->unmatched[side], i)))
            return false;
        if (slot->number == 0 || (is_free && partner_of(x, side, (uint32_t)slot->number) != VR_NONE))
            slot->number = i;
    }
    return true;
}

static bool explain_side(explainer *x, vr_end side, vr_explanation_visitor *visit, void *user)
{
    for (uint32_t i = 1; i < matcher_of(x, side)->identities.count; i++) {
        if (!*system_key(x, side, i) || (side == VR_SOURCE && partner_of(x, side, i) != VR_NONE))
            continue;
        vr_match_explanation explanation = {.why = ""};
        if (!explain_system(x, side, i, &explanation))
            return false;
        visit(&explanation, user);
    }
    return true;
}

bool vr_animator_explain(vr_node *animator, size_t from, size_t to, vr_explanation_visitor *visit, void *user)
{
    vr_animator *self = vr_animator_catch_up(animator);
    if (!self)
        return false;
    explainer x = {.views = {self->views.items[from], self->views.items[to]}};
    if (!vr_vob_view_refresh(x.views[0], &self->place.eye, false) ||
        !vr_vob_view_refresh(x.views[1], &self->place.eye, false))
        return false;
    bool ok = vr_pairing_make(&x.pairing, &x.views[VR_SOURCE]->scene, &x.views[VR_DESTINATION]->scene) &&
              index_keys(&x, VR_SOURCE) && index_keys(&x, VR_DESTINATION) &&
              explain_side(&x, VR_DESTINATION, visit, user) && explain_side(&x, VR_SOURCE, visit, user);
    vr_pairing_free(&x.pairing);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        VR_FREE(x.unmatched[side]);
        vr_map_free(&x.by_key[side]);
    }
    for (size_t i = 0; i < VR_COUNT_OF(x.paths); i++)
        VR_FREE(x.paths[i]);
    vr_buffer_free(&x.why);
    vr_buffer_free(&x.advice);
    return ok || vr_out_of_memory(animator->graph->log);
}
