/* Runs a player through each leg, in as many steps as its fastest turn needs. */
#include "nodes/vob/bake/clip.h"

#include <string.h>

enum { FEWEST_STEPS = 16, USUAL_STEPS = 256, MOST_STEPS = 4096 };
#define MOST_SAMPLES_IN_A_LEG 4e6 /* of all rows together: it bounds memory */
#define MOST_SAMPLES 4e7          /* and this, time */

typedef struct look_sample {
    vr_material material;
    float is_drawn;
} look_sample;

/* Where a row's matrices come from: a slot of the plan, or a part of the connection in that slot. */
typedef struct motion_row {
    uint32_t mover, slot;
    uint32_t look; /* the connection's row of looks, or VR_NONE */
    bool is_head;
} motion_row;

/* The samples of one leg, row by row. The looks are the source's props, then the destination's. */
typedef struct film {
    vr_reel *reel;
    vr_leg *leg;
    VR_ARRAY(motion_row) rows;
    VR_ARRAY(vr_mat4) matrices;
    VR_ARRAY(look_sample) looks;
    VR_ARRAY(vr_vec2) strokes; /* by look, at one step */
    VR_ARRAY(vr_material) own; /* by look */
    VR_ARRAY(bool) destination_leads;
    size_t first_look[2], look_count;
} film;

static void add_row(film *self, motion_row row)
{
    vr_mover *mover = row.mover != VR_NONE ? &self->reel->movers.items[row.mover] : NULL;
    if (mover && !mover->is_listed)
        mover->is_listed = vr_bake_check(self->reel->timeline.baker, VR_PUSH(self->rows, row));
}

static void list_rows(film *self)
{
    vr_baker *baker = self->reel->timeline.baker;
    const vr_vob_plan *plan = &self->reel->player->transition.plan;
    self->rows.count = self->own.count = 0;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_reel_scene *scene = vr_reel_side(self->reel, self->leg, side);
        self->first_look[side] = self->own.count;
        for (size_t i = 0; scene && i < scene->movers.count; i++)
            add_row(self, (motion_row){scene->movers.items[i], plan->slots[side].items[i], VR_NONE, false});
        for (size_t i = 0; scene && i < scene->props.count; i++) {
            uint32_t mover = scene->props.items[i].first_mover;
            uint32_t slot = plan->slots[side].items[scene->view->scene.map.items[i].system];
            for (uint32_t part = 0; mover != VR_NONE && part < 2; part++)
                add_row(self, (motion_row){mover + part, slot, (uint32_t)self->own.count, part == 1});
            vr_node *node = scene->view->stage->content.items[i].node;
            vr_bake_check(baker, VR_PUSH(self->own, node->type->role->shape ? vr_shape_look(node).material
                                                                            : (vr_material){0}));
        }
    }
    self->look_count = self->own.count;
    for (size_t i = 0; i < self->rows.count; i++)
        self->reel->movers.items[self->rows.items[i].mover].is_listed = false;
}

static void take_sample(film *self, uint32_t step)
{
    const vr_player *player = self->reel->player;
    const vr_transition *transition = &player->transition;
    size_t length = self->leg->steps + 1;
    self->destination_leads.items[step] = vr_transition_side(transition) == VR_DESTINATION;
    for (size_t i = 0; i < transition->picture.count; i++) {
        const vr_drawn *drawn = &transition->picture.items[i];
        vr_outfit outfit = vr_player_outfit(player, drawn);
        size_t row = self->first_look[drawn->side] + drawn->vobs[drawn->side];
        vr_material material = outfit.has_material ? outfit.material : self->own.items[row];
        if (drawn->opacity < 1)
            material.transparency = 1 - (1 - material.transparency) * drawn->opacity;
        self->looks.items[row * length + step] = (look_sample){material, 1};
        self->strokes.items[row] = outfit.stroke;
    }
    for (size_t i = 0; i < self->rows.count; i++) {
        const motion_row *row = &self->rows.items[i];
        vr_spacemap map = vr_vob_plan_map(&transition->plan, row->slot);
        vr_affine frame = vr_spacemap_tangent(&map);
        vr_mat4 *matrix = &self->matrices.items[i * length + step];
        *matrix = vr_affine_mat4(&frame);
        if (row->look != VR_NONE) {
            vr_mat4 parts[2];
            vr_arrow_parts(&frame, self->strokes.items[row->look], parts);
            *matrix = parts[row->is_head];
            if (self->looks.items[row->look * length + step].is_drawn == 0)
                matrix->m[0] = NAN;
        }
    }
}

/* Where a thing is not drawn, it stays as it last was, or as it first will be. */
static void bridge_gaps(void *row, size_t size, size_t length, bool (*is_sound)(const void *sample),
                        const void *fallback, size_t bridged_size)
{
    char *samples = row;
    const void *sound = fallback;
    for (size_t i = length; i-- > 0;)
        sound = is_sound(samples + i * size) ? samples + i * size : sound;
    for (size_t i = 0; i < length; i++) {
        if (is_sound(samples + i * size))
            sound = samples + i * size;
        else
            memcpy(samples + i * size, sound, bridged_size);
    }
}

static bool is_placed(const void *matrix)
{
    return vr_mat4_is_finite(matrix);
}

static bool is_drawn(const void *look)
{
    return ((const look_sample *)look)->is_drawn > 0;
}

/* False if it needs more steps. */
static bool shoot(film *self)
{
    vr_baker *baker = self->reel->timeline.baker;
    const vr_leg *leg = self->leg;
    size_t length = leg->steps + 1;
    if (!vr_bake_check(baker, VR_RESIZE(self->matrices, self->rows.count * length) &&
                                  VR_RESIZE(self->looks, self->look_count * length + 1) &&
                                  VR_RESIZE(self->strokes, self->look_count + 1) &&
                                  VR_RESIZE(self->destination_leads, length)))
        return true;
    memset(self->looks.items, 0, self->looks.count * sizeof *self->looks.items);
    memset(self->strokes.items, 0, self->strokes.count * sizeof *self->strokes.items);
    for (uint32_t step = 0; step < length && vr_reel_seek(self->reel, leg, (float)step / (float)leg->steps);
         step++)
        take_sample(self, step);
    bool is_fine = true;
    for (size_t i = 0; !baker->failed && i < self->rows.count; i++) {
        vr_mat4 *row = self->matrices.items + i * length;
        bridge_gaps(row, sizeof *row, length, is_placed, &VR_IDENTITY, sizeof *row);
        is_fine = is_fine && !vr_motion_is_coarse(leg, row);
    }
    return is_fine;
}

/* From this sample up to the next, which may be the next leg's first. */
static vr_stretch stretch_of(const film *self, uint32_t step)
{
    const vr_leg *leg = self->leg;
    bool is_first = leg == self->reel->legs.items && step == 0;
    float after = leg == &VR_LAST(self->reel->legs) ? INFINITY : leg[1].begin;
    return (vr_stretch){is_first ? -INFINITY : vr_leg_key(leg, step),
                        step < leg->steps ? vr_leg_key(leg, step + 1) : after};
}

static void fit_prop(const film *self, vr_prop *prop, look_sample *row)
{
    vr_baker *baker = self->reel->timeline.baker;
    const vr_leg *leg = self->leg;
    bool is_seen = false;
    for (uint32_t step = 0; step <= leg->steps; step++) {
        if (is_drawn(&row[step])) {
            vr_showing_add(baker, &prop->showing, stretch_of(self, step));
            is_seen = true;
        }
    }
    if (!is_seen)
        return;
    bridge_gaps(row, sizeof *row, leg->steps + 1, is_drawn, row, sizeof row->material);
    for (size_t i = 0; i < VR_MATERIAL_FIELDS; i++)
        vr_curve_fit(baker, &prop->material[i], vr_material_fields[i].type, leg,
                     vr_material_numbers(&row->material, i), sizeof *row / sizeof(float));
}

static void fit(const film *self)
{
    vr_reel *reel = self->reel;
    vr_baker *baker = reel->timeline.baker;
    size_t length = self->leg->steps + 1;
    for (size_t i = 0; i < self->rows.count; i++)
        vr_motion_fit(baker, &reel->movers.items[self->rows.items[i].mover].motion, self->leg,
                      self->matrices.items + i * length);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        vr_reel_scene *scene = vr_reel_side(reel, self->leg, side);
        for (size_t i = 0; scene && i < scene->props.count; i++)
            fit_prop(self, &scene->props.items[i], self->looks.items + (self->first_look[side] + i) * length);
        for (uint32_t step = 0; scene && step < length; step++)
            if (self->destination_leads.items[step] == (side == VR_DESTINATION))
                vr_showing_add(baker, &scene->leading, stretch_of(self, step));
    }
}

static double rows_in(const vr_reel *reel, const vr_leg *leg)
{
    double rows = 1;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_reel_scene *scene = vr_reel_side(reel, leg, side);
        rows += scene ? (double)(scene->movers.count + scene->props.count) : 0;
    }
    return rows;
}

void vr_reel_sample(vr_reel *reel)
{
    vr_baker *baker = reel->timeline.baker;
    vr_graph *graph = baker->graph;
    double all_rows = 0;
    for (size_t i = 0; i < reel->legs.count; i++)
        all_rows += rows_in(reel, &reel->legs.items[i]);
    baker->failed =
        baker->failed || !vr_within(&graph->quotas, VR_QUOTA_INSTANCES, (uint64_t)(all_rows * FEWEST_STEPS),
                                    graph->log, baker->place);

    film self = {.reel = reel};
    for (size_t i = 0; i < reel->legs.count && vr_reel_seek(reel, &reel->legs.items[i], 0); i++) {
        vr_leg *leg = self.leg = &reel->legs.items[i];
        double most =
            fmin(MOST_STEPS, fmin(MOST_SAMPLES / all_rows, MOST_SAMPLES_IN_A_LEG / rows_in(reel, leg)));
        leg->steps = leg->begin == leg->end ? 1 : USUAL_STEPS;
        while (leg->steps > most && leg->steps > FEWEST_STEPS)
            leg->steps /= 2;
        list_rows(&self);
        while (!baker->failed && !shoot(&self)) {
            if (2 * leg->steps > most) {
                vr_node_warn(reel->player->node, "it turns too fast to be baked exactly in %u steps",
                             leg->steps);
                break;
            }
            leg->steps *= 2;
        }
        if (!baker->failed)
            fit(&self);
    }
    VR_FREE(self.rows);
    VR_FREE(self.matrices);
    VR_FREE(self.looks);
    VR_FREE(self.strokes);
    VR_FREE(self.own);
    VR_FREE(self.destination_leads);
}
