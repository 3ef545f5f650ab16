/* The nodes of the CubeMapTexturing component that only hold their fields. */
#include "nodes/networking/url_object.h"

#define NOT_IMPLEMENTED .component = "CubeMapTexturing", .not_implemented = true

/* clang-format off */
#define COMPOSED_CUBE_MAP_TEXTURE_FIELDS(F) \
    F(INOUT, SFNode, backTexture, "NULL", .alias = "back", .accepts = "X3DTexture2DNode") \
    F(INOUT, SFNode, bottomTexture, "NULL", .alias = "bottom", .accepts = "X3DTexture2DNode") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFNode, frontTexture, "NULL", .alias = "front", .accepts = "X3DTexture2DNode") \
    F(INOUT, SFNode, leftTexture, "NULL", .alias = "left", .accepts = "X3DTexture2DNode") \
    F(INOUT, SFNode, rightTexture, "NULL", .alias = "right", .accepts = "X3DTexture2DNode") \
    F(INIT,  SFNode, textureProperties, "NULL", .accepts = "TextureProperties") \
    F(INOUT, SFNode, topTexture, "NULL", .alias = "top", .accepts = "X3DTexture2DNode")
VR_NODE_STRUCT(composed_cube_map_texture, COMPOSED_CUBE_MAP_TEXTURE_FIELDS);
VR_NODE_TYPE(ComposedCubeMapTexture, composed_cube_map_texture, COMPOSED_CUBE_MAP_TEXTURE_FIELDS,
             NOT_IMPLEMENTED, .container = "texture", .is_a = "X3DTextureNode");

#define GENERATED_CUBE_MAP_TEXTURE_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INIT,  SFInt32, size, "128", .range = "(0,)") \
    F(INIT,  SFNode, textureProperties, "NULL", .accepts = "TextureProperties") \
    F(INOUT, SFString, update, "\"NONE\"")
VR_NODE_STRUCT(generated_cube_map_texture, GENERATED_CUBE_MAP_TEXTURE_FIELDS);
VR_NODE_TYPE(GeneratedCubeMapTexture, generated_cube_map_texture, GENERATED_CUBE_MAP_TEXTURE_FIELDS,
             NOT_IMPLEMENTED, .container = "texture", .is_a = "X3DTextureNode");

#define IMAGE_CUBE_MAP_TEXTURE_FIELDS(F) \
    VR_URL_FIELDS(F) \
    F(INIT,  SFNode, textureProperties, "NULL", .accepts = "TextureProperties")
VR_NODE_STRUCT(image_cube_map_texture, IMAGE_CUBE_MAP_TEXTURE_FIELDS);
VR_NODE_TYPE(ImageCubeMapTexture, image_cube_map_texture, IMAGE_CUBE_MAP_TEXTURE_FIELDS, NOT_IMPLEMENTED,
             .container = "texture", .is_a = "X3DTextureNode|X3DUrlObject");
/* clang-format on */
