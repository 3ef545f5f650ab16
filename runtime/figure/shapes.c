/* Figures that are one outline, and the forms of standard geometry. */
#include "figure/figure.h"

#include "geom/flat/path_data.h"

#include <string.h>

/* The contour that is widest. */
static bool find_border(const vr_spline *spline, vr_contours *border)
{
    vr_spline widest = {0};
    float most = 0;
    for (size_t i = 0; i < spline->contours.count; i++) {
        vr_subpath contour = spline->contours.items[i];
        float size =
            vr_length2(vr_box_size2(vr_cubics_bounds(spline->cubics.items + contour.first, contour.count)));
        if (size > most) {
            most = size;
            widest = (vr_spline){.cubics = spline->cubics, .contours = {spline->contours.items + i, 1, 1}};
        }
    }
    vr_path path = {0};
    bool ok =
        vr_spline_to_path(&widest, false, &path) && vr_path_flatten(&path, VR_PATH_FILL, most / 2000, border);
    VR_FREE(path);
    return ok;
}

/* Gives the spline up. */
static void make_outline(const vr_figure_job *job, vr_spline *spline, vr_outline_family family)
{
    vr_figure *figure = job->figure;
    vr_paint paint = job->paint;
    paint.family = family;
    figure->box = vr_figure_add_outline(job, VR_NONE, spline, &paint);
    figure->failed |=
        !figure->has_plain_size && !vr_box_is_empty(figure->box) && !find_border(spline, &figure->border);
    vr_spline_free(spline);
}

void vr_make_path(const vr_figure_job *job, const char *data)
{
    vr_spline spline = {0};
    vr_path_data_result result = vr_parse_path_data(data, &spline);
    const char *rest = data + result.at;
    if (result.expected)
        vr_figure_warn(job, "d needs %s at character %zu (%s%.*s%s), so the rest is not drawn",
                       result.expected, result.at + 1, *rest ? "\"" : "its end",
                       (int)vr_min_size(strcspn(rest, "\r\n"), 12), rest, *rest ? "\"" : "");
    make_outline(job, &spline, VR_ANY_OUTLINE);
}

void vr_make_circle(const vr_figure_job *job, float radius)
{
    vr_spline spline = {0};
    vr_plane_map circle = vr_plane_map_of(radius, (vr_vec2){0, 0});
    vr_spline_move(&spline, circle.x);
    vr_spline_arc(&spline, &circle, 0, 2 * VR_PI_F);
    vr_spline_close(&spline);
    make_outline(job, &spline, VR_ANY_OUTLINE);
}

void vr_make_box(const vr_figure_job *job, vr_box box, float corner_radius)
{
    vr_spline spline = {0};
    vr_spline_add_box(&spline, box, corner_radius);
    job->figure->has_plain_size = !(corner_radius > 0) && vr_length2(vr_box_center2(box)) == 0;
    make_outline(job, &spline, VR_BOX_OUTLINE);
}

static bool is_blank_glyph(const vr_placed_glyph *placed)
{
    return placed->glyph->path.count == 0;
}

static void add_word(const vr_figure_job *job, const vr_glyph_run *run, size_t first, size_t end)
{
    const vr_placed_glyph *lead = &run->glyphs.items[first];
    vr_vec3 origin = vr_placed_glyph_point(lead, (vr_vec2){0, 0});
    float scale = fabsf(lead->scale.y);
    vr_glyph_run *word = scale > 0 ? vr_glyph_run_part(run, first, end - first) : NULL;
    vr_buffer key = {0};
    for (size_t i = 0; word && i < word->glyphs.count; i++) {
        vr_placed_glyph *placed = &word->glyphs.items[i];
        placed->origin = vr_scale2(vr_sub2(placed->origin, (vr_vec2){origin.x, origin.y}), 1 / scale);
        placed->scale = vr_scale2(placed->scale, 1 / scale);
        if (*placed->letters)
            vr_buffer_add(&key, placed->letters);
        else
            vr_buffer_format(&key, "<%u>", placed->glyph->number);
    }
    if (word)
        word->coarse_error /= scale;
    vr_part part = {.kind = VR_PART_BY_DIFF,
                    .parent = VR_NONE,
                    .scope = VR_NONE,
                    .origin = {origin.x, origin.y},
                    .scale = scale,
                    .box = VR_EMPTY_BOX};
    if (scale > 0)
        vr_figure_add_mark(
            job, vr_figure_add_part(job->figure, part, vr_buffer_chars(&key), key.length),
            (vr_mark){
                .form = vr_form_of_glyphs(word), .color = {1, 1, 1, 1}, .pen = VR_NO_PEN, .turn = {0, 1}});
    job->figure->failed |= key.failed;
    vr_buffer_free(&key);
}

void vr_make_words(const vr_figure_job *job, const vr_glyph_run *run)
{
    const vr_placed_glyph *glyphs = run->glyphs.items;
    for (size_t first = 0, end; first < run->glyphs.count; first = end) {
        end = first + 1;
        if (is_blank_glyph(&glyphs[first]))
            continue;
        while (end < run->glyphs.count && !is_blank_glyph(&glyphs[end]) &&
               vr_same2(glyphs[end].origin, glyphs[first].origin))
            end++;
        add_word(job, run, first, end);
    }
}

static vr_vec2 corner_of(const vr_mesh *mesh, size_t index)
{
    vr_vec3 at = mesh->positions.items[mesh->indices.items[index]];
    return (vr_vec2){at.x, at.y};
}

/* The two triangles of a Rectangle2D share their corners, and those of a TriangleSet2D do not. */
static void trace_flat_mesh(const vr_mesh *mesh, vr_form *form)
{
    vr_spline *spline = &form->spline;
    if (mesh->primitive == VR_TRIANGLES && mesh->positions.count == 4) {
        form->family = VR_BOX_OUTLINE;
        vr_spline_add_box(spline, mesh->box, 0);
        return;
    }
    size_t corners = mesh->primitive == VR_LINES ? mesh->indices.count : 3;
    for (size_t first = 0; corners > 0 && first + corners <= mesh->indices.count; first += corners) {
        vr_spline_move(spline, corner_of(mesh, first));
        for (size_t i = 1; i < corners; i += mesh->primitive == VR_LINES ? 2 : 1)
            vr_spline_line(spline, corner_of(mesh, first + i));
        if (mesh->primitive == VR_TRIANGLES || vr_same2(spline->pen, corner_of(mesh, first)))
            vr_spline_close(spline);
    }
}

vr_form *vr_form_of_geometry(const vr_mesh *mesh, bool is_flat)
{
    if (!mesh->outline && (!is_flat || mesh->primitive == VR_POINTS))
        return vr_form_of_mesh(mesh);
    vr_form *form = vr_form_create(mesh->primitive == VR_LINES ? VR_FORM_LINES : VR_FORM_FILL);
    if (!form)
        return NULL;
    vr_plane_map same = vr_plane_map_of(1, (vr_vec2){0, 0});
    if (mesh->outline)
        vr_spline_add_path(&form->spline, &mesh->outline->path, &same);
    else
        trace_flat_mesh(mesh, form);
    vr_vec2 size = vr_box_size2(mesh->box);
    form->texture_rate = mesh->outline               ? mesh->outline->texture_rate
                         : mesh->texcoords.count > 0 ? 1 / vr_max(vr_max(size.x, size.y), 1e-9f)
                                                     : 0;
    form->mesh.solid = mesh->solid;
    return vr_form_finish(form);
}
