/* Opens the window on a world, sends it an event, and closes it when the transition has ended. */
#include "vobroute.h"

#include <stdio.h>
#include <string.h>

static bool step_deck(vr_world *world, void *user)
{
    const vr_node_id *deck = user;
    double fraction = 0;
    vr_world_get_numbers(world, *deck, "fraction_changed", &fraction, 1, NULL);
    return vr_world_set_text(world, *deck, "whichChoice", "1") == VR_OK && fraction < 1;
}

int main(void)
{
    const char *scene =
        "DEF DECK VobSwitch { whichChoice 0 duration 0.1 children [ VobCircle {} VobCircle {} ] }";
    vr_world *world = vr_world_create(NULL);
    vr_node_id deck;
    const char *choice;
    bool ok = vr_world_load_memory(world, scene, strlen(scene), NULL) == VR_OK &&
              vr_world_find(world, "DECK", &deck) == VR_OK &&
              vr_world_play(world, &(vr_play_options){.on_frame = step_deck, .user = &deck}) == VR_OK &&
              vr_world_get_text(world, deck, "whichChoice", &choice) == VR_OK;
    printf("%s%s\n", ok ? "whichChoice " : "", ok ? choice : vr_world_error(world));
    vr_world_free(world);
    return !ok;
}
