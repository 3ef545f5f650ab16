/* The checks on the picture: one pixel, or all. */
#include "player/output.h"
#include "player/png_files.h"
#include "player/routetest/run.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL_TOLERANCE = 3, PICTURE_TOLERANCE = 24 };

static bool render_pixels(vr_cli_run *run)
{
    vr_cli_suite *suite = run->suite;
    const char *why = "";
    if (!suite->offscreen)
        suite->offscreen = vr_offscreen_create(&why);
    if (!suite->offscreen)
        return vr_cli_run_fail(run, "cannot check a pixel: %s", why);
    vr_renderer_options options = {.offscreen = suite->offscreen};
    if (!run->renderer &&
        !vr_cli_run_succeeded(run, vr_renderer_create(run->world, &options, &run->renderer)))
        return false;
    size_t size = 4 * (size_t)run->width * run->height;
    if (!run->pixels)
        run->pixels = malloc(size);
    run->pixels_are_current = vr_cli_run_succeeded(
        run, run->pixels ? vr_renderer_read(run->renderer, run->pixels, size) : VR_NO_MEMORY);
    return run->pixels_are_current;
}

bool vr_cli_do_expect_pixel(vr_cli_run *run)
{
    double at[2] = {0};
    double expected[3] = {0};
    double bound = PIXEL_TOLERANCE;
    if (!vr_cli_run_read_numbers(run, at, 2) || !vr_cli_run_read_numbers(run, expected, 3) ||
        !vr_cli_run_read_bound(run, &bound))
        return false;
    if (at[0] < 0 || at[0] >= run->width || at[1] < 0 || at[1] >= run->height)
        return vr_cli_run_fail(run, "pixel %g %g lies outside the viewport of %u by %u", at[0], at[1],
                               run->width, run->height);
    if (!run->pixels_are_current && !render_pixels(run))
        return false;
    const uint8_t *actual = run->pixels + 4 * ((size_t)at[1] * run->width + (size_t)at[0]);
    for (size_t i = 0; i < 3; i++)
        if (fabs(actual[i] - expected[i]) > bound)
            return vr_cli_run_fail(run, "pixel %g %g: expected %g %g %g, got %d %d %d", at[0], at[1],
                                   expected[0], expected[1], expected[2], actual[0], actual[1], actual[2]);
    return true;
}

/* In RGBA, for the caller to free. NULL after a failure. */
static uint8_t *read_png(vr_cli_run *run, const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool is_read = !vr_cli_is_stream(path) && png_image_begin_read_from_file(&image, path);
    bool fits = is_read && image.width == run->width && image.height == run->height;
    uint8_t *pixels = fits ? malloc(4 * (size_t)run->width * run->height) : NULL;
    image.format = PNG_FORMAT_RGBA;
    if (pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL))
        return pixels;
    if (is_read && !fits)
        vr_cli_run_fail(
            run,
            "%s is %u by %u pixels, and the viewport %u by %u; \"vobroute test --update\" writes it anew",
            path, image.width, image.height, run->width, run->height);
    else
        vr_cli_run_fail(run, "cannot read %s (%s); \"vobroute test --update\" writes it", path,
                        image.message);
    png_image_free(&image);
    free(pixels);
    return NULL;
}

/* How far a pixel lies outside the range of the other picture's at and next to its place. So edges may be
 * smoothed otherwise, as they are from one driver to the next. */
static int excess_at(const vr_cli_run *run, const uint8_t *picture, const uint8_t *other, size_t x, size_t y)
{
    int excess = 0;
    for (size_t part = 0; part < 4; part++) {
        int own = picture[4 * (y * run->width + x) + part], above = UINT8_MAX, below = UINT8_MAX;
        for (size_t row = y - (y > 0); row <= y + 1 && row < run->height; row++) {
            for (size_t column = x - (x > 0); column <= x + 1 && column < run->width; column++) {
                int difference = own - other[4 * (row * run->width + column) + part];
                above = difference < above ? difference : above;
                below = -difference < below ? -difference : below;
            }
        }
        excess = above > excess ? above : excess;
        excess = below > excess ? below : excess;
    }
    return excess;
}

/* Draws the pixels that differ in red, over a faint copy of the rest, and returns their number. */
static size_t mark_differences(const vr_cli_run *run, const uint8_t *expected, double bound, uint8_t *marked)
{
    size_t count = 0;
    for (size_t i = 0; i < (size_t)run->width * run->height; i++) {
        size_t x = i % run->width, y = i / run->width;
        bool differs = memcmp(expected + 4 * i, run->pixels + 4 * i, 4) != 0 &&
                       (excess_at(run, expected, run->pixels, x, y) > bound ||
                        excess_at(run, run->pixels, expected, x, y) > bound);
        uint8_t grey = (uint8_t)(192 + run->pixels[4 * i + 1] / 4);
        memcpy(marked + 4 * i,
               (const uint8_t[]){differs ? 255 : grey, differs ? 0 : grey, differs ? 0 : grey, 255}, 4);
        count += differs;
    }
    return count;
}

static bool compare_picture(vr_cli_run *run, const char *path, double bound)
{
    uint8_t *expected = read_png(run, path);
    if (!expected)
        return false;
    size_t stem = strlen(path) - strlen(".png"), size = stem + sizeof ".diff.png";
    uint8_t *marked = malloc(4 * (size_t)run->width * run->height);
    char *marked_path = malloc(size);
    bool is_alike = marked && marked_path;
    size_t count = is_alike ? mark_differences(run, expected, bound, marked) : 0;
    if (!is_alike)
        vr_cli_run_fail(run, "out of memory");
    if (count > 0) {
        snprintf(marked_path, size, "%.*s.diff.png", (int)stem, path);
        is_alike = vr_cli_run_fail(
            run, "%zu pixels differ from %s; %s shows them, and \"vobroute test --update\" accepts them",
            count, path, marked_path);
        vr_cli_save_png(marked_path, marked, run->width, run->height);
    }
    free(expected);
    free(marked);
    free(marked_path);
    return is_alike;
}

bool vr_cli_do_expect_picture(vr_cli_run *run)
{
    const char *name = vr_cli_words_name(&run->words);
    double bound = PICTURE_TOLERANCE;
    if (!name)
        return vr_cli_run_misspelt(run);
    if (strlen(name) < strlen(".png") || strcmp(name + strlen(name) - strlen(".png"), ".png") != 0)
        return vr_cli_run_fail(run, "the picture's name must end in .png");
    if (!vr_cli_run_read_bound(run, &bound) || (!run->pixels_are_current && !render_pixels(run)))
        return false;
    char *path = vr_cli_path_beside(run->path, name);
    bool ok = path || vr_cli_run_fail(run, "out of memory");
    if (ok && run->call.text[VR_FLAG_UPDATE])
        ok = vr_cli_save_png(path, run->pixels, run->width, run->height) ||
             vr_cli_run_fail(run, "cannot write %s", path);
    else if (ok)
        ok = compare_picture(run, path, bound);
    free(path);
    return ok;
}
