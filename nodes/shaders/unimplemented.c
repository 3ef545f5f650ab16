/* The nodes of the Shaders component that only hold their fields. */
#include "nodes/networking/url_object.h"

#define NOT_IMPLEMENTED .component = "Shaders", .not_implemented = true

/* clang-format off */
#define SHADER_FIELDS(F) \
    F(IN,    SFBool, activate, "FALSE") \
    F(OUT,   SFBool, isSelected, "FALSE") \
    F(OUT,   SFBool, isValid, "FALSE") \
    F(INIT,  SFString, language, "\"\"")

#define COMPOSED_SHADER_FIELDS(F) \
    SHADER_FIELDS(F) \
    F(INOUT, MFNode, parts, "[]", .accepts = "ShaderPart")
VR_NODE_STRUCT(composed_shader, COMPOSED_SHADER_FIELDS);
VR_NODE_TYPE(ComposedShader, composed_shader, COMPOSED_SHADER_FIELDS, NOT_IMPLEMENTED,
             .container = "shaders", .is_a = "X3DShaderNode", .declares_fields = true);

#define FLOAT_VERTEX_ATTRIBUTE_FIELDS(F) \
    F(INIT,  SFString, name, "\"\"") \
    F(INIT,  SFInt32, numComponents, "4", .range = "[1,4]") \
    F(INOUT, MFFloat, value, "[]")
VR_NODE_STRUCT(float_vertex_attribute, FLOAT_VERTEX_ATTRIBUTE_FIELDS);
VR_NODE_TYPE(FloatVertexAttribute, float_vertex_attribute, FLOAT_VERTEX_ATTRIBUTE_FIELDS, NOT_IMPLEMENTED,
             .container = "attrib", .is_a = "X3DVertexAttributeNode");

#define MATRIX3_VERTEX_ATTRIBUTE_FIELDS(F) \
    F(INIT,  SFString, name, "\"\"") \
    F(INOUT, MFMatrix3f, value, "[]")
VR_NODE_STRUCT(matrix3_vertex_attribute, MATRIX3_VERTEX_ATTRIBUTE_FIELDS);
VR_NODE_TYPE(Matrix3VertexAttribute, matrix3_vertex_attribute, MATRIX3_VERTEX_ATTRIBUTE_FIELDS,
             NOT_IMPLEMENTED, .container = "attrib", .is_a = "X3DVertexAttributeNode");

#define MATRIX4_VERTEX_ATTRIBUTE_FIELDS(F) \
    F(INIT,  SFString, name, "\"\"") \
    F(INOUT, MFMatrix4f, value, "[]")
VR_NODE_STRUCT(matrix4_vertex_attribute, MATRIX4_VERTEX_ATTRIBUTE_FIELDS);
VR_NODE_TYPE(Matrix4VertexAttribute, matrix4_vertex_attribute, MATRIX4_VERTEX_ATTRIBUTE_FIELDS,
             NOT_IMPLEMENTED, .container = "attrib", .is_a = "X3DVertexAttributeNode");

#define PACKAGED_SHADER_FIELDS(F) VR_URL_FIELDS(F) SHADER_FIELDS(F)
VR_NODE_STRUCT(packaged_shader, PACKAGED_SHADER_FIELDS);
VR_NODE_TYPE(PackagedShader, packaged_shader, PACKAGED_SHADER_FIELDS, NOT_IMPLEMENTED,
             .container = "shaders", .is_a = "X3DShaderNode|X3DUrlObject", .declares_fields = true);

#define PROGRAM_SHADER_FIELDS(F) \
    SHADER_FIELDS(F) \
    F(INOUT, MFNode, programs, "[]", .accepts = "ShaderProgram")
VR_NODE_STRUCT(program_shader, PROGRAM_SHADER_FIELDS);
VR_NODE_TYPE(ProgramShader, program_shader, PROGRAM_SHADER_FIELDS, NOT_IMPLEMENTED, .container = "shaders",
             .is_a = "X3DShaderNode");

#define SHADER_PART_FIELDS(F) \
    VR_URL_FIELDS(F) \
    F(INIT,  SFString, type, "\"VERTEX\"")
VR_NODE_STRUCT(shader_part, SHADER_PART_FIELDS);
VR_NODE_TYPE(ShaderPart, shader_part, SHADER_PART_FIELDS, NOT_IMPLEMENTED, .container = "parts",
             .is_a = "X3DUrlObject");

#define SHADER_PROGRAM_FIELDS(F) \
    VR_URL_FIELDS(F) \
    F(INIT,  SFString, type, "\"VERTEX\"")
VR_NODE_STRUCT(shader_program, SHADER_PROGRAM_FIELDS);
VR_NODE_TYPE(ShaderProgram, shader_program, SHADER_PROGRAM_FIELDS, NOT_IMPLEMENTED, .container = "programs",
             .is_a = "X3DUrlObject", .declares_fields = true);
/* clang-format on */
