/* The nodes of the VolumeRendering component that only hold their fields. */
#include "nodes/grouping/grouping.h"

#define NOT_IMPLEMENTED .component = "VolumeRendering", .not_implemented = true

/* clang-format off */
#define BLENDED_VOLUME_STYLE_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFNode, renderStyle, "NULL", .accepts = "X3DComposableVolumeRenderStyleNode") \
    F(INOUT, SFNode, voxels, "NULL", .accepts = "X3DTexture3DNode") \
    F(INOUT, SFFloat, weightConstant1, "0.5", .range = "[0,1]") \
    F(INOUT, SFFloat, weightConstant2, "0.5", .range = "[0,1]") \
    F(INOUT, SFString, weightFunction1, "\"CONSTANT\"") \
    F(INOUT, SFString, weightFunction2, "\"CONSTANT\"") \
    F(INOUT, SFNode, weightTransferFunction1, "NULL", .accepts = "X3DTexture2DNode") \
    F(INOUT, SFNode, weightTransferFunction2, "NULL", .accepts = "X3DTexture2DNode")
VR_NODE_STRUCT(blended_volume_style, BLENDED_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(BlendedVolumeStyle, blended_volume_style, BLENDED_VOLUME_STYLE_FIELDS, NOT_IMPLEMENTED,
             .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define BOUNDARY_ENHANCEMENT_VOLUME_STYLE_FIELDS(F) \
    F(INOUT, SFFloat, boundaryOpacity, "0.9", .range = "[0,1]") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, opacityFactor, "2", .range = "[0,)") \
    F(INOUT, SFFloat, retainedOpacity, "0.2", .range = "[0,1]")
VR_NODE_STRUCT(boundary_enhancement_volume_style, BOUNDARY_ENHANCEMENT_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(BoundaryEnhancementVolumeStyle, boundary_enhancement_volume_style, BOUNDARY_ENHANCEMENT_VOLUME_STYLE_FIELDS,
             NOT_IMPLEMENTED, .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define SHADED_STYLE_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFNode, surfaceNormals, "NULL", .accepts = "X3DTexture3DNode")

#define CARTOON_VOLUME_STYLE_FIELDS(F) \
    SHADED_STYLE_FIELDS(F) \
    F(INOUT, SFInt32, colorSteps, "4", .range = "[1,64]") \
    F(INOUT, SFColorRGBA, orthogonalColor, "1 1 1 1", .range = "[0,1]") \
    F(INOUT, SFColorRGBA, parallelColor, "0 0 0 1", .range = "[0,1]")
VR_NODE_STRUCT(cartoon_volume_style, CARTOON_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(CartoonVolumeStyle, cartoon_volume_style, CARTOON_VOLUME_STYLE_FIELDS, NOT_IMPLEMENTED,
             .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define COMPOSED_VOLUME_STYLE_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, MFNode, renderStyle, "[]", .accepts = "X3DComposableVolumeRenderStyleNode")
VR_NODE_STRUCT(composed_volume_style, COMPOSED_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(ComposedVolumeStyle, composed_volume_style, COMPOSED_VOLUME_STYLE_FIELDS, NOT_IMPLEMENTED,
             .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define EDGE_ENHANCEMENT_VOLUME_STYLE_FIELDS(F) \
    SHADED_STYLE_FIELDS(F) \
    F(INOUT, SFColorRGBA, edgeColor, "0 0 0 1", .range = "[0,1]") \
    F(INOUT, SFFloat, gradientThreshold, "0.4", .range = "[0,3.1416]")
VR_NODE_STRUCT(edge_enhancement_volume_style, EDGE_ENHANCEMENT_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(EdgeEnhancementVolumeStyle, edge_enhancement_volume_style, EDGE_ENHANCEMENT_VOLUME_STYLE_FIELDS,
             NOT_IMPLEMENTED, .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define VOXEL_FIELDS(F) \
    F(INOUT, SFVec3f, dimensions, "1 1 1", .range = "(0,)") \
    F(INOUT, SFNode, voxels, "NULL", .accepts = "X3DTexture3DNode")

#define ISO_SURFACE_VOLUME_DATA_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) VOXEL_FIELDS(F) \
    F(INOUT, SFFloat, contourStepSize, "0") \
    F(INOUT, SFNode, gradients, "NULL", .accepts = "X3DTexture3DNode") \
    F(INOUT, MFNode, renderStyle, "[]", .accepts = "X3DVolumeRenderStyleNode") \
    F(INOUT, SFFloat, surfaceTolerance, "0", .range = "[0,)") \
    F(INOUT, MFFloat, surfaceValues, "[]")
VR_NODE_STRUCT(iso_surface_volume_data, ISO_SURFACE_VOLUME_DATA_FIELDS);
VR_NODE_TYPE(IsoSurfaceVolumeData, iso_surface_volume_data, ISO_SURFACE_VOLUME_DATA_FIELDS, NOT_IMPLEMENTED);

#define OPACITY_MAP_VOLUME_STYLE_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFNode, transferFunction, "NULL", .accepts = "X3DTexture2DNode|X3DTexture3DNode")
VR_NODE_STRUCT(opacity_map_volume_style, OPACITY_MAP_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(OpacityMapVolumeStyle, opacity_map_volume_style, OPACITY_MAP_VOLUME_STYLE_FIELDS,
             NOT_IMPLEMENTED, .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define PROJECTION_VOLUME_STYLE_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, intensityThreshold, "0", .range = "[0,1]") \
    F(INOUT, SFString, type, "\"MAX\"")
VR_NODE_STRUCT(projection_volume_style, PROJECTION_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(ProjectionVolumeStyle, projection_volume_style, PROJECTION_VOLUME_STYLE_FIELDS,
             NOT_IMPLEMENTED, .container = "renderStyle", .is_a = "X3DVolumeRenderStyleNode");

#define SEGMENTED_VOLUME_DATA_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) VOXEL_FIELDS(F) \
    F(INOUT, MFNode, renderStyle, "[]", .accepts = "X3DVolumeRenderStyleNode") \
    F(INOUT, MFBool, segmentEnabled, "[]") \
    F(INOUT, SFNode, segmentIdentifiers, "NULL", .accepts = "X3DTexture3DNode")
VR_NODE_STRUCT(segmented_volume_data, SEGMENTED_VOLUME_DATA_FIELDS);
VR_NODE_TYPE(SegmentedVolumeData, segmented_volume_data, SEGMENTED_VOLUME_DATA_FIELDS, NOT_IMPLEMENTED);

#define SHADED_VOLUME_STYLE_FIELDS(F) \
    SHADED_STYLE_FIELDS(F) \
    F(INOUT, SFBool, lighting, "FALSE") \
    F(INOUT, SFNode, material, "NULL", .accepts = "X3DMaterialNode") \
    F(INIT,  SFString, phaseFunction, "\"Henyey-Greenstein\"") \
    F(INOUT, SFBool, shadows, "FALSE")
VR_NODE_STRUCT(shaded_volume_style, SHADED_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(ShadedVolumeStyle, shaded_volume_style, SHADED_VOLUME_STYLE_FIELDS, NOT_IMPLEMENTED,
             .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define SILHOUETTE_ENHANCEMENT_VOLUME_STYLE_FIELDS(F) \
    SHADED_STYLE_FIELDS(F) \
    F(INOUT, SFFloat, silhouetteBoundaryOpacity, "0", .range = "[0,1]") \
    F(INOUT, SFFloat, silhouetteRetainedOpacity, "1", .range = "[0,1]") \
    F(INOUT, SFFloat, silhouetteSharpness, "0.5", .range = "[0,)")
VR_NODE_STRUCT(silhouette_enhancement_volume_style, SILHOUETTE_ENHANCEMENT_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(SilhouetteEnhancementVolumeStyle, silhouette_enhancement_volume_style, SILHOUETTE_ENHANCEMENT_VOLUME_STYLE_FIELDS,
             NOT_IMPLEMENTED, .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define TONE_MAPPED_VOLUME_STYLE_FIELDS(F) \
    SHADED_STYLE_FIELDS(F) \
    F(INOUT, SFColorRGBA, coolColor, "0 0 1 0", .range = "[0,1]") \
    F(INOUT, SFColorRGBA, warmColor, "1 1 0 0", .range = "[0,1]")
VR_NODE_STRUCT(tone_mapped_volume_style, TONE_MAPPED_VOLUME_STYLE_FIELDS);
VR_NODE_TYPE(ToneMappedVolumeStyle, tone_mapped_volume_style, TONE_MAPPED_VOLUME_STYLE_FIELDS,
             NOT_IMPLEMENTED, .container = "renderStyle",
             .is_a = "X3DComposableVolumeRenderStyleNode|X3DVolumeRenderStyleNode");

#define VOLUME_DATA_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) VOXEL_FIELDS(F) \
    F(INOUT, SFNode, renderStyle, "NULL", .accepts = "X3DVolumeRenderStyleNode")
VR_NODE_STRUCT(volume_data, VOLUME_DATA_FIELDS);
VR_NODE_TYPE(VolumeData, volume_data, VOLUME_DATA_FIELDS, NOT_IMPLEMENTED);
/* clang-format on */
