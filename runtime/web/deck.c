/* A page's deck: the first VobSwitch, unless a ROUTE chooses what it shows. */
#include "api/unpublished.h"
#include "api/world.h"
#include "web/player.h"

typedef struct chooser_search {
    vr_node_id deck;
    bool is_found;
} chooser_search;

static void find_chooser(vr_world *world, const vr_connection *route, void *user)
{
    (void)world;
    chooser_search *search = user;
    search->is_found |= route->to.index == search->deck.index && strcmp(route->input, "whichChoice") == 0;
}

/* 0 if the scene is no deck. */
VR_EXPORT(slideCount) size_t count_slides(vr_world *world)
{
    chooser_search search = {.deck = vr_world_first_player(world, false)};
    vr_player_info info;
    if (vr_world_describe_player(world, search.deck, &info) != VR_OK || info.scene_count < 2)
        return 0;
    vr_world_visit_routes(world, find_chooser, &search);
    return search.is_found ? 0 : info.scene_count;
}

/* From 0. */
VR_EXPORT(slide) double current_slide(vr_world *world)
{
    double slide = 0;
    vr_world_get_numbers(world, vr_world_first_player(world, false), "whichChoice", &slide, 1, NULL);
    return slide;
}

/* Before the first tick, the deck starts there as if its file said so. */
VR_EXPORT(showSlide) void show_slide(vr_world *world, double slide)
{
    vr_node_id deck = vr_world_first_player(world, false);
    vr_node *node;
    const vr_field *choice;
    vr_world_set_numbers(world, deck, "whichChoice", &slide, 1);
    if (world->phase != VR_WORLD_RUNNING &&
        vr_world_field_of(world, deck, "whichChoice", VR_IN, &node, &choice) == VR_OK) {
        *(int32_t *)vr_node_value(node, choice) = (int32_t)slide;
        node->type->finish(node);
    }
}

VR_EXPORT(step) void step_slides(vr_deck_step step)
{
    vr_playback_input(&vr_web_playback, (vr_user_input){.step = step});
}

/* As `present` does, so that a narrow window cuts no slide. */
VR_EXPORT(fitSlides) void fit_slides(void)
{
    vr_world_fit_view(vr_web_playback.world, 4.0f / 3, 16.0f / 9);
}
