#include "nodes/texturing/image_file.h"

#include "scene/scene.h"

typedef struct vr_image_file {
    vr_image image;
    uint64_t key; /* in the scene's `pictures` */
    size_t users;
    uint64_t memory; /* held against the quota */
} image_file;

/* False after a message. */
static bool read_image(vr_image *image, uint64_t *memory, const vr_url_search *search)
{
    const vr_node *node = search->node;
    vr_graph *graph = node->graph;
    vr_quotas *quotas = &graph->quotas;
    uint64_t room =
        (quotas->most[VR_QUOTA_MEMORY] - vr_min_size(quotas->memory, quotas->most[VR_QUOTA_MEMORY])) /
        VR_PIXEL_COST;
    uint64_t most_pixels = room < quotas->most[VR_QUOTA_PIXELS] ? room : quotas->most[VR_QUOTA_PIXELS];
    vr_media_result result = vr_image_decode(vr_buffer_bytes(&search->bytes), most_pixels, image);
    const char *name = vr_url_found_name(search);
    if (result == VR_MEDIA_OUT_OF_MEMORY)
        return vr_out_of_memory(graph->log);
    if (result == VR_MEDIA_UNKNOWN_FORMAT) {
        vr_node_warn(node, "%s is no PNG, JPEG, GIF, BMP or WebP, so it is not shown; convert it to one",
                     name);
        return false;
    }
    if (result == VR_MEDIA_DAMAGED || result == VR_MEDIA_UNSUPPORTED) {
        vr_node_warn(node, "%s is not shown (%s); save it anew", name,
                     result == VR_MEDIA_DAMAGED ? "it is damaged"
                                                : "it is animated, or of a kind that is not read");
        return false;
    }
    /* For an image that was too large, one of these two reports the limit. */
    uint64_t pixels = (uint64_t)image->width * image->height;
    return vr_within(quotas, VR_QUOTA_PIXELS, pixels, graph->log, node->place) &&
           vr_hold_memory(quotas, memory, pixels * VR_PIXEL_COST, graph->log, node->place) &&
           result == VR_MEDIA_DECODED;
}

static image_file *add_file(vr_scene *scene, uint64_t key, vr_image image)
{
    image_file *file = malloc(sizeof *file);
    vr_map_slot *slot = file ? vr_map_add(&scene->pictures, key) : NULL;
    if (!slot) {
        free(file);
        free(image.rgba);
        vr_out_of_memory(scene->graph->log);
        return NULL;
    }
    image.id = vr_scene_new_id(scene);
    *file = (image_file){.image = image, .key = key};
    slot->pointer = file;
    return file;
}

/* NULL after a message. */
static image_file *find_or_read(vr_url_search *search)
{
    vr_scene *scene = search->node->graph->scene;
    bool is_data = search->path.length == 0;
    if (is_data && !vr_url_read(search))
        return NULL;
    const vr_buffer *identity = is_data ? &search->bytes : &search->path;
    uint64_t key = vr_hash_bytes(is_data, vr_buffer_chars(identity), identity->length) | 1;
    const vr_map_slot *known = vr_map_find(&scene->pictures, key);
    if (known)
        return known->pointer;

    vr_image image = {0};
    uint64_t memory = 0;
    bool is_read = (is_data || vr_url_read(search)) && read_image(&image, &memory, search);
    image_file *file = is_read ? add_file(scene, key, image) : NULL;
    if (file)
        file->memory = memory;
    else
        vr_return_memory(&scene->graph->quotas, memory);
    return file;
}

const vr_image *vr_image_slot_get(vr_image_slot *slot, vr_node *node, const vr_MFString *url)
{
    /* The slot shares the items, so any change to the field gives it other ones. */
    if (slot->url.items != url->items || slot->url.count != url->count) {
        image_file *file = NULL;
        vr_url_search search = vr_url_begin(node, url);
        while (!file && url->count > 0 && vr_url_next(&search))
            file = find_or_read(&search);
        vr_url_end(&search);
        if (file)
            file->users++;
        vr_image_slot_clear(slot, node);
        slot->file = file;
        vr_value_assign(VR_MFString, &slot->url, url);
    }
    return slot->file ? &slot->file->image : NULL;
}

void vr_image_slot_clear(vr_image_slot *slot, const vr_node *node)
{
    image_file *file = slot->file;
    slot->file = NULL;
    vr_value_clear(VR_MFString, &slot->url);
    if (!file || --file->users > 0)
        return;
    vr_map *pictures = &node->graph->scene->pictures;
    vr_map_remove(pictures, file->key);
    if (pictures->count == 0)
        vr_map_free(pictures);
    vr_return_memory(&node->graph->quotas, file->memory);
    free(file->image.rgba);
    free(file);
}
