/* Compiles a plan: sorts the steps by depth and kind, so that runs are long and inputs come first. */
#include "vob/plan/plan.h"

#include "vob/scene.h"

#include <string.h>

/* Until a system has a slot, that holds its grade: its level times KINDS, plus BLENDS or not, plus its kind.
 */
enum { BLENDS = 32, KINDS = 2 * BLENDS, MOST_SYSTEMS = UINT32_MAX / KINDS };

/* Neighbours are mostly alike, so the passes try to take this many at a time, in loops that vectorise. */
enum { BLOCK = 16 };

typedef struct compiler {
    vr_vob_plan *plan;
    const vr_pairing *pairing; /* NULL for one scene */
    bool is_evaluated[2];      /* the scene on its own */
    uint64_t kinds_used;
    uint32_t highest_grade;
} compiler;

static inline uint32_t grade_after(uint32_t first_input, uint32_t second_input, unsigned kind)
{
    return ((first_input > second_input ? first_input : second_input) / KINDS + 1) * KINDS + kind;
}

/* Either system may be VR_NONE. Gives 0 when memory runs out. */
static uint32_t classify_pointwise(compiler *c, vr_step step)
{
    bool is_distorted = false;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        vr_vob_scene *scene = c->plan->scenes[side];
        if (step.systems[side] == VR_NONE)
            continue;
        if (!c->is_evaluated[side] &&
            scene->coorder.systems.items[step.systems[side]].type != VR_SYSTEM_FROZEN) {
            if (!vr_vob_scene_evaluate(scene))
                return 0;
            c->is_evaluated[side] = true;
        }
        is_distorted = is_distorted || vr_vob_scene_is_distorted(scene, step.systems[side]);
    }
    return grade_after(0, 0, BLENDS + (is_distorted ? VR_STEP_DISTORTED_POINTWISE : VR_STEP_POINTWISE));
}

static inline vr_quad_bits system_bits(const vr_system *system)
{
    vr_quad_bits bits;
    _Static_assert(sizeof bits == sizeof *system, "a system is compared as one vector");
    memcpy(&bits, system, sizeof bits);
    return bits;
}

/* Whether the block after `system` has its type and inputs, and their partners have those of its partner. */
static inline bool block_is_alike(const vr_system *system, const vr_system *sources, const uint32_t *partner)
{
    static const vr_system telling = {.parent = UINT32_MAX, .determining = UINT32_MAX, .type = UINT8_MAX};
    if (system[BLOCK].parent != system->parent)
        return false;
    bool is_matched = partner && *partner != VR_NONE;
    uint32_t unmatched = 0;
    if (partner)
        for (size_t i = 0; i < BLOCK; i++)
            unmatched += partner[i + 1] == VR_NONE;
    if (partner && unmatched != (is_matched ? 0 : BLOCK))
        return false;
    vr_quad_bits differences = {0};
#pragma GCC unroll 16
    for (size_t i = 1; i <= BLOCK; i++)
        differences |= system_bits(system + i) ^ system_bits(system);
    if (is_matched) {
#pragma GCC unroll 16
        for (size_t i = 1; i <= BLOCK; i++)
            differences |= system_bits(sources + partner[i]) ^ system_bits(sources + *partner);
    }
    differences &= system_bits(&telling);
    return (differences[0] | differences[1] | differences[2] | differences[3]) == 0;
}

/* Gives the grade of system `last` to the like ones after it. Returns the last of them. */
static uint32_t spread_grade(const compiler *c, uint32_t last, const vr_system *sources,
                             const uint32_t *partners)
{
    const vr_system *systems = c->plan->scenes[VR_DESTINATION]->coorder.systems.items;
    size_t count = c->plan->slots[VR_DESTINATION].count;
    uint32_t *grades = c->plan->slots[VR_DESTINATION].items;
    uint32_t grade = grades[last];
    for (; last + BLOCK < count && block_is_alike(systems + last, sources, partners ? partners + last : NULL);
         last += BLOCK) {
        uint32_t *block = grades + last + 1;
        for (size_t i = 0; i < BLOCK; i++)
            block[i] = grade;
    }
    return last;
}

static bool classify_destination(compiler *c)
{
    const vr_coorder coorder = c->plan->scenes[VR_DESTINATION]->coorder;
    const vr_system *sources = c->pairing ? c->plan->scenes[VR_SOURCE]->coorder.systems.items : NULL;
    const uint32_t *partners = c->pairing ? c->pairing->partners[VR_DESTINATION].items : NULL;
    uint32_t *grades = c->plan->slots[VR_DESTINATION].items;
    uint64_t kinds_used = 0;
    uint32_t highest = grades[0] = 0;
    for (uint32_t position = 1; position < coorder.systems.count; position++) {
        uint32_t i = vr_coorder_nth(&coorder, position);
        const vr_system *system = &coorder.systems.items[i];
        uint32_t partner = partners ? partners[i] : VR_NONE;
        uint32_t grade;
        if (partner == VR_NONE ||
            vr_obstacle_between(&sources[partner], system, partners) == VR_OBSTACLE_NONE) {
            /* A translation that was a box has a size to blend. */
            unsigned type =
                partner != VR_NONE && sources[partner].type == VR_SYSTEM_BOX ? VR_SYSTEM_BOX : system->type;
            grade = grade_after(grades[system->parent],
                                system->determining != VR_NONE ? grades[system->determining] : 0,
                                (partner != VR_NONE ? BLENDS : 0U) + type);
        } else {
            grade = classify_pointwise(c, (vr_step){{partner, i}});
            c->plan->has_pointwise = true;
            if (grade == 0)
                return false;
        }
        grades[i] = grade;
        kinds_used |= (uint64_t)1 << grade % KINDS;
        highest = grade > highest ? grade : highest;
        if (position % BLOCK == 0 && coorder.order.count == 0 && grade % BLENDS < VR_STEP_POINTWISE)
            position = spread_grade(c, position, sources, partners);
    }
    c->kinds_used = kinds_used;
    c->highest_grade = highest;
    return true;
}

static uint32_t grade_of_source(const compiler *c, uint32_t system)
{
    if (system == VR_NONE)
        return 0;
    uint32_t partner = c->pairing->partners[VR_SOURCE].items[system];
    return partner != VR_NONE ? c->plan->slots[VR_DESTINATION].items[partner]
                              : c->plan->slots[VR_SOURCE].items[system];
}

/* What leaves a frozen scene blends with itself, so that it goes on at the rate it had. */
static bool classify_leavers(compiler *c)
{
    const vr_vob_scene *scene = c->plan->scenes[VR_SOURCE];
    const vr_coorder coorder = scene->coorder;
    const uint32_t *partners = c->pairing->partners[VR_SOURCE].items;
    for (uint32_t position = 1; position < coorder.systems.count; position++) {
        uint32_t i = vr_coorder_nth(&coorder, position);
        if (partners[i] != VR_NONE)
            continue;
        const vr_system *system = &coorder.systems.items[i];
        uint32_t grade =
            system->type == VR_SYSTEM_FROZEN
                ? classify_pointwise(c, (vr_step){{i, VR_NONE}})
                : grade_after(grade_of_source(c, system->parent), grade_of_source(c, system->determining),
                              (scene->is_frozen ? BLENDS : 0U) + system->type);
        if (grade == 0 || !VR_PUSH(c->plan->leavers, i))
            return false;
        c->plan->slots[VR_SOURCE].items[i] = grade;
        c->kinds_used |= (uint64_t)1 << grade % KINDS;
        c->highest_grade = grade > c->highest_grade ? grade : c->highest_grade;
    }
    return true;
}

static uint8_t quads_of(unsigned kind)
{
    if (kind >= VR_STEP_POINTWISE)
        return kind == VR_STEP_POINTWISE ? 4 : 0;
    return vr_system_traits_of[kind].quads;
}

/* Turns each bucket's count into its first slot. */
static bool lay_out_runs(vr_vob_plan *plan, const uint8_t *kinds, size_t kind_count)
{
    size_t slot = 1;
    size_t packed = 0;
    size_t arcs = 0;
    plan->runs.count = 0;
    for (size_t i = 0; i < plan->buckets.count; i++) {
        unsigned kind = kinds[i % kind_count];
        vr_step_run run = {.first = (uint32_t)slot,
                           .count = plan->buckets.items[i],
                           .packed = (uint32_t)packed,
                           .arcs = (uint32_t)arcs,
                           .kind = (uint8_t)(kind % BLENDS),
                           .quads = quads_of(kind % BLENDS),
                           .blends = kind >= BLENDS,
                           .at_root = i < kind_count};
        if (run.count > 0 && !VR_PUSH(plan->runs, run))
            return false;
        plan->buckets.items[i] = run.first;
        slot += run.count;
        packed += (size_t)run.count * run.quads;
        arcs += kind == BLENDS + VR_SYSTEM_TRANSFORM ? run.count : 0;
    }
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    plan->has_rates = source && source->is_frozen;
    return packed < VR_NONE && VR_RESIZE(plan->to, packed + 1) && VR_RESIZE(plan->arcs, arcs) &&
           (!source || VR_RESIZE(plan->from, packed + 1)) &&
           (!plan->has_rates || VR_RESIZE(plan->rates, packed + 1));
}

/* A bucket for each level and each kind that is used. */
typedef struct sorter {
    uint32_t *buckets;
    uint8_t kinds[KINDS], ranks[KINDS];
    size_t kind_count;
} sorter;

static inline uint32_t *bucket_of(const sorter *s, uint32_t grade)
{
    return &s->buckets[(grade / KINDS - 1) * s->kind_count + s->ranks[grade % KINDS]];
}

/* Where the row of equal grades that starts at `first` ends. */
static inline size_t row_end(const uint32_t *grades, size_t first, size_t count)
{
    size_t end = first + 1;
    for (; end + BLOCK <= count && grades[end] == grades[first]; end += BLOCK) {
        uint32_t differences = 0;
        for (size_t i = 0; i < BLOCK; i++)
            differences |= grades[end + i] ^ grades[first];
        if (differences)
            break;
    }
    while (end < count && grades[end] == grades[first])
        end++;
    return end;
}

static void count_grades(const sorter *s, const uint32_t *grades, size_t count)
{
    for (size_t i = 1; i < count;) {
        size_t first = i;
        i = row_end(grades, first, count);
        *bucket_of(s, grades[first]) += (uint32_t)(i - first);
    }
}

/* Seats a block if its partners follow each other as well. */
static inline bool seat_block(uint32_t *restrict from_slots, uint32_t *restrict to_slots,
                              vr_step *restrict steps, const uint32_t *restrict partners, uint32_t first,
                              uint32_t slot)
{
    uint32_t partner = partners[first];
    uint32_t differences = partner == VR_NONE;
    partners += first;
    for (uint32_t i = 0; i < BLOCK; i++)
        differences |= partners[i] ^ (partner + i);
    if (differences)
        return false;
    from_slots += partner;
    to_slots += first;
    steps += slot;
    for (uint32_t i = 0; i < BLOCK; i++) {
        from_slots[i] = to_slots[i] = slot + i;
        steps[i].systems[VR_SOURCE] = partner + i;
        steps[i].systems[VR_DESTINATION] = first + i;
    }
    return true;
}

static void seat_destination(const sorter *s, vr_vob_plan *plan, const uint32_t *partners)
{
    uint32_t *from_slots = plan->slots[VR_SOURCE].items;
    uint32_t *to_slots = plan->slots[VR_DESTINATION].items;
    vr_step *steps = plan->steps.items;
    size_t count = plan->slots[VR_DESTINATION].count;
    uint32_t root_bucket = 0;
    for (uint32_t i = 0; i < count;) {
        uint32_t grade = to_slots[i];
        uint32_t *bucket = i == 0 ? &root_bucket : bucket_of(s, grade);
        uint32_t slot = *bucket;
        size_t end = row_end(to_slots, i, count);
        while (i < end) {
            if (i % BLOCK == 0 && i + BLOCK <= end && partners &&
                seat_block(from_slots, to_slots, steps, partners, i, slot)) {
                i += BLOCK;
                slot += BLOCK;
                continue;
            }
            uint32_t partner = partners ? partners[i] : VR_NONE;
            to_slots[i] = slot;
            steps[slot] = (vr_step){{partner, i}};
            if (partner != VR_NONE)
                from_slots[partner] = slot;
            i++;
            slot++;
        }
        *bucket = slot;
    }
}

/* A counting sort by grade. */
static bool assign_slots(const compiler *c)
{
    vr_vob_plan *plan = c->plan;
    sorter s = {.kind_count = 0};
    for (unsigned kind = 0; kind < KINDS; kind++) {
        s.ranks[kind] = (uint8_t)s.kind_count;
        if (c->kinds_used >> kind & 1)
            s.kinds[s.kind_count++] = (uint8_t)kind;
    }
    size_t bucket_count = c->highest_grade / KINDS * s.kind_count;
    if (!VR_RESERVE(plan->buckets, bucket_count + 1))
        return false;
    plan->buckets.count = bucket_count;
    s.buckets = memset(plan->buckets.items, 0, bucket_count * sizeof *s.buckets);

    uint32_t *from_slots = plan->slots[VR_SOURCE].items;
    count_grades(&s, plan->slots[VR_DESTINATION].items, plan->slots[VR_DESTINATION].count);
    for (size_t i = 0; i < plan->leavers.count; i++)
        ++*bucket_of(&s, from_slots[plan->leavers.items[i]]);
    if (!lay_out_runs(plan, s.kinds, s.kind_count))
        return false;
    seat_destination(&s, plan, c->pairing ? c->pairing->partners[VR_DESTINATION].items : NULL);
    for (size_t i = 0; i < plan->leavers.count; i++) {
        uint32_t system = plan->leavers.items[i];
        from_slots[system] = (*bucket_of(&s, from_slots[system]))++;
        plan->steps.items[from_slots[system]] = (vr_step){{system, VR_NONE}};
    }
    return true;
}

static bool link_steps(vr_vob_plan *plan)
{
    uint32_t *parents = plan->parents.items;
    uint32_t *basis_of = plan->basis_of.items;
    uint32_t bases = 1;
    size_t distortions = 0;
    size_t chains = 0;
    parents[0] = basis_of[0] = 0;
    for (const vr_step_run *run = plan->runs.items; run && run < plan->runs.items + plan->runs.count; run++) {
        bool shares = vr_only_moves_origin(run->kind) && !plan->has_timing;
        uint32_t end = run->first + run->count;
        if (run->at_root)
            memset(parents + run->first, 0, run->count * sizeof *parents);
        for (uint32_t slot = run->first; !run->at_root && slot < end; slot++) {
            vr_end side = vr_vob_plan_side(plan, slot);
            const vr_system *systems = plan->scenes[side]->coorder.systems.items;
            parents[slot] = plan->slots[side].items[systems[plan->steps.items[slot].systems[side]].parent];
        }
        if (shares && run->at_root)
            memset(basis_of + run->first, 0, run->count * sizeof *basis_of);
        else
            for (uint32_t slot = run->first; slot < end; slot++)
                basis_of[slot] = shares ? basis_of[parents[slot]] : bases++;
        distortions += run->kind == VR_SYSTEM_FISHEYE ? run->count : 0;
        distortions += run->kind == VR_STEP_DISTORTED_POINTWISE ? 3 * (size_t)run->count : 0;
        chains += run->kind == VR_SYSTEM_CONCAT ? run->count : 0;
    }
    size_t distorted_slots = distortions ? plan->steps.count : 0;
    if (!VR_RESIZE(plan->bases, bases) ||
        !VR_RESIZE(plan->distortion_room, distortions ? distortions + chains : 0) ||
        !VR_RESIZE(plan->distortions, distorted_slots))
        return false;
    plan->bases.items[0] = VR_UNIT_AXES;
    plan->origins.items[0] = (vr_quad){0, 0, 0, 0};
    if (distortions)
        plan->distortions.items[0] = NULL;
    return true;
}

static bool compile_plan(vr_vob_plan *plan, const vr_pairing *pairing)
{
    size_t sources = pairing ? vr_vob_scene_size(plan->scenes[VR_SOURCE]) : 0;
    size_t destinations = vr_vob_scene_size(plan->scenes[VR_DESTINATION]);
    plan->is_evaluated = plan->has_pointwise = false;
    plan->has_timing =
        pairing && plan->scenes[VR_SOURCE]->timings.count + plan->scenes[VR_DESTINATION]->timings.count > 0;
    plan->turns.count = plan->leavers.count = 0;
    compiler c = {.plan = plan, .pairing = pairing};
    if (sources + destinations >= MOST_SYSTEMS || !VR_RESIZE(plan->slots[VR_SOURCE], sources) ||
        !VR_RESIZE(plan->slots[VR_DESTINATION], destinations) || !classify_destination(&c) ||
        (pairing && !classify_leavers(&c)))
        return false;
    size_t steps = destinations + plan->leavers.count;
    if (!VR_RESIZE(plan->steps, steps) || !VR_RESIZE(plan->parents, steps) ||
        !VR_RESIZE(plan->basis_of, steps) || !VR_RESIZE(plan->origins, steps) ||
        !VR_RESIZE(plan->presences, plan->has_timing ? steps : 0) || !assign_slots(&c) || !link_steps(plan))
        return false;

    for (size_t i = 0; i < plan->runs.count; i++)
        vr_vob_plan_pack_run(plan, &plan->runs.items[i]);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        plan->revisions[side] = plan->scenes[side] ? plan->scenes[side]->coorder.revision : 0;
    return true;
}

bool vr_vob_plan_pair(vr_vob_plan *plan, const vr_pairing *pairing)
{
    memcpy(plan->scenes, pairing->scenes, sizeof plan->scenes);
    return compile_plan(plan, pairing);
}

bool vr_vob_plan_single(vr_vob_plan *plan, vr_vob_scene *scene)
{
    plan->scenes[VR_SOURCE] = NULL;
    plan->scenes[VR_DESTINATION] = scene;
    return compile_plan(plan, NULL);
}

void vr_vob_plan_free(vr_vob_plan *plan)
{
    VR_FREE(plan->runs);
    VR_FREE(plan->slots[VR_SOURCE]);
    VR_FREE(plan->slots[VR_DESTINATION]);
    VR_FREE(plan->from);
    VR_FREE(plan->to);
    VR_FREE(plan->rates);
    VR_FREE(plan->arcs);
    VR_FREE(plan->steps);
    VR_FREE(plan->parents);
    VR_FREE(plan->basis_of);
    VR_FREE(plan->turns);
    VR_FREE(plan->presences);
    VR_FREE(plan->origins);
    VR_FREE(plan->distortions);
    VR_FREE(plan->bases);
    VR_FREE(plan->distortion_room);
    VR_FREE(plan->leavers);
    VR_FREE(plan->buckets);
}

const vr_step_run *vr_vob_plan_run_of(const vr_vob_plan *plan, uint32_t slot)
{
    const vr_step_run *run = plan->runs.items;
    for (size_t count = plan->runs.count; count > 1; count -= count / 2)
        if (run[count / 2].first <= slot)
            run += count / 2;
    return run;
}

uint32_t vr_vob_plan_determining(const vr_vob_plan *plan, uint32_t slot)
{
    vr_end side = vr_vob_plan_side(plan, slot);
    uint32_t system = plan->steps.items[slot].systems[side];
    uint32_t determining = plan->scenes[side]->coorder.systems.items[system].determining;
    return determining == VR_NONE ? VR_NONE : plan->slots[side].items[determining];
}
