/* vr_world_play: the window, on a world of the caller's. */
#include "api/world.h"
#include "window/host.h"

#include <stdio.h>

typedef struct library_host {
    vr_window_host host;
    vr_play_options options;
    char error[sizeof((vr_world *)NULL)->error];
} library_host;

static void keep_error(vr_window_host *host, const vr_diagnostic *diagnostic)
{
    library_host *self = (library_host *)host;
    if (!*self->error)
        snprintf(self->error, sizeof self->error, "%s", diagnostic->message);
}

static bool wants_every_frame(vr_window_host *host, double time)
{
    (void)host;
    (void)time;
    return true;
}

static vr_feed_outcome call_back(vr_window_host *host, vr_world *world, double time)
{
    (void)time;
    const vr_play_options *options = &((const library_host *)host)->options;
    return options->on_frame(world, options->user) ? VR_FED_EVENTS : VR_FEED_CLOSES;
}

vr_status vr_world_play(vr_world *world, const vr_play_options *options)
{
    enum { MOST_SIDE = 16384 };
    VR_TRY(vr_world_begin(world));
    library_host self = {.options = options ? *options : (vr_play_options){0}};
    options = &self.options;
    if ((options->width == 0) != (options->height == 0) || options->width > MOST_SIDE ||
        options->height > MOST_SIDE)
        return vr_world_fail(world, VR_BAD_CALL, "give both a width and a height, up to %d, or neither",
                             MOST_SIDE);
    self.host = (vr_window_host){.name = options->title ? options->title : "vobroute",
                                 .world = world,
                                 .width = options->width,
                                 .height = options->height,
                                 .lifetime = INFINITY,
                                 .presents = options->presents,
                                 .report = keep_error,
                                 .has_input = options->on_frame ? wants_every_frame : NULL,
                                 .feed = options->on_frame ? call_back : NULL};
    if (vr_run_window(&self.host))
        return VR_OK;
    bool lacks_window = self.host.pixels_wide == 0 && world->phase == VR_WORLD_RUNNING;
    return vr_world_fail(world, lacks_window ? VR_NO_GRAPHICS : VR_BAD_INPUT, "%s", self.error);
}
