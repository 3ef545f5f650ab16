#include "figure/blend.h"

#include "figure/number.h"
#include "vob/morph/outline_morph.h"

typedef struct kept_morph {
    vr_outline_morph morph;
    bool has_same_commands;
    uint64_t round;
} kept_morph;

static bool have_same_attributes(const vr_mesh *a, const vr_mesh *b)
{
    for (vr_attribute_kind kind = 0; kind < VR_ATTRIBUTE_COUNT; kind++)
        if (a->attributes[kind].count != b->attributes[kind].count)
            return false;
    return true;
}

vr_form_relation vr_relate_forms(const vr_form *a, const vr_form *b)
{
    if (a->kind != b->kind)
        return VR_FORMS_DIFFER;
    if (a->kind == VR_FORM_GLYPHS)
        return a->counter && b->counter ? VR_FORMS_BLEND : VR_FORMS_DIFFER;
    if (a->kind == VR_FORM_IMAGE || a->kind == VR_FORM_MESH)
        return a->spline_hash == b->spline_hash && have_same_attributes(&a->mesh, &b->mesh) ? VR_FORMS_BLEND
                                                                                            : VR_FORMS_DIFFER;
    if (a->family == VR_LETTER_OUTLINE || b->family == VR_LETTER_OUTLINE)
        return vr_splines_have_same_commands(&a->spline, &b->spline) ? VR_FORMS_BLEND : VR_FORMS_DIFFER;
    return vr_outlines_can_morph(&a->spline, &b->spline) ? VR_FORMS_BLEND : VR_FORMS_TOO_LARGE;
}

static void free_morph(kept_morph *kept)
{
    if (kept)
        vr_outline_morph_free(&kept->morph);
    free(kept);
}

static kept_morph *make_morph(vr_form *const ends[2])
{
    kept_morph *kept = calloc(1, sizeof *kept);
    if (!kept)
        return NULL;
    bool are_boxes = ends[0]->family == VR_BOX_OUTLINE && ends[1]->family == VR_BOX_OUTLINE &&
                     ends[0]->spline.cubics.count == ends[1]->spline.cubics.count;
    const vr_morphed_outline outlines[] = {{&ends[0]->spline, ends[0]->is_even_odd, ends[0]->keeps_start},
                                           {&ends[1]->spline, ends[1]->is_even_odd, ends[1]->keeps_start}};
    kept->has_same_commands = vr_splines_have_same_commands(&ends[0]->spline, &ends[1]->spline);
    for (size_t side = 0; are_boxes && side < 2; side++)
        vr_spline_add_spline(&kept->morph.ends[side], &ends[side]->spline, NULL);
    if (are_boxes ? !kept->morph.ends[0].failed && !kept->morph.ends[1].failed
                  : vr_outline_morph_make(&kept->morph, outlines))
        return kept;
    free_morph(kept);
    return NULL;
}

static const kept_morph *find_morph(vr_form_blender *blender, vr_form *const ends[2])
{
    uint64_t key = vr_hash_number(vr_hash_number(ends[0]->spline_hash + ends[0]->keeps_start,
                                                 ends[1]->spline_hash + ends[1]->keeps_start),
                                  4 * ends[0]->family + ends[1]->family);
    vr_map_slot *slot = vr_map_add(&blender->morphs, key | 1);
    if (slot && !slot->pointer)
        slot->pointer = make_morph(ends);
    kept_morph *kept = slot ? slot->pointer : NULL;
    if (kept)
        kept->round = blender->round;
    return kept;
}

void vr_form_blender_sweep(vr_form_blender *blender)
{
    vr_map *morphs = &blender->morphs;
    for (size_t i = 0; i < morphs->capacity;) {
        kept_morph *kept = morphs->slots[i].pointer;
        if (!morphs->slots[i].key || (kept && kept->round == blender->round)) {
            i++;
            continue;
        }
        free_morph(kept);
        vr_map_remove(morphs, morphs->slots[i].key);
    }
    blender->round++;
}

void vr_form_blender_free(vr_form_blender *blender)
{
    blender->round++;
    vr_form_blender_sweep(blender);
    vr_map_free(&blender->morphs);
}

/* A solid line is the other's dashes with no gaps. */
static float dash_length(const vr_stroke *own, const vr_stroke *other, uint32_t i)
{
    if (own->dash_count > 0)
        return own->dashes[i % own->dash_count];
    return i % 2 ? 0 : other->dashes[i % other->dash_count] + other->dashes[(i + 1) % other->dash_count];
}

vr_stroke vr_blend_strokes(const vr_stroke *a, const vr_stroke *b, float f)
{
    vr_stroke stroke = f < 0.5f ? *a : *b;
    stroke.width = vr_lerp(a->width, b->width, f);
    stroke.drawn = vr_lerp(a->drawn, b->drawn, f);
    stroke.dash_offset = vr_lerp(a->dash_offset, b->dash_offset, f);
    size_t most = vr_max_size(a->dash_count, b->dash_count);
    stroke.dash_count = (uint32_t)vr_min_size(most * (1 + most % 2), VR_MOST_DASHES);
    for (uint32_t i = 0; i < stroke.dash_count; i++)
        stroke.dashes[i] = vr_lerp(dash_length(a, b, i), dash_length(b, a, i), f);
    return stroke;
}

static vr_form *blend_splines(vr_form_blender *blender, vr_form *const ends[2], float f)
{
    vr_form *form = vr_form_like(ends[f >= 0.5f]);
    if (!form)
        return NULL;
    form->keeps_start = ends[0]->keeps_start || ends[1]->keeps_start;
    form->is_translucent = ends[0]->is_translucent || ends[1]->is_translucent;
    form->family = ends[0]->family == ends[1]->family ? form->family : VR_ANY_OUTLINE;
    form->texture_rate = vr_lerp(ends[0]->texture_rate, ends[1]->texture_rate, f);
    form->stroke = vr_blend_strokes(&ends[0]->stroke, &ends[1]->stroke, f);
    form->mesh.solid = ends[0]->mesh.solid && ends[1]->mesh.solid;
    if (ends[0]->spline_hash == ends[1]->spline_hash) {
        vr_spline_add_spline(&form->spline, &ends[0]->spline, NULL);
        return vr_form_finish(form);
    }
    const kept_morph *kept = find_morph(blender, ends);
    form->spline.failed = !kept;
    if (kept) {
        vr_outline_morph_at(&kept->morph, f, &form->spline);
        /* Contours that pass over each other on the way must not cancel. */
        form->is_even_odd &= kept->has_same_commands || form->keeps_start || form->spline.contours.count == 1;
    }
    return vr_form_finish(form);
}

static vr_form *blend_meshes(vr_form *const ends[2], float f)
{
    vr_form *form = vr_form_of_mesh(&ends[0]->mesh);
    if (!form)
        return NULL;
    vr_mesh *mesh = &form->mesh;
    for (vr_attribute_kind kind = 0; kind < VR_ATTRIBUTE_COUNT; kind++) {
        float *numbers = mesh->attributes[kind].items;
        for (size_t i = 0; i < mesh->attributes[kind].count * vr_attribute_widths[kind]; i++)
            numbers[i] = vr_lerp(numbers[i], ends[1]->mesh.attributes[kind].items[i], f);
    }
    for (size_t i = 0; i < mesh->normals.count; i++)
        mesh->normals.items[i] = vr_unit(mesh->normals.items[i]);
    mesh->solid &= ends[1]->mesh.solid;
    vr_mesh_measure(mesh);
    form->box = mesh->box;
    return form;
}

static vr_form *blend_images(vr_form *const ends[2], float f)
{
    vr_form *form = vr_form_of_image(ends[0]->image, false,
                                     (vr_box){vr_lerp3(ends[0]->box.min, ends[1]->box.min, f),
                                              vr_lerp3(ends[0]->box.max, ends[1]->box.max, f)});
    if (form) {
        form->spline_hash = ends[0]->spline_hash;
        form->lender = vr_form_retain(ends[0]->lender ? ends[0]->lender : ends[0]);
    }
    return form;
}

/* Their parts' frames are blended too, which this undoes, so that the pie stays round. */
static vr_form *blend_sectors(vr_form *const ends[2], float f)
{
    const vr_plane_map *a = &ends[0]->to_circle, *b = &ends[1]->to_circle;
    return vr_form_of_sector(
        vr_lerp2(ends[0]->angles, ends[1]->angles, f),
        &(vr_plane_map){vr_lerp2(a->x, b->x, f), vr_lerp2(a->y, b->y, f), vr_lerp2(a->origin, b->origin, f)});
}

vr_form *vr_blend_forms(vr_form_blender *blender, vr_fonts *fonts, vr_form *const ends[2], float f)
{
    if (f == 0 || f == 1)
        return vr_form_retain(ends[f == 1]);
    if (ends[0]->kind == VR_FORM_GLYPHS)
        return vr_counter_blend(fonts, ends[0]->counter, ends[1]->counter, f);
    if (ends[0]->kind == VR_FORM_IMAGE)
        return blend_images(ends, f);
    if (ends[0]->family == VR_SECTOR_OUTLINE && ends[1]->family == VR_SECTOR_OUTLINE)
        return blend_sectors(ends, f);
    return ends[0]->kind == VR_FORM_MESH ? blend_meshes(ends, f) : blend_splines(blender, ends, f);
}

vr_vec4 vr_blend_paints(vr_vec4 a, vr_vec4 b, float f)
{
    float alpha = vr_lerp(a.w, b.w, f), share = alpha > 0 ? b.w * f / alpha : f;
    return (vr_vec4){vr_lerp(a.x, b.x, share), vr_lerp(a.y, b.y, share), vr_lerp(a.z, b.z, share), alpha};
}

vr_mark vr_mark_drawn_on(const vr_mark *mark, float progress)
{
    /* The share of its turn in which an outline is drawn, before it is filled. */
    const float stroking = 0.6f;
    vr_mark drawn = *mark;
    vr_form *form = mark->form;
    float own = progress >= mark->turn.y
                    ? 1
                    : vr_clamp((progress - mark->turn.x) / (mark->turn.y - mark->turn.x), 0, 1);
    bool is_filled = mark->pen.x >= 0;
    float filling =
        is_filled && form->kind != VR_FORM_IMAGE ? vr_clamp((own - stroking) / (1 - stroking), 0, 1) : own;
    const vr_glyph_run *run = form->kind == VR_FORM_GLYPHS ? form->mesh.outline->glyph_run : NULL;
    if (own < 1 && run) {
        drawn.form =
            vr_form_of_glyphs(vr_glyph_run_part(run, 0, (size_t)roundf(own * (float)run->glyphs.count)));
    } else if (own < 1 && form->kind == VR_FORM_STROKE) {
        drawn.form = vr_form_like(form);
        if (drawn.form) {
            drawn.form->stroke.drawn *= is_filled ? vr_min(1, own / stroking) : own;
            vr_spline_add_spline(&drawn.form->spline, &form->spline, NULL);
        }
        drawn.form = vr_form_finish(drawn.form);
        if (mark->color.w == 0 && is_filled)
            drawn.color = (vr_vec4){mark->pen.x, mark->pen.y, mark->pen.z, 1 - filling};
    } else {
        drawn.color.w *= filling;
        vr_form_retain(form);
    }
    return drawn;
}
