/* Flat geometry in the plane z = 0, kept as curves. A mesh with an outline has a box but no vertices: a
 * vector renderer traces the curves, and whatever needs triangles or lines asks vr_mesh_triangulated. */
#pragma once

#include "geom/flat/glyph_run.h"
#include "geom/flat/stroke.h"
#include "geom/job.h"

typedef struct vr_outline {
    /* One of these two is set. The path is filled by the nonzero rule, or stroked if the mesh is of lines. */
    vr_path path;
    vr_glyph_run *glyph_run;
    bool is_even_odd; /* in place of the nonzero rule */
    vr_stroke stroke; /* with a width, the area that this covers along the path is filled; its dashes are not
                         read */
    VR_ARRAY(float) widths; /* by contour: its share of the stroke's; empty if all have the whole */
    bool is_translucent;    /* so its triangles must not overlap */
    bool adapts;            /* vr_mesh_refined acts on it */
    float tolerance;        /* for flattening the path */
    float texture_rate;     /* repeats in one unit, or 0 for no texture coordinates */
    vr_vec2 texture_origin;
    uint64_t point_count, index_count; /* once it is triangulated; for a path, an estimate */
    vr_mesh *triangulated;             /* made when first asked for */
    struct vr_refinement *refinements; /* a list */
} vr_outline;

/* Empties the job's mesh and gives it an empty outline. NULL after an error. */
vr_outline *vr_outline_begin(vr_mesh_job *job, vr_primitive primitive);
/* Call when the outline is filled in: sets the counts and the mesh's box. False after an error. */
bool vr_outline_end(vr_mesh_job *job);
/* The same for a mesh whose outline is a glyph run, with no limit. */
void vr_outline_measure_glyphs(vr_mesh *mesh);
/* Takes NULL. */
void vr_outline_free(vr_outline *outline);
/* As vr_mesh_triangulated, but it follows an outline that adapts closely enough for so many pixels to a unit.
 * The result does not depend on what was asked before, so a film is the same from any first frame. */
const vr_mesh *vr_mesh_refined(const vr_mesh *mesh, float pixels);
/* Sets the id and the revisions of a mesh, and those of its triangles if it has an outline. */
void vr_mesh_identify(vr_mesh *mesh, uint64_t id, uint32_t revision);
/* What it takes once it is triangulated. */
uint64_t vr_outline_triangulated_bytes(const vr_outline *outline);

/* NULL unless it is the mesh of a Text. */
static inline const vr_glyph_run *vr_mesh_glyph_run(const vr_mesh *mesh)
{
    return mesh->outline ? mesh->outline->glyph_run : NULL;
}
