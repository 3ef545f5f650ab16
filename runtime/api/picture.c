/* Pictures through OpenGL and Cairo, and scenes as files. */
#include "api/world.h"

#include "api/unpublished.h"
#include "codec/write/write.h"
#include "draw/cairo/vector.h"
#include "draw/gl/headless.h"
#include "draw/gl/renderer.h"
#include "nodes/dead_animations.h"
#include "nodes/vob/bake/bake.h"
#include "scene/fingerprint.h"
#include "scene/scene.h"

enum { USUAL_SAMPLES = 4, READ_TARGET = VR_HOST_TARGET + 1 };

struct vr_offscreen {
    vr_headless *context;
};

struct vr_renderer {
    vr_world *world;
    vr_renderer_options options;
    vr_gl *gl;
    vr_rasterizer *rasterizer; /* NULL until vr_renderer_show needs it */
    VR_ARRAY(uint8_t) picture;
};

uint64_t vr_world_revision(const vr_world *world)
{
    return world ? vr_scene_revision(world->graph->scene) : 0;
}

vr_status vr_world_set_opaque(vr_world *world, bool opaque)
{
    VR_TRY(vr_world_begin(world));
    world->is_opaque = opaque;
    vr_scene_camera_changed(world->graph->scene);
    return VR_OK;
}

/* Begins a call that needs a frame. */
static vr_status begin_picture(vr_world *world, vr_frame_options options, const vr_frame **frame)
{
    VR_TRY(vr_world_begin(world));
    if (world->phase != VR_WORLD_RUNNING)
        return vr_world_fail(world, VR_BAD_CALL, "there is no picture before the first tick");
    options.is_opaque = world->is_opaque;
    options.is_premultiplied = world->is_composited;
    *frame = vr_scene_frame(world->graph->scene, options);
    return vr_world_end(world, *frame != NULL);
}

static vr_status check_room(vr_world *world, const vr_frame *frame, const uint8_t *rgba, size_t size)
{
    uint64_t needed = 4 * (uint64_t)frame->output.width * frame->output.height;
    if (rgba && size >= needed)
        return VR_OK;
    return vr_world_fail(world, VR_BAD_CALL, "the picture needs %llu bytes", (unsigned long long)needed);
}

vr_status vr_world_prepare_picture(vr_world *world)
{
    const vr_frame *frame;
    return begin_picture(world, (vr_frame_options){0}, &frame);
}

/* Loads the node's images or builds its mesh, as showing it would. */
static void try_showing(vr_scene *scene, vr_node *node)
{
    const vr_role *role = node->type->role;
    if (role->background)
        role->background(node, &(vr_background){0});
    vr_appearance appearance = vr_appearance_default();
    if (role->appearance && vr_node_type_field(node->type, "url"))
        role->appearance(node, &appearance);
    if (role->shape && !vr_role_of(role->shape(node).geometry)->model &&
        !vr_memory_is_tight(&scene->graph->quotas))
        vr_scene_shape_mesh(scene, node);
}

void vr_world_try_showing_all(vr_world *world)
{
    vr_graph *graph = world->graph;
    for (size_t i = 0; i < graph->nodes.count && world->log.fault == VR_FAULT_NONE; i++) {
        vr_node *node = graph->nodes.items[i];
        if (vr_node_takes_part(node) && node->type->role && node->type->role->load_ahead)
            node->type->role->load_ahead(node);
    }
    for (size_t i = 0; i < graph->nodes.count && world->log.fault == VR_FAULT_NONE; i++) {
        vr_node *node = graph->nodes.items[i];
        if (vr_node_takes_part(node) && node->type->role)
            try_showing(graph->scene, node);
    }
}

vr_status vr_world_check(vr_world *world)
{
    VR_TRY(vr_world_prepare_picture(world));
    vr_world_try_showing_all(world);
    return vr_world_end(world, vr_warn_of_dead_animations(world->graph));
}

vr_offscreen *vr_offscreen_create(const char **why)
{
    const char *reason = "out of memory";
    vr_offscreen *offscreen = malloc(sizeof *offscreen);
    if (offscreen) {
        offscreen->context = vr_headless_create(VR_OPENGL_3_3, &reason);
        if (offscreen->context) {
            vr_headless_leave(offscreen->context);
            return offscreen;
        }
    }
    free(offscreen);
    if (why)
        *why = reason;
    return NULL;
}

void vr_offscreen_free(vr_offscreen *offscreen)
{
    if (offscreen)
        vr_headless_free(offscreen->context);
    free(offscreen);
}

static bool use_context(vr_world *world, const vr_offscreen *offscreen)
{
    return !offscreen || vr_headless_use(offscreen->context) ||
           vr_fail(
               &world->log, (vr_place){0},
               "the offscreen context is in use on another thread, or this thread has a GLX context current");
}

static void leave_context(const vr_offscreen *offscreen)
{
    if (offscreen)
        vr_headless_leave(offscreen->context);
}

/* What goes wrong in OpenGL is no fault of the scene's. */
static vr_status end_drawing(vr_world *world, bool ok)
{
    vr_status status = vr_world_end(world, ok);
    return status == VR_BAD_INPUT ? VR_NO_GRAPHICS : status;
}

vr_status vr_renderer_create(vr_world *world, const vr_renderer_options *options, vr_renderer **renderer)
{
    VR_TRY(vr_world_needs(world, renderer));
    *renderer = NULL;
    VR_TRY(vr_world_begin(world));
    vr_renderer *new = calloc(1, sizeof *new);
    if (!new)
        return vr_world_out_of_memory(world);
    new->world = world;
    if (options)
        new->options = *options;
    if (new->options.samples == 0)
        new->options.samples = USUAL_SAMPLES;
    new->gl = use_context(world, new->options.offscreen) ? vr_gl_create(&world->log) : NULL;
    leave_context(new->options.offscreen);
    if (new->gl)
        *renderer = new;
    else
        free(new);
    return end_drawing(world, *renderer != NULL);
}

void vr_renderer_free(vr_renderer *renderer)
{
    if (!renderer)
        return;
    const vr_offscreen *offscreen = renderer->options.offscreen;
    if (!offscreen || vr_headless_use(offscreen->context)) {
        vr_gl_free(renderer->gl);
        leave_context(offscreen);
    } else {
        vr_gl_abandon(renderer->gl);
    }
    vr_rasterizer_free(renderer->rasterizer);
    VR_FREE(renderer->picture);
    free(renderer);
}

vr_status vr_renderer_draw(vr_renderer *renderer)
{
    if (!renderer)
        return VR_BAD_CALL;
    vr_world *world = renderer->world;
    if (renderer->options.offscreen)
        return vr_world_fail(world, VR_BAD_CALL,
                             "an offscreen context has no framebuffer; use vr_renderer_read");
    const vr_frame *frame;
    VR_TRY(begin_picture(world, (vr_frame_options){.is_overlay = renderer->options.overlay}, &frame));
    return end_drawing(world, vr_gl_draw(renderer->gl, frame));
}

vr_status vr_renderer_show(vr_renderer *renderer)
{
    /* A software driver takes about as long for a triangle as for copying so many pixels. */
    enum { PIXELS_FOR_A_TRIANGLE = 20 };
    vr_world *world = renderer->world;
    uint64_t triangles = 0;
    if (vr_gl_is_software(renderer->gl))
        VR_TRY(vr_world_count_triangles(world, &triangles));
    if (triangles * PIXELS_FOR_A_TRIANGLE <=
        (uint64_t)world->graph->scene->width * world->graph->scene->height)
        return vr_renderer_draw(renderer);
    const vr_frame *frame;
    VR_TRY(begin_picture(world, (vr_frame_options){.samples = USUAL_SAMPLES}, &frame));
    vr_pass_target size = frame->output;
    if (!renderer->rasterizer)
        renderer->rasterizer = vr_rasterizer_create(vr_core_count());
    bool is_drawn =
        renderer->rasterizer && VR_RESIZE(renderer->picture, (size_t)4 * size.width * size.height) &&
        vr_rasterizer_draw(renderer->rasterizer, frame, VR_RASTER_FOR_TEXTURE, renderer->picture.items) ==
            VR_RASTER_DRAWN;
    return is_drawn ? end_drawing(world, vr_gl_draw_picture(renderer->gl, renderer->picture.items, size.width,
                                                            size.height))
                    : vr_renderer_draw(renderer);
}

void vr_renderer_change_world(vr_renderer *renderer, vr_world *world)
{
    renderer->world = world;
    vr_gl_start_over(renderer->gl, &world->log);
    vr_rasterizer_free(renderer->rasterizer);
    renderer->rasterizer = NULL;
}

vr_status vr_renderer_read(vr_renderer *renderer, uint8_t *rgba, size_t size)
{
    if (!renderer)
        return VR_BAD_CALL;
    vr_world *world = renderer->world;
    const vr_frame *frame;
    VR_TRY(begin_picture(
        world, (vr_frame_options){.target = READ_TARGET, .samples = renderer->options.samples}, &frame));
    VR_TRY(check_room(world, frame, rgba, size));
    bool ok = use_context(world, renderer->options.offscreen) && vr_gl_draw(renderer->gl, frame) &&
              vr_gl_read(renderer->gl, READ_TARGET, rgba);
    leave_context(renderer->options.offscreen);
    return end_drawing(world, ok);
}

bool vr_renderer_is_software(const vr_renderer *renderer)
{
    return vr_gl_is_software(renderer->gl);
}

vr_status vr_rasterizer_read(vr_rasterizer *rasterizer, vr_world *world, uint32_t samples, uint8_t *rgba,
                             size_t size, bool *is_drawn)
{
    const vr_frame *frame;
    VR_TRY(begin_picture(
        world, (vr_frame_options){.target = READ_TARGET, .samples = samples > 0 ? samples : USUAL_SAMPLES},
        &frame));
    VR_TRY(check_room(world, frame, rgba, size));
    vr_raster_result result = vr_rasterizer_draw(rasterizer, frame, VR_RASTER_FOR_FILE, rgba);
    *is_drawn = result == VR_RASTER_DRAWN;
    return result == VR_RASTER_NO_MEMORY ? vr_world_out_of_memory(world) : VR_OK;
}

vr_status vr_world_count_triangles(vr_world *world, uint64_t *count)
{
    VR_TRY(vr_world_begin(world));
    const vr_draw_list *list = vr_scene_draw_list(world->graph->scene);
    *count = list ? list->triangles : 0;
    return vr_world_end(world, list != NULL);
}

vr_status vr_world_fingerprint_picture(vr_world *world, uint64_t *fingerprint)
{
    const vr_frame *frame;
    VR_TRY(begin_picture(world, (vr_frame_options){0}, &frame));
    *fingerprint = vr_frame_fingerprint(frame);
    if (*fingerprint == 0)
        *fingerprint = 2 * vr_world_revision(world) + 2;
    return VR_OK;
}

vr_status vr_world_rasterize(vr_world *world, uint8_t *rgba, size_t size)
{
    const vr_frame *frame;
    VR_TRY(begin_picture(world, (vr_frame_options){0}, &frame));
    VR_TRY(check_room(world, frame, rgba, size));
    return vr_world_end(world, vr_vector_rasterize(frame, &world->log, rgba));
}

static vr_status write_picture(vr_world *world, vr_vector_format format)
{
    const vr_frame *frame;
    VR_TRY(begin_picture(world, (vr_frame_options){.is_document = true}, &frame));
    return vr_world_end(world, vr_vector_write(frame, format, &world->log, &world->result));
}

vr_status vr_world_add_page(vr_world *world)
{
    const vr_frame *frame;
    VR_TRY(begin_picture(world, (vr_frame_options){.is_document = true}, &frame));
    return vr_world_end(world, vr_pdf_pages_add(&world->pages, frame, &world->log));
}

vr_status vr_world_write_pages(vr_world *world, const void **bytes, size_t *size)
{
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_needs(world, world->pages));
    vr_world_clear_result(world);
    bool ok = vr_pdf_pages_end(world->pages, &world->log, &world->result);
    vr_pdf_pages_free(world->pages);
    world->pages = NULL;
    *bytes = vr_buffer_chars(&world->result);
    *size = world->result.length;
    return vr_world_end(world, ok);
}

static vr_status write_scene(vr_world *world, vr_encoding encoding, const char *path)
{
    return vr_world_end(world, vr_write_scope(&world->result, world->graph->root, encoding, path));
}

static vr_status write_file(vr_world *world, vr_file_format format, const char *path)
{
    switch (format) {
    case VR_FILE_X3D:
        return write_scene(world, VR_ENCODING_XML, path);
    case VR_FILE_X3DV:
        return write_scene(world, VR_ENCODING_CLASSIC, path);
    case VR_FILE_X3DJ:
        return write_scene(world, VR_ENCODING_JSON, path);
    case VR_FILE_WRL:
        return write_scene(world, VR_ENCODING_VRML97, path);
    case VR_FILE_SVG:
        return write_picture(world, VR_VECTOR_SVG);
    case VR_FILE_PDF:
        return write_picture(world, VR_VECTOR_PDF);
    }
    return vr_world_fail(world, VR_BAD_CALL, "there is no file format %d", (int)format);
}

vr_status vr_world_write(vr_world *world, vr_file_format format, const char *path, const void **bytes,
                         size_t *size)
{
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_needs(world, bytes));
    VR_TRY(vr_world_needs(world, size));
    vr_world_clear_result(world);
    VR_TRY(write_file(world, format, path));
    if (world->result.failed)
        return vr_world_out_of_memory(world);
    *bytes = vr_buffer_chars(&world->result);
    *size = world->result.length;
    return VR_OK;
}

vr_status vr_world_bake(vr_world *world)
{
    VR_TRY(vr_world_begin(world));
    if (world->phase == VR_WORLD_RUNNING)
        return vr_world_fail(world, VR_BAD_CALL, "bake a scene before its first tick");
    bool baked = vr_bake(world->graph);
    vr_scene_reshape(world->graph->scene);
    return vr_world_end(world, baked);
}
