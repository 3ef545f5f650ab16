/* A chart's items at one time: their values, their stacking and their order. All is continuous in the time.
 */
#pragma once

#include "chart/data.h"

typedef struct vr_item_state {
    double values[VR_CHANNEL_COUNT];
    double base, top; /* on the value axis */
    float presence;   /* 0 for a gap, and outside its own times */
} vr_item_state;

typedef struct vr_group_state {
    uint32_t ranks[2]; /* at the steps before and after */
    bool exists[2];
    float place;   /* from 0, between those */
    float opacity; /* it falls as the group passes `limit`, or as its times end */
    vr_span stack;
    double total; /* NAN if it has only gaps */
} vr_group_state;

/* All zeroes is an empty one. */
typedef struct vr_chart_moment {
    double time;
    float between; /* how far the groups are from their first ranks to their second */
    VR_ARRAY(vr_item_state) items;
    VR_ARRAY(vr_group_state) groups;
    vr_span along, values, radii; /* of what is shown */
} vr_chart_moment;

/* False when memory runs out. */
bool vr_chart_moment_at(vr_chart_moment *moment, const vr_chart_data *data, double time);
void vr_chart_moment_free(vr_chart_moment *moment);

static inline bool vr_chart_stacks(const vr_chart_data *data)
{
    return data->mark != VR_MARK_LINE && data->mark != VR_MARK_POINT;
}

/* Whether its groups overtake each other. */
static inline bool vr_chart_races(const vr_chart_data *data)
{
    return data->is_timed && data->order != VR_UNSORTED && data->fixed_order.count == 0;
}
