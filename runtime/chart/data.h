/* A table as a chart sees it: one item for each key, with its values over time. */
#pragma once

#include "table/query.h"

typedef enum vr_chart_mark {
    VR_MARK_BAR,
    VR_MARK_LINE,
    VR_MARK_AREA,
    VR_MARK_POINT,
    VR_MARK_PIE
} vr_chart_mark;

/* The strings name columns, or are "". */
typedef struct vr_chart_query {
    vr_chart_mark mark;
    const char *x, *y, *color, *radius, *time;
    vr_row_query rows;
} vr_chart_query;

/* The names of a column among the rows that are shown: numbers and dates in rising order, text as it comes.
 * With no column there is one level. */
typedef struct vr_levels {
    vr_column *column;
    vr_rows rows;               /* the first of each level */
    VR_ARRAY(uint32_t) of_name; /* the last is for the empty cell */
} vr_levels;

typedef enum vr_chart_channel {
    VR_CHANNEL_ALONG,
    VR_CHANNEL_VALUE,
    VR_CHANNEL_RADIUS,
    VR_CHANNEL_ORDER,
    VR_CHANNEL_COUNT
} vr_chart_channel;

typedef struct vr_chart_sample {
    double time, values[VR_CHANNEL_COUNT]; /* NAN for a gap */
    uint32_t item;
} vr_chart_sample;

/* A mark, or a point of a line. */
typedef struct vr_chart_item {
    uint32_t row;                 /* its first */
    uint32_t band, color, series; /* levels */
    uint32_t rank_group;
    uint32_t first, count; /* its samples, by time; none if it is a gap */
} vr_chart_item;

typedef struct vr_span {
    double low, high; /* empty if low > high */
} vr_span;

#define VR_EMPTY_SPAN ((vr_span){INFINITY, -INFINITY})

static inline vr_span vr_span_add(vr_span span, double value)
{
    return isfinite(value) ? (vr_span){fmin(span.low, value), fmax(span.high, value)} : span;
}

typedef struct vr_chart_data {
    vr_table *table;      /* not its own */
    vr_chart_query query; /* its strings must outlast this. Captions spell columns as it does. */
    vr_chart_mark mark;
    vr_sort_order order;
    bool is_horizontal; /* the values lie along x */
    bool has_bands;     /* else the items have places on the other axis too */
    bool is_timed;      /* the items change with the time */
    bool reveals;       /* the time is an axis of lines, which are drawn up to it */

    /* Each may be NULL. With no `value`, rows are counted. */
    vr_column *along, *value, *radius, *id, *sort_by;
    vr_levels bands, colors, series, times;
    VR_ARRAY(vr_chart_item) items;
    VR_ARRAY(vr_chart_sample) samples;

    /* `sort` and `limit` act on rank groups: bands if there are any, else lines or points. */
    size_t group_count, shown_count;
    VR_ARRAY(vr_sort_key) fixed_order; /* by group, if `sort_by` has one value for each */
    VR_ARRAY(double) steps;            /* the times at which groups are ranked; at least one */
    vr_span extents[VR_CHANNEL_COUNT]; /* over all times, if it is timed */
    int decimals;                      /* that the values are written with */
    uint64_t memory;
} vr_chart_data;

/* NULL after a warning that the table does not fit the query, or after an error. */
vr_chart_data *vr_chart_data_make(vr_table *table, const vr_chart_query *query);
/* Takes NULL. Before its table is freed. */
void vr_chart_data_free(vr_chart_data *data);

static inline bool vr_is_series_mark(vr_chart_mark mark)
{
    return mark == VR_MARK_LINE || mark == VR_MARK_AREA;
}

/* Whether a mark's key is its band's and its colour's. */
static inline bool vr_chart_splits_bands(const vr_chart_data *data)
{
    return data->bands.column && data->colors.column && data->colors.column != data->bands.column &&
           !data->id;
}

/* "" for an empty cell, or with no column. Its names must have been read. */
const char *vr_name_in(const vr_column *column, uint32_t row);
const char *vr_chart_caption_of(const vr_chart_data *data, const vr_column *column);
void vr_chart_add_key(const vr_chart_data *data, const vr_chart_item *item, vr_buffer *key);

/* encoding.c: sets the columns and what follows from their kinds. False after a warning or an error. */
bool vr_chart_find_columns(vr_chart_data *data, const vr_chart_query *query);
