/* A page's deck: the first VobSwitch, unless a ROUTE chooses what it shows or a clock steps it. */
#include "api/unpublished.h"
#include "api/world.h"
#include "graph/route.h"
#include "web/player.h"

typedef struct stepper_search {
    const vr_node *deck;
    vr_map steppers; /* the nodes whose events lead to a step */
    bool is_driven;
} stepper_search;

static void find_stepper(const vr_route_info *route, void *user)
{
    stepper_search *search = user;
    const char *input = route->input->name;
    bool is_step =
        route->to == search->deck && (strcmp(input, "next") == 0 || strcmp(input, "previous") == 0);
    if (is_step || vr_map_find(&search->steppers, vr_key(route->to))) {
        vr_map_add(&search->steppers, vr_key(route->from));
        search->is_driven |= strcmp(route->from->type->name, "TimeSensor") == 0;
    }
    search->is_driven |= route->to == search->deck && strcmp(input, "whichChoice") == 0;
}

/* 0 if the scene is no deck. */
VR_EXPORT(slideCount) size_t count_slides(vr_world *world)
{
    enum { LONGEST_CHAIN = 8 };
    vr_node_id deck = vr_world_first_player(world, false);
    vr_node *node;
    vr_player_info info;
    if (vr_world_describe_player(world, deck, &info) != VR_OK || info.scene_count < 2 ||
        vr_world_node_of(world, deck, &node) != VR_OK)
        return 0;
    stepper_search search = {.deck = node};
    for (int i = 0; i < LONGEST_CHAIN; i++)
        vr_graph_visit_routes(world->graph, find_stepper, &search);
    vr_map_free(&search.steppers);
    return search.is_driven ? 0 : info.scene_count;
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
