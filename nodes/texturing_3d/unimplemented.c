/* The nodes of the Texturing3D component that only hold their fields. */
#include "nodes/networking/url_object.h"

#define NOT_IMPLEMENTED .component = "Texturing3D", .not_implemented = true

/* clang-format off */
#define TEXTURE_3D_FIELDS(F) \
    F(INIT,  SFBool, repeatR, "FALSE") \
    F(INIT,  SFBool, repeatS, "FALSE") \
    F(INIT,  SFBool, repeatT, "FALSE") \
    F(INIT,  SFNode, textureProperties, "NULL", .accepts = "TextureProperties")

#define COMPOSED_TEXTURE_3D_FIELDS(F) \
    TEXTURE_3D_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, MFNode, texture, "[]", .accepts = "X3DTexture2DNode")
VR_NODE_STRUCT(composed_texture_3d, COMPOSED_TEXTURE_3D_FIELDS);
VR_NODE_TYPE(ComposedTexture3D, composed_texture_3d, COMPOSED_TEXTURE_3D_FIELDS, NOT_IMPLEMENTED,
             .container = "texture", .is_a = "X3DTexture3DNode|X3DTextureNode");

#define IMAGE_TEXTURE_3D_FIELDS(F) VR_URL_FIELDS(F) TEXTURE_3D_FIELDS(F)
VR_NODE_STRUCT(image_texture_3d, IMAGE_TEXTURE_3D_FIELDS);
VR_NODE_TYPE(ImageTexture3D, image_texture_3d, IMAGE_TEXTURE_3D_FIELDS, NOT_IMPLEMENTED,
             .container = "texture", .is_a = "X3DTexture3DNode|X3DTextureNode|X3DUrlObject");

#define PIXEL_TEXTURE_3D_FIELDS(F) \
    TEXTURE_3D_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, MFInt32, image, "[0 0 0 0]")
VR_NODE_STRUCT(pixel_texture_3d, PIXEL_TEXTURE_3D_FIELDS);
VR_NODE_TYPE(PixelTexture3D, pixel_texture_3d, PIXEL_TEXTURE_3D_FIELDS, NOT_IMPLEMENTED,
             .container = "texture", .is_a = "X3DTexture3DNode|X3DTextureNode");

#define TEXTURE_COORDINATE_3D_FIELDS(F) \
    F(INOUT, SFString, mapping, "\"\"") \
    F(INOUT, MFVec3f, point, "[]")
VR_NODE_STRUCT(texture_coordinate_3d, TEXTURE_COORDINATE_3D_FIELDS);
VR_NODE_TYPE(TextureCoordinate3D, texture_coordinate_3d, TEXTURE_COORDINATE_3D_FIELDS, NOT_IMPLEMENTED,
             .container = "texCoord", .is_a = "X3DSingleTextureCoordinateNode");

#define TEXTURE_COORDINATE_4D_FIELDS(F) \
    F(INOUT, SFString, mapping, "\"\"") \
    F(INOUT, MFVec4f, point, "[]")
VR_NODE_STRUCT(texture_coordinate_4d, TEXTURE_COORDINATE_4D_FIELDS);
VR_NODE_TYPE(TextureCoordinate4D, texture_coordinate_4d, TEXTURE_COORDINATE_4D_FIELDS, NOT_IMPLEMENTED,
             .container = "texCoord", .is_a = "X3DSingleTextureCoordinateNode");

#define TEXTURE_TRANSFORM_3D_FIELDS(F) \
    F(INOUT, SFVec3f, center, "0 0 0") \
    F(INOUT, SFString, mapping, "\"\"") \
    F(INOUT, SFRotation, rotation, "0 0 1 0") \
    F(INOUT, SFVec3f, scale, "1 1 1") \
    F(INOUT, SFVec3f, translation, "0 0 0")
VR_NODE_STRUCT(texture_transform_3d, TEXTURE_TRANSFORM_3D_FIELDS);
VR_NODE_TYPE(TextureTransform3D, texture_transform_3d, TEXTURE_TRANSFORM_3D_FIELDS, NOT_IMPLEMENTED,
             .container = "textureTransform",
             .is_a = "X3DSingleTextureTransformNode|X3DTextureTransformNode");

#define TEXTURE_TRANSFORM_MATRIX_3D_FIELDS(F) \
    F(INOUT, SFString, mapping, "\"\"") \
    F(INOUT, SFMatrix4f, matrix, "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1")
VR_NODE_STRUCT(texture_transform_matrix_3d, TEXTURE_TRANSFORM_MATRIX_3D_FIELDS);
VR_NODE_TYPE(TextureTransformMatrix3D, texture_transform_matrix_3d, TEXTURE_TRANSFORM_MATRIX_3D_FIELDS,
             NOT_IMPLEMENTED, .container = "textureTransform",
             .is_a = "X3DSingleTextureTransformNode|X3DTextureTransformNode");
/* clang-format on */
