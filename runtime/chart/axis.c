/* Linear axes: round ranges, and ticks that are keyed by their values. */
#include "chart/plot.h"

#include "figure/number_format.h"
#include "vob/easing.h"

enum { MOST_TICKS = 60 };

/* Past this, the difference of two values may not be finite. */
#define LARGEST_VALUE 1e300

/* Steps are 1, 2 or 5 times a power of ten. The rung counts them from 1 upwards. */
static double multiple_of_step(int rung, double count)
{
    static const double factors[] = {1, 2, 5};
    int power = (int)floor(rung / 3.0);
    double units = count * factors[rung - 3 * power];
    return power < 0 ? units / pow(10, -power) : units * pow(10, power);
}

static double step_of(int rung)
{
    return multiple_of_step(rung, 1);
}

static int rung_at_least(double step)
{
    int rung = 3 * (int)floor(log10(step));
    while (step_of(rung) < step * (1 - 1e-9))
        rung++;
    return rung;
}

static bool shows_dates(const vr_axis *axis)
{
    return axis->column && axis->column->kind == VR_COLUMN_OF_DATES;
}

static double span_of(const vr_axis *axis)
{
    return fabs(axis->range.high - axis->range.low);
}

/* `room` is the least distance between ticks, in the plot. */
static double least_step(const vr_axis *axis, float room)
{
    double step = span_of(axis) * fmin(fmax(room / axis->length, 2.0 / MOST_TICKS), 1);
    return !axis->column || axis->column->is_whole ? fmax(step, fmin(1, span_of(axis))) : step;
}

static float usual_room(const vr_axis *axis, float em)
{
    return (axis->is_vertical ? 2.4f : 4.2f) * em;
}

static double date_of(double year_or_seconds)
{
    const double year = 365.2425 * 86400;
    return fabs(year_or_seconds) < 10000
               ? vr_date_step((floor(year_or_seconds) - 1969.5) * year, VR_YEAR, 1, 0) +
                     (year_or_seconds - floor(year_or_seconds)) * year
               : fmin(fmax(year_or_seconds, -1e11), 2e11);
}

void vr_axis_set_range(vr_axis *axis, vr_span given, vr_span data, float em)
{
    bool is_given = isfinite(given.low) && isfinite(given.high) && given.low != given.high;
    vr_span *range = &axis->range;
    *range = is_given ? given : data.low <= data.high ? data : (vr_span){0, 1};
    if (is_given && shows_dates(axis))
        *range = (vr_span){date_of(given.low), date_of(given.high)};
    *range = (vr_span){fmin(fmax(range->low, -LARGEST_VALUE), LARGEST_VALUE),
                       fmin(fmax(range->high, -LARGEST_VALUE), LARGEST_VALUE)};
    double size = fmax(fabs(range->low), fabs(range->high));
    if (span_of(axis) <= fmax(size * 1e-12, 1 / LARGEST_VALUE)) {
        double by = shows_dates(axis) ? 86400 : fmax(1, size / 1000);
        *range = (vr_span){range->low - (range->low == 0 ? 0 : by), range->high + by};
    }
    axis->runs &= !is_given;
    if (is_given || axis->runs || shows_dates(axis))
        return;
    bool is_years = axis->column && axis->column->is_years;
    vr_span held = *range;
    /* Rounding widens the range, which may call for a larger step. */
    for (int round = 0; round < 2; round++) {
        int rung = rung_at_least(least_step(axis, usual_room(axis, em) / (is_years ? 3.0f : 1.0f)));
        *range = (vr_span){multiple_of_step(rung, floor(held.low / step_of(rung) + 1e-9)),
                           multiple_of_step(rung, ceil(held.high / step_of(rung) - 1e-9))};
    }
}

static double share_of(const vr_axis *axis, double value)
{
    return (value - axis->range.low) / (axis->range.high - axis->range.low);
}

float vr_axis_position(const vr_axis *axis, double value)
{
    return (float)fmin(fmax(share_of(axis, value) - 0.5, -1e6), 1e6) * axis->length;
}

bool vr_axis_holds(const vr_axis *axis, double value)
{
    return fabs(share_of(axis, value) - 0.5) <= 0.5 + 1e-9;
}

/* A race has its axis on top, since bars come in from below. */
static bool lies_on_top(const vr_axis *axis)
{
    return axis->runs && !axis->is_vertical;
}

typedef struct tick_maker {
    vr_plot *plot;
    const vr_axis *axis;
    uint32_t part;
    vr_buffer format;
    double unit;
    int decimals;
} tick_maker;

/* Its key and its label are the plot's `key` and `text`. */
static void add_tick(const tick_maker *self, double value, float opacity)
{
    vr_plot *plot = self->plot;
    const vr_axis *axis = self->axis;
    float at = vr_axis_position(axis, value), gap = 0.4f * plot->em, thin = 0.04f * plot->em;
    vr_vec2 origin = axis->is_vertical ? (vr_vec2){0, at} : (vr_vec2){at, 0};
    vr_vec2 corner = axis->is_vertical ? (vr_vec2){plot->half.x, thin} : (vr_vec2){thin, plot->half.y};
    uint32_t tick = vr_plot_add_part(plot, (vr_part_place){VR_NONE, self->part, vr_buffer_chars(&plot->key)},
                                     vr_plane_map_of(1, origin));
    bool is_zero = value == 0 && !shows_dates(axis);
    vr_plot_add_shape(plot, (vr_part_place){tick, tick, "line"},
                      vr_frame_of_box(vr_scale2(corner, -1), corner), plot->square,
                      vr_faded(plot->ink, (is_zero ? 0.6f : 0.14f) * opacity));
    float side = lies_on_top(axis) ? 1 : -1;
    vr_chart_label label = {.place = {tick, tick, "label"},
                            .at = axis->is_vertical ? (vr_vec2){-plot->half.x - gap, 0}
                                                    : (vr_vec2){0, side * (plot->half.y + gap / 2)},
                            .anchor = axis->is_vertical ? (vr_vec2){1, 0} : (vr_vec2){0, -side},
                            .size = 0.92f * plot->em,
                            .opacity = 0.8f * opacity};
    vr_plot_add_text(plot, &label, vr_buffer_chars(&plot->text));
}

/* Millions and more are cut short, unless the ticks differ only in later figures. */
static void choose_format(tick_maker *self, int rung)
{
    static const char *const suffixes[] = {"", "", "M", "B", "T"};
    const vr_axis *axis = self->axis;
    double step = step_of(rung) * (axis->column && axis->column->unit.is_percent ? 100 : 1);
    double size = axis->runs ? 3 * step : fmax(fabs(axis->range.low), fabs(axis->range.high));
    int thousands = (int)fmax(floor(log10(size) / 3), 0);
    bool is_short =
        thousands >= 2 && thousands < (int)VR_COUNT_OF(suffixes) && step >= size / 500 && !*axis->format;
    self->unit = is_short ? pow(1000, thousands) : 1;
    self->decimals = (int)fmin(fmax(-floor(log10(step / self->unit) + 1e-9), 0), 15);
    vr_buffer_clear(&self->format);
    if (*axis->format)
        vr_buffer_add(&self->format, axis->format);
    else if (size >= 1e15 || size < 1e-6)
        vr_buffer_add(&self->format, ".4~g");
    else
        vr_write_number_format(&self->format, axis->column, self->decimals,
                               is_short ? suffixes[thousands] : "");
}

static void write_tick(const tick_maker *self, double value)
{
    vr_plot *plot = self->plot;
    vr_buffer_clear(&plot->key);
    vr_buffer_clear(&plot->text);
    vr_buffer_add_double(&plot->key, value);
    if (value == 0 && self->unit > 1)
        vr_buffer_add(&plot->text, "0");
    else
        vr_write_with_minus_signs(&plot->text, vr_buffer_chars(&self->format), value / self->unit,
                                  self->decimals);
}

static float widest_tick(tick_maker *self, int rung)
{
    const double ends[] = {self->axis->range.low, self->axis->range.high};
    float widest = 0;
    choose_format(self, rung);
    for (size_t i = 0; i < VR_COUNT_OF(ends); i++) {
        write_tick(self, ends[i]);
        widest = vr_max(widest, vr_plot_text_width(self->plot, vr_buffer_chars(&self->plot->text), false));
    }
    return widest;
}

/* A running axis has the room that its longest label of all time needs. */
static float room_for_ticks(tick_maker *self)
{
    vr_plot *plot = self->plot;
    float room = usual_room(self->axis, plot->em);
    if (self->axis->is_vertical)
        return room;
    vr_span all = plot->data->extents[VR_CHANNEL_VALUE];
    float widest = !self->axis->runs ? widest_tick(self, rung_at_least(least_step(self->axis, room)))
                   : *self->axis->format
                       ? vr_plot_value_width(plot, fabs(all.low) > fabs(all.high) ? all.low : all.high)
                       : 4.2f;
    return vr_max(room, (widest + 0.8f) * plot->em);
}

/* The opacity is for the ticks that the other rung lacks. */
static void add_rung(tick_maker *self, int rung, int other, float opacity)
{
    const vr_axis *axis = self->axis;
    double low = fmin(axis->range.low, axis->range.high), first = ceil(low / step_of(rung) - 1e-9);
    choose_format(self, rung);
    for (int i = 0; i <= MOST_TICKS; i++) {
        double value = multiple_of_step(rung, first + i) + 0.0, in_other = value / step_of(other);
        if (!vr_axis_holds(axis, value))
            break;
        float own = fabs(in_other - round(in_other)) < 1e-6 ? 1 : opacity;
        if (axis->runs && value != 0)
            own *= vr_clamp((axis->length / 2 - fabsf(vr_axis_position(axis, value))) / self->plot->em, 0, 1);
        write_tick(self, value);
        if (own > 0)
            add_tick(self, value, own);
    }
}

/* As a running axis nears its next step, the ticks that go fade out, and then those that come fade in. */
static void add_number_ticks(tick_maker *self)
{
    const double handover = 0.85;
    double least = least_step(self->axis, room_for_ticks(self));
    int rung = rung_at_least(least);
    bool is_held = least == fmin(1, span_of(self->axis));
    float passed = self->axis->runs && !is_held
                       ? (float)fmax((least / step_of(rung) - handover) / (1 - handover), 0)
                       : 0;
    if (passed < 0.5f)
        add_rung(self, rung, rung + 1, 1 - vr_smooth_step(2 * passed));
    else
        add_rung(self, rung + 1, rung, vr_smooth_step(vr_min(1, 2 * passed - 1)));
}

typedef struct date_step {
    vr_date_unit unit;
    int count;
} date_step;

static date_step choose_date_step(const vr_axis *axis, double least)
{
    static const double seconds[] = {[VR_SECOND] = 1,  [VR_MINUTE] = 60,        [VR_HOUR] = 3600,
                                     [VR_DAY] = 86400, [VR_MONTH] = 30 * 86400, [VR_YEAR] = 365 * 86400};
    static const date_step steps[] = {{VR_SECOND, 1}, {VR_SECOND, 5}, {VR_SECOND, 15}, {VR_SECOND, 30},
                                      {VR_MINUTE, 1}, {VR_MINUTE, 5}, {VR_MINUTE, 15}, {VR_MINUTE, 30},
                                      {VR_HOUR, 1},   {VR_HOUR, 3},   {VR_HOUR, 6},    {VR_HOUR, 12},
                                      {VR_DAY, 1},    {VR_DAY, 2},    {VR_DAY, 7},     {VR_DAY, 14},
                                      {VR_MONTH, 1},  {VR_MONTH, 3},  {VR_MONTH, 6}};
    for (size_t i = 0; i < VR_COUNT_OF(steps); i++)
        if (steps[i].unit >= axis->column->grain && seconds[steps[i].unit] * steps[i].count >= least)
            return steps[i];
    return (date_step){VR_YEAR, (int)step_of(rung_at_least(fmax(least / seconds[VR_YEAR], 1)))};
}

/* A tick on a coarser unit says so, as midnight gives its day, and January its year. */
static void add_date_ticks(const tick_maker *self)
{
    static const char *const patterns[] = {[VR_SECOND] = "H:M:S", [VR_MINUTE] = "H:M", [VR_HOUR] = "H:M",
                                           [VR_DAY] = "b d",      [VR_MONTH] = "b",    [VR_YEAR] = "Y"};
    const vr_axis *axis = self->axis;
    vr_plot *plot = self->plot;
    date_step step = choose_date_step(
        axis, span_of(axis) * fmin(fmax(4.6f * plot->em / axis->length, 2.0 / MOST_TICKS), 1));
    bool is_first = true;
    for (int i = 0; i <= MOST_TICKS; i++) {
        double value = vr_date_step(fmin(axis->range.low, axis->range.high), step.unit, step.count, i);
        if (!vr_axis_holds(axis, value))
            continue;
        vr_date_unit grain = vr_date_grain(value);
        const char *pattern = step.unit <= VR_DAY && grain >= VR_DAY ? patterns[VR_DAY]
                              : step.unit == VR_SECOND               ? patterns[VR_SECOND]
                              : is_first && grain == VR_MONTH        ? "b Y"
                                                                     : patterns[grain];
        is_first = false;
        vr_buffer_clear(&plot->key);
        vr_buffer_clear(&plot->text);
        vr_write_iso_date(&plot->key, value, grain < VR_DAY ? VR_SECOND : VR_DAY);
        vr_write_date(&plot->text, value, pattern);
        add_tick(self, value, 1);
    }
}

void vr_plot_add_axis(vr_plot *plot, const vr_axis *axis)
{
    tick_maker self = {.plot = plot,
                       .axis = axis,
                       .part = vr_plot_add_part(plot, VR_TOP_PART(axis->is_vertical ? "(y)" : "(x)"),
                                                vr_plane_map_of(1, (vr_vec2){0, 0}))};
    if (shows_dates(axis))
        add_date_ticks(&self);
    else
        add_number_ticks(&self);
    vr_plot_needs(plot, !self.format.failed);
    vr_buffer_free(&self.format);
    plot->top = vr_max(plot->top, plot->half.y + (lies_on_top(axis)   ? 1.4f
                                                  : axis->is_vertical ? 0.6f
                                                                      : 0) *
                                                     plot->em);
}

void vr_plot_add_axis_title(vr_plot *plot, const vr_axis *axis)
{
    if ((axis->column && (shows_dates(axis) || axis->column->is_years)) ||
        (!axis->column && axis == &plot->along))
        return;
    const char *name = axis->column ? vr_chart_caption_of(plot->data, axis->column) : "rows";
    bool rises = axis->range.high > axis->range.low;
    vr_buffer_clear(&plot->text);
    if (axis->is_vertical)
        vr_buffer_format(&plot->text, "%s %s", rises ? "\xE2\x86\x91" : "\xE2\x86\x93", name);
    else
        vr_buffer_format(&plot->text, "%s %s", name, rises ? "\xE2\x86\x92" : "\xE2\x86\x90");
    vr_chart_label label = {.place = VR_TOP_PART(axis->is_vertical ? "(y title)" : "(x title)"),
                            .at = axis->is_vertical
                                      ? (vr_vec2){-plot->half.x - 1.4f * plot->em, plot->top}
                                      : (vr_vec2){plot->half.x, -plot->half.y - 1.5f * plot->em},
                            .anchor = axis->is_vertical ? (vr_vec2){-1, -1} : (vr_vec2){1, 1},
                            .size = 0.92f * plot->em,
                            .opacity = 0.8f,
                            .most_width = 2 * plot->half.x};
    vr_plot_add_caption(plot, label, vr_buffer_chars(&plot->text));
    plot->top += axis->is_vertical ? 1.2f * plot->em : 0;
}
