/* Writing a world's pack. */
#include "api/unpublished.h"
#include "api/world.h"
#include "codec/loader_state.h"
#include "codec/packed_files.h"
#include "figure/answers.h"
#include "io/gzip.h"
#include "media/packed_media.h"
#include "nodes/page_needs.h"
#include "nodes/vob/figures/figure_node.h"
#include "scene/scene.h"
#include "text/packed_text.h"

void vr_world_begin_pack(vr_world *world)
{
    world->graph->pack = world->graph->scene->fonts->pack = &world->pack;
}

void vr_world_pack_poster(vr_world *world, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    vr_pack_poster(&world->pack, rgba, width, height);
}

static bool may_be_shown(const vr_node *node)
{
    return vr_node_takes_part(node) && !node->type->proto;
}

/* Inlines, textures and clips whose `load` is off may be switched on in the page. */
static void load_waiting_files(vr_graph *graph)
{
    for (size_t i = 0, count = graph->nodes.count; i < count && graph->log->fault == VR_FAULT_NONE; i++) {
        vr_node *node = graph->nodes.items[i];
        const vr_field *load = may_be_shown(node) ? vr_node_type_field(node->type, "load") : NULL;
        if (load && strcmp(node->type->name, "Anchor") != 0 && !*(const bool *)vr_node_value(node, load))
            vr_post(node, load, &(bool){true});
    }
}

/* They go into a Switch that shows none of them. */
static vr_status load_files_of_scripts(vr_world *world)
{
    vr_buffer text = {0};
    vr_buffer_add(&text, "Switch { children [\n");
    vr_write_loaders_for_scripts(world->graph, &text);
    vr_buffer_add(&text, "] }");
    vr_status status =
        text.failed ? vr_world_out_of_memory(world) : vr_world_add(world, (vr_node_id){0}, text.chars, NULL);
    vr_buffer_free(&text);
    return status;
}

static void make_all_figures(vr_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count && graph->log->fault == VR_FAULT_NONE; i++) {
        vr_node *node = graph->nodes.items[i];
        if (may_be_shown(node) && node->type->role && vr_is_figure(node))
            vr_figure_of(node, VR_EMPTY_BOX);
    }
}

static void pack_scene(vr_world *world)
{
    const vr_graph *graph = world->graph;
    vr_buffer name = {0};
    vr_add_packed_name(graph->loader, vr_log_file(graph->log, (vr_place){.file = graph->loader->main_file}),
                       &name);
    vr_packed_scene scene = {.version = VR_PACK_VERSION, .name = vr_buffer_chars(&name)};
    memcpy(scene.limits, graph->quotas.most, sizeof scene.limits);
    vr_pack_record record = {.failed = name.failed};
    vr_transfer_scene(&record, &scene);
    vr_pack_store(&world->pack, VR_RECORD_SCENE, 0, &record);
    vr_buffer_free(&name);
}

vr_status vr_world_end_pack(vr_world *world, const void **bytes, size_t *size)
{
    vr_graph *graph = world->graph;
    VR_TRY(load_files_of_scripts(world));
    load_waiting_files(graph);
    VR_TRY(vr_world_tick(world, graph->now + 1));
    VR_TRY(vr_world_prepare_picture(world));
    vr_world_try_showing_all(world);
    make_all_figures(graph);
    vr_warn_of_page_limits(graph);
    vr_pack_typefaces(graph->scene->fonts);
    vr_pack_answers(&graph->scene->answers, &world->pack);
    pack_scene(world);
    graph->pack = graph->scene->fonts->pack = NULL;
    if (world->pack.is_too_large)
        return vr_world_end(world,
                            vr_fail(&world->log, (vr_place){.file = graph->loader->main_file},
                                    "a page holds at most %d MB, and this scene has more with its images and "
                                    "sound; make those smaller",
                                    VR_MOST_PACK_BYTES >> 20));
    vr_pack_close(&world->pack);
    vr_world_clear_result(world);
    vr_gzip(vr_buffer_bytes(&world->pack.bytes), &world->result);
    if (world->pack.bytes.failed || world->result.failed)
        return vr_world_out_of_memory(world);
    *bytes = world->result.chars;
    *size = world->result.length;
    return vr_world_end(world, true);
}
