#include "nodes/vob/figures/figure_node.h"

#include "scene/scene.h"

static vr_figure_state *figure_state_of(const vr_node *node)
{
    return (vr_figure_state *)(void *)((char *)node + node->type->role->system->figure->state_at);
}

void vr_figure_node_read(const vr_node *node, vr_quad *parameters)
{
    parameters[0] = vr_quad_of(VR_NODE_CAST(vr_figure_node, node)->translation);
}

bool vr_figure_node_finish(vr_node *node)
{
    if (node->graph->scene)
        node->graph->scene->has_paint |= vr_figure_node_has_paint(node);
    return true;
}

void vr_figure_node_dispose(vr_node *node)
{
    vr_animator_dispose(node);
    vr_figure_release(figure_state_of(node)->figure);
    figure_state_of(node)->figure = NULL;
}

vr_stroke vr_read_stroke(const vr_node *node, float width, const vr_MFFloat *dashes)
{
    vr_stroke stroke = {.width = width > 0 ? width : 0,
                        .drawn = 1,
                        .dash_count = (uint32_t)vr_min_size(dashes->count, VR_MOST_DASHES)};
    if (dashes->count > VR_MOST_DASHES)
        vr_node_warn(node, "dashes has %zu lengths, of which the first %d are used; shorten it",
                     dashes->count, VR_MOST_DASHES);
    for (size_t i = 0; i < stroke.dash_count; i++)
        stroke.dashes[i] = dashes->items[i] > 0 ? dashes->items[i] : 0;
    return stroke;
}

static vr_vec4 sound_color(vr_vec4 color)
{
    return (vr_vec4){vr_clamp(color.x, 0, 1), vr_clamp(color.y, 0, 1), vr_clamp(color.z, 0, 1),
                     vr_clamp(color.w, 0, 1)};
}

static vr_figure *make_figure(vr_node *node, vr_box around)
{
    const vr_figure_node *self = VR_NODE_CAST(vr_figure_node, node);
    vr_graph *graph = node->graph;
    vr_label label = vr_node_label(node);
    vr_figure_job job = {.paint = {.fill = sound_color(self->fill),
                                   .stroke_color = sound_color(self->stroke),
                                   .stroke = vr_read_stroke(node, self->strokeWidth, &self->dashes),
                                   .turn = {0, 1}},
                         .fonts = graph->scene->fonts,
                         .answers = &graph->scene->answers,
                         .pack = graph->pack,
                         .log = graph->log,
                         .place = node->place,
                         .label = label.chars};
    job.paint.stroke.drawn = vr_clamp(self->drawn, 0, 1);
    vr_answers_trim(job.answers);
    if (!vr_figure_begin(&job, &graph->quotas))
        return NULL;
    node->type->role->system->figure->make(node, &job, around);
    return vr_figure_end(&job);
}

static uint64_t hash_figure_fields(const vr_node *node)
{
    uint64_t hash = 0;
    for (const vr_field *field = node->type->fields; field < node->type->fields + node->type->field_count;
         field++)
        if (field->offset >= offsetof(vr_figure_node, fill) && field->access != VR_OUT)
            hash = vr_value_hash(field->type, vr_node_value(node, field), hash);
    return hash;
}

vr_figure *vr_figure_of(vr_node *node, vr_box around)
{
    vr_figure_state *state = figure_state_of(node);
    const vr_figure_role *role = node->type->role->system->figure;
    uint64_t stamp = role->stamp ? role->stamp(node) : 0;
    uint64_t hash =
        state->figure && state->revision == node->revision ? state->hash : hash_figure_fields(node);
    state->revision = node->revision;
    if (state->figure && state->hash == hash && state->stamp == stamp &&
        vr_value_equal(VR_SFVec3f, &state->around.min, &around.min) &&
        vr_value_equal(VR_SFVec3f, &state->around.max, &around.max))
        return state->figure;
    vr_figure_release(state->figure);
    state->hash = hash;
    state->stamp = stamp;
    state->around = around;
    state->figure = make_figure(node, around);
    return state->figure;
}
