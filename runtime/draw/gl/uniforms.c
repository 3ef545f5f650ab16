#include "draw/gl/uniforms.h"

/* The local lights come first, so that they are the last to be left out. */
static const vr_light *light_at(const vr_draw_list *list, const vr_surroundings *around, size_t index)
{
    return index < around->lights.count ? &list->scoped_lights.items[around->lights.first + index]
                                        : &list->global_lights.items[index - around->lights.count];
}

typedef struct light_counts {
    uint8_t directional_lights, positional_lights;
} light_counts;

static light_counts count_lights(const vr_draw_list *list, const vr_surroundings *around)
{
    light_counts counts = {0};
    for (size_t i = 0; i < vr_min_size(around->lights.count + list->global_lights.count, VR_MOST_LIGHTS);
         i++) {
        if (light_at(list, around, i)->kind == VR_DIRECTIONAL_LIGHT)
            counts.directional_lights++;
        else
            counts.positional_lights++;
    }
    return counts;
}

/* Smoothing must not bring in the colour of a texel that is clear, so an image whose alpha is its coverage is
 * premultiplied. Bit 0 is for the main texture, and the next for the layers of a MultiTexture. */
static uint8_t choose_premultiplied(const vr_appearance *appearance)
{
    const vr_multi_texture *layers = appearance->combiners;
    bool covers = appearance->alpha_mode != VR_ALPHA_OPAQUE;
    if (!layers)
        return covers && appearance->texture.image && appearance->texture.image->translucent;
    for (uint32_t i = 0; i < layers->count; i++)
        covers &= layers->items[i].alpha_mode == VR_COMBINER_MODULATE &&
                  layers->items[i].source == VR_FROM_BELOW && layers->items[i].function != VR_ALPHA_REPLICATE;
    unsigned bits = 0;
    for (uint32_t i = 0; i < layers->count; i++) {
        const vr_combiner *layer = &layers->items[i];
        if (layer->texture.image && layer->texture.image->translucent &&
            (covers || layer->color_mode == VR_COMBINER_BLENDTEXTUREALPHA))
            bits |= 2U << i;
    }
    return (uint8_t)bits;
}

static void choose_textures(vr_features *features, const vr_appearance *appearance, const vr_mesh *mesh)
{
    bool sprites = mesh->primitive == VR_POINTS && appearance->point_scaling;
    if (!sprites && !vr_has_texcoords(appearance, mesh))
        return;

    const vr_image *image = appearance->texture.image;
    if (appearance->combiners) {
        features->combiners = (uint8_t)appearance->combiners->count;
    } else if (image) {
        features->textured = true;
        features->replaces_color = appearance->texture_replaces && image->components > 2;
        features->replaces_alpha = appearance->texture_replaces && image->components % 2 == 0;
    }
    for (unsigned kind = 0; appearance->maps && features->lit && kind < VR_MAP_KIND_COUNT; kind++)
        features->maps |= (uint8_t)((appearance->maps->textures[kind].image != NULL) << kind);
    if (!features->textured && !features->combiners && !features->maps)
        return;
    features->sprites = sprites;
    features->premultiplied = choose_premultiplied(appearance);
    features->texgen_0 = appearance->texgens[0];
    features->texgen_1 = appearance->texgens[1];
    features->texgen_2 = appearance->texgens[2];
    features->texgen_3 = appearance->texgens[3];
    for (unsigned unit = 0; unit < VR_UNIT_COUNT; unit++)
        features->has_more_sets |= appearance->set_of[unit] > 0;
}

static void choose_lighting(vr_features *features, const vr_render_queue *queue, const vr_draw_batch *batch,
                            bool is_faceted)
{
    light_counts counts = count_lights(queue->list, &queue->list->surroundings.items[batch->lighting]);
    features->many_lights = counts.directional_lights + counts.positional_lights > VR_UNROLLED_LIGHTS;
    if (!features->many_lights) {
        features->directional_lights = counts.directional_lights;
        features->positional_lights = counts.positional_lights;
    }
    features->physical = vr_render_queue_appearance(queue, batch->style)->shading == VR_PHYSICAL;
    features->shiny = batch->shiny && !features->physical;
    features->two_sided = batch->mesh->primitive == VR_TRIANGLES && batch->faces != VR_FRONT_FACES;

    /* Lighting the corners is cheaper, so it is done where it gives the same picture. */
    bool even = is_faceted && !batch->shiny && counts.positional_lights == 0;
    features->lit_by_vertex = (even || batch->is_fine) && features->has_normals && !features->physical &&
                              !features->textured && !features->combiners && !features->maps;
}

vr_features vr_features_of(const vr_render_queue *queue, const vr_draw_batch *batch, bool is_faceted,
                           size_t clip_distances)
{
    const vr_appearance *appearance = vr_render_queue_appearance(queue, batch->style);
    const vr_mesh *mesh = batch->mesh;
    const vr_surroundings *around = &queue->list->surroundings.items[batch->lighting];
    size_t planes = batch->clipped ? around->planes.count : 0;
    vr_features features = {.lit = vr_is_lit(appearance, mesh),
                            .has_colors = mesh->colors.count > 0,
                            .has_alphas = mesh->has_alpha,
                            .blended = batch->blended,
                            .opaque = appearance->alpha_mode != VR_ALPHA_BLEND,
                            .masked = appearance->alpha_mode == VR_ALPHA_MASK,
                            .planes = (uint8_t)vr_min_size(planes, clip_distances),
                            .fragment_planes = planes > clip_distances,
                            .fogged = around->fog.range > 0,
                            .has_fog_depths = around->fog.range > 0 && mesh->fog_depths.count > 0,
                            .hatched = mesh->primitive == VR_TRIANGLES && appearance->fill,
                            .dashed = mesh->primitive == VR_LINES && appearance->dashes,
                            .points = mesh->primitive == VR_POINTS,
                            .has_slack = mesh->primitive != VR_TRIANGLES && batch->is_vob};
    choose_textures(&features, appearance, mesh);
    features.has_normals =
        mesh->normals.count > 0 && (features.lit || features.texgen_0 || features.has_more_sets);
    if (features.lit)
        choose_lighting(&features, queue, batch, is_faceted);
    return features;
}

vr_features vr_features_for_depth(const vr_render_queue *queue, const vr_draw_batch *batch, vr_features all)
{
    uint32_t style = batch->style;
    all.only_solid_parts =
        batch->has_shell && !all.opaque && (all.has_alphas || queue->traits.items[style].has_holes);
    if (all.masked || all.only_solid_parts) {
        all.only_depth = true;
        return all;
    }
    return (vr_features){.only_depth = true,
                         .planes = all.planes,
                         .fragment_planes = all.fragment_planes,
                         .hatched = all.hatched,
                         .dashed = all.dashed,
                         .points = all.points,
                         .has_slack = all.has_slack};
}

static void set_combiners(const vr_program *program, const vr_appearance *appearance)
{
    GLint modes[VR_MOST_COMBINERS][4];
    for (size_t i = 0; i < VR_MOST_COMBINERS; i++) {
        const vr_combiner *combiner = &appearance->combiners->items[i];
        modes[i][0] = (GLint)combiner->color_mode;
        modes[i][1] = (GLint)combiner->alpha_mode;
        modes[i][2] = (GLint)combiner->source;
        modes[i][3] = (GLint)combiner->function;
    }
    glUniform4iv(program->at.combiner_modes, VR_MOST_COMBINERS, modes[0]);
    glUniform4fv(program->at.combiner_factor, 1, &appearance->combiners->factor.x);
}

static void set_mappings(const vr_program *program, const vr_appearance *appearance)
{
    GLint sets[VR_UNIT_COUNT];
    vr_mat3 matrices[VR_UNIT_COUNT];
    for (unsigned unit = 0; unit < VR_UNIT_COUNT; unit++) {
        sets[unit] = appearance->set_of[unit];
        matrices[unit] = vr_appearance_matrix(appearance, unit);
    }
    glUniform1iv(program->at.texture_sets, VR_UNIT_COUNT, sets);
    glUniformMatrix3fv(program->at.texture_matrices, VR_UNIT_COUNT, GL_FALSE, matrices[0].m);
}

void vr_program_set_style(const vr_program *program, const vr_appearance *appearance)
{
    if (program->at.texture_matrices >= 0)
        set_mappings(program, appearance);
    glUniform1f(program->at.alpha_cutoff, appearance->alpha_cutoff);
    glUniform1i(program->at.dashes, appearance->dashes);
    if (appearance->maps)
        glUniform2f(program->at.map_strengths, appearance->maps->normal_scale,
                    appearance->maps->occlusion_strength);
    if (appearance->combiners)
        set_combiners(program, appearance);
    if (appearance->fill) {
        glUniform2i(program->at.hatch, appearance->fill->hatch_style, appearance->fill->filled);
        glUniform3fv(program->at.hatch_color, 1, &appearance->fill->hatch_color.x);
    }
    vr_point_scaling fixed = {{1, 0, 0}, appearance->point_size, appearance->point_size};
    const vr_point_scaling *scaling = appearance->point_scaling ? appearance->point_scaling : &fixed;
    glUniform3f(program->at.point_size, appearance->point_size, vr_max(1, scaling->least), scaling->most);
    glUniform3fv(program->at.point_attenuation, 1, &scaling->attenuation.x);
}

static vr_vec4 extended(vr_vec3 v, float w)
{
    return (vr_vec4){v.x, v.y, v.z, w};
}

static void pack_light(vr_vec4 packed[VR_LIGHT_SIZE], const vr_light *light, const vr_mat4 *view)
{
    /* A point light is a spot light whose beam is wider than any angle. */
    bool spot = light->kind == VR_SPOT_LIGHT;
    vr_vec3 towards = vr_unit(vr_mat4_direction(view, vr_scale(light->direction, -1)));
    packed[0] = extended(vr_scale(light->color, light->intensity), light->radius);
    packed[1] = extended(vr_scale(light->color, light->ambient), spot ? light->cut_off : 5);
    packed[2] = extended(towards, spot ? light->beam_width : 4);
    packed[3] = extended(vr_mat4_point(view, light->location), 0);
    packed[4] = extended(light->attenuation, 0);
}

static void set_lights(const vr_program *program, const vr_render_queue *queue, const vr_surroundings *around,
                       vr_log *log)
{
    const vr_draw_list *list = queue->list;
    vr_vec4 packed[VR_MOST_LIGHTS][VR_LIGHT_SIZE];
    light_counts counts = count_lights(list, around);
    size_t count = (size_t)counts.directional_lights + counts.positional_lights, next_directional = 0,
           next_positional = counts.directional_lights;
    for (size_t i = 0; i < count; i++) {
        const vr_light *light = light_at(list, around, i);
        size_t at = light->kind == VR_DIRECTIONAL_LIGHT ? next_directional++ : next_positional++;
        pack_light(packed[at], light, &queue->camera->from_world);
    }
    if (count > 0)
        glUniform4fv(program->at.lights, (GLsizei)(count * VR_LIGHT_SIZE), &packed[0][0].x);
    glUniform2i(program->at.light_counts, counts.directional_lights, counts.positional_lights);
    if (around->lights.count + list->global_lights.count > count)
        vr_warn(log, (vr_place){0},
                "more than %d lights shine on one shape, and the rest are left out; make lights local, with "
                "global FALSE",
                VR_MOST_LIGHTS);
}

static void set_planes(const vr_program *program, const vr_render_queue *queue, vr_index_range planes,
                       vr_log *log)
{
    const vr_draw_list *list = queue->list;
    vr_vec4 in_eye[VR_MOST_PLANES];
    vr_mat4 to_eye = vr_mat4_transpose(&queue->camera->to_world);
    size_t count = vr_min_size(planes.count, VR_MOST_PLANES);
    for (size_t i = 0; i < count; i++)
        in_eye[i] = vr_mat4_apply(&to_eye, list->planes.items[planes.first + i]);
    glUniform4fv(program->at.planes, (GLsizei)count, &in_eye[0].x);
    glUniform1i(program->at.plane_count, (GLint)count);
    if (planes.count > count)
        vr_warn(
            log, (vr_place){0},
            "more than %d planes clip one shape, and the rest are left out; a clipping VobBox counts as 4",
            VR_MOST_PLANES);
}

void vr_program_set_lighting(const vr_program *program, const vr_render_queue *queue, uint32_t lighting,
                             vr_log *log)
{
    const vr_draw_list *list = queue->list;
    const vr_surroundings *around = &list->surroundings.items[lighting];
    if (program->at.lights >= 0)
        set_lights(program, queue, around, log);
    if (program->at.planes >= 0 && around->planes.count > 0)
        set_planes(program, queue, around->planes, log);
    vr_vec3 fog = around->fog.color;
    glUniform4f(program->at.fog, fog.x, fog.y, fog.z, around->fog.range);
    glUniform1i(program->at.fog_is_exponential, around->fog.exponential);
}

bool vr_bind_textures(vr_gl_resources *resources, const vr_appearance *appearance,
                      const vr_features *features)
{
    bool bound =
        !features->textured || vr_gl_resources_bind_texture(resources, &appearance->texture, VR_MAIN_UNIT,
                                                            features->premultiplied & 1);
    for (GLuint kind = 0; bound && kind < VR_MAP_KIND_COUNT; kind++) {
        if (features->maps >> kind & 1)
            bound = vr_gl_resources_bind_texture(resources, &appearance->maps->textures[kind],
                                                 VR_MAP_UNITS + kind, false);
    }
    for (GLuint i = 0; bound && i < features->combiners; i++) {
        if (appearance->combiners->items[i].texture.image)
            bound =
                vr_gl_resources_bind_texture(resources, &appearance->combiners->items[i].texture,
                                             VR_COMBINER_UNITS + i, features->premultiplied >> (1 + i) & 1);
    }
    return bound;
}
