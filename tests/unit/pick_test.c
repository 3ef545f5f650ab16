#include "unit.h"

#include "scene/input/pick.h"
#include "seeded.h"

static vr_vec3 anywhere(seeded *dice, float reach)
{
    return (vr_vec3){seeded_between(dice, -reach, reach), seeded_between(dice, -reach, reach),
                     seeded_between(dice, -reach, reach)};
}

static void add_corner(vr_mesh *mesh, vr_vec3 point)
{
    assert_true(VR_PUSH(mesh->indices, (uint32_t)mesh->positions.count));
    assert_true(VR_PUSH(mesh->positions, point));
    mesh->box = vr_box_add(mesh->box, point);
}

static vr_draw_list list_of(vr_draw_item *item)
{
    return (vr_draw_list){.items = {item, 1, 1}};
}

static void the_tree_finds_what_trying_every_triangle_finds(void **state)
{
    (void)state;
    seeded dice = {7};
    vr_mesh mesh = {.id = 1, .box = VR_EMPTY_BOX};
    for (int i = 0; i < 2000; i++) {
        vr_vec3 place = anywhere(&dice, 5);
        for (int corner = 0; corner < 3; corner++)
            add_corner(&mesh, vr_add(place, anywhere(&dice, 0.5f)));
    }
    vr_draw_item item = {.matrix = vr_mat4_scaling((vr_vec3){1, -2, 1}), .mesh = &mesh, .opacity = 1};
    vr_draw_list list = list_of(&item);
    vr_log log = {0};
    vr_picker kept = {0};
    int hits = 0;
    for (int i = 0; i < 300; i++) {
        vr_probe probe = {.ray = {anywhere(&dice, 7), anywhere(&dice, 1)}, .far = INFINITY};
        vr_picker fresh = {0};
        vr_hit slow = {0};
        vr_hit fast = {0};
        bool found = vr_pick(&fresh, &list, &probe, &log, &slow);
        assert_int_equal(vr_pick(&kept, &list, &probe, &log, &fast), found);
        assert_true(slow.t == fast.t);
        hits += found;
        vr_picker_free(&fresh);
    }
    assert_in_range(hits, 50, 250);
    assert_true(kept.meshes.items[0].built);
    vr_picker_free(&kept);
    vr_mesh_free(&mesh);
}

/* Triangles that all lie in one place cannot be split by where they are. */
static void a_changed_mesh_is_not_picked_by_its_old_tree(void **state)
{
    (void)state;
    vr_mesh mesh = {.id = 1, .box = {{-9, -9, -9}, {9, 9, 9}}};
    for (int i = 0; i < 500; i++) {
        add_corner(&mesh, (vr_vec3){-1, -1, 0});
        add_corner(&mesh, (vr_vec3){1, -1, 0});
        add_corner(&mesh, (vr_vec3){0, 1, 0});
    }
    vr_draw_item item = {.matrix = VR_IDENTITY, .mesh = &mesh, .opacity = 1};
    vr_draw_list list = list_of(&item);
    vr_probe probe = {.ray = {{5, 0, 10}, {0, 0, -1}}, .far = INFINITY};
    vr_log log = {0};
    vr_picker picker = {0};
    vr_hit hit;
    assert_false(vr_pick(&picker, &list, &probe, &log, &hit));
    assert_false(vr_pick(&picker, &list, &probe, &log, &hit));

    for (size_t i = 0; i < 3; i++)
        mesh.positions.items[i].x += 5;
    mesh.revision++;
    for (int i = 0; i < 2; i++) {
        assert_true(vr_pick(&picker, &list, &probe, &log, &hit));
        assert_float_equal(hit.t, 10, 1e-5);
    }
    item.opacity = 0.05f;
    assert_false(vr_pick(&picker, &list, &probe, &log, &hit));
    vr_picker_free(&picker);
    vr_mesh_free(&mesh);
}

TEST_GROUP(pick, cmocka_unit_test(the_tree_finds_what_trying_every_triangle_finds),
           cmocka_unit_test(a_changed_mesh_is_not_picked_by_its_old_tree));
