#include "draw/gl/shaders.h"

/* The build makes a string GLSL_name of each glsl/name.glsl. */
#include "runtime/draw/gl/glsl.inc"

/* Ids count down from the top, which those of a scene never reach. */
#define BUILTIN(name, vertex, fragment) [name] = {UINT64_MAX - (name), vertex, fragment}

const vr_shader_source vr_builtin_shaders[VR_BUILTIN_SHADER_COUNT] = {
    BUILTIN(VR_SHAPE_SHADER, GLSL_shape_common GLSL_lighting GLSL_shape_vertex,
            GLSL_shape_common GLSL_lighting GLSL_texturing GLSL_shape_fragment),
    BUILTIN(VR_SKY_SHADER, GLSL_sky_vertex, GLSL_sky_fragment),
    BUILTIN(VR_PANORAMA_SHADER, GLSL_panorama_vertex, GLSL_panorama_fragment),
    BUILTIN(VR_SPLAT_SHADER, GLSL_viewport_vertex, GLSL_splat_fragment),
    BUILTIN(VR_COPY_SHADER, GLSL_viewport_vertex, GLSL_copy_fragment),
};

static void write_constants(vr_buffer *text, const vr_features *features)
{
#define FEATURE(name) vr_buffer_format(text, "const int " #name " = %d;\n", features->name);
#define CONSTANT(name) vr_buffer_format(text, "#define " #name " %d\n", VR_##name);
#define INPUT(NAME, array, member, Type) \
    vr_buffer_format(text, "#define INPUT_" #NAME " %d\n", VR_ATTRIBUTE_##NAME);
#define COMBINER_MODE(name) CONSTANT(COMBINER_##name)
    /* clang-format off */
    VR_FEATURES(FEATURE)
    VR_COMBINER_MODES(COMBINER_MODE)
    VR_ATTRIBUTES(INPUT)
    CONSTANT(INPUT_ROWS) CONSTANT(INPUT_DIFFUSE) CONSTANT(INPUT_EMISSIVE)
    CONSTANT(INPUT_SPECULAR) CONSTANT(INPUT_OPACITY)
    CONSTANT(EMISSIVE_MAP) CONSTANT(NORMAL_MAP) CONSTANT(OCCLUSION_MAP) CONSTANT(AMBIENT_MAP)
    CONSTANT(SPECULAR_MAP) CONSTANT(SHININESS_MAP) CONSTANT(METALLIC_ROUGHNESS_MAP)
    CONSTANT(TEXGEN_SPHERE) CONSTANT(TEXGEN_LOCAL_SPHERE) CONSTANT(TEXGEN_EYE_NORMAL)
    CONSTANT(TEXGEN_EYE_POSITION) CONSTANT(TEXGEN_EYE_REFLECTION) CONSTANT(TEXGEN_POSITION)
    CONSTANT(FROM_DIFFUSE) CONSTANT(FROM_SPECULAR) CONSTANT(FROM_FACTOR)
    CONSTANT(COMPLEMENT) CONSTANT(ALPHA_REPLICATE)
    CONSTANT(MAIN_UNIT) CONSTANT(MAP_UNITS) CONSTANT(COMBINER_UNITS) CONSTANT(UNIT_COUNT)
    CONSTANT(LIGHT_SIZE) CONSTANT(MOST_COMBINERS)
    int lights = features->many_lights ? VR_MOST_LIGHTS : VR_UNROLLED_LIGHTS;
    /* clang-format on */
    int planes = features->fragment_planes ? VR_MOST_PLANES : VR_HARDWARE_PLANES;
    vr_buffer_format(text, "#define LIGHT_ROOM %d\n#define PLANE_ROOM %d\n#define HARDWARE_PLANES %d\n",
                     lights, planes, features->planes);
}

void vr_shader_write(vr_buffer *out, const vr_shader_source *source, vr_shader_stage stage,
                     const vr_features *features, bool is_es)
{
    vr_buffer_add(out, is_es ? "#version 300 es\n"
                               "precision highp float;\n"
                               "precision highp int;\n"
                               "precision highp sampler2D;\n"
                               "precision highp usampler2D;\n"
                             : "#version 330 core\n");
    vr_buffer_format(out, "#define VARYING %s\n", stage == VR_VERTEX_STAGE ? "out" : "in");
    write_constants(out, features);
    vr_buffer_add(out, "#line 1\n");
    vr_buffer_add(out, stage == VR_VERTEX_STAGE ? source->vertex : source->fragment);
}
