/* Bakes the forms of figures as IndexedFaceSets. One that changes gets a CoordinateInterpolator for as long
 * as one set of triangles serves it, and then another set. */
#include "nodes/vob/bake/clip.h"

#include <string.h>

/* Of an outline's size. */
#define STILL_TOLERANCE (1 / 1000.f)

static vr_node *make_face_set(vr_baker *baker, const vr_mesh *mesh, vr_node **coordinate)
{
    vr_node *geometry = vr_bake_make(baker, "IndexedFaceSet");
    *coordinate = vr_bake_make(baker, "Coordinate");
    vr_bake_fill_field(baker, *coordinate, "point", mesh->positions.items, mesh->positions.count);
    vr_bake_parse(baker, geometry, "solid", "FALSE");
    vr_bake_set(geometry, "coord", coordinate);
    vr_MFInt32 *indices = vr_node_value_named(geometry, "coordIndex");
    if (indices && vr_bake_check(baker, vr_list_renew(VR_MFInt32, indices, mesh->indices.count / 3 * 4)))
        for (size_t i = 0; i < indices->count; i++)
            indices->items[i] = i % 4 == 3 ? -1 : (int32_t)mesh->indices.items[i - i / 4];
    return geometry;
}

/* A spline's form is copied, so that its curves can be cut otherwise than for drawing: with `is_moving` into
 * even steps, so that its points keep their numbers from sample to sample. The caller releases `*holder`.
 * NULL if it has no triangles, or after an error. */
static const vr_mesh *triangles_of(vr_baker *baker, vr_form *form, bool is_moving, vr_form **holder)
{
    bool is_spline = form->kind == VR_FORM_FILL || form->kind == VR_FORM_STROKE;
    *holder = is_spline ? vr_form_keeping_start(form) : vr_form_retain(form);
    vr_mesh *mesh = *holder ? vr_form_mesh(*holder) : NULL;
    bool ok = mesh != NULL;
    if (ok && is_spline) {
        vr_outline *outline = mesh->outline;
        bool is_even = is_moving && form->kind == VR_FORM_FILL;
        outline->tolerance = is_even ? -1 : STILL_TOLERANCE * vr_length2(vr_box_size2(form->box));
        outline->path.count = is_even ? 0 : outline->path.count;
        ok = !is_even || vr_spline_to_path(&form->spline, true, &outline->path);
    }
    const vr_mesh *triangles = ok ? vr_mesh_triangulated(mesh) : NULL;
    return vr_bake_check(baker, triangles != NULL) && triangles->indices.count > 0 ? triangles : NULL;
}

static void add_span(vr_baker *baker, vr_shape_track *shape_track, vr_node *geometry, vr_time_range stretch)
{
    size_t index = 0;
    while (index < shape_track->spans.count && shape_track->spans.items[index].geometry != geometry)
        index++;
    if (geometry && (index < shape_track->spans.count ||
                     vr_bake_check(baker, VR_PUSH(shape_track->spans, (vr_mesh_span){.geometry = geometry}))))
        vr_visibility_add(baker, &shape_track->spans.items[index].visibility, stretch);
}

static vr_node *still_geometry(vr_bake_clip *clip, vr_form *form)
{
    vr_baker *baker = clip->timeline.baker;
    vr_map_slot *slot = vr_map_add(&clip->geometries, form->hash | 1);
    if (!vr_bake_check(baker, slot != NULL) || slot->pointer)
        return slot ? slot->pointer : NULL;
    vr_form *holder;
    vr_node *coordinate;
    const vr_mesh *mesh = triangles_of(baker, form, false, &holder);
    slot->pointer = mesh ? make_face_set(baker, mesh, &coordinate) : NULL;
    vr_form_release(holder);
    return slot->pointer;
}

static float doubled_area(const vr_mesh *mesh, const vr_vec3 *points, size_t first)
{
    const uint32_t *corners = mesh->indices.items + first;
    return vr_cross(vr_sub(points[corners[1]], points[corners[0]]),
                    vr_sub(points[corners[2]], points[corners[0]]))
        .z;
}

/* Whether the one mesh's triangles also cover the other's outline: hardly any may turn over. */
static bool serves_for(const vr_mesh *mesh, const vr_mesh *other)
{
    if (!other || other->positions.count != mesh->positions.count)
        return false;
    float whole = 0, turned = 0, own = 0;
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        float area = doubled_area(mesh, other->positions.items, i);
        whole += fabsf(area);
        turned += area * doubled_area(mesh, mesh->positions.items, i) < 0 ? fabsf(area) : 0;
    }
    for (size_t i = 0; i < other->indices.count; i += 3)
        own += fabsf(doubled_area(other, other->positions.items, i));
    return turned <= 0.002f * whole && fabsf(own - whole) <= 0.004f * own;
}

static void add_points(vr_baker *baker, vr_keyframes *points, float key, const vr_mesh *mesh)
{
    size_t first = points->numbers.count;
    if (vr_bake_check(baker, VR_PUSH(points->keys, key) &&
                                 VR_RESIZE(points->numbers, first + 3 * mesh->positions.count)))
        memcpy(points->numbers.items + first, mesh->positions.items,
               vr_attribute_bytes(mesh, VR_ATTRIBUTE_POSITION));
}

/* Returns how many samples the span has taken, which is 0 if its triangles do not serve the next. */
static size_t add_moving_span(vr_bake_clip *clip, vr_shape_track *shape_track, const vr_form_sample *samples,
                              size_t count)
{
    vr_baker *baker = clip->timeline.baker;
    vr_form *holder;
    const vr_mesh *mesh = triangles_of(baker, samples->form, true, &holder);
    vr_keyframes points = {0};
    size_t taken = 0;
    if (mesh)
        add_points(baker, &points, samples->stretch.on, mesh);
    for (bool serves = mesh; serves && taken + 1 < count; taken += serves) {
        vr_form *next_holder;
        const vr_mesh *next = triangles_of(baker, samples[taken + 1].form, true, &next_holder);
        serves = serves_for(mesh, next);
        if (serves)
            add_points(baker, &points, samples[taken + 1].stretch.on, next);
        vr_form_release(next_holder);
    }
    if (taken > 0 && !baker->failed) {
        vr_node *coordinate;
        add_span(baker, shape_track, make_face_set(baker, mesh, &coordinate),
                 (vr_time_range){samples->stretch.on, samples[taken].stretch.on});
        vr_timeline_morph(&clip->timeline, &points, coordinate);
    }
    vr_keyframes_free(&points);
    vr_form_release(holder);
    return taken;
}

void vr_bake_clip_fit_forms(vr_bake_clip *clip, vr_shape_track *shape_track, const vr_form_sample *samples,
                            size_t count)
{
    for (size_t i = 0; i < count && !clip->timeline.baker->failed;) {
        vr_form *form = samples[i].form;
        bool moves = i + 1 < count && samples[i + 1].form->hash != form->hash &&
                     form->kind != VR_FORM_GLYPHS && isfinite(samples[i].stretch.on);
        size_t taken = moves ? add_moving_span(clip, shape_track, samples + i, count - i) : 0;
        if (taken == 0)
            add_span(clip->timeline.baker, shape_track, still_geometry(clip, form), samples[i].stretch);
        i += vr_max_size(taken, 1);
    }
}
