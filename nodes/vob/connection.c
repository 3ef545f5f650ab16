#include "nodes/vob/connection.h"

#include "nodes/vob/figures/figure_node.h"
#include "scene/scene.h"

#include <string.h>

/* An arrowhead is this wide for its length, unless the shaft is wider. */
#define HEAD_WIDTH 0.8f

static bool make_fan(vr_scene *scene, vr_mesh *mesh, const vr_vec3 *corners, size_t count)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    if (!VR_RESIZE(mesh->positions, count) || !VR_RESIZE(mesh->indices, 3 * (count - 2)))
        return vr_out_of_memory(scene->graph->log);
    memcpy(mesh->positions.items, corners, count * sizeof *corners);
    memcpy(mesh->indices.items, indices, mesh->indices.count * sizeof *indices);
    vr_mesh_measure(mesh);
    mesh->id = vr_scene_new_id(scene);
    return true;
}

static bool make_meshes(vr_scene *scene, vr_arrow_meshes *meshes)
{
    static const vr_vec3 shaft[] = {{0, -0.5f, 0}, {1, -0.5f, 0}, {1, 0.5f, 0}, {0, 0.5f, 0}};
    static const vr_vec3 head[] = {{0, -0.5f, 0}, {1, 0, 0}, {0, 0.5f, 0}};
    return meshes->head.id != 0 || (make_fan(scene, &meshes->shaft, shaft, VR_COUNT_OF(shaft)) &&
                                    make_fan(scene, &meshes->head, head, VR_COUNT_OF(head)));
}

/* It lies flat, as seen along z. */
static vr_mat4 part_matrix(vr_vec3 start, vr_vec3 along, float width)
{
    vr_affine frame = {.origin = vr_quad_of(start)};
    if (width > 0 && vr_length(along) > 0) {
        bool is_upright = along.x == 0 && along.y == 0;
        vr_vec3 across = is_upright ? (vr_vec3){0, 1, 0} : vr_unit((vr_vec3){-along.y, along.x, 0});
        frame.basis = (vr_axes){vr_quad_of(along), vr_quad_of(across) * width,
                                vr_quad_of(vr_unit(vr_cross(along, across)))};
    }
    return vr_affine_mat4(&frame);
}

vr_arrow vr_arrow_of(const vr_node *connection)
{
    const vr_connection_node *self = (const vr_connection_node *)connection;
    vr_arrow arrow = {vr_read_stroke(connection, self->width, &self->dashes), self->headSize,
                      isfinite(self->bend) ? vr_clamp(self->bend, -100, 100) : 0};
    arrow.stroke.cap = VR_CAP_BUTT;
    return arrow;
}

/* Cuts the head off a curve that runs along x, and gives the matrix of the head. */
static vr_mat4 split_curve(vr_cubic *curve, const vr_arrow *arrow)
{
    float whole = vr_cubic_length(curve), length = whole * arrow->stroke.drawn;
    float head_size = vr_clamp(arrow->head_size, 0, length);
    vr_vec2 tip = vr_cubic_at(curve, vr_cubic_time_at(curve, arrow->stroke.drawn));
    *curve = vr_cubic_part(curve, 0, vr_cubic_time_at(curve, whole > 0 ? (length - head_size) / whole : 0));
    return part_matrix(vr_in_plane(curve->p[3]), vr_in_plane(vr_sub2(tip, curve->p[3])),
                       head_size > 0 ? vr_max(arrow->stroke.width, HEAD_WIDTH * head_size) : 0);
}

static vr_form *curve_parts(vr_vec3 start, vr_vec3 line, const vr_arrow *arrow, vr_mat4 parts[2])
{
    float length = vr_length(line), height = 4 * arrow->bend * length / 3;
    vr_cubic curve = {{{0, 0}, {length / 3, height}, {2 * length / 3, height}, {length, 0}}};
    parts[0] = part_matrix(start, length > 0 ? vr_unit(line) : line, 1);
    parts[1] = split_curve(&curve, arrow);
    parts[1] = vr_mat4_mul(&parts[0], &parts[1]);
    vr_form *form = vr_form_create(VR_FORM_STROKE);
    if (form) {
        form->stroke = arrow->stroke;
        form->stroke.drawn = 1;
        vr_spline_add_cubic(&form->spline, curve);
    }
    return vr_form_finish(form);
}

void vr_arrow_parts(const vr_affine *frame, const vr_arrow *arrow, vr_mat4 parts[2], vr_form **curve)
{
    vr_vec3 start = vr_quad_vec3(frame->origin);
    vr_vec3 line = vr_quad_vec3(frame->basis.x);
    if (curve) {
        *curve = curve_parts(start, line, arrow, parts);
        return;
    }
    line = vr_scale(line, arrow->stroke.drawn);
    float length = vr_length(line), width = arrow->stroke.width;
    float head_size = vr_clamp(arrow->head_size, 0, length);
    vr_vec3 shaft = vr_scale(line, length > 0 ? 1 - head_size / length : 0);
    parts[0] = part_matrix(start, shaft, width);
    parts[1] = part_matrix(vr_add(start, shaft), vr_sub(line, shaft), vr_max(width, HEAD_WIDTH * head_size));
}

bool vr_draw_arrow(vr_list_builder *builder, vr_arrow_meshes *meshes, vr_placement placement,
                   const vr_affine *frame, const vr_arrow *arrow)
{
    if (!make_meshes(placement.node->graph->scene, meshes))
        return false;
    vr_appearance appearance = vr_appearance_default();
    appearance.shading = VR_UNLIT;
    appearance.material = *placement.material;
    placement.appearance = &appearance;
    placement.material = NULL;

    vr_mat4 parts[2];
    vr_form *curve = NULL;
    vr_arrow_parts(frame, arrow, parts, vr_arrow_is_plain(arrow) ? NULL : &curve);
    bool ok = curve || vr_arrow_is_plain(arrow) || vr_out_of_memory(placement.node->graph->log);
    for (size_t i = 0; ok && i < VR_COUNT_OF(parts); i++) {
        placement.mesh = i == 0 ? &meshes->shaft : &meshes->head;
        placement.form = i == 0 ? curve : NULL;
        placement.matrix = parts[i];
        ok = vr_mat4_determinant(&parts[i]) == 0 || vr_draw_placement(builder, &placement);
    }
    vr_form_release(curve);
    return ok;
}

static void read_middle(const vr_node *node, vr_quad *parameters)
{
    parameters[0] = (vr_quad){vr_arrow_of(node).bend, 0, 0, 0};
}

static void receive(vr_node *node, const void *field)
{
    vr_connection_node *self = (vr_connection_node *)node;
    self->rewirings += field == &self->from || field == &self->to || field == &self->key;
    vr_group_receive(node, field);
}

/* A view draws its connections itself, so these three only run for one that stands in none. */
static void update(vr_node *node, const vr_director_place *place)
{
    (void)place;
    vr_node_warn(node, "it stands in no VobScene, so it is not drawn; put it in the one that holds its ends");
}

static const vr_view *current(const vr_node *node)
{
    (void)node;
    return NULL;
}

static bool draw(vr_node *node, vr_list_builder *builder)
{
    (void)node;
    (void)builder;
    return true;
}

static const vr_director_role director = {.update = update, .current = current, .draw = draw};
static const vr_system_role middle = {.type = VR_SYSTEM_MIDDLE, .read = read_middle};
static const vr_role role = {
    .children = vr_group_children, .draws_itself = true, .director = &director, .system = &middle};

VR_NODE_TYPE(VobConnection, vr_connection_node, VR_CONNECTION_FIELDS, VR_VOB_GROUP, .receive = receive,
             .role = &role);
