#include "nodes/choice.h"
#include "scene/role.h"

/* clang-format off */
#define GENERATOR_FIELDS(F)                     \
    F(INOUT, SFString, mapping,   "\"\"")       \
    F(INOUT, SFString, mode,      "\"SPHERE\"") \
    F(INOUT, MFFloat,  parameter, "[]")

#define MODES(M)                                        \
    M("SPHERE",                      SPHERE)            \
    M("CAMERASPACENORMAL",           EYE_NORMAL)        \
    M("CAMERASPACEPOSITION",         EYE_POSITION)      \
    M("CAMERASPACEREFLECTIONVECTOR", EYE_REFLECTION)    \
    M("SPHERE-LOCAL",                LOCAL_SPHERE)      \
    M("COORD",                       POSITION)          \
    M("COORD-EYE",                   EYE_POSITION)      \
    M("NOISE",                       POSITION)          \
    M("NOISE-EYE",                   EYE_POSITION)      \
    M("SPHERE-REFLECT",              EYE_REFLECTION)    \
    M("SPHERE-REFLECT-LOCAL",        EYE_REFLECTION)
/* clang-format on */
VR_NODE_STRUCT(generator, GENERATOR_FIELDS);

#define MODE_NAME(name, mapping) name,
#define MODE_MAPPING(name, mapping) VR_TEXGEN_##mapping,
static const char *const modes[] = {MODES(MODE_NAME) NULL};
static const vr_texgen mappings[] = {MODES(MODE_MAPPING)};

static void apply_texgen(vr_node *node, vr_appearance *appearance)
{
    appearance->texgens[0] = (uint8_t)mappings[VR_CHOOSE((generator *)node, mode, modes)];
}

static bool finish(vr_node *node)
{
    VR_CHOOSE((generator *)node, mode, modes);
    return true;
}

static const vr_role role = {.appearance = apply_texgen};

static const char missing[] =
    "parameter; the NOISE modes have no noise, and the SPHERE-REFLECT modes no refraction";

VR_NODE_TYPE(TextureCoordinateGenerator, generator, GENERATOR_FIELDS, .component = "Texturing",
             .container = "texCoord",
             .is_a = "X3DSingleTextureCoordinateNode|X3DTextureCoordinateNode|X3DGeometricPropertyNode",
             .missing = missing, .finish = finish, .role = &role);
