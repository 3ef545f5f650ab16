/* The meshes of geometry nodes: built when first wanted, again when their nodes change, and shared among
 * equal nodes so that they are drawn as instances. */
#pragma once

#include "scene/scene.h"

typedef struct vr_mesh_cache vr_mesh_cache;

vr_mesh_cache *vr_mesh_cache_create(vr_scene *scene);
void vr_mesh_cache_free(vr_mesh_cache *cache);
/* Drops the meshes of dead nodes and, when memory is tight, those not asked for since the last sweep. */
void vr_mesh_cache_sweep(vr_mesh_cache *cache);
/* For a resolved node with a `mesh` hook. It lasts until a node changes, or a sweep drops it. NULL after an
 * error. */
const vr_mesh *vr_mesh_cache_get(vr_mesh_cache *cache, vr_node *geometry, bool textured);

/* Whether the geometry can be drawn as a scaled model. A very flat one cannot, since its matrix would have no
 * good inverse. */
bool vr_mesh_cache_scales(const vr_node *geometry, vr_mesh_model *model);
/* It lasts as long as the cache. NULL after an error. */
const vr_mesh *vr_mesh_cache_model(vr_mesh_cache *cache, vr_node *geometry, uint32_t variant, bool textured);
