/* Samples an animator over each segment, in as many steps as its fastest rotation needs. */
#include "nodes/vob/bake/stacking.h"

#include <string.h>

enum { FEWEST_STEPS = 16, USUAL_STEPS = 256, MOST_STEPS = 4096 };
enum { FORMS_IN_A_SEGMENT = 32 };
#define MOST_SAMPLES_IN_A_SEGMENT 4e6 /* of all rows together: it bounds memory */
#define MOST_SAMPLES 4e7              /* and this, time */

typedef struct appearance_sample {
    vr_material material;
    vr_vec3 lift; /* until the shapes are stacked, that of a unit in the animator's frame */
    float is_drawn;
} appearance_sample;

typedef struct arrow_sample {
    vr_mat4 parts[2];
} arrow_sample;

/* Where a row's matrices come from: a slot of the plan, or a part of the connection in that slot. */
typedef struct motion_row {
    uint32_t track, slot;
    uint32_t appearance; /* the connection's row of appearances, or VR_NONE */
    bool is_head;
} motion_row;

/* The samples of one segment, row by row. The appearances are the source's shapes, then the destination's. */
typedef struct film {
    vr_bake_clip *clip;
    vr_bake_segment *segment;
    VR_ARRAY(motion_row) rows;
    VR_ARRAY(vr_mat4) matrices;
    VR_ARRAY(appearance_sample) appearances;
    VR_ARRAY(vr_form *) forms; /* as the appearances, each with a reference; most are NULL */
    VR_ARRAY(vr_form_sample) form_run;
    VR_ARRAY(arrow_sample) arrows;      /* by appearance, at one step */
    VR_ARRAY(vr_material) own;          /* by appearance */
    VR_ARRAY(vr_stacked_shape) stacked; /* by appearance */
    VR_ARRAY(vr_stacked_shape *) pile;
    float stacking_step;
    VR_ARRAY(bool) destination_leads;
    size_t first_appearance[2], appearance_count;
} film;

static void add_row(film *self, motion_row row)
{
    vr_transform_track *track = row.track != VR_NONE ? &self->clip->tracks.items[row.track] : NULL;
    if (track && !track->is_listed)
        track->is_listed = vr_bake_check(self->clip->timeline.baker, VR_PUSH(self->rows, row));
}

static void list_rows(film *self)
{
    vr_baker *baker = self->clip->timeline.baker;
    const vr_vob_plan *plan = &self->clip->animator->transition.plan;
    self->rows.count = self->own.count = self->stacked.count = 0;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_bake_clip_scene *scene = vr_bake_clip_side(self->clip, self->segment, side);
        self->first_appearance[side] = self->own.count;
        for (size_t i = 0; scene && i < scene->tracks.count; i++)
            add_row(self, (motion_row){scene->tracks.items[i], plan->slots[side].items[i], VR_NONE, false});
        for (uint32_t i = 0; scene && i < scene->shape_tracks.count; i++) {
            uint32_t track = scene->shape_tracks.items[i].first_track;
            uint32_t slot = plan->slots[side].items[scene->view->scene.map.items[i].system];
            for (uint32_t part = 0; track != VR_NONE && part < 2; part++)
                add_row(self, (motion_row){track + part, slot, (uint32_t)self->own.count, part == 1});
            vr_node *node = vr_vob_view_use(scene->view, i)->node;
            vr_bake_check(baker,
                          VR_PUSH(self->own, node->type->role->shape ? vr_shape_appearance(node).material
                                                                     : (vr_material){0}) &&
                              VR_PUSH(self->stacked, vr_stacked_shape_of(scene->view, i)));
        }
    }
    self->appearance_count = self->own.count;
    for (size_t i = 0; i < self->rows.count; i++)
        self->clip->tracks.items[self->rows.items[i].track].is_listed = false;
}

/* Other browsers paint one shape over another. Two panes of glass that cross-fade must together let as much
 * through as one, and nearly opaque ones must not let the sky through. */
static float baked_alpha(const vr_drawn *drawn, float alpha)
{
    float presence = drawn->fade.length / drawn->weight.length;
    return vr_min(alpha * vr_drawn_opacity(drawn), presence * (1 - powf(1 - alpha, drawn->weight.length)));
}

static vr_bake_phase phase_of(const film *self, uint32_t step)
{
    if (step == 0 || step == self->segment->steps)
        return step == 0 && !self->destination_leads.items[0] ? VR_AT_START : VR_AT_END;
    return self->destination_leads.items[step] ? VR_SECOND_HALF : VR_FIRST_HALF;
}

/* Adds where the shape is to what it sweeps, and returns its lift for a unit towards the viewer. */
static vr_vec3 sweep(film *self, const vr_affine *frame, const vr_vob_style *style, size_t row, uint32_t step)
{
    vr_stacked_shape *shape = &self->stacked.items[row];
    bool is_arrow = style->has_material && vr_is_connection(style->node);
    vr_mat4 matrix = vr_affine_mat4(frame);
    const vr_mat4 *parts = is_arrow ? self->arrows.items[row].parts : &matrix;
    vr_box *swept = &shape->swept[phase_of(self, step)];
    for (size_t i = 0; i <= is_arrow; i++) {
        vr_box face = i == 0 && style->mark.form ? style->mark.form->box : shape->face;
        if (!vr_box_is_empty(face))
            *swept = vr_box_union(*swept, vr_box_transform(face, &parts[i]));
    }
    float depth = is_arrow ? 1 : copysignf(vr_length(vr_quad_vec3(frame->basis.z)), frame->basis.z[2]);
    return (vr_vec3){0, 0, fabsf(depth) > 1e-6f ? 1 / depth : 0};
}

/* Takes the reference over. Of a run of forms it keeps the first, the last and a few between. */
static void keep_form(const film *self, size_t at, uint32_t step, vr_form *form)
{
    vr_form **forms = self->forms.items + at;
    *forms = form;
    if (form && step >= 2 && (step - 1) % vr_max_size(1, self->segment->steps / FORMS_IN_A_SEGMENT) != 0 &&
        self->appearances.items[at - 2].is_drawn > 0) {
        vr_form_release(forms[-1]);
        forms[-1] = NULL;
    }
}

static void drop_forms(film *self)
{
    while (self->forms.count > 0)
        vr_form_release(self->forms.items[--self->forms.count]);
}

static void sample_vob(film *self, const vr_drawn *drawn, uint32_t step)
{
    vr_animator *animator = self->clip->animator;
    vr_baker *baker = self->clip->timeline.baker;
    const vr_transition *transition = &animator->transition;
    vr_vob_style style;
    if (vr_animator_is_clear(animator, drawn))
        return;
    baker->failed |= !vr_animator_shown_style(animator, drawn, &style);
    if (baker->failed || (style.mark.form && style.mark.form->image)) {
        vr_form_release(style.mark.form);
        return;
    }
    size_t row = self->first_appearance[drawn->side] + drawn->vobs[drawn->side];
    size_t at = row * (self->segment->steps + 1) + step;
    vr_material material = style.mark.form      ? vr_material_of_color(style.mark.color)
                           : style.has_material ? style.material
                                                : self->own.items[row];
    if (drawn->fade.length < 1)
        material.transparency = 1 - baked_alpha(drawn, 1 - material.transparency);
    if (vr_transition_has_opacities(transition))
        material.transparency =
            1 - (1 - material.transparency) * vr_vob_plan_opacity(&transition->plan, drawn->slot);
    vr_spacemap map = vr_vob_plan_map(&transition->plan, drawn->slot);
    vr_affine frame = vr_spacemap_tangent(&map);
    if (style.has_material && vr_is_connection(style.node)) {
        vr_arrow_parts(&frame, &style.arrow, self->arrows.items[row].parts,
                       self->clip->has_curves ? &style.mark.form : NULL);
        vr_bake_check(baker, !self->clip->has_curves || style.mark.form);
    }
    self->appearances.items[at] = (appearance_sample){material, sweep(self, &frame, &style, row, step), 1};
    keep_form(self, at, step, style.mark.form);
}

static void take_sample(film *self, uint32_t step)
{
    const vr_animator *animator = self->clip->animator;
    const vr_transition *transition = &animator->transition;
    size_t length = self->segment->steps + 1;
    self->destination_leads.items[step] = vr_transition_side(transition) == VR_DESTINATION;
    for (size_t i = 0; i < transition->picture.count; i++)
        sample_vob(self, &transition->picture.items[i], step);
    for (size_t i = 0; i < self->rows.count; i++) {
        const motion_row *row = &self->rows.items[i];
        vr_spacemap map = vr_vob_plan_map(&transition->plan, row->slot);
        vr_affine frame = vr_spacemap_tangent(&map);
        vr_mat4 *matrix = &self->matrices.items[i * length + step];
        *matrix = vr_affine_mat4(&frame);
        if (row->appearance != VR_NONE) {
            *matrix = self->arrows.items[row->appearance].parts[row->is_head];
            if (self->appearances.items[row->appearance * length + step].is_drawn == 0)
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

static bool matrix_is_placed(const void *matrix)
{
    return vr_mat4_is_finite(matrix);
}

static bool is_drawn(const void *appearance)
{
    return ((const appearance_sample *)appearance)->is_drawn > 0;
}

/* False if it needs more steps. */
static bool shoot(film *self)
{
    vr_baker *baker = self->clip->timeline.baker;
    const vr_bake_segment *segment = self->segment;
    size_t length = segment->steps + 1;
    drop_forms(self);
    if (!vr_bake_check(baker, VR_RESIZE(self->matrices, self->rows.count * length) &&
                                  VR_RESIZE(self->appearances, self->appearance_count * length + 1) &&
                                  VR_RESIZE(self->arrows, self->appearance_count + 1) &&
                                  VR_RESIZE(self->destination_leads, length) &&
                                  VR_RESIZE(self->forms, self->appearances.count)))
        return true;
    memset(self->appearances.items, 0, self->appearances.count * sizeof *self->appearances.items);
    memset(self->arrows.items, 0, self->arrows.count * sizeof *self->arrows.items);
    memset((void *)self->forms.items, 0, self->forms.count * sizeof(vr_form *));
    for (uint32_t step = 0;
         step < length && vr_bake_clip_seek(self->clip, segment, (float)step / (float)segment->steps); step++)
        take_sample(self, step);
    bool is_fine = true;
    for (size_t i = 0; !baker->failed && i < self->rows.count; i++) {
        vr_mat4 *row = self->matrices.items + i * length;
        bridge_gaps(row, sizeof *row, length, matrix_is_placed, &VR_IDENTITY, sizeof *row);
        is_fine = is_fine && !vr_pose_samples_are_coarse(segment, row);
    }
    return is_fine;
}

static void stack(film *self)
{
    const vr_transition *transition = &self->clip->animator->transition;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        if (!vr_bake_clip_list_all(self->clip, self->segment, side) ||
            !vr_bake_check(self->clip->timeline.baker, VR_RESIZE(self->pile, transition->picture.count)))
            return;
        for (size_t i = 0; i < self->pile.count; i++) {
            const vr_drawn *drawn = &transition->picture.items[i];
            self->pile.items[i] =
                &self->stacked.items[self->first_appearance[drawn->side] + drawn->vobs[drawn->side]];
        }
        vr_stack_shapes(self->pile.items, self->pile.count, side == VR_SOURCE ? VR_AT_START : VR_AT_END,
                        self->stacking_step);
        vr_stack_shapes(self->pile.items, self->pile.count,
                        side == VR_SOURCE ? VR_FIRST_HALF : VR_SECOND_HALF, self->stacking_step);
    }
    size_t length = self->segment->steps + 1;
    for (size_t row = 0; row < self->appearance_count; row++)
        for (uint32_t step = 0; step < length; step++)
            self->appearances.items[row * length + step].lift.z *=
                self->stacked.items[row].lifts[phase_of(self, step)];
}

/* From this sample up to the next, which may be the next segment's first. */
static vr_time_range stretch_of(const film *self, uint32_t step)
{
    const vr_bake_segment *segment = self->segment;
    bool is_first = segment == self->clip->segments.items && step == 0;
    float after = segment == &VR_LAST(self->clip->segments) ? INFINITY : segment[1].begin;
    return (vr_time_range){is_first ? -INFINITY : vr_bake_segment_key(segment, step),
                           step < segment->steps ? vr_bake_segment_key(segment, step + 1) : after};
}

static void fit_forms(film *self, vr_shape_track *shape_track, size_t first)
{
    for (uint32_t step = 0; step <= self->segment->steps; step++) {
        vr_form *form = self->forms.items[first + step];
        if (form)
            vr_bake_check(self->clip->timeline.baker,
                          VR_PUSH(self->form_run, (vr_form_sample){stretch_of(self, step), form}));
        if (self->form_run.count == 0)
            continue;
        VR_LAST(self->form_run).stretch.off = stretch_of(self, step).off;
        if (step == self->segment->steps || !is_drawn(&self->appearances.items[first + step + 1])) {
            vr_bake_clip_fit_forms(self->clip, shape_track, self->form_run.items, self->form_run.count);
            self->form_run.count = 0;
        }
    }
}

static void fit_shape_track(const film *self, vr_shape_track *shape_track, appearance_sample *row)
{
    vr_baker *baker = self->clip->timeline.baker;
    const vr_bake_segment *segment = self->segment;
    bool is_seen = false;
    for (uint32_t step = 0; step <= segment->steps; step++) {
        if (is_drawn(&row[step])) {
            vr_visibility_add(baker, &shape_track->visibility, stretch_of(self, step));
            is_seen = true;
        }
    }
    if (!is_seen)
        return;
    bridge_gaps(row, sizeof *row, segment->steps + 1, is_drawn, row, offsetof(appearance_sample, is_drawn));
    vr_keyframes_fit(baker, &shape_track->lift, VR_SFVec3f, segment, &row->lift.x,
                     sizeof *row / sizeof(float));
    for (size_t i = 0; i < VR_MATERIAL_FIELDS; i++)
        vr_keyframes_fit(baker, &shape_track->material[i], vr_material_fields[i].type, segment,
                         vr_material_numbers(&row->material, i), sizeof *row / sizeof(float));
}

static void fit(film *self)
{
    vr_bake_clip *clip = self->clip;
    vr_baker *baker = clip->timeline.baker;
    size_t length = self->segment->steps + 1;
    for (size_t i = 0; i < self->rows.count; i++)
        vr_pose_keyframes_fit(baker, &clip->tracks.items[self->rows.items[i].track].motion, self->segment,
                              self->matrices.items + i * length);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        vr_bake_clip_scene *scene = vr_bake_clip_side(clip, self->segment, side);
        for (size_t i = 0; scene && i < scene->shape_tracks.count; i++) {
            size_t first = (self->first_appearance[side] + i) * length;
            fit_forms(self, &scene->shape_tracks.items[i], first);
            fit_shape_track(self, &scene->shape_tracks.items[i], self->appearances.items + first);
        }
        for (uint32_t step = 0; scene && step < length; step++)
            if (self->destination_leads.items[step] == (side == VR_DESTINATION))
                vr_visibility_add(baker, &scene->leading, stretch_of(self, step));
    }
}

static double rows_in(const vr_bake_clip *clip, const vr_bake_segment *segment)
{
    double rows = 1;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_bake_clip_scene *scene = vr_bake_clip_side(clip, segment, side);
        rows += scene ? (double)(scene->tracks.count + scene->shape_tracks.count) : 0;
    }
    return rows;
}

void vr_bake_clip_sample(vr_bake_clip *clip)
{
    vr_baker *baker = clip->timeline.baker;
    vr_graph *graph = baker->graph;
    double all_rows = 0;
    for (size_t i = 0; i < clip->segments.count; i++)
        all_rows += rows_in(clip, &clip->segments.items[i]);
    baker->failed =
        baker->failed || !vr_within(&graph->quotas, VR_QUOTA_INSTANCES, (uint64_t)(all_rows * FEWEST_STEPS),
                                    graph->log, baker->place);

    film self = {.clip = clip, .stacking_step = baker->failed ? 0 : vr_stacking_step(clip)};
    for (size_t i = 0; i < clip->segments.count && vr_bake_clip_seek(clip, &clip->segments.items[i], 0);
         i++) {
        vr_bake_segment *segment = self.segment = &clip->segments.items[i];
        double most = fmin(MOST_STEPS,
                           fmin(MOST_SAMPLES / all_rows, MOST_SAMPLES_IN_A_SEGMENT / rows_in(clip, segment)));
        segment->steps = segment->begin == segment->end ? 1 : USUAL_STEPS;
        while (segment->steps > most && segment->steps > FEWEST_STEPS)
            segment->steps /= 2;
        list_rows(&self);
        while (!baker->failed && !shoot(&self)) {
            if (2 * segment->steps > most) {
                vr_node_warn(clip->animator->node, "it turns too fast to be baked exactly in %u steps",
                             segment->steps);
                break;
            }
            segment->steps *= 2;
        }
        stack(&self);
        if (!baker->failed)
            fit(&self);
    }
    VR_FREE(self.rows);
    VR_FREE(self.matrices);
    VR_FREE(self.appearances);
    drop_forms(&self);
    VR_FREE(self.forms);
    VR_FREE(self.form_run);
    VR_FREE(self.arrows);
    VR_FREE(self.own);
    VR_FREE(self.stacked);
    VR_FREE(self.pile);
    VR_FREE(self.destination_leads);
}
