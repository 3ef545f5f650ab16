/* The time bar, notices, errors and the tips of sensors. */
#include "window/play.h"

#include <math.h>

enum { MOST_COLUMNS = 110, MOST_ROWS = 8 };

static const float margin = 12, bar_height = 40;

static double span_for(double time)
{
    static const double spans[] = {10, 20, 30, 60, 120, 300, 600, 1800};
    for (size_t i = 0; i < VR_COUNT_OF(spans); i++)
        if (time <= spans[i])
            return spans[i];
    return 3600 * exp2(ceil(log2(time / 3600)));
}

vr_time_bar vr_play_time_bar(const vr_play *play)
{
    float width = fmaxf(280, fminf(900, play->window.width - 2 * margin));
    vr_overlay_rect whole = {roundf((play->window.width - width) / 2),
                             play->window.height - margin - bar_height, width, bar_height};
    float right = whole.x + width;
    return (vr_time_bar){.whole = whole,
                         .button = {whole.x, whole.y, 44, bar_height},
                         .track = {whole.x + 124, whole.y + bar_height / 2 - 2, width - 124 - 112, 4},
                         .speed = {right - 96, whole.y, 56, bar_height},
                         .help = {right - 40, whole.y, 40, bar_height},
                         .span = play->mouse.drag == VR_DRAG_TIME ? play->mouse.span
                                                                  : span_for(play->playback.furthest)};
}

bool vr_play_is_on_bar(const vr_play *play)
{
    return play->mouse.inside && vr_overlay_rect_holds(vr_play_time_bar(play).whole, play->mouse.at) &&
           vr_play_shows_bar(play);
}

bool vr_play_shows_bar(const vr_play *play)
{
    bool gives_way = play->mouse.inside && play->mouse.is_on_target &&
                     vr_overlay_rect_holds(vr_play_time_bar(play).whole, play->mouse.at);
    return !vr_play_presents(play) && !gives_way && (play->playback.paused || play->now < play->bar_until);
}

static vr_overlay_point middle_of(vr_overlay_rect area)
{
    return (vr_overlay_point){area.x + area.width / 2, area.y + area.height / 2};
}

static void draw_button(vr_overlay *overlay, vr_overlay_point at, bool paused)
{
    if (paused) {
        vr_overlay_polygon(overlay,
                           (vr_overlay_point[]){{at.x - 4, at.y - 8}, {at.x + 9, at.y}, {at.x - 4, at.y + 8}},
                           3, vr_bright_color);
        return;
    }
    vr_overlay_panel(overlay, (vr_overlay_rect){at.x - 4, at.y - 7, 4, 14}, 1, vr_bright_color);
    vr_overlay_panel(overlay, (vr_overlay_rect){at.x + 4, at.y - 7, 4, 14}, 1, vr_bright_color);
}

static void draw_bar(vr_play *play)
{
    vr_overlay *overlay = &play->overlay;
    const vr_playback *playback = &play->playback;
    vr_time_bar bar = vr_play_time_bar(play);
    float y = middle_of(bar.whole).y;
    vr_overlay_panel(overlay, bar.whole, 12, vr_panel_color);

    vr_overlay_rect part = bar.track;
    vr_overlay_panel(overlay, part, 2, (vr_overlay_color){0.25F, 0.27F, 0.33F, 1});
    part.width = roundf(bar.track.width * (float)fmin(1, playback->furthest / bar.span));
    vr_overlay_panel(overlay, part, 2, (vr_overlay_color){0.42F, 0.45F, 0.53F, 1});
    part.width = roundf(bar.track.width * (float)fmin(1, playback->time / bar.span));
    vr_overlay_panel(overlay, part, 2, vr_accent_color);
    vr_overlay_panel(overlay, (vr_overlay_rect){part.x + part.width - 7, y - 7, 14, 14}, 7, vr_bright_color);

    char text[48];
    double shown = floor(playback->time * 100 + 0.01) / 100;
    snprintf(text, sizeof text, "%.0f:%05.2f", floor(shown / 60), fmod(shown, 60));
    vr_overlay_text(overlay, (vr_overlay_point){bar.track.x - 16, y}, text,
                    (vr_overlay_text_style){
                        .size = 13, .color = vr_bright_color, .align = VR_ALIGN_RIGHT, .monospaced = true});
    snprintf(text, sizeof text, playback->speed < 1 ? "1/%.0f×" : "%.0f×",
             playback->speed < 1 ? 1 / playback->speed : playback->speed);
    vr_overlay_text(overlay, middle_of(bar.speed), text,
                    (vr_overlay_text_style){.size = 13,
                                            .color = playback->speed == 1 ? vr_dim_color : vr_accent_color,
                                            .align = VR_ALIGN_CENTER});
    vr_overlay_text(
        overlay, middle_of(bar.help), "?",
        (vr_overlay_text_style){.size = 15, .color = vr_dim_color, .align = VR_ALIGN_CENTER, .bold = true});
    draw_button(overlay, middle_of(bar.button), playback->paused);
}

typedef struct paragraph {
    char rows[MOST_ROWS][4 * MOST_COLUMNS + 1];
    size_t count;
    float width;
} paragraph;

/* Breaks at spaces where it can. What does not fit is left out: the terminal has it all. */
static paragraph wrap_text(const char *text, float room, vr_overlay_text_style style)
{
    paragraph wrapped = {.count = 0};
    while (*text && wrapped.count < MOST_ROWS) {
        char *row = wrapped.rows[wrapped.count++];
        size_t length = 0;
        size_t last_space = 0;
        for (; text[length] && length + 1 < sizeof wrapped.rows[0]; length++) {
            bool starts_character = ((unsigned char)text[length] & 0xC0U) != 0x80;
            if (length > 0 && starts_character && vr_overlay_text_width(row, style) + style.size > room)
                break;
            row[length] = (unsigned char)text[length] < ' ' ? ' ' : text[length];
            if (row[length] == ' ')
                last_space = length;
        }
        if (text[length] && last_space > 0)
            length = last_space;
        row[length] = '\0';
        wrapped.width = fmaxf(wrapped.width, vr_overlay_text_width(row, style));
        text += length + (text[length] == ' ');
    }
    return wrapped;
}

/* Its top middle is at `at`, or as near as the window allows. Returns its height. */
static float draw_note(vr_play *play, vr_overlay_point at, const char *title, const char *text,
                       vr_overlay_color color)
{
    const float padding = 12, row_height = 19;
    vr_overlay_text_style style = {.size = 13, .color = vr_bright_color, .monospaced = title != NULL};
    vr_overlay_text_style heading = {.size = 13, .color = vr_bright_color, .bold = true};
    paragraph body = wrap_text(text, fminf(760, play->window.width - 2 * (margin + padding)), style);
    vr_overlay_rect area = {.width = fmaxf(body.width, title ? vr_overlay_text_width(title, heading) : 0) +
                                     2 * padding,
                            .height = (float)(body.count + (title != NULL)) * row_height + padding};
    area.x = roundf(fmaxf(4, fminf(at.x - area.width / 2, play->window.width - area.width - 4)));
    area.y = roundf(fminf(at.y, play->window.height - area.height - 4));
    vr_overlay_panel(&play->overlay, area, 8, color);

    vr_overlay_point pen = {area.x + padding, area.y + (padding + row_height) / 2};
    if (title) {
        vr_overlay_text(&play->overlay, pen, title, heading);
        pen.y += row_height;
    }
    for (size_t i = 0; i < body.count; i++)
        vr_overlay_text(&play->overlay, (vr_overlay_point){pen.x, pen.y + (float)i * row_height},
                        body.rows[i], style);
    return area.height;
}

void vr_play_draw_controls(vr_play *play, const vr_target *target)
{
    char tip[256];
    snprintf(tip, sizeof tip, "%s", target->description);
    if (play->explains)
        vr_play_draw_explanation(play);
    if (vr_play_shows_bar(play))
        draw_bar(play);

    vr_overlay_point top = {play->window.width / 2, margin};
    if (*play->playback.error)
        top.y += 6 + draw_note(play, top, "Error. The scene shown is the last that loaded.",
                               play->playback.error, (vr_overlay_color){0.55F, 0.1F, 0.12F, 0.95F});
    if (*play->notice && play->now < play->notice_until)
        draw_note(play, top, NULL, play->notice, vr_panel_color);
    if (*tip)
        draw_note(play, (vr_overlay_point){play->mouse.at.x, play->mouse.at.y + 26}, NULL, tip,
                  vr_panel_color);
    if (play->shows_help)
        vr_play_draw_help(play);
}
