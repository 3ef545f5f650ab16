/* Cuts a spline into its dashes, and off at the share that is drawn. */
#include "geom/flat/stroke.h"

enum { MOST_PIECES = 20000 };

typedef struct dasher {
    const vr_stroke *stroke;
    vr_spline *pieces;
    double left;      /* of the length that is drawn */
    double period;    /* 0 for a solid line */
    uint32_t dash;    /* counts on; an even one is drawn */
    double dash_left; /* of that one */
} dasher;

static void next_dash(dasher *self)
{
    self->dash_left = vr_max(0, self->stroke->dashes[++self->dash % self->stroke->dash_count]);
    self->pieces->is_drawing = false;
}

static void begin_dashes(dasher *self)
{
    self->pieces->is_drawing = false;
    self->dash = 0;
    self->dash_left = self->period > 0 ? vr_max(0, self->stroke->dashes[0]) : INFINITY;
    double skipped = self->period > 0 ? fmod(self->stroke->dash_offset, self->period) : 0;
    for (skipped += skipped < 0 ? self->period : 0; skipped > self->dash_left; next_dash(self))
        skipped -= self->dash_left;
    self->dash_left -= skipped;
}

static void cut_cubic(dasher *self, const vr_cubic *cubic)
{
    double length = vr_cubic_length(cubic), done = 0;
    while (self->left > 0 && !self->pieces->failed) {
        double rest = length - done, step = fmin(rest, fmin(self->dash_left, self->left));
        if (self->dash % 2 == 0 && length > 0)
            vr_spline_add_cubic(self->pieces,
                                vr_cubic_part(cubic, vr_cubic_time_at(cubic, (float)(done / length)),
                                              vr_cubic_time_at(cubic, (float)((done + step) / length))));
        done += step;
        self->left -= step;
        self->dash_left -= step;
        if (!(step < rest))
            return;
        if (self->dash_left <= 0)
            next_dash(self);
    }
}

void vr_stroke_pieces(const vr_spline *spline, const vr_stroke *stroke, vr_spline *pieces)
{
    dasher self = {.stroke = stroke, .pieces = pieces};
    /* An odd number of lengths is gone through twice. */
    for (uint32_t i = 0; i < stroke->dash_count * (1 + stroke->dash_count % 2); i++)
        self.period += vr_max(0, stroke->dashes[i % stroke->dash_count]);
    double length = self.period > 0 || stroke->drawn < 1 ? vr_spline_length(spline) : 0;
    if (!(length / self.period * stroke->dash_count < MOST_PIECES) ||
        !isfinite(self.period + stroke->dash_offset))
        self.period = 0;
    if (self.period == 0 && stroke->drawn >= 1) {
        vr_spline_add_spline(pieces, spline, NULL);
        return;
    }
    self.left = stroke->drawn < 1 ? length * stroke->drawn : INFINITY;
    for (size_t c = 0; c < spline->contours.count && self.left > 0; c++) {
        vr_subpath contour = spline->contours.items[c];
        pieces->thinning = contour.thinning;
        begin_dashes(&self);
        for (uint32_t i = 0; i < contour.count; i++)
            cut_cubic(&self, &spline->cubics.items[contour.first + i]);
        if (contour.is_closed && self.period == 0 && self.left > 0)
            vr_spline_close(pieces);
    }
}
