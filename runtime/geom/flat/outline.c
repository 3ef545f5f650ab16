#include "geom/flat/outline.h"

#include "geom/flat/ears.h"
#include "geom/tessellate.h"

/* The triangles of an outline at one level of detail. Each level halves the tolerance. */
typedef struct vr_refinement {
    vr_mesh mesh;
    unsigned level;
    struct vr_refinement *next;
} vr_refinement;

vr_outline *vr_outline_begin(vr_mesh_job *job, vr_primitive primitive)
{
    vr_mesh *mesh = job->mesh;
    vr_mesh_reset(mesh);
    mesh->primitive = primitive;
    mesh->outline = calloc(1, sizeof *mesh->outline);
    if (!mesh->outline)
        vr_out_of_memory(job->log);
    return mesh->outline;
}

static bool flatten_outline(const vr_mesh *mesh, vr_contours *contours)
{
    bool is_line = mesh->primitive == VR_LINES || mesh->outline->stroke.width > 0;
    return vr_path_flatten(&mesh->outline->path, is_line ? VR_PATH_STROKE : VR_PATH_FILL,
                           mesh->outline->tolerance, contours);
}

static void add_finite_point(vr_box *box, vr_vec3 point)
{
    if (isfinite(point.x) && isfinite(point.y))
        *box = vr_box_add(*box, point);
}

static bool measure_path(vr_mesh *mesh)
{
    vr_contours contours = {0};
    bool ok = flatten_outline(mesh, &contours);
    for (size_t i = 0; i < contours.points.count; i++)
        add_finite_point(&mesh->box, (vr_vec3){contours.points.items[i].x, contours.points.items[i].y, 0});
    mesh->outline->point_count = contours.points.count;
    mesh->outline->index_count = contours.points.count * (mesh->primitive == VR_LINES ? 2 : 3);
    vr_contours_free(&contours);
    return ok;
}

void vr_outline_measure_glyphs(vr_mesh *mesh)
{
    vr_outline *outline = mesh->outline;
    vr_box box = VR_EMPTY_BOX;
    for (size_t i = 0; i < outline->glyph_run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &outline->glyph_run->glyphs.items[i];
        for (size_t k = 0; k < placed->glyph->point_count; k++)
            add_finite_point(&box, vr_placed_glyph_point(placed, placed->glyph->points[k]));
        outline->point_count += placed->glyph->point_count;
        outline->index_count += placed->glyph->index_count;
    }
    mesh->box = box;
}

bool vr_outline_end(vr_mesh_job *job)
{
    vr_mesh *mesh = job->mesh;
    if (mesh->outline->glyph_run)
        vr_outline_measure_glyphs(mesh);
    else if (!measure_path(mesh))
        return vr_out_of_memory(job->log);
    return vr_job_allows(job, mesh->outline->point_count);
}

static void free_triangulated(vr_outline *outline)
{
    if (outline->triangulated)
        vr_mesh_free(outline->triangulated);
    free(outline->triangulated);
    outline->triangulated = NULL;
}

void vr_outline_free(vr_outline *outline)
{
    if (!outline)
        return;
    VR_FREE(outline->path);
    vr_glyph_run_free(outline->glyph_run);
    VR_FREE(outline->widths);
    free_triangulated(outline);
    while (outline->refinements) {
        vr_refinement *first = outline->refinements;
        outline->refinements = first->next;
        vr_mesh_free(&first->mesh);
        free(first);
    }
    free(outline);
}

uint64_t vr_outline_triangulated_bytes(const vr_outline *outline)
{
    size_t point_size = sizeof(vr_vec3) + (outline->texture_rate > 0 ? sizeof(vr_vec2) : 0);
    return outline->point_count * point_size + outline->index_count * sizeof(uint32_t);
}

static bool add_strokes(vr_mesh *to, const vr_contours *contours)
{
    if (!VR_RESERVE(to->indices, 2 * contours->points.count))
        return false;
    for (uint32_t contour = 0, at = 0; contour < contours->ends.count; contour++)
        for (at++; at < contours->ends.items[contour]; at++)
            vr_mesh_add_line(to, at - 1, at);
    return true;
}

static bool is_convex_and_anticlockwise(const vr_contours *contours)
{
    const vr_vec2 *points = contours->points.items;
    size_t count = contours->points.count;
    double area = 0;
    for (size_t i = 0, last = count - 1; i < count; last = i++)
        area += (double)points[last].x * points[i].y - (double)points[last].y * points[i].x;
    return contours->ends.count == 1 && area > 0 && vr_polygon_is_convex(points, count);
}

/* An outline too tangled to tessellate is left empty. */
static bool add_fill(vr_mesh *to, vr_tessellator *tessellator, bool may_overlap)
{
    size_t count = tessellator->contours.points.count;
    if (is_convex_and_anticlockwise(&tessellator->contours)) {
        if (!VR_RESERVE(to->indices, 3 * count))
            return false;
        for (uint32_t i = 2; i < count; i++)
            vr_mesh_add_triangle(to, 0, i - 1, i);
        return true;
    }
    if (may_overlap && tessellator->contours.ends.count == 1 && count <= VR_MOST_EAR_POINTS) {
        if (!VR_RESERVE(to->indices, 3 * count))
            return false;
        to->indices.count = vr_clip_ears(tessellator->contours.points.items, count, to->indices.items);
        if (to->indices.count > 0)
            return true;
    }
    if (vr_tessellate(tessellator) == VR_TESSELLATION_OUT_OF_MEMORY ||
        !VR_RESIZE(to->indices, tessellator->triangles.count))
        return false;
    for (size_t i = 0; i < to->indices.count; i++)
        to->indices.items[i] = tessellator->triangles.items[i];
    return true;
}

static bool take_points(vr_mesh *to, const vr_contours *contours)
{
    if (!VR_RESIZE(to->positions, contours->points.count))
        return false;
    for (size_t i = 0; i < to->positions.count; i++)
        to->positions.items[i] = vr_in_plane(contours->points.items[i]);
    return true;
}

/* A border too tangled to tessellate keeps the triangles that overlap. */
static bool add_wide_strokes(const vr_outline *outline, const vr_contours *lines, vr_mesh *to)
{
    vr_tessellator tessellator = {0};
    bool ok = vr_stroke_lines(lines, &outline->stroke,
                              outline->widths.count == lines->ends.count ? outline->widths.items : NULL,
                              outline->tolerance, to, outline->is_translucent ? &tessellator.contours : NULL);
    if (ok && outline->is_translucent && vr_tessellate(&tessellator) == VR_TESSELLATED) {
        ok = take_points(to, &tessellator.contours) && VR_RESIZE(to->indices, tessellator.triangles.count);
        for (size_t i = 0; ok && i < to->indices.count; i++)
            to->indices.items[i] = tessellator.triangles.items[i];
    }
    vr_tessellator_free(&tessellator);
    return ok;
}

static bool triangulate_path(const vr_mesh *mesh, vr_mesh *to)
{
    const vr_outline *outline = mesh->outline;
    vr_tessellator tessellator = {.is_even_odd = outline->is_even_odd};
    const vr_contours *contours = &tessellator.contours;
    bool may_overlap = outline->adapts && !outline->is_even_odd && !outline->is_translucent;
    bool ok = flatten_outline(mesh, &tessellator.contours);
    if (ok && outline->stroke.width > 0)
        ok = add_wide_strokes(outline, contours, to);
    else if (ok)
        ok = (mesh->primitive == VR_LINES ? add_strokes(to, contours)
                                          : add_fill(to, &tessellator, may_overlap)) &&
             take_points(to, contours);
    vr_tessellator_free(&tessellator);
    return ok;
}

/* Glyphs that are drawn very large show the corners of the triangles that all texts share. */
static bool triangulate_glyph_curves(const vr_mesh *mesh, vr_mesh *to)
{
    vr_spline curves = {0};
    vr_outline outline = {.tolerance = mesh->outline->tolerance};
    vr_glyph_run_add_curves(mesh->outline->glyph_run, &curves);
    bool ok = !curves.failed && vr_spline_to_path(&curves, false, &outline.path) &&
              triangulate_path(&(vr_mesh){.outline = &outline}, to);
    vr_spline_free(&curves);
    VR_FREE(outline.path);
    return ok;
}

static bool add_texcoords(const vr_outline *outline, vr_mesh *to)
{
    if (outline->texture_rate > 0 && !VR_RESIZE(to->texcoords, to->positions.count))
        return false;
    for (size_t i = 0; i < to->texcoords.count; i++) {
        vr_vec3 at = to->positions.items[i];
        to->texcoords.items[i] = (vr_vec2){(at.x - outline->texture_origin.x) * outline->texture_rate,
                                           (at.y - outline->texture_origin.y) * outline->texture_rate};
    }
    return true;
}

/* A refinement's level, from 1, goes into bits that no id reaches. */
static void copy_identity(const vr_mesh *mesh, unsigned level, vr_mesh *made)
{
    made->id = mesh->id | (uint64_t)level << 56;
    made->revision = mesh->revision;
    made->topology_revision = mesh->topology_revision;
}

void vr_mesh_identify(vr_mesh *mesh, uint64_t id, uint32_t revision)
{
    mesh->id = id;
    mesh->revision = mesh->topology_revision = revision;
    if (!mesh->outline)
        return;
    if (mesh->outline->triangulated)
        copy_identity(mesh, 0, mesh->outline->triangulated);
    for (vr_refinement *each = mesh->outline->refinements; each; each = each->next)
        copy_identity(mesh, each->level, &each->mesh);
}

static bool triangulate_outline(const vr_mesh *mesh, unsigned level, vr_mesh *made)
{
    const vr_outline *outline = mesh->outline;
    vr_mesh_reset(made);
    made->primitive = mesh->primitive;
    made->box = mesh->box;
    made->solid = mesh->solid;
    copy_identity(mesh, level, made);
    return (!outline->glyph_run ? triangulate_path(mesh, made)
            : level > 0         ? triangulate_glyph_curves(mesh, made)
                                : vr_glyph_run_add_triangles(outline->glyph_run, made)) &&
           add_texcoords(outline, made);
}

const vr_mesh *vr_mesh_triangulated(const vr_mesh *mesh)
{
    vr_outline *outline = mesh->outline;
    if (!outline || outline->triangulated)
        return outline ? outline->triangulated : mesh;
    outline->triangulated = calloc(1, sizeof *outline->triangulated);
    if (outline->triangulated && !triangulate_outline(mesh, 0, outline->triangulated))
        free_triangulated(outline);
    return outline->triangulated;
}

static const vr_mesh *add_refinement(const vr_mesh *mesh, unsigned level, float tolerance)
{
    vr_refinement *added = calloc(1, sizeof *added);
    if (!added)
        return NULL;
    vr_outline outline = *mesh->outline;
    vr_mesh finer = *mesh;
    outline.tolerance = tolerance;
    finer.outline = &outline;
    if (!triangulate_outline(&finer, level, &added->mesh)) {
        vr_mesh_free(&added->mesh);
        free(added);
        return NULL;
    }
    added->level = level;
    added->next = mesh->outline->refinements;
    mesh->outline->refinements = added;
    return &added->mesh;
}

const vr_mesh *vr_mesh_refined(const vr_mesh *mesh, float pixels)
{
    enum { FINEST_LEVEL = 11 };
    const float most_stray = 0.14f, most_stray_of_glyphs = 0.2f; /* in pixels */
    const vr_outline *outline = mesh->outline;
    if (!outline || !outline->adapts ||
        (outline->glyph_run && outline->tolerance * pixels <= most_stray_of_glyphs))
        return vr_mesh_triangulated(mesh);
    float tolerance = vr_length2(vr_box_size2(mesh->box)) / 200;
    unsigned level = 1;
    for (; level < FINEST_LEVEL && tolerance * pixels > most_stray; level++)
        tolerance /= 2;
    for (const vr_refinement *each = outline->refinements; each; each = each->next)
        if (each->level == level)
            return &each->mesh;
    return add_refinement(mesh, level, tolerance);
}
