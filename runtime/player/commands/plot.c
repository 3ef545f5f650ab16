#include "player/commands/plot.h"

#include "player/print.h"

#include <float.h>
#include <math.h>

enum {
    WIDTH = 800,
    LEFT = 76,
    RIGHT = WIDTH - 110,
    ABOVE = 40,
    HEIGHT = 190,
    BELOW = 26,
    FOOT = 24,
    MOST_MARKS = 12
};

/* They can be told apart without seeing red from green. */
static const char *const colours[VR_CLI_MOST_CURVES] = {"#0072b2", "#d55e00", "#009e73",
                                                        "#cc79a7", "#e69f00", "#56b4e9"};

/* Takes values from `low` to `high` to pixels from `start` to `end`, with a mark at each multiple of `step`.
 */
typedef struct axis {
    double low, high, step;
    double start, end;
} axis;

static double round_step(double span)
{
    double power = pow(10, floor(log10(span / 6)));
    double times = span / 6 / power;
    return power * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

static double pixel_of(const axis *along, double value)
{
    return along->start + (value - along->low) / (along->high - along->low) * (along->end - along->start);
}

static bool can_show(double value)
{
    return fabs(value) <= FLT_MAX;
}

static axis time_axis(const vr_cli_plot *plot)
{
    double low = plot->times[0];
    double high = plot->sample_count > 1 ? plot->times[plot->sample_count - 1] : low + 1;
    return (axis){low, high, round_step((high - low) * 0.6), LEFT, RIGHT};
}

static axis value_axis(const vr_cli_plot *plot, const vr_cli_panel *panel, double top)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < plot->sample_count * VR_CLI_MOST_CURVES; i++) {
        if (can_show(panel->values[i])) {
            low = fmin(low, panel->values[i]);
            high = fmax(high, panel->values[i]);
        }
    }
    if (low > high)
        low = high = 0;
    if (panel->is_stepped && low >= 0 && high <= 1) {
        low = 0;
        high = 1;
    }
    if (high - low <= 1e-9 * fabs(high) + FLT_MIN) {
        double margin = fmax(1, fabs(high) / 10);
        low -= margin;
        high += margin;
    }
    double step = panel->is_stepped ? fmax(1, round_step(high - low)) : round_step(high - low);
    return (axis){floor(low / step + 1e-6) * step, ceil(high / step - 1e-6) * step, step, top + HEIGHT - 6,
                  top + 6};
}

/* False past the last. */
static bool mark_at(const axis *along, int index, double *value)
{
    *value = (ceil(along->low / along->step - 1e-6) + index) * along->step + 0.0;
    return index <= MOST_MARKS && *value <= along->high + along->step * 1e-6;
}

static void put_grid(FILE *out, const axis *time, const axis *values, double top)
{
    double mark;
    for (int i = 0; mark_at(time, i, &mark); i++) {
        double x = pixel_of(time, mark);
        fprintf(out, "<path d=\"M%.1f %gv%d\" stroke=\"#e6e6e6\"/>", x, top, HEIGHT);
        fprintf(out, "<text x=\"%.1f\" y=\"%g\" text-anchor=\"middle\">%.9g</text>\n", x, top + HEIGHT + 16,
                mark);
    }
    for (int i = 0; mark_at(values, i, &mark); i++) {
        double y = pixel_of(values, mark);
        fprintf(out, "<path d=\"M%d %.1fH%d\" stroke=\"#e6e6e6\"/>", LEFT, y, RIGHT);
        fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.7g</text>\n", LEFT - 8, y + 4, mark);
    }
    fprintf(out, "<rect x=\"%d\" y=\"%g\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#999\"/>\n", LEFT,
            top, RIGHT - LEFT, HEIGHT);
}

static void put_curve(FILE *out, const vr_cli_plot *plot, const vr_cli_panel *panel, size_t curve,
                      const axis *time, const axis *values)
{
    fprintf(
        out,
        "<path class=\"curve\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\" stroke-linejoin=\"round\" "
        "stroke-linecap=\"round\" d=\"",
        colours[curve]);
    bool is_drawing = false;
    for (size_t i = 0; i < plot->sample_count; i++) {
        double value = panel->values[i * VR_CLI_MOST_CURVES + curve];
        if (can_show(value))
            fprintf(out,
                    !is_drawing         ? "M%.2f %.2fh0"
                    : panel->is_stepped ? "H%.2fV%.2f"
                                        : "L%.2f %.2f",
                    pixel_of(time, plot->times[i]), pixel_of(values, value));
        is_drawing = can_show(value);
    }
    fputs("\"/>\n", out);
}

static void put_panel(FILE *out, const vr_cli_plot *plot, const vr_cli_panel *panel, double top)
{
    axis time = time_axis(plot);
    axis values = value_axis(plot, panel, top);
    fprintf(out, "<text x=\"%d\" y=\"%g\" font-size=\"14\" font-weight=\"bold\" fill=\"#111\">", LEFT,
            top - 10);
    vr_cli_put_xml(out, panel->title);
    fputs("</text>\n", out);
    put_grid(out, &time, &values, top);
    for (size_t curve = 0; curve < panel->curve_count; curve++) {
        put_curve(out, plot, panel, curve, &time, &values);
        double y = top + 10 + 18 * (double)curve;
        if (*panel->legend[curve])
            fprintf(
                out,
                "<path d=\"M%d %gh18\" stroke=\"%s\" stroke-width=\"3\"/><text x=\"%d\" y=\"%g\">%s</text>\n",
                RIGHT + 12, y, colours[curve], RIGHT + 36, y + 4, panel->legend[curve]);
    }
}

void vr_cli_put_plot(FILE *out, const vr_cli_plot *plot)
{
    size_t pitch = ABOVE + HEIGHT + BELOW;
    size_t height = plot->panel_count * pitch + FOOT;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" "
            "font-family=\"sans-serif\" font-size=\"12\" fill=\"#444\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, height, WIDTH, height);
    for (size_t i = 0; i < plot->panel_count; i++)
        put_panel(out, plot, &plot->panels[i], (double)(i * pitch + ABOVE));
    fprintf(out, "<text x=\"%d\" y=\"%zu\" text-anchor=\"middle\">seconds after the load</text>\n</svg>\n",
            (LEFT + RIGHT) / 2, height - 12);
}
