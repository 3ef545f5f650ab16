#include "figure/form.h"

#include "base/map.h"
#include "figure/number.h"

#include <string.h>

vr_form *vr_form_create(vr_form_kind kind)
{
    vr_form *form = calloc(1, sizeof *form);
    if (form) {
        form->refs = 1;
        form->kind = kind;
    }
    return form;
}

void vr_form_release(vr_form *form)
{
    if (!form || --form->refs > 0)
        return;
    vr_spline_free(&form->spline);
    vr_mesh_free(&form->mesh);
    if (form->owns_image) {
        free(form->image->rgba);
        free(form->image);
    }
    vr_form_release(form->lender);
    vr_counter_free(form->counter);
    free(form);
}

static uint64_t hash_spline(const vr_spline *spline)
{
    uint64_t hash = vr_hash_number(0, spline->cubics.count);
    for (size_t i = 0; i < spline->contours.count; i++)
        hash = vr_hash_bytes(hash + 2 * (uint64_t)spline->contours.items[i].count +
                                 spline->contours.items[i].is_closed,
                             &spline->contours.items[i].thinning, sizeof(float));
    return spline->cubics.count > 0
               ? vr_hash_bytes(hash, spline->cubics.items, spline->cubics.count * sizeof(vr_cubic))
               : hash;
}

vr_form *vr_form_finish(vr_form *form)
{
    if (!form || form->spline.failed) {
        vr_form_release(form);
        return NULL;
    }
    form->box = vr_spline_bounds(&form->spline);
    if (!isfinite(vr_length2(vr_box_size2(form->box)) + vr_length2(vr_box_center2(form->box)) +
                  form->stroke.width * form->stroke.width)) {
        vr_spline_free(&form->spline);
        form->box = VR_EMPTY_BOX;
    }
    form->spline_hash = vr_hash_number(hash_spline(&form->spline), form->is_even_odd);
    form->hash = vr_hash_bytes(form->spline_hash + 2 * form->kind + form->is_translucent, &form->stroke,
                               sizeof form->stroke);
    if (form->kind == VR_FORM_STROKE)
        form->box = vr_box_padded(form->box, (vr_vec2){form->stroke.width / 2, form->stroke.width / 2});
    return form;
}

vr_form *vr_form_like(const vr_form *form)
{
    vr_form *made = vr_form_create(form->kind);
    if (made) {
        made->family = form->family;
        made->is_even_odd = form->is_even_odd;
        made->is_translucent = form->is_translucent;
        made->keeps_start = form->keeps_start;
        made->texture_rate = form->texture_rate;
        made->stroke = form->stroke;
        made->angles = form->angles;
        made->to_circle = form->to_circle;
    }
    return made;
}

vr_form *vr_form_keeping_start(const vr_form *form)
{
    vr_form *made = vr_form_like(form);
    if (made) {
        made->keeps_start = true;
        vr_spline_add_spline(&made->spline, &form->spline, NULL);
    }
    return vr_form_finish(made);
}

vr_form *vr_form_of_sector(vr_vec2 angles, const vr_plane_map *to_circle)
{
    const float thinnest = 1e-4f;
    vr_form *form = vr_form_create(VR_FORM_FILL);
    if (!form)
        return NULL;
    vr_plane_map circle = vr_plane_map_of(1, (vr_vec2){0, 0});
    vr_spline sector = {0};
    vr_spline_move(&sector, circle.origin);
    vr_spline_line(&sector, (vr_vec2){cosf(angles.x), sinf(angles.x)});
    vr_spline_arc(&sector, &circle, angles.x, vr_clamp(angles.y, 1e-6f, 2 * VR_PI_F));
    vr_spline_close(&sector);
    vr_box box = vr_box_padded(vr_spline_bounds(&sector), (vr_vec2){thinnest, thinnest});
    vr_plane_map map = {{vr_box_size2(box).x / 2, 0}, {0, vr_box_size2(box).y / 2}, vr_box_center2(box)};
    map = form->to_circle = to_circle ? *to_circle : map;
    form->family = VR_SECTOR_OUTLINE;
    form->angles = angles;
    vr_spline_add_spline(&form->spline, &sector,
                         &(vr_plane_map){{1 / map.x.x, 0},
                                         {0, 1 / map.y.y},
                                         {-map.origin.x / map.x.x, -map.origin.y / map.y.y}});
    form->spline.failed |= sector.failed;
    vr_spline_free(&sector);
    return vr_form_finish(form);
}

/* Places are rounded, so that a word is the same wherever it stands. */
static uint64_t hash_glyphs(const vr_glyph_run *run)
{
    uint64_t hash = VR_FORM_GLYPHS;
    for (size_t i = 0; i < run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &run->glyphs.items[i];
        vr_vec3 from = vr_placed_glyph_point(placed, (vr_vec2){0, 0}),
                to = vr_placed_glyph_point(placed, (vr_vec2){1, 1});
        const float places[] = {from.x, from.y, to.x - from.x, to.y - from.y};
        hash = vr_hash_number(hash, vr_key(placed->glyph));
        for (size_t k = 0; k < VR_COUNT_OF(places); k++)
            hash = vr_hash_number(hash, (uint64_t)lroundf(vr_clamp(places[k] * 4096, -1e9f, 1e9f)));
    }
    return hash;
}

vr_form *vr_form_of_glyphs(vr_glyph_run *run)
{
    vr_form *form = run ? vr_form_create(VR_FORM_GLYPHS) : NULL;
    vr_outline *outline = form ? calloc(1, sizeof *outline) : NULL;
    if (!outline) {
        vr_glyph_run_free(run);
        vr_form_release(form);
        return NULL;
    }
    /* The full glyphs stray about a twentieth as far as the coarse ones. */
    *outline = (vr_outline){.glyph_run = run, .adapts = true, .tolerance = run->coarse_error / 20};
    form->mesh.outline = outline;
    vr_outline_measure_glyphs(&form->mesh);
    form->has_mesh = true;
    form->box = form->mesh.box;
    form->hash = hash_glyphs(run);
    return form;
}

static bool make_quad(vr_mesh *mesh, vr_box box)
{
    static const vr_vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    if (!VR_RESIZE(mesh->positions, 4) || !VR_RESIZE(mesh->texcoords, 4) || !VR_RESERVE(mesh->indices, 6))
        return false;
    for (size_t i = 0; i < 4; i++) {
        mesh->positions.items[i] = (vr_vec3){vr_lerp(box.min.x, box.max.x, corners[i].x),
                                             vr_lerp(box.min.y, box.max.y, corners[i].y), 0};
        mesh->texcoords.items[i] = corners[i];
    }
    vr_mesh_add_quad(mesh, 0, 1, 2, 3);
    vr_mesh_measure(mesh);
    return true;
}

vr_form *vr_form_of_image(vr_image *image, bool takes_it_over, vr_box box)
{
    vr_form *form = vr_form_create(VR_FORM_IMAGE);
    if (!form) {
        free(takes_it_over ? image->rgba : NULL);
        free(takes_it_over ? image : NULL);
        return NULL;
    }
    form->image = image;
    form->owns_image = takes_it_over;
    form->box = box;
    form->spline_hash =
        takes_it_over ? vr_hash_bytes(image->width, image->rgba, (size_t)4 * image->width * image->height)
                      : vr_key(image);
    form->hash = vr_hash_bytes(form->spline_hash, &box, sizeof box);
    form->has_mesh = make_quad(&form->mesh, box);
    if (form->has_mesh)
        return form;
    vr_form_release(form);
    return NULL;
}

vr_form *vr_form_of_mesh(const vr_mesh *mesh)
{
    vr_form *form = vr_form_create(VR_FORM_MESH);
    vr_mesh *copy = form ? &form->mesh : NULL;
    bool ok = form && VR_RESIZE(copy->indices, mesh->indices.count);
    for (size_t i = 0; ok && i < mesh->positions.count; i++) {
        vr_vertex vertex = vr_mesh_vertex(mesh, i);
        vertex.position = vr_add(vertex.position, mesh->anchor);
        ok = vr_mesh_push_vertex(copy, &vertex, mesh);
    }
    if (!ok) {
        vr_form_release(form);
        return NULL;
    }
    form->spline_hash = vr_hash_number(mesh->primitive, mesh->positions.count);
    if (mesh->indices.count > 0) {
        memcpy(copy->indices.items, mesh->indices.items, mesh->indices.count * sizeof *mesh->indices.items);
        form->spline_hash = vr_hash_bytes(form->spline_hash, mesh->indices.items,
                                          mesh->indices.count * sizeof *mesh->indices.items);
    }
    copy->primitive = mesh->primitive;
    copy->solid = mesh->solid;
    copy->has_alpha = mesh->has_alpha;
    vr_mesh_measure(copy);
    form->has_mesh = true;
    form->box = copy->box;
    form->hash = vr_key(form);
    return form;
}

/* A stroke thins only in the last quarter of its way to a point. */
static bool find_widths(const vr_spline *spline, vr_outline *outline)
{
    bool has_thin_ones = false;
    for (size_t i = 0; i < spline->contours.count; i++)
        has_thin_ones |= spline->contours.items[i].thinning > 0.75f;
    if (!VR_RESIZE(outline->widths, has_thin_ones ? spline->contours.count : 0))
        return false;
    for (size_t i = 0; i < outline->widths.count; i++)
        outline->widths.items[i] = vr_clamp(4 * (1 - spline->contours.items[i].thinning), 1e-6f, 1);
    return true;
}

vr_mesh *vr_form_mesh(vr_form *form)
{
    vr_mesh *mesh = &form->mesh;
    if (form->has_mesh)
        return mesh;
    vr_outline_free(mesh->outline);
    vr_outline *outline = mesh->outline = calloc(1, sizeof *outline);
    if (!outline)
        return NULL;
    bool is_stroke = form->kind == VR_FORM_STROKE;
    bool is_cut = is_stroke && (form->stroke.drawn < 1 || form->stroke.dash_count > 0);
    vr_spline pieces = {0};
    if (is_cut)
        vr_stroke_pieces(&form->spline, &form->stroke, &pieces);
    const vr_spline *spline = is_cut ? &pieces : &form->spline;
    float reach = is_stroke ? vr_stroke_reach(&form->stroke) - form->stroke.width / 2 : 0;
    mesh->primitive = form->kind == VR_FORM_LINES ? VR_LINES : VR_TRIANGLES;
    mesh->box = spline->cubics.count == 0 || (is_stroke && !(form->stroke.width > 0))
                    ? VR_EMPTY_BOX
                    : vr_box_padded(form->box, (vr_vec2){reach, reach});
    *outline = (vr_outline){.is_even_odd = form->is_even_odd && !is_stroke,
                            .stroke = is_stroke ? form->stroke : (vr_stroke){0},
                            .is_translucent = form->is_translucent,
                            .adapts = true,
                            .tolerance = vr_length2(vr_box_size2(form->box)) / 5000,
                            .texture_rate = form->texture_rate,
                            .texture_origin = {form->box.min.x, form->box.min.y},
                            .point_count = 8 * spline->cubics.count,
                            .index_count = 24 * spline->cubics.count};
    form->has_mesh = !pieces.failed && vr_spline_to_path(spline, false, &outline->path) &&
                     (!is_stroke || find_widths(spline, outline));
    vr_spline_free(&pieces);
    return form->has_mesh ? mesh : NULL;
}

/* A spline is counted with its path and its triangles. */
uint64_t vr_form_bytes(const vr_form *form)
{
    enum { FOR_A_CUBIC = 256 };
    const vr_outline *outline = form->kind == VR_FORM_GLYPHS ? form->mesh.outline : NULL;
    return sizeof *form + sizeof(vr_outline) + FOR_A_CUBIC * form->spline.cubics.count +
           (outline ? vr_outline_triangulated_bytes(outline) : 0) +
           (form->owns_image ? 4 * (uint64_t)form->image->width * form->image->height : 0);
}
