#include "player/commands/pages.h"

#include "api/unpublished.h"
#include "player/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double interpolator_duration = 1, least_hold = 1e-3;

double vr_cli_page_end(const vr_cli_pages *pages, size_t page)
{
    return (double)page * (pages->hold + pages->duration) + pages->hold;
}

/* The turn comes a moment after the rest, whose last picture is then still its own. */
static double next_turn(const vr_cli_cues *cues)
{
    const vr_cli_pages *self = (const vr_cli_pages *)cues;
    return self->reached == 0 ? 0
           : self->is_switch && self->reached < self->count
               ? vr_cli_page_end(self, self->reached - 1) + least_hold / 10
               : INFINITY;
}

static double fraction_at(const vr_cli_pages *self, vr_world *world, double time)
{
    double period = self->hold + self->duration, last = (double)self->count - 1;
    double page = fmin(floor(time / period), last),
           share = page < last ? fmax(0, (time - page * period - self->hold) / self->duration) : 0;
    size_t count = 0;
    double *keys = malloc(self->count * sizeof *keys), fraction = last > 0 ? (page + share) / last : 0;
    bool has_keys = keys &&
                    vr_world_get_numbers(world, self->player, "key", keys, self->count, &count) == VR_OK &&
                    count == self->count;
    for (size_t i = 1; has_keys && i < count; i++)
        has_keys = keys[i - 1] <= keys[i];
    if (has_keys)
        fraction = keys[(size_t)page] + share * (keys[(size_t)fmin(page + 1, last)] - keys[(size_t)page]);
    free(keys);
    return fraction;
}

/* A switch goes to its first page at once, wherever it stood. */
static void turn_pages(vr_cli_cues *cues, vr_world *world, double time)
{
    vr_cli_pages *self = (vr_cli_pages *)cues;
    if (!world) {
        self->reached = 0;
    } else if (!self->is_switch) {
        vr_world_set_numbers(world, self->player, "fraction", &(double){fraction_at(self, world, time)}, 1);
        self->reached = 1;
    } else if (next_turn(cues) <= time + VR_CLI_INSTANT) {
        vr_world_set_numbers(world, self->player, "duration",
                             &(double){self->reached > 0 ? self->duration : 0}, 1);
        vr_world_set_numbers(world, self->player, "whichChoice", &(double){(double)self->reached++}, 1);
    }
}

typedef struct driver_search {
    vr_node_id player;
    vr_connection found;
} driver_search;

static void find_driver(vr_world *world, const vr_connection *route, void *user)
{
    (void)world;
    static const char *const inputs[] = {"whichChoice", "next", "previous", "fraction"};
    driver_search *search = user;
    for (size_t i = 0; i < VR_CLI_COUNT_OF(inputs); i++)
        if (!route->is_link && vr_cli_same_node(route->to, search->player) &&
            strcmp(route->input, inputs[i]) == 0)
            search->found = *route;
}

static void remove_drivers(vr_world *world, vr_node_id player)
{
    driver_search search;
    do {
        search = (driver_search){.player = player};
        vr_world_visit_routes(world, find_driver, &search);
    } while (search.found.input && vr_world_remove_route(world, search.found.from, search.found.output,
                                                         player, search.found.input) == VR_OK);
}

bool vr_cli_pages_begin(vr_cli_pages *pages, vr_world *world, double hold)
{
    vr_node_id player = vr_world_first_player(world, true);
    vr_player_info info;
    if (vr_world_describe_player(world, player, &info) != VR_OK || info.scene_count == 0) {
        vr_cli_fail("--pages needs a VobSwitch or a VobSceneInterpolator with a scene for each page, and "
                    "there is none");
        return false;
    }
    double duration = info.goes_anywhere ? fmin(fmax(vr_cli_number_in(world, player, "duration"), 0), 3600)
                                         : interpolator_duration;
    *pages = (vr_cli_pages){{next_turn, turn_pages}, player,  info.goes_anywhere, info.scene_count, 0,
                            fmax(hold, least_hold),  duration};
    remove_drivers(world, player);
    return true;
}
