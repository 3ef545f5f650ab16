/* Issues the draw calls of a render queue, with instancing. */
#include "draw/gl/lights.h"
#include "draw/gl/state.h"
#include "draw/queue/dashes.h"
#include "draw/queue/short_lines.h"
#include "geom/flat/outline.h"
#include "scene/line_types.h"

/* Instances are uploaded this many at a time. */
enum { CHUNK = 8192 };
/* A mesh of this size is worth a program of its own. */
enum { MANY_VERTICES = 10000 };
/* Labels are gathered until they have this many. */
enum { LABEL_VERTICES = 16384 };
/* The driver draws one point in the time that it copies this many pixels. */
enum { PIXELS_FOR_A_POINT = 12 };
enum { MOST_UNFINISHED = 6 << 20 };

static vr_gl_instance instance_of(const vr_render_queue *queue, const vr_queue_entry *entry)
{
    const vr_draw_item *item = &queue->list->items.items[entry->item];
    const vr_appearance *appearance = vr_render_queue_appearance(queue, entry->appearance);
    const vr_material *material = &appearance->material;
    vr_basis basis = vr_eye_basis(queue->camera, item);
    const vr_vec3 *axes = basis.axes;
    vr_vec3 emissive = material->emissive,
            diffuse = vr_is_lit(appearance, item->mesh) ? material->diffuse : emissive;
    vr_vec4 specular = {material->specular.x, material->specular.y, material->specular.z,
                        material->shininess};
    if (appearance->shading == VR_PHYSICAL)
        specular = (vr_vec4){material->metallic, material->roughness, 0, 0};
    return (vr_gl_instance){.rows = {{axes[0].x, axes[1].x, axes[2].x, basis.origin.x},
                                     {axes[0].y, axes[1].y, axes[2].y, basis.origin.y},
                                     {axes[0].z, axes[1].z, axes[2].z, basis.origin.z}},
                            .diffuse = {diffuse.x, diffuse.y, diffuse.z, 1 - material->transparency},
                            .emissive = {emissive.x, emissive.y, emissive.z, material->ambient},
                            .specular = specular,
                            .opacity = {.x = vr_opacity_in(queue->list, item, &queue->slice)}};
}

static void set_write_mask(vr_gl *gl, vr_write_mask wanted)
{
    if (gl->writes == wanted)
        return;
    GLboolean color = (wanted & VR_WRITES_COLOR) != 0;
    glColorMask(color, color, color, color);
    glDepthMask((wanted & VR_WRITES_DEPTH) != 0);
    vr_gl_switch(GL_POLYGON_OFFSET_FILL, wanted & VR_WRITES_DEPTH);
    gl->writes = wanted;
    gl->sweep++;
}

static void set_projection(const vr_gl *gl, const vr_program *program)
{
    vr_mat4 projection = vr_render_queue_projection(&gl->queue, gl->writes);
    glUniformMatrix4fv(program->at.projection, 1, GL_FALSE, projection.m);
    glUniform4fv(program->at.viewport, 1, &gl->viewport.x);
}

static bool use_program(vr_gl *gl, const vr_draw_batch *batch, const vr_features *features,
                        const vr_gl_instance *alone)
{
    const vr_appearance *appearance = vr_render_queue_appearance(&gl->queue, batch->style);
    vr_program *program = vr_programs_find(&gl->programs, VR_SHAPE_SHADER, features, gl->log);
    if (!program)
        return false;
    bool stale = program->sweep != gl->sweep;
    glUseProgram(program->name);
    if (stale)
        set_projection(gl, program);
    if (stale || program->style != batch->style)
        vr_program_set_style(program, appearance);
    if (stale || program->lighting != batch->lighting)
        vr_program_set_lighting(program, &gl->queue, batch->lighting, gl->log);
    program->sweep = gl->sweep;
    program->style = batch->style;
    program->lighting = batch->lighting;

    if (alone)
        glUniform4fv(program->at.instance, sizeof *alone / sizeof(vr_vec4), &alone->rows[0].x);
    glUniform1f(program->at.handedness, batch->mirrored ? -1 : 1);
    if (features->has_slack)
        glUniform1f(program->at.slack, vr_render_queue_slack(&gl->queue, gl->writes,
                                                             features->points ? appearance->point_size
                                                                              : appearance->line_width));
    if (features->shadows)
        vr_render_targets_bind_shadows(&gl->targets, VR_SHADOW_UNIT);
    const vr_surroundings *around = &gl->queue.list->surroundings.items[batch->lighting];
    return (vr_bind_textures(&gl->resources, appearance, features) &&
            (!features->projectors || vr_bind_projectors(&gl->resources, &gl->queue, around))) ||
           vr_out_of_memory(gl->log);
}

static void set_planes_on(vr_gl *gl, unsigned count)
{
    for (; gl->planes_on < count; gl->planes_on++)
        glEnable(GL_CLIP_DISTANCE0 + gl->planes_on);
    while (gl->planes_on > count)
        glDisable(GL_CLIP_DISTANCE0 + --gl->planes_on);
}

static void set_rasterizer(vr_gl *gl, const vr_draw_batch *batch, const vr_features *features)
{
    set_planes_on(gl, features->planes);
    vr_gl_switch(GL_BLEND, features->blended);
    vr_gl_switch(GL_CULL_FACE, batch->faces != VR_BOTH_FACES);
    glCullFace(batch->faces == VR_BACK_FACES ? GL_FRONT : GL_BACK);
    glFrontFace(batch->mirrored ? GL_CW : GL_CCW);
    if (batch->mesh->primitive == VR_LINES)
        glLineWidth(vr_clamp(vr_render_queue_appearance(&gl->queue, batch->style)->line_width, 1,
                             gl->dialect.widest_line));
}

static void point_at_instances(const vr_gl *gl, size_t first)
{
    glBindBuffer(GL_ARRAY_BUFFER, gl->instance_buffer);
    for (GLuint input = VR_INPUT_ROWS; input < VR_INPUT_COUNT; input++)
        glVertexAttribPointer(
            input, 4, GL_FLOAT, GL_FALSE, sizeof(vr_gl_instance),
            vr_gl_offset(first * sizeof(vr_gl_instance) + (input - VR_INPUT_ROWS) * sizeof(vr_vec4)));
}

static bool is_worth_splatting(const vr_gl *gl, const vr_draw_batch *batch, const vr_features *features)
{
    const vr_appearance *appearance = vr_render_queue_appearance(&gl->queue, batch->style);
    const vr_features plain = {.alone = true, .points = true, .has_colors = features->has_colors};
    return gl->fast_paths.sample_count == 1 && memcmp(features, &plain, sizeof plain) == 0 &&
           !appearance->point_scaling && appearance->point_size == 1 &&
           (float)batch->mesh->positions.count * PIXELS_FOR_A_POINT > gl->viewport.z * gl->viewport.w;
}

static vr_basis instance_basis(const vr_gl_instance *one)
{
    const vr_vec4 *r = one->rows;
    return (vr_basis){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}},
                      {r[0].w, r[1].w, r[2].w}};
}

static size_t count_corners(const vr_mesh *mesh)
{
    return mesh->primitive == VR_POINTS ? mesh->positions.count : mesh->indices.count;
}

/* A software driver holds on to whatever it has not yet painted, which can come to gigabytes. */
void vr_gl_draw_instances(vr_gl *gl, const vr_mesh *mesh, size_t count)
{
    if (gl->driver == VR_DRIVER_MESA_SOFTWARE && gl->unfinished > MOST_UNFINISHED) {
        glFinish();
        gl->unfinished = 0;
    }
    size_t corners = count_corners(mesh);
    gl->unfinished += count * corners;
    if (mesh->primitive == VR_POINTS)
        glDrawArraysInstanced(GL_POINTS, 0, (GLsizei)corners, (GLsizei)count);
    else
        glDrawElementsInstanced(mesh->primitive == VR_LINES ? GL_LINES : GL_TRIANGLES, (GLsizei)corners,
                                GL_UNSIGNED_INT, NULL, (GLsizei)count);
}

static void draw_instances(vr_gl *gl, const vr_mesh *mesh, size_t first, size_t count)
{
    size_t most =
        gl->driver == VR_DRIVER_MESA_SOFTWARE ? MOST_UNFINISHED / (count_corners(mesh) + 1) + 1 : count;
    for (size_t done = 0; done < count; done += most) {
        if (done > 0)
            point_at_instances(gl, first + done);
        vr_gl_draw_instances(gl, mesh, vr_min_size(most, count - done));
    }
}

/* Draws the uploaded instances from `first` on, or else the one that is given `alone`. */
static bool draw_mesh(vr_gl *gl, const vr_draw_batch *batch, size_t first, size_t count,
                      const vr_gl_instance *alone)
{
    const vr_mesh *mesh = batch->mesh;
    const vr_gl_resource *resource = vr_gl_resources_bind_mesh(&gl->resources, mesh);
    if (!resource)
        return vr_out_of_memory(gl->log);
    vr_features features =
        vr_features_of(&gl->queue, batch, resource->is_faceted, gl->dialect.clip_distances);
    if (gl->writes == VR_WRITES_DEPTH)
        features = vr_features_for_depth(&gl->queue, batch, features);
    features.alone = alone != NULL;
    if (!use_program(gl, batch, &features, alone))
        return false;
    set_rasterizer(gl, batch, &features);
    point_at_instances(gl, first);

    if (alone && gl->fast_paths.sample_count > 0) {
        const vr_camera *camera = gl->queue.camera;
        vr_basis frame = instance_basis(alone);
        if (mesh->primitive == VR_TRIANGLES && batch->is_fine)
            return vr_draw_covering_triangles(&gl->fast_paths, camera, mesh, &frame) ||
                   vr_out_of_memory(gl->log);
        if (is_worth_splatting(gl, batch, &features))
            return vr_draw_splatted(&gl->fast_paths, &gl->programs, camera, mesh, &frame, alone->diffuse,
                                    (vr_vec2){gl->viewport.x, gl->viewport.y}, gl->log);
    }
    draw_instances(gl, mesh, first, count);
    return true;
}

static bool are_same(vr_vec4 a, vr_vec4 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* Its colour and opacity go into the colours of its vertices. */
static bool add_label(vr_gl *gl, const vr_queue_entry *entry, const vr_gl_instance *own)
{
    vr_mesh *labels = &gl->labels;
    vr_basis frame = instance_basis(own);
    vr_mat4 to_eye = vr_mat4_of_basis(&frame);
    if (!vr_glyph_run_add_coarse(vr_mesh_glyph_run(gl->queue.list->items.items[entry->item].mesh), &to_eye,
                                 labels) ||
        !VR_RESERVE(labels->colors, labels->positions.count))
        return false;
    vr_vec4 color = {own->diffuse.x, own->diffuse.y, own->diffuse.z, own->diffuse.w * own->opacity.x};
    for (size_t i = labels->colors.count; i < labels->positions.count; i++)
        labels->colors.items[i] = color;
    labels->colors.count = labels->positions.count;
    return true;
}

/* A draw call for each would cost more than moving their few points here. */
static bool draw_labels(vr_gl *gl, const vr_sort_entry *order, size_t first, size_t end)
{
    const vr_queue_entry *entries = gl->queue.entries.items;
    const vr_gl_instance *instances = gl->instances.items;
    vr_mesh *labels = &gl->labels;
    vr_draw_batch batch = gl->queue.batches.items[entries[order[first].index].batch];
    batch.mesh = labels;
    while (first < end) {
        const vr_gl_instance shared = {.rows = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
                                       .emissive = instances[first].emissive,
                                       .specular = instances[first].specular,
                                       .opacity = {.x = 1}};
        bool is_lit = vr_is_lit(vr_render_queue_appearance(&gl->queue, batch.style), labels);
        vr_mesh_reset(labels);
        do {
            if (!add_label(gl, &entries[order[first].index], &instances[first]))
                return vr_out_of_memory(gl->log);
        } while (++first < end && labels->positions.count < LABEL_VERTICES &&
                 (!is_lit || (are_same(shared.emissive, instances[first].emissive) &&
                              are_same(shared.specular, instances[first].specular))));
        labels->has_alpha = true;
        labels->topology_revision = ++labels->revision;
        vr_mesh_measure(labels);
        if (labels->indices.count > 0 && !draw_mesh(gl, &batch, 0, 1, &shared))
            return false;
    }
    return true;
}

static bool draw_styled_lines(vr_gl *gl, const vr_draw_batch *lines, size_t first, size_t end)
{
    const vr_appearance *appearance = vr_render_queue_appearance(&gl->queue, lines->style);
    vr_draw_batch batch = *lines;
    batch.mesh = &gl->styled_lines;
    for (size_t i = first; i < end; i++) {
        vr_basis frame = instance_basis(&gl->instances.items[i]);
        vr_mat4 to_eye = vr_mat4_of_basis(&frame);
        const vr_camera *camera = gl->queue.camera;
        if (!(appearance->dashes ? vr_measure_dashes(lines->mesh, &frame, camera, &gl->styled_lines)
              : vr_decorates_lines(appearance)
                  ? vr_decorate_lines(lines->mesh, appearance, &to_eye, camera, &gl->styled_lines)
                  : vr_join_short_lines(lines->mesh, &frame, camera, &gl->styled_lines)))
            return vr_out_of_memory(gl->log);
        if (!draw_mesh(gl, &batch, i, 1, NULL))
            return false;
    }
    return true;
}

/* Each instance would need a draw call of its own, so it is not done for many. */
static bool would_lose_lines(const vr_gl *gl, const vr_mesh *lines, size_t first, size_t end)
{
    enum { MOST_INSTANCES = 64 };
    vr_basis frame = instance_basis(&gl->instances.items[first]);
    return gl->driver == VR_DRIVER_MESA_SOFTWARE && end - first <= MOST_INSTANCES &&
           vr_has_short_lines(lines, &frame, gl->queue.camera);
}

static bool draw_with_shader(vr_gl *gl, vr_shader *shader, const vr_sort_entry *order, size_t count)
{
    const vr_queue_entry *entries = gl->queue.entries.items;
    set_rasterizer(gl, &gl->queue.batches.items[entries[order->index].batch], &(vr_features){0});
    for (size_t i = 0; i < count; i++)
        if (!vr_gl_draw_shaded(gl, shader, &entries[order[i].index]))
            return false;
    return true;
}

static bool draw_run(vr_gl *gl, const vr_sort_entry *order, size_t first, size_t end)
{
    const vr_draw_batch *batch = &gl->queue.batches.items[gl->queue.entries.items[order[first].index].batch];
    if (batch->mesh == &gl->queue.labels)
        return draw_labels(gl, order, first, end);
    const vr_appearance *appearance = vr_render_queue_appearance(&gl->queue, batch->style);
    vr_shader *shader = NULL;
    if (appearance->shaders && !gl->queue.shadow_light && !vr_gl_choose_shader(gl, appearance, &shader))
        return false;
    if (shader)
        return draw_with_shader(gl, shader, order + first, end - first);
    if (batch->mesh->primitive == VR_LINES && (appearance->dashes || vr_decorates_lines(appearance) ||
                                               would_lose_lines(gl, batch->mesh, first, end)))
        return draw_styled_lines(gl, batch, first, end);
    bool is_alone = end - first == 1 && batch->mesh->positions.count >= MANY_VERTICES;
    return draw_mesh(gl, batch, first, end - first, is_alone ? &gl->instances.items[first] : NULL);
}

static bool draw_chunk(vr_gl *gl, const vr_sort_entry *order, size_t count, vr_write_mask wanted)
{
    const vr_render_queue *queue = &gl->queue;
    if (!VR_RESIZE(gl->instances, count))
        return vr_out_of_memory(gl->log);
    for (size_t i = 0; i < count; i++)
        gl->instances.items[i] = instance_of(queue, &queue->entries.items[order[i].index]);
    glBindBuffer(GL_ARRAY_BUFFER, gl->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(vr_gl_instance)), gl->instances.items,
                 GL_STREAM_DRAW);

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        const vr_queue_entry *entry = &queue->entries.items[order[first].index];
        if (queue->batches.items[entry->batch].has_shell) {
            set_write_mask(gl, VR_WRITES_DEPTH);
            if (!draw_run(gl, order, first, end))
                return false;
        }
        set_write_mask(gl, wanted);
        if (!draw_run(gl, order, first, end))
            return false;
    }
    return true;
}

static bool draw_bucket(vr_gl *gl, vr_bucket which, vr_write_mask wanted)
{
    const vr_sort_entries *bucket = &gl->queue.buckets[which];
    for (size_t first = 0; first < bucket->count; first += CHUNK) {
        if (!draw_chunk(gl, bucket->items + first, vr_min_size(CHUNK, bucket->count - first), wanted))
            return false;
    }
    return true;
}

bool vr_gl_draw_queue(vr_gl *gl)
{
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    if (!gl->dialect.is_es) {
        glEnable(GL_PROGRAM_POINT_SIZE);
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    }
    if (gl->dialect.is_compatible)
        glEnable(GL_POINT_SPRITE);
    glPolygonOffset(VR_OFFSET_FACTOR, VR_OFFSET_UNITS);
    gl->writes = VR_WRITES_UNKNOWN;
    gl->planes_on = 0;
    if (gl->driver == VR_DRIVER_MESA_SOFTWARE)
        vr_fast_paths_begin(&gl->fast_paths, gl->dialect.is_es);
    if (gl->queue.shadow_light)
        return draw_bucket(gl, VR_OPAQUE_BUCKET, VR_WRITES_DEPTH) &&
               draw_bucket(gl, VR_BLENDED_BUCKET, VR_WRITES_DEPTH);
    return draw_bucket(gl, VR_OPAQUE_BUCKET, VR_WRITES_BOTH) &&
           draw_bucket(gl, VR_VOB_BUCKET, VR_WRITES_DEPTH) &&
           draw_bucket(gl, VR_VOB_BUCKET, VR_WRITES_COLOR) &&
           draw_bucket(gl, VR_BLENDED_BUCKET, VR_WRITES_COLOR);
}
