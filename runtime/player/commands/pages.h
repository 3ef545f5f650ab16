/* `render --pages`: steps the first player through its scenes, in place of whatever drives it. */
#pragma once

#include "player/session.h"

typedef struct vr_cli_pages {
    vr_cli_cues cues;
    vr_node_id player;
    bool is_switch;
    size_t count, reached; /* `reached` counts the pages that have been turned to */
    double hold, duration; /* the rest on each page, and the way to the next */
} vr_cli_pages;

/* Before the world's first tick. False after a message. */
bool vr_cli_pages_begin(vr_cli_pages *pages, vr_world *world, double hold);
/* When the rest on that page ends. */
double vr_cli_page_end(const vr_cli_pages *pages, size_t page);
