/* The silhouette of a set of triangles: the edges that no neighbour shares. */
#include "draw/cairo/painter.h"

/* Points are held as Cairo holds them, in 256ths of a pixel, with x and y in one number. */
#define GRID 256.0
#define ORIGIN 0x40000000

typedef struct screen_edge {
    uint64_t from, to;
    int walks; /* forward less backward */
} screen_edge;

static uint64_t snap(vr_vec2 p)
{
    return (uint64_t)(lround(p.x * GRID) + ORIGIN) << 32U | (uint64_t)(lround(p.y * GRID) + ORIGIN);
}

static vr_vec2 unsnap(uint64_t p)
{
    return (vr_vec2){(float)(((double)(p >> 32U) - ORIGIN) / GRID),
                     (float)(((double)(p & UINT32_MAX) - ORIGIN) / GRID)};
}

static int by_ends(const void *first, const void *second)
{
    const screen_edge *a = first;
    const screen_edge *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

/* All triangles are walked the same way round, so that those which overlap add up. */
static void list_edges(const vr_screen_vertex *corners, size_t count, screen_edge *edges)
{
    for (size_t i = 0; i < count; i += 3) {
        const vr_screen_vertex *at = corners + i;
        int way = vr_screen_area(at[0].screen, at[1].screen, at[2].screen) < 0 ? -1 : 1;
        for (size_t k = 0; k < 3; k++) {
            uint64_t a = snap(at[k].screen);
            uint64_t b = snap(at[(k + 1) % 3].screen);
            edges[i + k] = a < b ? (screen_edge){a, b, way} : (screen_edge){b, a, a == b ? 0 : -way};
        }
    }
}

static size_t cancel_edges(screen_edge *edges, size_t count)
{
    qsort(edges, count, sizeof *edges, by_ends);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        screen_edge sum = edges[i];
        for (i++; i < count && by_ends(&edges[i], &sum) == 0; i++)
            sum.walks += edges[i].walks;
        if (sum.walks != 0)
            edges[kept++] = sum.walks > 0 ? sum : (screen_edge){sum.to, sum.from, -sum.walks};
    }
    qsort(edges, kept, sizeof *edges, by_ends);
    return kept;
}

/* Those from one point are used up in order, so the next is found by bisection. */
static screen_edge *unwalked_from(screen_edge *edges, size_t count, uint64_t point)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (edges[middle].from < point || (edges[middle].from == point && edges[middle].walks == 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && edges[low].from == point ? &edges[low] : NULL;
}

static void walk_loop(cairo_t *cairo, screen_edge *edges, size_t count, screen_edge *first)
{
    vr_vec2 start = unsnap(first->from);
    cairo_move_to(cairo, start.x, start.y);
    for (screen_edge *along = first; along; along = unwalked_from(edges, count, along->to)) {
        along->walks--;
        if (along->to == first->from)
            break;
        vr_vec2 to = unsnap(along->to);
        cairo_line_to(cairo, to.x, to.y);
    }
    cairo_close_path(cairo);
}

bool vr_trace_silhouette(cairo_t *cairo, const vr_screen_vertex *corners, size_t count)
{
    screen_edge *edges = malloc(count * sizeof *edges);
    if (!edges)
        return false;
    list_edges(corners, count, edges);
    count = cancel_edges(edges, count);
    cairo_new_path(cairo);
    for (size_t i = 0; i < count; i++)
        while (edges[i].walks > 0)
            walk_loop(cairo, edges, count, &edges[i]);
    free(edges);
    return true;
}

bool vr_trace_room_for_text(vr_painter *painter)
{
    vr_projection *projection = &painter->projection;
    vr_box box = painter->item.mesh->box;
    const vr_glyph_run *run = painter->glyph_run;
    float em = run->lines.count > 0 ? run->lines.items[0].size : fabsf(run->glyphs.items[0].scale.y);
    vr_vec3 margin = {em, em, 0};
    if (!vr_projection_clip_rectangle(projection, (vr_box){vr_sub(box.min, margin), vr_add(box.max, margin)}))
        return false;
    cairo_new_path(painter->cairo);
    for (size_t i = 0; i < projection->polygon.count; i++)
        cairo_line_to(painter->cairo, projection->polygon.items[i].screen.x,
                      projection->polygon.items[i].screen.y);
    cairo_close_path(painter->cairo);
    return true;
}
