/* The nodes that give a geometry its points, colours, normals and texture coordinates. */
#pragma once

#include "geom/polygons.h"
#include "nodes/rendering/dependents.h"
#include "scene/appearance.h"

typedef struct vr_vectors {
    const vr_vec3 *items;
    size_t count;
} vr_vectors;

/* A Coordinate's points or a Normal's vectors after skinning. They are drawn in place of the field, which
 * keeps the rest pose, while the node's revision equals `revision`. */
typedef struct vr_deformed_vectors {
    VR_ARRAY(vr_vec3) vectors;
    uint32_t revision;
    vr_dependent *dependents;
} vr_deformed_vectors;

/* All of these take any node, unresolved, or NULL, and give nothing for one of another kind. */

/* The field of a Coordinate, CoordinateDouble or Normal. False after an error. */
bool vr_rest_vectors(const vr_node *node, vr_vectors *vectors);
/* The same vectors as they are drawn: skinned, if they are. */
bool vr_drawn_vectors(const vr_node *node, vr_vectors *vectors);
/* The drawn points, counted from `anchor`, which is 0 unless all lie far from the origin. */
bool vr_anchored_points(const vr_node *node, vr_vectors *points, vr_vec3 *anchor);
vr_deformed_vectors *vr_deformed_vectors_of(const vr_node *node);
/* Call after writing to the deformed vectors, so that they are drawn. */
void vr_deformed_vectors_show(const vr_node *node);

/* These set the attributes' values, and leave their indices as they are. */
void vr_read_colors(const vr_node *node, vr_indexed_attribute *colors);
void vr_read_texcoords(const vr_node *node, vr_polygons *polygons);
/* Tells the appearance which set each texture uses, and which sets are generated. */
void vr_map_texcoords(const vr_node *node, vr_appearance *appearance);
