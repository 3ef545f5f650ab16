/* The colour of a face, as the shape program would give it to each of its pixels. */
#include "draw/cpu/entry.h"

static void find_eye_lights(vr_recorder *self, uint32_t lighting)
{
    const vr_draw_list *list = self->queue->list;
    vr_index_range local = list->surroundings.items[lighting].lights;
    self->lighting = lighting;
    self->light_count = local.count + list->global_lights.count;
    self->ambient = (vr_half_lanes){0};
    for (size_t i = 0; i < self->light_count; i++) {
        const vr_light *light = i < local.count ? &list->scoped_lights.items[local.first + i]
                                                : &list->global_lights.items[i - local.count];
        vr_vec3 towards = vr_mat4_direction(&self->queue->camera->from_world, vr_scale(light->direction, -1));
        self->lights[i] = (vr_eye_light){vr_half_lanes_of(vr_unit(towards)),
                                         vr_half_lanes_of(light->color) * light->intensity};
        self->ambient += vr_half_lanes_of(light->color) * light->ambient;
    }
}

void vr_prepare_lighting(vr_recorder *self, vr_recorded_entry *entry)
{
    if (self->lighting != entry->batch->lighting)
        find_eye_lights(self, entry->batch->lighting);
    const vr_vec3 *axes = entry->to_eye.axes;
    float handedness = entry->batch->mirrored ? -1 : 1;
    entry->cofactors[0] = vr_half_lanes_of(vr_cross(axes[1], axes[2])) * handedness;
    entry->cofactors[1] = vr_half_lanes_of(vr_cross(axes[2], axes[0])) * handedness;
    entry->cofactors[2] = vr_half_lanes_of(vr_cross(axes[0], axes[1])) * handedness;
}

static float dot_of_lanes(vr_half_lanes a, vr_half_lanes b)
{
    vr_half_lanes product = a * b;
    return product[0] + product[1] + product[2];
}

static vr_half_lanes lit_color(const vr_recorder *self, const vr_recorded_entry *entry, vr_half_lanes diffuse,
                               vr_vec3 normal)
{
    const vr_half_lanes *by = entry->cofactors;
    vr_half_lanes in_eye = by[0] * normal.x + by[1] * normal.y + by[2] * normal.z, direct = {0};
    for (size_t i = 0; i < self->light_count; i++)
        direct += self->lights[i].color * vr_max(0, dot_of_lanes(in_eye, self->lights[i].towards));
    float length = sqrtf(dot_of_lanes(in_eye, in_eye));
    const vr_material *material = &entry->appearance->material;
    return vr_half_lanes_of(material->emissive) +
           diffuse * (self->ambient * material->ambient + direct / (length > 0 ? length : 1));
}

static vr_vec3 front_normal(const vr_mesh *mesh, const uint32_t *vertices)
{
    if (!vertices)
        return (vr_vec3){0, 0, 1};
    if (mesh->normals.count > 0)
        return mesh->normals.items[vertices[0]];
    const vr_vec3 *at = mesh->positions.items;
    return vr_cross(vr_sub(at[vertices[1]], at[vertices[0]]), vr_sub(at[vertices[2]], at[vertices[0]]));
}

bool vr_color_primitive(const vr_recorder *self, const vr_recorded_entry *entry, const uint32_t *vertices,
                        bool is_front, vr_screen_primitive *primitive)
{
    const vr_mesh *mesh = entry->mesh;
    const vr_appearance *appearance = entry->appearance;
    vr_half_lanes color =
        vr_half_lanes_of(entry->is_lit ? appearance->material.diffuse : appearance->material.emissive);
    float alpha = 1 - appearance->material.transparency;
    if (vertices && mesh->colors.count > 0) {
        vr_vec4 own = mesh->colors.items[vertices[0]];
        color = (vr_half_lanes){own.x, own.y, own.z, 0};
        alpha = mesh->has_alpha ? own.w : alpha;
    }
    if (appearance->alpha_mode == VR_ALPHA_MASK && alpha < appearance->alpha_cutoff)
        return false;
    alpha = appearance->alpha_mode == VR_ALPHA_BLEND ? alpha : 1;
    primitive->writes = (uint8_t)entry->writes;
    if (entry->writes == VR_WRITES_DEPTH)
        return !(entry->batch->has_shell && mesh->has_alpha && alpha < 0.99f);
    if (entry->is_lit)
        color = lit_color(self, entry, color, vr_scale(front_normal(mesh, vertices), is_front ? 1 : -1));
    color[3] = entry->batch->blended ? alpha * entry->opacity : 1;
    primitive->color = vr_pixel_of(color);
    return true;
}
