/* Where VRML97 and the versions of X3D differ. */
#pragma once

#include "graph/graph.h"

/* Whether any field of the type has another default in that version than in X3D 4.0. */
bool vr_has_old_defaults(const vr_node_type *type, vr_version version);
/* The field's default in that version, as in a .wrl file. NULL if it is as in X3D 4.0. */
const char *vr_old_default(const vr_node_type *type, const vr_field *field, vr_version version);

bool vr_vrml97_has_node(const vr_node_type *type);
/* The field's name in VRML97. NULL if it has no such field. */
const char *vr_vrml97_field_name(const vr_node_type *type, const vr_field *field);
bool vr_vrml97_has_type(vr_type type);
/* "eventIn" and so on. */
const char *vr_vrml97_access_name(vr_access access);

/* An EXTERNPROTO with this url, and a node's name after it, is that built-in node. */
#define VR_NODE_URN "urn:vobroute:node:"
