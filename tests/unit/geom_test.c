#include "unit.h"

#include "geom/flat/outline.h"
#include "geom/flat/shapes_2d.h"
#include "geom/grid_surfaces.h"
#include "geom/skin.h"
#include "geom/solids.h"
#include "geom/tessellate.h"
#include "text/text_layout.h"

#include <string.h>

typedef struct bench {
    vr_log log;
    vr_quotas quotas;
    vr_mesh mesh;
    vr_mesh_job job;
    vr_fonts *fonts;
} bench;

static void ignore(vr_log *log, vr_level level, vr_place place, const char *message)
{
    (void)log, (void)level, (void)place, (void)message;
}

static int set_up(void **state)
{
    bench *self = *state = calloc(1, sizeof *self);
    self->log.listener = ignore;
    self->quotas = vr_quotas_default();
    self->job = (vr_mesh_job){.mesh = &self->mesh, .log = &self->log, .quotas = &self->quotas};
    return 0;
}

static int tear_down(void **state)
{
    bench *self = *state;
    vr_mesh_free(&self->mesh);
    vr_fonts_free(self->fonts);
    vr_log_free(&self->log);
    free(self);
    return 0;
}

static vr_vec3 corner(const vr_mesh *mesh, size_t i)
{
    assert_true(mesh->indices.items[i] < mesh->positions.count);
    return mesh->positions.items[mesh->indices.items[i]];
}

static vr_vec3 doubled_area(const vr_mesh *mesh, size_t i)
{
    return vr_cross(vr_sub(corner(mesh, i + 1), corner(mesh, i)),
                    vr_sub(corner(mesh, i + 2), corner(mesh, i)));
}

/* Fails if any triangle faces away from +z. */
static float front_area(const vr_mesh *mesh)
{
    float sum = 0;
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        assert_true(doubled_area(mesh, i).z > -1e-6f);
        sum += doubled_area(mesh, i).z / 2;
    }
    return sum;
}

/* Of a closed surface; negative if it faces inward. */
static float volume(const vr_mesh *mesh)
{
    float sum = 0;
    for (size_t i = 0; i < mesh->indices.count; i += 3)
        sum += vr_dot(corner(mesh, i), doubled_area(mesh, i)) / 6;
    return sum;
}

static void assert_near(vr_vec3 actual, float x, float y, float z)
{
    assert_float_equal(actual.x, x, 1e-4f);
    assert_float_equal(actual.y, y, 1e-4f);
    assert_float_equal(actual.z, z, 1e-4f);
}

#define POLYGONS(point_list, corner_list)                  \
    ((vr_polygons){.points = (point_list),                 \
                   .point_count = VR_COUNT_OF(point_list), \
                   .corners = {(corner_list), VR_COUNT_OF(corner_list)}})

static void solids_are_closed_and_face_outward(void **state)
{
    bench *self = *state;
    const vr_solid_parts all = {true, true, true};
    assert_true(vr_mesh_box(&self->job, (vr_vec3){1, 2, 3}));
    assert_float_equal(volume(&self->mesh), 6, 1e-5f);
    self->job.textured = true;
    assert_true(vr_mesh_box(&self->job, (vr_vec3){1, 2, 3}));
    assert_float_equal(volume(&self->mesh), 6, 1e-5f);
    assert_true(vr_mesh_sphere(&self->job, 1));
    assert_float_equal(volume(&self->mesh), 4.189f, 0.05f);
    assert_true(vr_mesh_cylinder(&self->job, 1, 2, all));
    assert_float_equal(volume(&self->mesh), 6.283f, 0.03f);
    assert_true(vr_mesh_cone(&self->job, 1, 3, all));
    assert_float_equal(volume(&self->mesh), 3.142f, 0.02f);
}

static void flat_figures_have_their_areas(void **state)
{
    bench *self = *state;
    assert_true(vr_mesh_ring(&self->job, 1, 2));
    assert_float_equal(front_area(vr_mesh_triangulated(&self->mesh)), 3 * VR_PI_F, 0.01f);
    assert_true(vr_mesh_sector(&self->job, (vr_arc){2, VR_PI_F / 2, 0}, true));
    assert_float_equal(front_area(vr_mesh_triangulated(&self->mesh)), 3 * VR_PI_F, 0.01f);
    assert_true(vr_mesh_sector(&self->job, (vr_arc){2, 0, VR_PI_F / 2}, false));
    assert_float_equal(front_area(vr_mesh_triangulated(&self->mesh)), VR_PI_F - 2, 0.01f);
    assert_true(vr_mesh_ring(&self->job, 1, 1));
    assert_int_equal(self->mesh.primitive, VR_LINES);
}

static void a_circle_stays_a_curve_until_its_lines_are_asked_for(void **state)
{
    bench *self = *state;
    assert_true(vr_mesh_arc(&self->job, (vr_arc){.radius = 2}));
    assert_int_equal(self->mesh.positions.count, 0);
    assert_null(self->mesh.outline->triangulated);
    assert_near(self->mesh.box.min, -2, -2, 0);
    const vr_mesh *lines = vr_mesh_triangulated(&self->mesh);
    assert_int_equal(lines->indices.count, 2 * 96);
    assert_memory_equal(&lines->positions.items[VR_LAST(lines->indices)], &lines->positions.items[0],
                        sizeof(vr_vec3));
}

/* The cubic is the parabola y = 3x - x * x, from x = 0 to 3. */
static void a_flattened_cubic_keeps_within_its_tolerance(void **state)
{
    (void)state;
    vr_path_segment segments[] = {
        {.verb = VR_PATH_MOVE}, {VR_PATH_CUBIC, .points = {{1, 3}, {2, 3}, {3, 0}}}, {.verb = VR_PATH_CLOSE}};
    const vr_path path = {segments, 3, 3};
    vr_contours contours = {0};
    assert_true(vr_path_flatten(&path, VR_PATH_FILL, 0.01f, &contours));
    size_t count = contours.points.count;
    assert_in_range(count, 10, 20);
    for (size_t i = 1; i < count; i++) {
        vr_vec2 a = contours.points.items[i - 1], b = contours.points.items[i];
        float x = (a.x + b.x) / 2;
        assert_float_equal((a.y + b.y) / 2, 3 * x - x * x, 0.0101f);
    }
    assert_true(vr_path_flatten(&path, VR_PATH_STROKE, 0.01f, &contours));
    assert_int_equal(contours.points.count, count + 1);
    vr_contours_free(&contours);
}

static void a_concave_face_is_covered_exactly(void **state)
{
    bench *self = *state;
    const vr_vec3 points[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {1, 0.5f, 0}, {0, 2, 0}};
    const int32_t forward[] = {0, 1, 2, 3, 4};
    const int32_t backward[] = {4, 3, 2, 1, 0, 4, -1};
    assert_true(vr_mesh_polygons(&self->job, &POLYGONS(points, forward)));
    assert_float_equal(front_area(&self->mesh), 2.5f, 1e-6f);

    vr_polygons turned = POLYGONS(points, backward);
    turned.clockwise = turned.convex = true;
    assert_true(vr_mesh_polygons(&self->job, &turned));
    assert_float_equal(front_area(&self->mesh), 2.5f, 1e-6f);
}

static void a_face_that_crosses_itself_gains_a_vertex(void **state)
{
    bench *self = *state;
    const vr_vec3 points[] = {{0, 0, 1}, {3, 0, 1}, {1, 3, 1}, {2, 3, 1}};
    const int32_t corners[] = {0, 1, 2, 3};
    assert_true(vr_mesh_polygons(&self->job, &POLYGONS(points, corners)));
    assert_int_equal(self->mesh.positions.count, 5);
    assert_near(self->mesh.positions.items[4], 1.5f, 2.25f, 1);
}

static void a_hopeless_tangle_is_fanned_with_a_warning(void **state)
{
    bench *self = *state;
    enum { COUNT = 2001 };
    static vr_vec3 points[COUNT];
    static int32_t corners[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        points[i] = (vr_vec3){cosf((float)i * 3), sinf((float)i * 3), 0};
        corners[i] = i;
    }
    assert_true(vr_mesh_polygons(&self->job, &POLYGONS(points, corners)));
    assert_int_equal(self->mesh.indices.count, 3 * (COUNT - 2));
    assert_int_equal(self->log.warnings, 1);
}

/* Two faces at a right angle, which face +z and +x. */
static const vr_vec3 roof[] = {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, -1}};
static const int32_t roof_corners[] = {0, 1, 2, -1, 1, 0, 3, -1};

static void only_a_crease_duplicates_vertices(void **state)
{
    bench *self = *state;
    vr_polygons faces = POLYGONS(roof, roof_corners);
    assert_true(vr_mesh_polygons(&self->job, &faces));
    assert_int_equal(self->mesh.positions.count, 4);
    assert_int_equal(self->mesh.normals.count, 0);

    faces.crease_angle = 1.58f;
    assert_true(vr_mesh_polygons(&self->job, &faces));
    assert_int_equal(self->mesh.positions.count, 4);
    assert_near(self->mesh.normals.items[0], 0.70711f, 0, 0.70711f);

    faces.crease_angle = 1.56f;
    assert_true(vr_mesh_polygons(&self->job, &faces));
    assert_int_equal(self->mesh.positions.count, 6);
    assert_near(self->mesh.normals.items[self->mesh.indices.items[0]], 0, 0, 1);
    assert_near(self->mesh.normals.items[self->mesh.indices.items[4]], 1, 0, 0);
}

static void faces_back_to_back_keep_their_normals(void **state)
{
    bench *self = *state;
    const int32_t corners[] = {0, 1, 2, -1, 2, 1, 0};
    vr_polygons faces = POLYGONS(roof, corners);
    faces.crease_angle = 4;
    assert_true(vr_mesh_polygons(&self->job, &faces));
    assert_near(self->mesh.normals.items[self->mesh.indices.items[0]], 0, 0, 1);
    assert_near(self->mesh.normals.items[self->mesh.indices.items[3]], 0, 0, -1);
    assert_near(self->mesh.box.min, -1, 0, 0);
}

static void assert_same_mesh(const vr_mesh *a, const vr_mesh *b)
{
    assert_int_equal(a->positions.count, b->positions.count);
    assert_int_equal(a->indices.count, b->indices.count);
    assert_memory_equal(a->positions.items, b->positions.items, a->positions.count * sizeof(vr_vec3));
    assert_memory_equal(a->normals.items, b->normals.items, a->normals.count * sizeof(vr_vec3));
    assert_memory_equal(a->indices.items, b->indices.items, a->indices.count * sizeof(uint32_t));
    assert_memory_equal(&a->box, &b->box, sizeof a->box);
}

static void moving_points_gives_the_mesh_that_building_anew_would(void **state)
{
    bench *self = *state;
    vr_vec3 points[4];
    memcpy(points, roof, sizeof roof);
    vr_polygons faces = POLYGONS(points, roof_corners);
    faces.crease_angle = 1;
    const float folds[] = {0.1f, 0.2f, 1.5f, 1.6f, 0.3f};
    const bool keeps_topology[] = {false, true, false, true, false};
    for (size_t i = 0; i < VR_COUNT_OF(folds); i++) {
        points[3] = (vr_vec3){cosf(folds[i]), 0, -sinf(folds[i])};
        vr_mesh fresh = {0};
        vr_mesh_job anew = {.mesh = &fresh, .log = &self->log, .quotas = &self->quotas};
        self->job.points_moved = i > 0;
        self->job.kept_topology = false;
        assert_true(vr_mesh_polygons(&self->job, &faces) && vr_mesh_polygons(&anew, &faces));
        assert_int_equal(self->job.kept_topology, keeps_topology[i]);
        assert_same_mesh(&self->mesh, &fresh);
        vr_mesh_free(&fresh);
    }
}

static void the_default_texture_runs_along_the_longest_side(void **state)
{
    bench *self = *state;
    const vr_vec3 points[] = {{0, 0, 0}, {1, 0, 4}, {0, 2, 0}};
    const int32_t corners[] = {0, 1, 2};
    self->job.textured = true;
    assert_true(vr_mesh_polygons(&self->job, &POLYGONS(points, corners)));
    const vr_vec2 expected[] = {{0, 0}, {1, 0}, {0, 0.5f}};
    assert_memory_equal(self->mesh.texcoords.items, expected, sizeof expected);
}

static void the_box_leaves_out_what_is_not_finite(void **state)
{
    bench *self = *state;
    const vr_vec3 points[] = {{1, 2, 3}, {INFINITY, 0, 0}, {NAN, NAN, NAN}, {-1, 5, 0}, {0, 3, 9}};
    assert_true(vr_mesh_polygons(&self->job,
                                 &(vr_polygons){.primitive = VR_POINTS, .points = points, .point_count = 5}));
    assert_near(self->mesh.box.min, -1, 2, 0);
    assert_near(self->mesh.box.max, 1, 5, 9);
}

/* Twice as long in x as in z. */
static const vr_vec2 oblong[] = {{2, 1}, {2, -1}, {-2, -1}, {-2, 1}, {2, 1}};

static void extrude(bench *self, const vr_vec3 *spine, size_t count)
{
    vr_extrusion shape = {.section = oblong,
                          .section_count = 5,
                          .spine = spine,
                          .spine_count = count,
                          .begin_cap = true,
                          .end_cap = true};
    assert_true(vr_mesh_extrusion(&self->job, &shape, (vr_polygons){0}));
}

static void a_straight_spine_turns_y_to_its_direction(void **state)
{
    bench *self = *state;
    extrude(self, (vr_vec3[]){{0, 0, 0}, {3, 0, 0}}, 2);
    assert_near(self->mesh.box.max, 3, 2, 1);
    assert_float_equal(volume(&self->mesh), 24, 1e-4f);
    extrude(self, (vr_vec3[]){{0, 0, 0}, {0, 0, 0}, {0, -3, 0}, {0, -3, 0}}, 4);
    assert_near(self->mesh.box.min, -2, -3, -1);
    assert_float_equal(volume(&self->mesh), 24, 1e-4f);
}

static void a_bent_spine_takes_z_from_its_first_bend(void **state)
{
    bench *self = *state;
    /* It bends in the plane x = 0, so the section's z lies along x from the very start. */
    extrude(self, (vr_vec3[]){{0, 0, 0}, {0, 5, 0}, {0, 10, 0}, {0, 10, 10}}, 4);
    assert_near(self->mesh.positions.items[0], 1, 0, -2);
    assert_near(self->mesh.box.max, 1, 12, 10);
}

static void a_closed_spine_shares_its_first_and_last_section(void **state)
{
    bench *self = *state;
    extrude(self, (vr_vec3[]){{9, 0, 0}, {0, 9, 0}, {-9, 0, 0}, {0, -9, 0}, {9, 0, 0}}, 5);
    assert_int_equal(self->mesh.positions.count, 16);
    assert_near(self->mesh.box.max, 11, 11, 1);
}

static void a_grid_past_the_limit_takes_no_memory(void **state)
{
    bench *self = *state;
    vr_height_field field = {.columns = 2000000000, .rows = 2000000000};
    assert_false(vr_mesh_height_field(&self->job, &field, (vr_polygons){0}));
    assert_int_equal(self->log.fault, VR_FAULT_LIMIT);
    assert_int_equal(self->mesh.positions.capacity, 0);
}

static void lay_out(bench *self, const char *utf8, const char *family)
{
    vr_string line = {(char *)utf8};
    vr_string name = {(char *)family};
    vr_text_layout text = {.lines = {&line, 1},
                           .families = {&name, 1},
                           .language = "",
                           .size = 1,
                           .horizontal = true,
                           .left_to_right = true,
                           .top_to_bottom = true};
    if (!self->fonts)
        self->fonts = vr_fonts_create();
    assert_true(vr_mesh_text(&self->job, self->fonts, &text));
}

static void a_glyph_has_its_hole(void **state)
{
    bench *self = *state;
    lay_out(self, "O", "SANS");
    vr_vec3 size = vr_sub(self->mesh.box.max, self->mesh.box.min);
    float ellipse = VR_PI_F / 4 * size.x * size.y;
    float ink = front_area(vr_mesh_triangulated(&self->mesh));
    assert_true(ink > 0.3f * ellipse && ink < 0.6f * ellipse);
}

static uint32_t glyph_at(const bench *self, size_t place)
{
    return self->mesh.outline->glyph_run->glyphs.items[place].glyph->number;
}

static void a_number_keeps_its_percent_sign_in_hebrew(void **state)
{
    bench *self = *state;
    lay_out(self, "50%", "SANS");
    const uint32_t alone[] = {glyph_at(self, 0), glyph_at(self, 1), glyph_at(self, 2)};
    lay_out(self, "\xD7\x90\xD7\x91 50%", "SANS");
    for (size_t i = 0; i < VR_COUNT_OF(alone); i++)
        assert_int_equal(glyph_at(self, i), alone[i]);
}

static void a_coarse_glyph_has_the_same_area_in_far_fewer_triangles(void **state)
{
    bench *self = *state;
    lay_out(self, "Label 0123456789", "SERIF");
    vr_mesh coarse = {0};
    assert_true(vr_glyph_run_add_coarse(self->mesh.outline->glyph_run, &VR_IDENTITY, &coarse));
    const vr_mesh *full = vr_mesh_triangulated(&self->mesh);
    assert_true(3 * coarse.indices.count < full->indices.count);
    assert_float_equal(front_area(&coarse) / front_area(full), 1, 0.06f);
    assert_true(vr_glyph_run_is_small(self->mesh.outline->glyph_run, 6) &&
                !vr_glyph_run_is_small(self->mesh.outline->glyph_run, 12));
    vr_mesh_free(&coarse);
}

static void a_text_shares_its_glyphs_and_has_the_box_of_their_triangles(void **state)
{
    bench *self = *state;
    lay_out(self, "gag", "SERIF");
    assert_int_equal(self->mesh.positions.capacity, 0);
    assert_ptr_equal(self->mesh.outline->glyph_run->glyphs.items[0].glyph,
                     self->mesh.outline->glyph_run->glyphs.items[2].glyph);
    vr_mesh triangulated = *vr_mesh_triangulated(&self->mesh);
    assert_int_equal(vr_outline_triangulated_bytes(self->mesh.outline),
                     12 * triangulated.positions.count + 4 * triangulated.indices.count);
    vr_mesh_measure(&triangulated);
    assert_memory_equal(&triangulated.box, &self->mesh.box, sizeof triangulated.box);
}

static float width_of(bench *self, const char *utf8, const char *family)
{
    lay_out(self, utf8, family);
    return self->mesh.outline->glyph_run->lines.items[0].width;
}

static void text_is_kerned_and_joined(void **state)
{
    bench *self = *state;
    assert_true(width_of(self, "AV", "SANS") <
                width_of(self, "A", "SANS") + width_of(self, "V", "SANS") - 0.03f);
    /* An Arabic beh is far narrower at the start of a word than alone. */
    assert_true(width_of(self, "\u0628\u0628", "SANS") < 1.5f * width_of(self, "\u0628", "SANS"));
    assert_true(self->mesh.outline->glyph_run->lines.items[0].right_to_left);
}

static void a_character_that_a_font_lacks_comes_from_another(void **state)
{
    bench *self = *state;
    float missing = width_of(self, "\U0010FFFD", "SERIF");
    assert_true(fabsf(width_of(self, "\u0628", "SERIF") - missing) > 0.01f);
}

static void skinning_blends_bones_alike_on_every_processor(void **state)
{
    (void)state;
    enum { COUNT = 12 };
    vr_mat4 bones[] = {VR_IDENTITY, vr_mat4_translation((vr_vec3){4, 0, 0}),
                       vr_mat4_of_quat(vr_quat_of((vr_rotation){{0, 0, 1}, VR_PI_F / 2}))};
    vr_bone_weight weights[COUNT] = {{0, 1, 0.25f}, {1, 1, 1}, {1, 2, 1}};
    vr_vec3 rest[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        rest[i] = (vr_vec3){(float)i, 1, 2};
        weights[i] = i < 3 ? weights[i] : (vr_bone_weight){i, 2, 1};
    }
    vr_skin skin = {0};
    assert_true(vr_skin_bind(&skin, weights, COUNT, COUNT));
    vr_vec3 fast[COUNT];
    vr_vec3 plain[COUNT];
    vr_skin_deform(&skin, (vr_skin_pose){bones, rest, fast, false});
    vr_skin_deform_portably(&skin, (vr_skin_pose){bones, rest, plain, false});
    assert_memory_equal(fast, plain, sizeof fast);
    assert_near(fast[0], 1, 1, 2);
    assert_near(fast[1], 2, 1, 2);
    assert_near(fast[2], 2, 1, 2);
    for (size_t i = 3; i < COUNT; i++)
        assert_near(fast[i], -1, (float)i, 2);
    vr_skin_deform(&skin, (vr_skin_pose){bones, rest, fast, true});
    assert_near(fast[0], 0, 1, 2);
    vr_skin_free(&skin);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
static double twice_the_area(vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static void a_large_outline_with_a_hole_is_filled_exactly_in_strips(void **state)
{
    (void)state;
    enum { CORNERS = 20000 };
    vr_tessellator tessellator = {0};
    double area = 0;
    for (int ring = 0; ring < 2; ring++) {
        for (int i = 0; i < CORNERS; i++) {
            float angle = (ring ? -6.2831853f : 6.2831853f) * (float)i / CORNERS;
            float radius = (ring ? 1 : 3) + 0.4f * sinf(37 * angle);
            assert_true(
                VR_PUSH(tessellator.contours.points, (vr_vec2){radius * cosf(angle), radius * sinf(angle)}));
        }
        assert_true(VR_PUSH(tessellator.contours.ends, (uint32_t)tessellator.contours.points.count));
        const vr_vec2 *points = &VR_LAST(tessellator.contours.points) + 1 - CORNERS;
        for (int i = 0; i < CORNERS; i++)
            area += twice_the_area((vr_vec2){0, 0}, points[i], points[(i + 1) % CORNERS]);
    }
    assert_int_equal(vr_tessellate(&tessellator), VR_TESSELLATED);
    assert_true(tessellator.crossings.count > 0);
    double covered = 0;
    const vr_vec2 *points = tessellator.contours.points.items;
    for (const uint32_t *at = tessellator.triangles.items; at < &VR_LAST(tessellator.triangles); at += 3)
        covered += fabs(twice_the_area(points[at[0]], points[at[1]], points[at[2]]));
    assert_true(fabs(covered - area) < 1e-5 * area);
    vr_tessellator_free(&tessellator);
}

TEST_GROUP(geom, cmocka_unit_test(a_large_outline_with_a_hole_is_filled_exactly_in_strips),
           TEST(solids_are_closed_and_face_outward), TEST(flat_figures_have_their_areas),
           TEST(a_circle_stays_a_curve_until_its_lines_are_asked_for),
           TEST(a_flattened_cubic_keeps_within_its_tolerance), TEST(a_concave_face_is_covered_exactly),
           TEST(a_face_that_crosses_itself_gains_a_vertex), TEST(a_hopeless_tangle_is_fanned_with_a_warning),
           TEST(only_a_crease_duplicates_vertices), TEST(faces_back_to_back_keep_their_normals),
           TEST(moving_points_gives_the_mesh_that_building_anew_would),
           TEST(the_default_texture_runs_along_the_longest_side), TEST(the_box_leaves_out_what_is_not_finite),
           TEST(a_straight_spine_turns_y_to_its_direction), TEST(a_bent_spine_takes_z_from_its_first_bend),
           TEST(a_closed_spine_shares_its_first_and_last_section),
           TEST(a_grid_past_the_limit_takes_no_memory), TEST(a_glyph_has_its_hole),
           TEST(a_number_keeps_its_percent_sign_in_hebrew),
           TEST(a_coarse_glyph_has_the_same_area_in_far_fewer_triangles),
           TEST(a_text_shares_its_glyphs_and_has_the_box_of_their_triangles), TEST(text_is_kerned_and_joined),
           TEST(a_character_that_a_font_lacks_comes_from_another),
           TEST(skinning_blends_bones_alike_on_every_processor));
