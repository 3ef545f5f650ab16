/* The outline of a set of triangles is the edges that no neighbour walks the other way. */
#include "draw/cairo/painter.h"

/* Points are held as Cairo holds them, in 256ths of a pixel, with x and y in one number. */
#define GRID 256.0
#define ORIGIN 0x40000000

typedef struct edge {
    uint64_t from, to;
    int walks; /* forward less backward */
} edge;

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
    const edge *a = first;
    const edge *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

/* All triangles are walked the same way round, so that those which overlap add up. */
static void list_edges(const vr_corner *corners, size_t count, edge *edges)
{
    for (size_t i = 0; i < count; i += 3) {
        const vr_corner *at = corners + i;
        int way = vr_screen_area(at[0].screen, at[1].screen, at[2].screen) < 0 ? -1 : 1;
        for (size_t k = 0; k < 3; k++) {
            uint64_t a = snap(at[k].screen);
            uint64_t b = snap(at[(k + 1) % 3].screen);
            edges[i + k] = a < b ? (edge){a, b, way} : (edge){b, a, a == b ? 0 : -way};
        }
    }
}

static size_t cancel_edges(edge *edges, size_t count)
{
    qsort(edges, count, sizeof *edges, by_ends);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        edge sum = edges[i];
        for (i++; i < count && by_ends(&edges[i], &sum) == 0; i++)
            sum.walks += edges[i].walks;
        if (sum.walks != 0)
            edges[kept++] = sum.walks > 0 ? sum : (edge){sum.to, sum.from, -sum.walks};
    }
    qsort(edges, kept, sizeof *edges, by_ends);
    return kept;
}

/* Those from one point are used up in order, so the next is found by bisection. */
static edge *unwalked_from(edge *edges, size_t count, uint64_t point)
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

static void walk_loop(cairo_t *cairo, edge *edges, size_t count, edge *first)
{
    vr_vec2 start = unsnap(first->from);
    cairo_move_to(cairo, start.x, start.y);
    for (edge *along = first; along; along = unwalked_from(edges, count, along->to)) {
        along->walks--;
        if (along->to == first->from)
            break;
        vr_vec2 to = unsnap(along->to);
        cairo_line_to(cairo, to.x, to.y);
    }
    cairo_close_path(cairo);
}

bool vr_trace_outline(cairo_t *cairo, const vr_corner *corners, size_t count)
{
    edge *edges = malloc(count * sizeof *edges);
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
    vr_facets *facets = &painter->facets;
    vr_box box = painter->item.mesh->box;
    vr_vec3 margin = {painter->wording->runs.items[0].size, painter->wording->runs.items[0].size, 0};
    if (!vr_facets_clip_rectangle(facets, (vr_box){vr_sub(box.min, margin), vr_add(box.max, margin)}))
        return false;
    cairo_new_path(painter->cairo);
    for (size_t i = 0; i < facets->polygon.count; i++)
        cairo_line_to(painter->cairo, facets->polygon.items[i].screen.x, facets->polygon.items[i].screen.y);
    cairo_close_path(painter->cairo);
    return true;
}
