/* Tells which vobs of a transition can be drawn as one, and blends their materials, colours and forms. */
#include "nodes/vob/animator/animator.h"
#include "scene/scene.h"
#include "vob/morph/outline_morph.h"

#include <string.h>

enum { MATERIAL_NUMBERS = sizeof(vr_material) / sizeof(float) };

typedef struct shape_form {
    vr_form *form;
    uint32_t revision; /* of the mesh */
} shape_form;

static vr_form *copy_geometry(vr_node *shape, const vr_mesh *mesh)
{
    const vr_glyph_run *run = vr_mesh_glyph_run(mesh);
    const vr_node *geometry = vr_node_resolve(shape->type->role->shape(shape).geometry);
    return run ? vr_form_of_glyphs(vr_glyph_run_part(run, 0, run->glyphs.count))
               : vr_form_of_geometry(mesh, strcmp(geometry->type->component, "Geometry2D") == 0);
}

bool vr_animator_form_of(vr_animator *animator, vr_node *shape, vr_form **form)
{
    vr_graph *graph = animator->node->graph;
    const vr_mesh *mesh = vr_scene_shape_mesh(graph->scene, shape);
    *form = NULL;
    if (!mesh)
        return graph->log->fault == VR_FAULT_NONE;
    vr_map_slot *slot = vr_map_add(&animator->shape_forms, mesh->id);
    if (slot && !slot->pointer)
        slot->pointer = calloc(1, sizeof(shape_form));
    shape_form *kept = slot ? slot->pointer : NULL;
    if (kept && (!kept->form || kept->revision != mesh->revision)) {
        vr_form_release(kept->form);
        *kept = (shape_form){copy_geometry(shape, mesh), mesh->revision};
    }
    *form = kept ? kept->form : NULL;
    return *form || vr_out_of_memory(graph->log);
}

void vr_animator_forget_forms(vr_animator *animator)
{
    for (size_t i = 0; i < animator->shape_forms.capacity; i++) {
        shape_form *kept = animator->shape_forms.slots[i].key ? animator->shape_forms.slots[i].pointer : NULL;
        vr_form_release(kept ? kept->form : NULL);
        free(kept);
    }
    vr_map_free(&animator->shape_forms);
}

/* Member by member is faster than clearing so large a struct. */
static inline void begin_style(vr_vob_style *style, vr_node *node, uint32_t view, uint32_t influence)
{
    static const vr_vob_style blank = {.node = NULL};
    style->mark = blank.mark;
    style->arrow = blank.arrow;
    style->material = blank.material;
    style->has_material = false;
    style->node = node;
    style->view = view;
    style->influence = influence;
}

static void read_kept_style(const vr_snapshot *snapshot, uint32_t vob, vr_vob_style *style)
{
    const vr_kept_style *kept = &snapshot->styles.items[vob];
    if (kept->whole != VR_NONE) {
        *style = snapshot->whole_styles.items[kept->whole];
        return;
    }
    begin_style(style, kept->node, kept->view, kept->influence);
    style->has_material = kept->material != VR_NONE;
    if (style->has_material)
        style->material = snapshot->materials.items[kept->material];
}

/* It takes no reference. */
static void read_style(const vr_animator *animator, vr_end side, uint32_t vob, vr_vob_style *style)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    if (!view) {
        read_kept_style(animator->snapshot, vob, style);
        return;
    }
    const vr_view_vob *at = &view->vobs.items[vob];
    const vr_node_use *use = vr_vob_view_use(view, vob);
    begin_style(style, use->node, animator->chosen[side], use->influence);
    if (at->mark)
        style->mark = *at->mark;
    if (view->has_changed && view->held.count > 0 && use->node->type->role->shape) {
        const vr_held_shape *held = &view->held.items[at->use];
        style->has_material = true;
        style->material = held->material;
        style->mark.form = at->mark || !held->has_changed ? style->mark.form : held->form;
    } else if (!at->mark && use->node->type->role->draws_itself) {
        const vr_view_connection *connection =
            &view->connections.items[view->scene.map.items[vob].system - view->stage->frames.count];
        style->has_material = true;
        style->material = connection->material;
        style->arrow = connection->arrow;
    }
}

static inline vr_node *node_of(const vr_animator *animator, vr_end side, uint32_t vob)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    return view ? vr_vob_view_use(view, vob)->node : animator->snapshot->styles.items[vob].node;
}

/* NULL if it has no form. */
static inline const vr_mark *mark_of(const vr_animator *animator, vr_end side, uint32_t vob)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    if (view)
        return view->vobs.items[vob].mark;
    uint32_t whole = animator->snapshot->styles.items[vob].whole;
    const vr_mark *mark = whole != VR_NONE ? &animator->snapshot->whole_styles.items[whole].mark : NULL;
    return mark && mark->form ? mark : NULL;
}

bool vr_animator_is_clear(const vr_animator *animator, const vr_drawn *drawn)
{
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        if (drawn->vobs[side] == VR_NONE)
            continue;
        const vr_mark *mark = mark_of(animator, side, drawn->vobs[side]);
        if (!mark || mark->color.w > 0 || node_of(animator, side, drawn->vobs[side])->type->role->shape)
            return false;
    }
    return drawn->progress == 1;
}

static bool same_texture(const vr_texture *a, const vr_texture *b)
{
    const vr_image *p = a->image;
    const vr_image *q = b->image;
    if (!p || !q)
        return p == q;
    return a->repeat_s == b->repeat_s && a->repeat_t == b->repeat_t && a->mapping == b->mapping &&
           (p == q || (p->rgba && q->rgba && p->width == q->width && p->height == q->height &&
                       p->components == q->components && p->kind == q->kind && p->depth == q->depth &&
                       memcmp(p->rgba, q->rgba, (size_t)4 * p->width * p->height * vr_image_slices(p)) == 0));
}

static bool same_shaders(struct vr_shader *const *a, struct vr_shader *const *b)
{
    return a && b ? *a == *b : a == b;
}

/* Whether two appearances differ only in their materials' numbers, so that they can be blended. */
static bool can_blend(const vr_appearance *a, const vr_appearance *b)
{
    static const vr_texture none = {.image = NULL};
    for (int kind = 0; (a->maps || b->maps) && kind < VR_MAP_KIND_COUNT; kind++)
        if (!same_texture(a->maps ? &a->maps->textures[kind] : &none,
                          b->maps ? &b->maps->textures[kind] : &none))
            return false;
    return a->shading == b->shading && same_shaders(a->shaders, b->shaders) &&
           same_texture(&a->texture, &b->texture) &&
           (!a->textured || vr_value_equal(VR_SFMatrix3f, &a->texture_matrix, &b->texture_matrix));
}

static vr_likeness compare_appearances(vr_node *a, vr_node *b)
{
    if (a == b || a->type->role->shape(a).appearance == b->type->role->shape(b).appearance)
        return VR_SAME;
    vr_appearance appearances[] = {vr_shape_appearance(a), vr_shape_appearance(b)};
    if (!can_blend(&appearances[0], &appearances[1]))
        return VR_UNLIKE;
    return vr_same_material(&appearances[0].material, &appearances[1].material) ? VR_SAME : VR_BLENDABLE;
}

static bool have_equal_geometry(const vr_node *a, const vr_node *b)
{
    const vr_node *first = a->type->role->shape(a).geometry, *second = b->type->role->shape(b).geometry;
    return first == second || vr_node_equal(vr_node_resolve(first), vr_node_resolve(second));
}

static vr_likeness compare_forms(vr_form *const forms[2], bool may_morph, const vr_node *node)
{
    if (!forms[0] || !forms[1])
        return VR_UNLIKE;
    if (forms[0]->hash == forms[1]->hash)
        return VR_SAME;
    vr_form_relation relation = may_morph ? vr_relate_forms(forms[0], forms[1]) : VR_FORMS_DIFFER;
    if (relation == VR_FORMS_TOO_LARGE)
        vr_node_warn(
            node,
            "its outline or its partner's has more than %d contours or %d curves, so they cross-fade; "
            "simplify them, or give both the same commands",
            VR_MOST_MORPHED_CONTOURS, VR_MOST_MORPHED_CUBICS);
    return relation == VR_FORMS_BLEND ? VR_BLENDABLE : VR_UNLIKE;
}

/* Gives a form to each of two shapes that lacks one. False after an error. */
static bool find_forms(vr_animator *animator, vr_node *const shapes[2], vr_form *forms[2])
{
    return (forms[0] || vr_animator_form_of(animator, shapes[0], &forms[0])) &&
           (forms[1] || vr_animator_form_of(animator, shapes[1], &forms[1]));
}

/* Whether it lies right in a system that has an identity: what stands around without a key does not morph. */
static bool is_keyed_figure(const vr_animator *animator, vr_end side, uint32_t vob)
{
    const vr_vob_scene *scene = animator->transition.plan.scenes[side];
    return scene->owners.items[scene->map.items[vob].system] == scene->map.items[vob].system;
}

static __attribute__((noinline)) vr_likeness compare_styles(vr_animator *animator, uint32_t source,
                                                            uint32_t destination)
{
    animator->is_all_plain = false;
    vr_node *const nodes[] = {node_of(animator, VR_SOURCE, source),
                              node_of(animator, VR_DESTINATION, destination)};
    const vr_mark *marks[] = {mark_of(animator, VR_SOURCE, source),
                              mark_of(animator, VR_DESTINATION, destination)};
    vr_form *forms[] = {marks[0] ? marks[0]->form : NULL, marks[1] ? marks[1]->form : NULL};
    bool has_forms = forms[0] || forms[1];
    if (nodes[0] == nodes[1] && !has_forms)
        return VR_SAME;
    if (nodes[0]->type->role->shape && nodes[1]->type->role->shape) {
        vr_likeness geometry = !has_forms && have_equal_geometry(nodes[0], nodes[1]) ? VR_SAME : VR_UNLIKE;
        if (geometry == VR_UNLIKE && (has_forms || animator->morphs) && find_forms(animator, nodes, forms))
            geometry = compare_forms(forms, animator->morphs, nodes[1]);
        vr_likeness appearance = geometry == VR_UNLIKE ? VR_UNLIKE : compare_appearances(nodes[0], nodes[1]);
        return appearance < geometry ? appearance : geometry;
    }
    if (!marks[0] || !marks[1] || nodes[0]->type->role->shape || nodes[1]->type->role->shape)
        return vr_is_connection(nodes[0]) && vr_is_connection(nodes[1]) ? VR_SAME : VR_UNLIKE;
    vr_likeness likeness = compare_forms(forms,
                                         is_keyed_figure(animator, VR_SOURCE, source) &&
                                             is_keyed_figure(animator, VR_DESTINATION, destination),
                                         nodes[1]);
    return likeness == VR_SAME && !vr_value_equal(VR_SFColorRGBA, &marks[0]->color, &marks[1]->color)
               ? VR_BLENDABLE
               : likeness;
}

typedef struct vob_comparison {
    vr_animator *animator;
    vr_side_styles sides[2];
} vob_comparison;

static vr_likeness compare_vobs(uint32_t source, uint32_t destination, void *user)
{
    const vob_comparison *self = user;
    vr_kept_style plain;
    return vr_is_drawn_plainly(self->sides, &(vr_drawn){.vobs = {source, destination}}, &plain)
               ? VR_SAME
               : compare_styles(self->animator, source, destination);
}

bool vr_animator_compose(vr_animator *animator)
{
    vob_comparison comparison = {
        animator, {vr_animator_side(animator, VR_SOURCE), vr_animator_side(animator, VR_DESTINATION)}};
    animator->is_all_plain = true;
    return vr_transition_compose(&animator->transition, compare_vobs, &comparison) ||
           vr_out_of_memory(animator->node->graph->log);
}

static void blend_materials(const vr_vob_style ends[2], float share, vr_vob_style *style)
{
    if (!ends[0].has_material && !ends[1].has_material &&
        ends[0].node->type->role->shape(ends[0].node).appearance ==
            ends[1].node->type->role->shape(ends[1].node).appearance)
        return;
    float numbers[2][MATERIAL_NUMBERS];
    for (size_t side = 0; side < 2; side++) {
        vr_material material =
            ends[side].has_material ? ends[side].material : vr_shape_appearance(ends[side].node).material;
        memcpy(numbers[side], &material, sizeof material);
    }
    for (size_t i = 0; i < MATERIAL_NUMBERS; i++)
        numbers[0][i] = vr_lerp(numbers[0][i], numbers[1][i], share);
    memcpy(&style->material, numbers[0], sizeof style->material);
    style->has_material = true;
}

/* Gives the style a reference to its form. False after an error. */
static bool blend_forms(vr_animator *animator, const vr_vob_style ends[2], float share, vr_vob_style *style)
{
    vr_form *forms[] = {ends[0].mark.form, ends[1].mark.form};
    vr_node *const nodes[] = {ends[0].node, ends[1].node};
    style->mark.form = NULL;
    if (!forms[0] && !forms[1] && (!animator->morphs || have_equal_geometry(nodes[0], nodes[1])))
        return true;
    if (!find_forms(animator, nodes, forms))
        return false;
    vr_scene *scene = animator->node->graph->scene;
    style->mark.form = forms[0]->hash == forms[1]->hash
                           ? vr_form_retain(forms[share >= 0.5f])
                           : vr_blend_forms(&animator->blender, scene->fonts, forms, share);
    return style->mark.form || vr_out_of_memory(scene->graph->log);
}

bool vr_animator_style(vr_animator *animator, const vr_drawn *drawn, vr_vob_style *style)
{
    read_style(animator, drawn->side, drawn->vobs[drawn->side], style);
    vr_end other = vr_other_end(drawn->side);
    if (drawn->vobs[other] == VR_NONE) {
        vr_form_retain(style->mark.form);
        return true;
    }
    vr_vob_style ends[2];
    ends[drawn->side] = *style;
    read_style(animator, other, drawn->vobs[other], &ends[other]);
    style->mark.word_width = vr_lerp(ends[0].mark.word_width, ends[1].mark.word_width, drawn->share);
    if (vr_style_is_mark(style))
        style->mark.color = vr_blend_paints(ends[0].mark.color, ends[1].mark.color, drawn->share);
    else
        blend_materials(ends, drawn->share, style);
    if (!vr_is_connection(style->node))
        return blend_forms(animator, ends, drawn->share, style);
    style->arrow = (vr_arrow){vr_blend_strokes(&ends[0].arrow.stroke, &ends[1].arrow.stroke, drawn->share),
                              vr_lerp(ends[0].arrow.head_size, ends[1].arrow.head_size, drawn->share),
                              vr_lerp(ends[0].arrow.bend, ends[1].arrow.bend, drawn->share)};
    return true;
}

bool vr_animator_shown_style(vr_animator *animator, const vr_drawn *drawn, vr_vob_style *style)
{
    if (!vr_animator_style(animator, drawn, style))
        return false;
    style->arrow.stroke.drawn = drawn->progress;
    if (drawn->progress == 1 || !vr_style_is_mark(style))
        return true;
    vr_mark whole = style->mark;
    style->mark = vr_mark_drawn_on(&whole, drawn->progress);
    vr_form_release(whole.form);
    return style->mark.form || vr_out_of_memory(animator->node->graph->log);
}
