/* Calls that the player needs, and that the shared library does not export, so they may change. */
#pragma once

#include "api/vobroute.h"
#include "base/parallel.h"
#include "draw/cpu/rasterizer.h"
#include "draw/yuv.h"

/* Before the load: the main file's node with that DEF name gets the value in place of its own. It is written
 * as in an XML attribute. The load fails if that cannot be done. */
vr_status vr_world_preset(vr_world *world, const char *name, const char *field, const char *text);

/* The clock starts where a looping TimeSensor ends a cycle and sends 1, which would make a loop's last view
 * its first picture. So where there are pictures, such a scene's first tick comes a moment after 0. */
double vr_world_first_picture_time(const vr_world *world);
/* The first VobSwitch, or with `takes_any` the first player; the main file's come first. No node if there is
 * none. */
vr_node_id vr_world_first_player(const vr_world *world, bool takes_any);
/* Has the nodes whose table is that file read it again, in the next tick. False if there is none, and no
 * node takes the file by its autoRefresh either. */
bool vr_world_take_saved_file(vr_world *world, const char *path);

/* The least x, y and z, then the greatest. Start from `is_set` false. */
typedef struct vr_scene_bounds {
    bool is_set;
    float corners[6];
} vr_scene_bounds;

/* Widens the bounds to hold what is drawn now. */
vr_status vr_world_add_to_bounds(vr_world *world, vr_scene_bounds *bounds);
/* Moves the camera along its line of sight until the bounds fill the picture. */
vr_status vr_world_frame_bounds(vr_world *world, const vr_scene_bounds *bounds);
/* Whether something is drawn, and all of it lies outside the picture. */
bool vr_world_is_out_of_view(vr_world *world);
/* Widens the view of a narrow viewport to that of this width over height, and further, up to `most`, for as
 * long as what is drawn needs it. It never narrows again. */
void vr_world_fit_view(vr_world *world, float least, float most);

/* One more kind for vr_world_move: z clicks, 1 or 2, at the pixel x, y. They are LOOKAT's or EXPLORE's, if
 * the NavigationInfo allows it, and glide for up to `seconds`. */
#define VR_MOTION_CLICK ((vr_motion_kind)(VR_MOTION_PREVIOUS_VIEWPOINT + 1))

enum { VR_SOUND_RATE = 44100 };

/* Whether it has a node through which sound could be heard. */
bool vr_world_may_sound(const vr_world *world);
/* Fills `samples` with the sound up to the latest tick, left and right interleaved, from -1 to 1. The frames
 * count from the date `start`, and each call goes on from the last. The first has no frames, and follows the
 * first tick. */
vr_status vr_world_record_sound(vr_world *world, double start, uint64_t first, size_t frames, float *samples);

/* As vr_renderer_read. `is_drawn` is false if the frame needs OpenGL. */
vr_status vr_rasterizer_read(vr_rasterizer *rasterizer, vr_world *world, uint32_t samples, uint8_t *rgba,
                             size_t size, bool *is_drawn);
bool vr_renderer_is_software(const vr_renderer *renderer);
/* As vr_renderer_draw, but it leaves no depths. So on a software driver, a large plain frame can go to the
 * rasterizer. */
vr_status vr_renderer_show(vr_renderer *renderer);
/* Has it draw another world, with the programs that it has compiled. Call it before the old world is freed.
 */
void vr_renderer_change_world(vr_renderer *renderer, vr_world *world);
/* About how many the active layer draws. */
vr_status vr_world_count_triangles(vr_world *world, uint64_t *count);
/* A number, not 0, that stays the same only while the picture does. */
vr_status vr_world_fingerprint_picture(vr_world *world, uint64_t *fingerprint);

/* Adds the picture to a PDF of several pages, which the second call ends and hands out. */
vr_status vr_world_add_page(vr_world *world);
vr_status vr_world_write_pages(vr_world *world, const void **bytes, size_t *size);

/* The way from the folder of the file `from` to the file `to`, for the caller to free. NULL unless both
 * folders exist. */
char *vr_path_between(const char *from, const char *to);

/* An export: call this before the load and its presets, play the scene for a while, and end the pack. */
void vr_world_begin_pack(vr_world *world);
/* The still picture for a browser that cannot play the scene, as vr_renderer_read gives it. */
void vr_world_pack_poster(vr_world *world, const uint8_t *rgba, uint32_t width, uint32_t height);
/* Packs what has not been shown too, warns of what a page will not play, and hands out the zipped pack. */
vr_status vr_world_end_pack(vr_world *world, const void **bytes, size_t *size);

typedef struct vr_html_parts {
    const char *name; /* the title, unless a WorldInfo has one */
    /* With these the page holds all; without, it names the pack's file and the script's beside it. */
    const char *script;
    const void *module;
    size_t module_size;
    const char *pack_file, *script_file;
} vr_html_parts;

/* Call right after vr_world_end_pack. */
vr_status vr_world_write_html(vr_world *world, const vr_html_parts *parts, const void **bytes, size_t *size);
