/* The sets of triangles, strips, fans and quadrilaterals, indexed or not. */
#include "nodes/rendering/geometry.h"
#include "nodes/rendering/runs.h"

/* clang-format off */
#define FAN_FIELDS(F)   VR_COMPOSED_FIELDS(F) F(INOUT, MFInt32, fanCount,   "[]", .range = "[3,)")
#define STRIP_FIELDS(F) VR_COMPOSED_FIELDS(F) F(INOUT, MFInt32, stripCount, "[]", .range = "[3,)")
#define INDEXED_FIELDS(F)              \
    VR_COMPOSED_FIELDS(F)              \
    F(IN,   MFInt32, set_index, "[]")  \
    F(INIT, MFInt32, index,     "[]")
/* clang-format on */
VR_NODE_STRUCT(fan_set, FAN_FIELDS);
VR_NODE_STRUCT(strip_set, STRIP_FIELDS);
VR_NODE_STRUCT(indexed_set, INDEXED_FIELDS);

typedef enum assembly { TRIANGLES, QUADS, FANS, STRIPS } assembly;

/* Each set is drawn as the IndexedFaceSet with these faces would be. */
typedef struct face_list {
    vr_index_list corners;
    vr_index_list runs; /* by triangle: the fan or strip that it is in */
} face_list;

/* With no `index`, the points are taken in order. */
static bool list_groups(face_list *faces, const int32_t *index, size_t count, size_t size)
{
    vr_index_list *corners = &faces->corners;
    if (!VR_RESERVE(*corners, count + count / size))
        return false;
    /* Some exporters end each face with -1 here too. */
    for (size_t i = 0, filled = 0; i < count; i++) {
        if (index && index[i] == -1)
            continue;
        corners->items[corners->count + filled++] = index ? index[i] : (int32_t)i;
        if (filled == size) {
            corners->items[corners->count + size] = -1;
            corners->count += size + 1;
            filled = 0;
        }
    }
    return true;
}

static bool list_runs_of_triangles(face_list *faces, vr_indices index, assembly kind)
{
    if (!VR_RESERVE(faces->corners, 4 * index.count) || !VR_RESERVE(faces->runs, index.count))
        return false;
    int32_t run = 0;
    for (size_t i = 0, first = 0; i < index.count; i++) {
        const int32_t *at = index.items + i;
        if (*at == -1) {
            first = i + 1;
            run++;
        } else if (i >= first + 2) {
            bool is_turned = kind == STRIPS && (i - first) % 2 == 1;
            int32_t oldest = kind == FANS ? index.items[first] : at[-2];
            int32_t *corners = faces->corners.items + faces->corners.count;
            corners[0] = is_turned ? at[-1] : oldest;
            corners[1] = is_turned ? oldest : at[-1];
            corners[2] = *at;
            corners[3] = -1;
            faces->corners.count += 4;
            faces->runs.items[faces->runs.count++] = run;
        }
    }
    return true;
}

/* The standard does not say whether a face is a triangle or a whole run, so the count of values decides. */
static void share_over_runs(vr_indexed_attribute *attribute, const face_list *faces)
{
    if (attribute->per_face && attribute->count < faces->runs.count)
        attribute->index = VR_INDICES(faces->runs);
}

static bool mesh_set(vr_node *node, assembly kind, vr_indices index, vr_polygons *polygons,
                     vr_mesh_request *request, vr_mesh *mesh)
{
    const vr_composed_node *self = VR_NODE_CAST(vr_composed_node, node);
    bool in_runs = kind == FANS || kind == STRIPS;
    face_list faces = {0};
    bool ok = (in_runs ? list_runs_of_triangles(&faces, index, kind)
                       : list_groups(&faces, index.items, index.count, kind == QUADS ? 4 : 3)) ||
              vr_out_of_memory(node->graph->log);
    polygons->corners = VR_INDICES(faces.corners);
    polygons->convex = true;
    polygons->crease_angle = self->normalPerVertex && index.items ? VR_PI_F : 0;
    share_over_runs(&polygons->colors, &faces);
    share_over_runs(&polygons->normals, &faces);
    ok = ok && vr_geometry_build(node, "index", polygons, request, mesh);
    mesh->solid = self->solid;
    VR_FREE(faces.corners);
    VR_FREE(faces.runs);
    return ok;
}

VR_DECLARE_NODE(QuadSet);
VR_DECLARE_NODE(IndexedQuadSet);
VR_DECLARE_NODE(TriangleFanSet);
VR_DECLARE_NODE(IndexedTriangleFanSet);
VR_DECLARE_NODE(TriangleStripSet);
VR_DECLARE_NODE(IndexedTriangleStripSet);

static assembly assembly_of(const vr_node_type *type)
{
    if (type == vr_type_QuadSet() || type == vr_type_IndexedQuadSet())
        return QUADS;
    if (type == vr_type_TriangleFanSet() || type == vr_type_IndexedTriangleFanSet())
        return FANS;
    return type == vr_type_TriangleStripSet() || type == vr_type_IndexedTriangleStripSet() ? STRIPS
                                                                                           : TRIANGLES;
}

/* These sets take a colour for each vertex, whatever colorPerVertex says: ISO/IEC 19775-1, 11.4. Too few
 * colours for that can only be meant for the faces. */
static bool read_set(const vr_node *node, vr_polygons *polygons)
{
    bool ok = vr_read_surface(node, VR_NODE_CAST(vr_composed_node, node)->coord, polygons);
    polygons->colors.per_face &= polygons->colors.count < polygons->point_count;
    return ok;
}

static bool mesh_plain(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    vr_polygons polygons = {0};
    return read_set(node, &polygons) &&
           mesh_set(node, assembly_of(node->type), (vr_indices){NULL, polygons.point_count}, &polygons,
                    request, mesh);
}

static bool mesh_counted(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    assembly kind = assembly_of(node->type);
    vr_indices lengths =
        kind == FANS ? VR_INDICES(((fan_set *)node)->fanCount) : VR_INDICES(((strip_set *)node)->stripCount);
    vr_polygons polygons = {0};
    vr_index_list index = {0};
    bool ok =
        read_set(node, &polygons) &&
        vr_list_runs(node, kind == FANS ? "fanCount" : "stripCount", lengths, polygons.point_count, &index) &&
        mesh_set(node, kind, VR_INDICES(index), &polygons, request, mesh);
    VR_FREE(index);
    return ok;
}

static bool mesh_indexed(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const indexed_set *self = (indexed_set *)node;
    vr_polygons polygons = {0};
    return read_set(node, &polygons) &&
           mesh_set(node, assembly_of(node->type), VR_INDICES(self->index), &polygons, request, mesh);
}

static bool check_indexed(vr_node *node)
{
    const indexed_set *self = (indexed_set *)node;
    vr_vectors points;
    if (!vr_rest_vectors(self->coord, &points))
        return false;
    vr_check_indices(node, "index",
                     &(vr_polygons){.point_count = points.count, .corners = VR_INDICES(self->index)});
    return true;
}

static const vr_role plain_role = {.mesh = mesh_plain, .appearance = vr_surface_appearance};
static const vr_role counted_role = {.mesh = mesh_counted, .appearance = vr_surface_appearance};
static const vr_role indexed_role = {.mesh = mesh_indexed, .appearance = vr_surface_appearance};

#define PLAIN VR_COMPOSED_GEOMETRY, .role = &plain_role
#define COUNTED VR_COMPOSED_GEOMETRY, .role = &counted_role
#define INDEXED \
    VR_COMPOSED_GEOMETRY, .finish = check_indexed, .receive = vr_geometry_receive, .role = &indexed_role

VR_NODE_TYPE(TriangleSet, vr_composed_node, VR_COMPOSED_FIELDS, .component = "Rendering", PLAIN);
VR_NODE_TYPE(QuadSet, vr_composed_node, VR_COMPOSED_FIELDS, .component = "CADGeometry", PLAIN);
VR_NODE_TYPE(TriangleFanSet, fan_set, FAN_FIELDS, .component = "Rendering", COUNTED);
VR_NODE_TYPE(TriangleStripSet, strip_set, STRIP_FIELDS, .component = "Rendering", COUNTED);
VR_NODE_TYPE(IndexedTriangleSet, indexed_set, INDEXED_FIELDS, .component = "Rendering", INDEXED);
VR_NODE_TYPE(IndexedQuadSet, indexed_set, INDEXED_FIELDS, .component = "CADGeometry", INDEXED);
VR_NODE_TYPE(IndexedTriangleFanSet, indexed_set, INDEXED_FIELDS, .component = "Rendering", INDEXED);
VR_NODE_TYPE(IndexedTriangleStripSet, indexed_set, INDEXED_FIELDS, .component = "Rendering", INDEXED);
