/* Gives two contours the same number of cubics, which go to each other with little travel. */
#include "vob/morph/contours.h"

enum { SAMPLES = 64, MOST_STARTS = 256, EVEN_STARTS = 32 };
/* Nodes this near, as shares of their contours' lengths, go to each other. So corner goes to corner, and
 * outlines that are interrupted again and again gain no more points. */
#define SNAP (1 / 48.f)

static vr_cubic cubic_of(const vr_contour *contour, size_t index)
{
    index %= contour->count;
    return contour->is_reversed ? vr_cubic_reversed(&contour->cubics[contour->count - 1 - index])
                                : contour->cubics[index];
}

static void add_cubics(vr_outline_morph *morph, vr_cubic source, vr_cubic destination)
{
    vr_spline_add_cubic(&morph->ends[VR_SOURCE], source);
    vr_spline_add_cubic(&morph->ends[VR_DESTINATION], destination);
}

static void end_contours(vr_outline_morph *morph, bool is_closed)
{
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        vr_spline *spline = &morph->ends[side];
        if (spline->is_drawing && !spline->failed)
            VR_LAST(spline->contours).is_closed = is_closed;
        spline->is_drawing = false;
    }
}

static float squared_distance(vr_vec2 a, vr_vec2 b)
{
    return vr_dot2(vr_sub2(a, b), vr_sub2(a, b));
}

static double travel_by_nodes(const vr_contour *source, const vr_contour *destination, size_t shift)
{
    double travel = 0;
    for (size_t i = 0; i < source->count; i += source->count / MOST_STARTS + 1)
        travel += squared_distance(cubic_of(source, i).p[0], cubic_of(destination, i + shift).p[0]);
    return travel;
}

void vr_align_by_nodes(const vr_contour pair[2], vr_turning turning, vr_outline_morph *morph)
{
    vr_contour best = pair[1], tried = pair[1];
    size_t best_shift = 0;
    double least = INFINITY;
    int ways = !pair[0].is_closed || turning == VR_NO_TURNING ? 0 : turning == VR_TURNING ? 1 : 2;
    for (int way = 0; way < ways; way++, tried.is_reversed = !tried.is_reversed) {
        for (size_t shift = 0; shift < tried.count; shift++) {
            double travel = travel_by_nodes(&pair[0], &tried, shift);
            if (travel < least * (1 - 1e-5)) {
                least = travel;
                best = tried;
                best_shift = shift;
            }
        }
    }
    for (size_t i = 0; i < best.count; i++)
        add_cubics(morph, cubic_of(&pair[0], i), cubic_of(&best, i + best_shift));
    end_contours(morph, pair[0].is_closed);
}

void vr_align_with_point(const vr_contour *contour, vr_end side, vr_vec2 point, vr_outline_morph *morph)
{
    const vr_cubic dot = {{point, point, point, point}};
    for (size_t i = 0; i < contour->count; i++)
        add_cubics(morph, side == VR_SOURCE ? cubic_of(contour, i) : dot,
                   side == VR_SOURCE ? dot : cubic_of(contour, i));
    end_contours(morph, contour->is_closed);
}

/* A cubic, and where it starts and ends as shares of its contour's length. */
typedef struct measured_cubic {
    vr_cubic cubic;
    float from, to;
} measured_cubic;

typedef VR_ARRAY(measured_cubic) measured_contour;

/* Cubics of no length are left out, but one stays. */
static bool measure_contour(const vr_contour *contour, measured_contour *measured)
{
    double length = 0;
    if (!VR_RESERVE(*measured, (size_t)contour->count + 1))
        return false;
    for (size_t i = 0; i < contour->count; i++) {
        vr_cubic cubic = cubic_of(contour, i);
        float own = vr_cubic_length(&cubic);
        if (own > 0)
            measured->items[measured->count++] =
                (measured_cubic){cubic, (float)length, (float)(length + own)};
        length += own;
    }
    if (measured->count == 0)
        measured->items[measured->count++] = (measured_cubic){cubic_of(contour, 0), 0, 1};
    float whole = VR_LAST(*measured).to;
    for (size_t i = 0; i < measured->count; i++) {
        measured->items[i].from /= whole;
        measured->items[i].to /= whole;
    }
    return true;
}

static size_t cubic_at_share(const measured_contour *contour, float share)
{
    size_t at = 0;
    for (size_t count = contour->count; count > 1; count -= count / 2)
        if (contour->items[at + count / 2].from <= share)
            at += count / 2;
    return at;
}

static float share_within(const measured_cubic *cubic, float share)
{
    return share >= cubic->to ? 1 : vr_clamp((share - cubic->from) / (cubic->to - cubic->from), 0, 1);
}

static vr_vec2 point_at_share(const measured_contour *contour, float share)
{
    const measured_cubic *at = &contour->items[cubic_at_share(contour, share)];
    return vr_cubic_at(&at->cubic, share_within(at, share));
}

static vr_cubic part_between(const measured_cubic *cubic, float from, float to)
{
    return vr_cubic_part(&cubic->cubic,
                         vr_cubic_time_at(&cubic->cubic, from <= cubic->from ? 0 : share_within(cubic, from)),
                         vr_cubic_time_at(&cubic->cubic, share_within(cubic, to)));
}

/* The nodes are tried first, and win where it is all one. */
static float best_start(const measured_contour *fixed, const measured_contour *turned)
{
    vr_vec2 samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = point_at_share(fixed, ((float)i + 0.5f) / SAMPLES);
    size_t nodes = vr_min_size(turned->count, MOST_STARTS);
    double least = INFINITY;
    float best = 0;
    for (size_t tried = 0; tried < nodes + EVEN_STARTS; tried++) {
        float start = tried < nodes ? turned->items[tried * turned->count / nodes].from
                                    : (float)(tried - nodes) / EVEN_STARTS;
        double travel = 0;
        for (int i = 0; i < SAMPLES; i++)
            travel += squared_distance(samples[i],
                                       point_at_share(turned, fmodf(start + ((float)i + 0.5f) / SAMPLES, 1)));
        if (travel < least * (1 - 1e-4)) {
            least = travel;
            best = start;
        }
    }
    return best;
}

static bool start_at(measured_contour *contour, float start)
{
    measured_contour turned = {0};
    if (!VR_RESERVE(turned, contour->count + 1))
        return false;
    size_t first = cubic_at_share(contour, start);
    for (size_t i = 0; i <= contour->count; i++) {
        const measured_cubic *old = &contour->items[(first + i) % contour->count];
        float from = i == 0 ? start : old->from, to = i == contour->count ? start : old->to;
        float shift = first + i < contour->count ? -start : 1 - start;
        if (to > from || i == 0)
            turned.items[turned.count++] =
                (measured_cubic){part_between(old, from, to), from + shift, to + shift};
    }
    VR_FREE(*contour);
    *contour = turned;
    return true;
}

/* Each gets a node where the other has one, so the corners of both stay sharp. */
static void merge_nodes(const measured_contour contours[2], vr_outline_morph *morph)
{
    size_t next[2] = {0, 0};
    float done[2] = {0, 0};
    while (next[0] < contours[0].count) {
        const measured_cubic *at[] = {&contours[0].items[next[0]], &contours[1].items[next[1]]};
        bool is_last[] = {next[0] + 1 == contours[0].count, next[1] + 1 == contours[1].count};
        bool both_end = is_last[0] == is_last[1] && (is_last[0] || fabsf(at[0]->to - at[1]->to) < SNAP);
        size_t ending = is_last[1] || (!is_last[0] && at[0]->to < at[1]->to) ? 0 : 1;
        vr_cubic parts[2];
        for (size_t side = 0; side < 2; side++) {
            bool ends = both_end || side == ending;
            float until = ends ? at[side]->to : vr_max(done[side], at[ending]->to);
            parts[side] = part_between(at[side], done[side], until);
            done[side] = until;
            next[side] += ends;
        }
        add_cubics(morph, parts[0], parts[1]);
    }
}

void vr_align_by_length(const vr_contour pair[2], vr_turning turning, vr_outline_morph *morph)
{
    measured_contour contours[2] = {{0}, {0}};
    size_t turned = pair[1].is_closed ? 1 : 0;
    bool ok = measure_contour(&pair[0], &contours[0]) && measure_contour(&pair[1], &contours[1]) &&
              (turning == VR_NO_TURNING || !pair[turned].is_closed ||
               start_at(&contours[turned], best_start(&contours[1 - turned], &contours[turned])));
    if (ok)
        merge_nodes(contours, morph);
    end_contours(morph, pair[0].is_closed && pair[1].is_closed);
    morph->ends[VR_SOURCE].failed |= !ok;
    VR_FREE(contours[0]);
    VR_FREE(contours[1]);
}
