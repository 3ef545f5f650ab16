/* The nodes of the Shape component that only hold their fields. */
#include "graph/node.h"

#define NOT_IMPLEMENTED .component = "Shape", .not_implemented = true

/* clang-format off */
#define ACOUSTIC_PROPERTIES_FIELDS(F) \
    F(INOUT, SFFloat, absorption, "0", .range = "[0,1]") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFFloat, diffuse, "0", .range = "[0,1]") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, refraction, "0", .range = "[0,1]") \
    F(INOUT, SFFloat, specular, "0", .range = "[0,1]")
VR_NODE_STRUCT(acoustic_properties, ACOUSTIC_PROPERTIES_FIELDS);
VR_NODE_TYPE(AcousticProperties, acoustic_properties, ACOUSTIC_PROPERTIES_FIELDS, NOT_IMPLEMENTED,
             .container = "acousticProperties", .is_a = "X3DNode");
/* clang-format on */
