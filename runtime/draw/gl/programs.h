/* Shader programs, each made when first needed and holding only what its shapes use. */
#pragma once

#include "draw/gl/driver.h"
#include "scene/appearance.h"

enum {
    VR_MOST_LIGHTS = 32,
    VR_UNROLLED_LIGHTS = 4,
    VR_LIGHT_SIZE = 5, /* in vec4 */
    VR_MOST_PLANES = 32,
    VR_HARDWARE_PLANES = 8
};

/* Texture units. */
enum {
    VR_MAIN_UNIT,
    VR_MAP_UNITS,
    VR_COMBINER_UNITS = VR_MAP_UNITS + VR_MAP_KIND_COUNT,
    VR_UNIT_COUNT = VR_COMBINER_UNITS + VR_MOST_COMBINERS
};

/* The shaders know each of these as a constant of the same name. */
/* clang-format off */
#define VR_FEATURES(F) \
    F(alone) F(lit) F(physical) F(shiny) F(lit_by_vertex) F(has_normals) F(two_sided) F(directional_lights) F(positional_lights) \
    F(many_lights) F(has_colors) F(has_alphas) F(textured) F(replaces_color) F(replaces_alpha) \
    F(mapping) F(sprites) F(maps) F(combiners) F(blended) F(opaque) F(masked) F(only_depth) \
    F(only_solid_parts) F(planes) F(many_planes) F(fogged) F(has_fog_depths) F(hatched) F(dashed) \
    F(points) F(has_slack)
/* clang-format on */

#define VR_FEATURE_MEMBER(name) uint8_t name;
typedef struct vr_features {
    VR_FEATURES(VR_FEATURE_MEMBER)
} vr_features;

/* clang-format off */
#define VR_UNIFORMS(U) \
    U(instance) U(projection) U(handedness) U(viewport) U(slack) U(lights) U(light_counts) U(planes) \
    U(plane_count) U(fog) U(fog_is_exponential) U(texture_matrix) U(map_strengths) U(combiner_modes) \
    U(combiner_matrices) U(combiner_factor) U(alpha_cutoff) U(hatch) U(hatch_color) U(dashes) U(point_size) \
    U(point_attenuation)
/* clang-format on */

#define VR_UNIFORM_MEMBER(name) GLint name;
typedef struct vr_program {
    GLuint name;
    struct {
        VR_UNIFORMS(VR_UNIFORM_MEMBER)
    } at;
    /* What its uniforms were last set for. */
    uint64_t sweep;
    uint32_t style, lighting;
} vr_program;

/* All zeroes is an empty set. */
typedef struct vr_programs {
    VR_ARRAY(vr_program) all;
    vr_map places; /* by the hash of the features */
} vr_programs;

/* The result lasts until the next call. NULL after an error. */
vr_program *vr_programs_find(vr_programs *programs, const vr_features *features, vr_log *log);
void vr_programs_delete_objects(vr_programs *programs);
void vr_programs_free(vr_programs *programs);

/* Shaders are written as the argument of this. Each stage is a list of parts that ends in NULL. */
#define VR_GLSL(...) #__VA_ARGS__ "\n"
/* 0 after an error. */
GLuint vr_gl_link(const char *prelude, const char *const *vertex, const char *const *fragment, vr_log *log);
