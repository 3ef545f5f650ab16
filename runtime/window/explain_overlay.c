/* The `explain` overlay: each keyed system's axes, its key, and the way that it goes. */
#include "window/play.h"

#include <math.h>

enum { MOST_SYSTEMS = 80, MOST_POINTS = 32 };

static const vr_overlay_color kind_inks[] = {[VR_MATCH_PARAMETERWISE] = {0.35F, 0.88F, 0.6F, 1},
                                             [VR_MATCH_POINTWISE] = {1, 0.7F, 0.25F, 1},
                                             [VR_MATCH_ENTERING] = {0.4F, 0.75F, 1, 1},
                                             [VR_MATCH_LEAVING] = {1, 0.45F, 0.6F, 1}};

typedef struct system_mark {
    vr_match_kind kind;
    char key[64];
    vr_overlay_point origin, axes[3], trail[MOST_POINTS];
    size_t trail_count;
} system_mark;

typedef struct explanation {
    float to_pixels[16];
    float points_per_pixel;
    system_mark marks[MOST_SYSTEMS];
    size_t count;
} explanation;

/* False behind the eye. */
static bool project_point(const explanation *self, const float point[3], vr_overlay_point *spot)
{
    const float *m = self->to_pixels;
    float w = (m[3] * point[0] + m[7] * point[1] + m[11] * point[2] + m[15]) / self->points_per_pixel;
    spot->x = (m[0] * point[0] + m[4] * point[1] + m[8] * point[2] + m[12]) / w;
    spot->y = (m[1] * point[0] + m[5] * point[1] + m[9] * point[2] + m[13]) / w;
    return w > 0 && fabsf(spot->x) + fabsf(spot->y) < 1e6F;
}

/* They keep their directions and proportions, but the longest is always as long. */
static void project_axes(const explanation *self, const float matrix[16], system_mark *mark)
{
    const float length = 24, nudge = 0.02F;
    float longest = 0;
    for (size_t i = 0; i < 3; i++) {
        const float *axis = matrix + 4 * i;
        const float tip[] = {matrix[12] + nudge * axis[0], matrix[13] + nudge * axis[1],
                             matrix[14] + nudge * axis[2]};
        if (!project_point(self, tip, &mark->axes[i]))
            mark->axes[i] = mark->origin;
        longest = fmaxf(longest, hypotf(mark->axes[i].x - mark->origin.x, mark->axes[i].y - mark->origin.y));
    }
    for (size_t i = 0; i < 3 && longest > 0; i++)
        mark->axes[i] =
            (vr_overlay_point){mark->origin.x + (mark->axes[i].x - mark->origin.x) * length / longest,
                               mark->origin.y + (mark->axes[i].y - mark->origin.y) * length / longest};
}

static void note_system(const vr_system_trail *trail, void *user)
{
    explanation *self = user;
    if (self->count == MOST_SYSTEMS)
        return;
    system_mark *mark = &self->marks[self->count];
    *mark = (system_mark){.kind = trail->now.kind};
    if (!project_point(self, trail->now.matrix + 12, &mark->origin))
        return;
    self->count++;
    project_axes(self, trail->now.matrix, mark);
    for (size_t i = 0; i < trail->point_count && i < MOST_POINTS; i++)
        mark->trail_count += project_point(self, trail->points[i], &mark->trail[mark->trail_count]);
    for (size_t i = 0; i < trail->path.count; i++) {
        size_t used = strlen(mark->key);
        snprintf(mark->key + used, sizeof mark->key - used, "%s%s", i > 0 ? "/" : "", trail->path.items[i]);
    }
}

static void gather_animators(vr_world *world, explanation *self)
{
    vr_node_id node = {0};
    while (self->count < MOST_SYSTEMS && vr_world_next_node(world, &node)) {
        vr_node_info info;
        if (vr_world_describe_node(world, node, &info) == VR_OK &&
            (strcmp(info.type, "VobSceneInterpolator") == 0 || strcmp(info.type, "VobSwitch") == 0) &&
            vr_world_pixel_matrix(world, node, self->to_pixels) == VR_OK)
            vr_world_visit_trails(world, node, MOST_SYSTEMS - self->count, note_system, self);
    }
}

static void draw_system(vr_overlay *overlay, const system_mark *mark)
{
    static const vr_overlay_color axis_inks[] = {
        {1, 0.3F, 0.3F, 1}, {0.35F, 0.95F, 0.35F, 1}, {0.4F, 0.55F, 1, 1}};
    for (size_t i = 0; i < 3; i++)
        vr_overlay_line(overlay, (vr_overlay_point[]){mark->origin, mark->axes[i]}, 2, 2, axis_inks[i]);
    vr_overlay_text_style style = {.size = 11, .color = kind_inks[mark->kind], .monospaced = true};
    vr_overlay_rect label = {roundf(mark->origin.x) + 4, roundf(mark->origin.y) + 4,
                             vr_overlay_text_width(mark->key, style) + 8, 16};
    vr_overlay_panel(overlay, label, 4, vr_panel_color);
    vr_overlay_text(overlay, (vr_overlay_point){label.x + 4, label.y + 8}, mark->key, style);
}

static void draw_legend(vr_overlay *overlay, const explanation *self)
{
    const float row_height = 19;
    const size_t kinds = VR_COUNT_OF(kind_inks);
    const float left = overlay->width - 196;
    vr_overlay_panel(overlay, (vr_overlay_rect){left, 12, 184, row_height * (float)(kinds + 1) + 14}, 8,
                     vr_panel_color);
    char text[48];
    snprintf(text, sizeof text, self->count == MOST_SYSTEMS ? "The first %zu systems" : "Keyed systems: %zu",
             self->count);
    vr_overlay_text(overlay, (vr_overlay_point){left + 12, 29}, text,
                    (vr_overlay_text_style){.size = 12, .color = vr_bright_color, .bold = true});
    for (vr_match_kind kind = 0; kind < kinds; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < self->count; i++)
            count += self->marks[i].kind == kind;
        snprintf(text, sizeof text, "%2zu %s", count, vr_match_kind_name(kind));
        vr_overlay_text(overlay, (vr_overlay_point){left + 12, 29 + row_height * (float)(kind + 1)}, text,
                        (vr_overlay_text_style){.size = 12, .color = kind_inks[kind], .monospaced = true});
    }
}

void vr_play_draw_explanation(vr_play *play)
{
    explanation self = {.points_per_pixel = play->window.width / (float)play->window.pixels_wide};
    gather_animators(play->playback.world, &self);
    for (size_t i = 0; i < self.count; i++)
        vr_overlay_line(&play->overlay, self.marks[i].trail, self.marks[i].trail_count, 1.5F,
                        kind_inks[self.marks[i].kind]);
    for (size_t i = 0; i < self.count; i++)
        draw_system(&play->overlay, &self.marks[i]);
    draw_legend(&play->overlay, &self);
}
