/* Puts the parts of figures into a view's match tree, and lists those that no key can pair. */
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

#include <string.h>

typedef struct part_reader {
    vr_vob_view *view;
    const vr_view_figure *at;
    uint32_t frame;
    uint32_t scope; /* of its outermost parts */
    vr_map counts;  /* of each key in each scope */
    vr_buffer key;
} part_reader;

static vr_identity *identity_of(const part_reader *self, uint32_t system)
{
    return &self->view->scene.matcher.identities.items[system];
}

static bool set_numbered_key(part_reader *self, uint32_t system, uint32_t scope, const char *key)
{
    vr_map_slot *count = vr_map_add(&self->counts, vr_hash_string(scope, key) | 1);
    if (!count)
        return false;
    vr_buffer_clear(&self->key);
    vr_buffer_add(&self->key, key);
    if (++count->number > 1)
        vr_buffer_format(&self->key, "#%zu", count->number);
    return !self->key.failed &&
           vr_matcher_set_key(&self->view->scene.matcher, system, scope, vr_buffer_chars(&self->key));
}

static bool is_named(const vr_part *part)
{
    return part->kind == VR_PART_BY_NAME || part->kind == VR_PART_BY_NAME_OUTSIDE;
}

/* A part of a figure that has no key has none either, unless its key lies outside. */
static bool set_part_key(part_reader *self, uint32_t index, uint32_t outside)
{
    const vr_part *part = &self->at->figure->parts.items[index];
    const char *key = vr_part_key(self->at->figure, part);
    uint32_t system = self->at->first_part + index;
    if (part->kind == VR_PART_BY_NAME_OUTSIDE)
        return vr_matcher_set_key(&self->view->scene.matcher, system, outside, key);
    uint32_t scope = part->scope == VR_NONE ? self->scope : self->at->first_part + part->scope;
    return part->kind == VR_PART_NAMELESS ||
           (scope != 0 && identity_of(self, scope)->key_state != VR_KEYED) ||
           set_numbered_key(self, system, scope, key);
}

/* A Text's words belong to the system whose content it is. They have no keys, which would meet the author's.
 */
static void adopt_words(const part_reader *self)
{
    uint32_t owner = self->frame;
    while (identity_of(self, owner)->key_state == VR_KEYLESS)
        owner = self->view->scene.coorder.systems.items[owner].parent;
    for (uint32_t i = 0; i < self->at->figure->parts.count; i++)
        *identity_of(self, self->at->first_part + i) =
            (vr_identity){.parent = owner, .key_state = VR_UNMATCHED};
}

static void describe_look(const vr_figure *figure, const vr_part *part, const vr_mark *mark,
                          vr_loose_part *loose)
{
    float scale = 1 / vr_max(vr_length2(vr_box_size2(figure->box)), 1e-20f);
    loose->hash = vr_hash_number(mark->form->spline.cubics.count, mark->form->spline.contours.count);
    loose->kind = mark->form->kind == VR_FORM_IMAGE ? 2 : mark->form->family == VR_LETTER_OUTLINE;
    loose->center = vr_scale2(part->origin, scale);
    loose->size = vr_scale2(vr_box_size2(part->box), scale);
    loose->color = mark->color;
}

static bool list_loose_parts(const part_reader *self)
{
    const vr_figure *figure = self->at->figure;
    if (figure->marks.count == 0)
        return true;
    const vr_figure_mark *mark = figure->marks.items, *end = mark + figure->marks.count;
    for (uint32_t i = 0; i < figure->parts.count; i++) {
        const vr_part *part = &figure->parts.items[i];
        const char *key = vr_part_key(figure, part);
        vr_loose_part loose = {.system = self->at->first_part + i,
                               .goes_by_likeness = part->kind != VR_PART_BY_DIFF,
                               .tries_key_first = part->kind == VR_PART_BY_NAME_OR_LIKENESS,
                               .hash = vr_hash_string(0, key)};
        if (is_named(part) || identity_of(self, loose.system)->key_state == VR_KEYLESS)
            continue;
        /* Marks come in the order of their parts, and a clear fill before its stroke. */
        while (loose.goes_by_likeness && mark < end &&
               (mark->part < i || (mark->mark.color.w == 0 && mark + 1 < end && mark[1].part == i)))
            mark++;
        if (loose.goes_by_likeness && (mark == end || mark->part != i))
            continue;
        if (loose.goes_by_likeness)
            describe_look(figure, part, &mark->mark, &loose);
        if (!VR_PUSH(self->view->scene.loose_parts, loose))
            return false;
    }
    return true;
}

/* Names come first, so that no word or glyph takes their keys. */
static bool read_figure_keys(part_reader *self, const uint32_t *scopes)
{
    const vr_stage *stage = self->view->stage;
    const vr_figure *figure = self->at->figure;
    if (stage->content.items[self->at->use].node->type->role->shape) {
        adopt_words(self);
        return list_loose_parts(self);
    }
    uint32_t outside = scopes[stage->frames.items[self->frame].parent];
    /* A chart that has no key, or is asked about by itself, lends its marks to the scope around it. */
    const vr_node *node = stage->frames.items[self->frame].node;
    bool lends =
        node->type->role->system->is_scope &&
        (node == self->view->animator->node || identity_of(self, self->frame)->key_state != VR_KEYED);
    self->scope =
        lends && identity_of(self, self->frame)->key_state != VR_DUPLICATE_KEY ? outside : self->frame;
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < figure->parts.count; i++)
            if (is_named(&figure->parts.items[i]) == (round == 0) && !set_part_key(self, i, outside))
                return false;
    return list_loose_parts(self);
}

bool vr_vob_view_read_part_keys(vr_vob_view *view, const uint32_t *scopes)
{
    part_reader self = {.view = view};
    bool ok = true;
    for (size_t i = 0; ok && i < view->figures.count; i++) {
        self.at = &view->figures.items[i];
        self.frame = view->stage->content.items[self.at->use].frame;
        ok = !self.at->figure || read_figure_keys(&self, scopes);
    }
    vr_map_free(&self.counts);
    vr_buffer_free(&self.key);
    return ok;
}
