#include "chart/moment.h"

#include "vob/easing.h"

static bool exists_at(const vr_chart_data *data, const vr_chart_item *item, double time)
{
    const vr_chart_sample *samples = data->samples.items;
    return item->count > 0 && (!data->is_timed || (samples[item->first].time <= time &&
                                                   time <= samples[item->first + item->count - 1].time));
}

/* Outside its own times an item keeps the nearest values. It needs a sample. */
static void read_values(const vr_chart_data *data, const vr_chart_item *item, double time,
                        double values[VR_CHANNEL_COUNT])
{
    const vr_chart_sample *before = &data->samples.items[item->first], *after = before + item->count - 1;
    while (after - before > 1) {
        const vr_chart_sample *middle = before + (after - before) / 2;
        *(middle->time <= time ? &before : &after) = middle;
    }
    double f = after == before ? 0 : (time - before->time) / (after->time - before->time);
    for (vr_chart_channel channel = 0; channel < VR_CHANNEL_COUNT; channel++) {
        double from = before->values[channel], to = after->values[channel];
        values[channel] = f <= 0 ? from : f >= 1 ? to : from + f * (to - from);
    }
}

static void rank_groups(const vr_chart_moment *moment, const vr_chart_data *data, double time, size_t side,
                        vr_sort_key *entries)
{
    for (uint32_t i = 0; i < data->group_count; i++)
        entries[i] = data->fixed_order.count > 0 ? data->fixed_order.items[i] : (vr_sort_key){NAN, NULL, i};
    for (size_t i = 0; data->order != VR_UNSORTED && data->fixed_order.count == 0 && i < data->items.count;
         i++) {
        const vr_chart_item *item = &data->items.items[i];
        double values[VR_CHANNEL_COUNT], *sum = &entries[item->rank_group].value;
        if (!exists_at(data, item, time))
            continue;
        read_values(data, item, time, values);
        if (!isnan(values[VR_CHANNEL_ORDER]))
            *sum = values[VR_CHANNEL_ORDER] + (isnan(*sum) ? 0 : *sum);
    }
    if (data->order != VR_UNSORTED)
        vr_sort_keys(entries, data->group_count, data->order);
    for (uint32_t i = 0; i < data->group_count; i++) {
        moment->groups.items[entries[i].index].ranks[side] = i;
        moment->groups.items[entries[i].index].exists[side] = !isnan(entries[i].value);
    }
}

static void place_groups(const vr_chart_moment *moment, const vr_chart_data *data)
{
    float outside = (float)data->shown_count;
    for (size_t i = 0; i < data->group_count; i++) {
        vr_group_state *group = &moment->groups.items[i];
        group->place = vr_lerp(vr_min((float)group->ranks[0], outside),
                               vr_min((float)group->ranks[1], outside), moment->between);
        group->opacity = vr_chart_races(data) ? 0 : 1;
        group->stack = (vr_span){0, 0};
        group->total = NAN;
    }
    for (size_t i = 0; i < data->items.count; i++) {
        vr_group_state *group = &moment->groups.items[data->items.items[i].rank_group];
        group->opacity = vr_max(group->opacity, moment->items.items[i].presence);
    }
    for (size_t i = 0; i < data->group_count; i++)
        moment->groups.items[i].opacity *= vr_clamp(outside - moment->groups.items[i].place, 0, 1);
}

static bool is_alone_in_band(const vr_chart_data *data, size_t i)
{
    const vr_chart_item *item = &data->items.items[i];
    return (i == 0 || item[-1].band != item->band) &&
           (i + 1 == data->items.count || item[1].band != item->band);
}

/* Stacked items come band by band. One that comes or goes grows or shrinks, so that the others do not jump.
 */
static void stack_items(vr_chart_moment *moment, const vr_chart_data *data)
{
    vr_span stack = {0, 0};
    moment->along = moment->values = moment->radii = VR_EMPTY_SPAN;
    for (size_t i = 0; i < data->items.count; i++) {
        const vr_chart_item *item = &data->items.items[i];
        vr_item_state *state = &moment->items.items[i];
        vr_group_state *group = &moment->groups.items[item->rank_group];
        if (i == 0 || item[-1].band != item->band || !vr_chart_stacks(data))
            stack = (vr_span){0, 0};
        if (state->presence == 0 || group->opacity == 0)
            continue;
        bool grows = vr_chart_stacks(data) && (data->mark != VR_MARK_BAR || !is_alone_in_band(data, i));
        double value = state->values[VR_CHANNEL_VALUE] * (grows ? state->presence : 1);
        double *end = value < 0 ? &stack.low : &stack.high;
        state->base = *end;
        state->top = *end += value;
        group->stack = stack;
        group->total = value + (isnan(group->total) ? 0 : group->total);
        moment->values = vr_span_add(moment->values, state->top);
        moment->along = vr_span_add(moment->along, state->values[VR_CHANNEL_ALONG]);
        moment->radii = vr_span_add(moment->radii, state->values[VR_CHANNEL_RADIUS]);
    }
}

/* The range goes from that of the groups that are shown at one step to that at the next. */
static vr_span range_of_race(const vr_chart_moment *moment, const vr_chart_data *data)
{
    vr_span sides[2] = {{0, 0}, {0, 0}};
    for (const vr_group_state *group = moment->groups.items; group < moment->groups.items + data->group_count;
         group++)
        for (size_t side = 0; side < (moment->between > 0 ? 2U : 1U); side++)
            if (group->exists[side] && group->ranks[side] < data->shown_count)
                sides[side] = vr_span_add(vr_span_add(sides[side], group->stack.low), group->stack.high);
    double f = moment->between;
    return (vr_span){(1 - f) * sides[0].low + f * sides[1].low, (1 - f) * sides[0].high + f * sides[1].high};
}

bool vr_chart_moment_at(vr_chart_moment *moment, const vr_chart_data *data, double time)
{
    vr_sort_key *entries = malloc((data->group_count + 1) * sizeof *entries);
    if (!entries || !VR_RESIZE(moment->items, data->items.count) ||
        !VR_RESIZE(moment->groups, data->group_count)) {
        free(entries);
        return false;
    }
    size_t step = 0;
    while (step + 1 < data->steps.count && data->steps.items[step + 1] <= time)
        step++;
    double from = data->steps.items[step],
           to = data->steps.items[vr_min_size(step + 1, data->steps.count - 1)];
    moment->time = time;
    moment->between = to > from && data->is_timed ? vr_smooth_step((float)((time - from) / (to - from))) : 0;
    for (size_t i = 0; i < data->items.count; i++) {
        const vr_chart_item *item = &data->items.items[i];
        vr_item_state *state = &moment->items.items[i];
        *state = (vr_item_state){
            .presence = vr_lerp(exists_at(data, item, from), exists_at(data, item, to), moment->between)};
        if (state->presence > 0)
            read_values(data, item, time, state->values);
        state->presence = isfinite(state->values[VR_CHANNEL_VALUE]) ? state->presence : 0;
    }
    rank_groups(moment, data, from, 0, entries);
    for (size_t i = 0; i < data->group_count; i++)
        moment->groups.items[i].ranks[1] = moment->groups.items[i].ranks[0];
    if (moment->between > 0)
        rank_groups(moment, data, to, 1, entries);
    free(entries);
    place_groups(moment, data);
    stack_items(moment, data);
    if (data->mark == VR_MARK_BAR && vr_chart_races(data) && data->group_count > 0)
        moment->values = range_of_race(moment, data);
    return true;
}

void vr_chart_moment_free(vr_chart_moment *moment)
{
    VR_FREE(moment->items);
    VR_FREE(moment->groups);
}
