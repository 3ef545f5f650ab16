/* The nodes of the TextureProjection component that only hold their fields. */
#include "graph/node.h"

#define NOT_IMPLEMENTED .component = "TextureProjection", .not_implemented = true

/* clang-format off */
#define PROJECTOR_FIELDS(F) \
    F(INOUT, SFFloat, ambientIntensity, "0", .range = "[0,1]") \
    F(OUT,   SFFloat, aspectRatio, "0", .range = "(0,)") \
    F(INOUT, SFColor, color, "1 1 1", .range = "[0,1]") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFVec3f, direction, "0 0 1") \
    F(INOUT, SFFloat, farDistance, "-1", .range = "[-1,)") \
    F(INOUT, SFBool, global, "TRUE") \
    F(INOUT, SFFloat, intensity, "1", .range = "[0,)") \
    F(INOUT, SFVec3f, location, "0 0 0") \
    F(INOUT, SFFloat, nearDistance, "-1", .range = "[-1,)") \
    F(INOUT, SFBool, on, "TRUE") \
    F(INOUT, SFFloat, shadowIntensity, "1", .range = "[0,1]") \
    F(INOUT, SFBool, shadows, "FALSE") \
    F(INOUT, SFNode, texture, "NULL", .accepts = "X3DTexture2DNode") \
    F(INOUT, SFVec3f, upVector, "0 1 0")

#define TEXTURE_PROJECTOR_FIELDS(F) \
    PROJECTOR_FIELDS(F) \
    F(INOUT, SFFloat, fieldOfView, "0.7854", .range = "[0,3.1416]")
VR_NODE_STRUCT(texture_projector, TEXTURE_PROJECTOR_FIELDS);
VR_NODE_TYPE(TextureProjector, texture_projector, TEXTURE_PROJECTOR_FIELDS, NOT_IMPLEMENTED);

#define TEXTURE_PROJECTOR_PARALLEL_FIELDS(F) \
    PROJECTOR_FIELDS(F) \
    F(INOUT, SFVec4f, fieldOfView, "-1 -1 1 1")
VR_NODE_STRUCT(texture_projector_parallel, TEXTURE_PROJECTOR_PARALLEL_FIELDS);
VR_NODE_TYPE(TextureProjectorParallel, texture_projector_parallel, TEXTURE_PROJECTOR_PARALLEL_FIELDS,
             NOT_IMPLEMENTED);
/* clang-format on */
