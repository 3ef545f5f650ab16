/* The equations are those of ISO/IEC 19775-1, clause 17, in eye coordinates. The features are constants, so
 * the driver drops all that a program does not use. */
#include "draw/gl/shaders.h"

#include "draw/gl/programs.h"

/* clang-format off */
static const char shared[] = VR_GLSL(
    uniform vec4 u_instance[7];
    uniform mat4 u_projection;
    uniform vec4 u_viewport;
    uniform vec4 u_planes[PLANE_ROOM];

    between vec3 v_eye;
    between vec2 v_texcoord;
    /* Past its edge, a tiny triangle's colour or normal would run wild. */
    centroid between vec3 v_normal;
    centroid between vec4 v_color, v_back_color;
    between float v_fog_depth;
    flat between vec4 v_diffuse, v_emissive, v_specular;
    flat between float v_opacity;
    flat between vec2 v_line_end;

    /* The instance. One that is drawn alone comes in uniforms, which cost nothing for each triangle. */
    mat3x4 rows;
    vec4 diffuse, emissive, specular;
    float opacity;

    void take_instance(mat3x4 its_rows, vec4 its_diffuse, vec4 its_emissive, vec4 its_specular, float its_opacity)
    {
        rows = alone != 0 ? mat3x4(u_instance[0], u_instance[1], u_instance[2]) : its_rows;
        diffuse = alone != 0 ? u_instance[3] : its_diffuse;
        emissive = alone != 0 ? u_instance[4] : its_emissive;
        specular = alone != 0 ? u_instance[5] : its_specular;
        opacity = alone != 0 ? u_instance[6].x : its_opacity;
    }

    vec3 towards_viewer(vec3 eye)
    {
        return u_projection[3][3] == 0.0 ? -normalize(eye) : vec3(0, 0, 1);
    }
);

static const char lighting[] = VR_GLSL(
    uniform vec4 u_lights[LIGHT_ROOM * LIGHT_SIZE];
    uniform ivec2 u_light_counts;

    /* For a physical material, `specular` is the reflectance head on and `sharpness` the roughness. */
    struct Surface { vec3 diffuse, ambient, specular; float sharpness; };

    /* The metallic-roughness model of glTF 2.0. */
    vec3 physical_reflection(Surface surface, vec3 n, vec3 v, vec3 l)
    {
        vec3 h = normalize(l + v);
        float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.0), nh = max(dot(n, h), 0.0);
        float a2 = pow(clamp(surface.sharpness, 0.04, 1.0), 4.0);
        float spread = nh * nh * (a2 - 1.0) + 1.0;
        float hidden = nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl);
        vec3 fresnel = mix(surface.specular, vec3(1), pow(clamp(1.0 - dot(v, h), 1e-6, 1.0), 5.0));
        return nl / radians(180.0) * mix(surface.diffuse, vec3(a2 * 0.5 / max(spread * spread * hidden, 1e-12)), fresnel);
    }

    vec3 reflection(int light, Surface surface, vec3 n, vec3 v, vec3 l)
    {
        vec3 direct = surface.diffuse * max(dot(n, l), 0.0);
        if (physical != 0)
            direct = physical_reflection(surface, n, v, l);
        else if (shiny != 0)
            direct += surface.specular * pow(max(dot(n, normalize(l + v)), 1e-30), surface.sharpness * 128.0);
        return u_lights[light].rgb * direct + u_lights[light + 1].rgb * surface.ambient;
    }

    vec3 positional_light(int light, Surface surface, vec3 n, vec3 v, vec3 eye)
    {
        float radius = u_lights[light].w, cut_off = u_lights[light + 1].w, beam = u_lights[light + 2].w;
        vec3 l = u_lights[light + 3].xyz - eye;
        float d = length(l);
        l /= max(d, 1e-20);
        float strength = d > radius ? 0.0 : 1.0 / max(dot(u_lights[light + 4].xyz, vec3(1, d, d * d)), 1.0);
        float angle = acos(clamp(dot(l, u_lights[light + 2].xyz), -1.0, 1.0));
        strength *= clamp((cut_off - angle) / max(cut_off - beam, 1e-6), 0.0, 1.0);
        return strength * reflection(light, surface, n, v, l);
    }

    vec3 all_light(Surface surface, vec3 n, vec3 eye)
    {
        int directional_count = many_lights != 0 ? u_light_counts.x : directional_lights;
        int positional_count = many_lights != 0 ? u_light_counts.y : positional_lights;
        vec3 v = towards_viewer(eye), sum = vec3(0);
        for (int i = 0; i < directional_count; i++)
            sum += reflection(i * LIGHT_SIZE, surface, n, v, u_lights[i * LIGHT_SIZE + 2].xyz);
        for (int i = 0; i < positional_count; i++)
            sum += positional_light((directional_count + i) * LIGHT_SIZE, surface, n, v, eye);
        return sum;
    }
);

static const char vertex[] = VR_GLSL(
    layout(location = INPUT_POSITION) in vec3 a_position;
    layout(location = INPUT_NORMAL) in vec3 a_normal;
    layout(location = INPUT_COLOR) in vec4 a_color;
    layout(location = INPUT_TEXCOORD) in vec2 a_texcoord;
    layout(location = INPUT_FOG_DEPTH) in float a_fog_depth;
    layout(location = INPUT_ROWS) in mat3x4 a_rows;
    layout(location = INPUT_DIFFUSE) in vec4 a_diffuse;
    layout(location = INPUT_EMISSIVE) in vec4 a_emissive;
    layout(location = INPUT_SPECULAR) in vec4 a_specular;
    layout(location = INPUT_OPACITY) in float a_opacity;
    uniform float u_handedness, u_slack;
    uniform vec3 u_point_size, u_point_attenuation;
    invariant gl_Position;

    /* By cofactors, which a matrix that flattens has too. */
    vec3 eye_normal(vec3 n)
    {
        vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
        return normalize(vec3(dot(cross(y, z), n), dot(cross(z, x), n), dot(cross(x, y), n))) * u_handedness;
    }

    vec2 texcoord(vec3 eye, vec3 n)
    {
        return mapping == TEXGEN_SPHERE ? n.xy * 0.5 + 0.5
             : mapping == TEXGEN_LOCAL_SPHERE ? (has_normals != 0 ? a_normal.xy : vec2(0)) * 0.5 + 0.5
             : mapping == TEXGEN_EYE_NORMAL ? n.xy
             : mapping == TEXGEN_EYE_POSITION ? eye.xy
             : mapping == TEXGEN_EYE_REFLECTION ? reflect(-towards_viewer(eye), n).xy
             : mapping == TEXGEN_POSITION ? a_position.xy : a_texcoord;
    }

    /* A line is as deep across its width as at its middle, though the plane that it lies in may slope. */
    float slope(vec3 eye)
    {
        vec3 n = eye_normal(vec3(0, 0, 1)), v = towards_viewer(eye);
        float rise = length(n.xy) * abs(v.z), run = abs(dot(n, v));
        return rise < 8.0 * run ? rise / run : 8.0;
    }

    void main()
    {
        take_instance(a_rows, a_diffuse, a_emissive, a_specular, a_opacity);
        vec3 eye = vec4(a_position, 1) * rows;
        vec3 n = has_normals != 0 ? eye_normal(a_normal) : vec3(0, 0, 1);
        gl_Position = u_projection * vec4(eye, 1);
        if (has_slack != 0)
            gl_Position.z += u_slack * slope(eye);
        CLIP(vec4(eye, 1))
        if (points != 0) {
            float d = length(eye), divisor = max(dot(u_point_attenuation, vec3(1, d, d * d)), 1e-12);
            gl_PointSize = max(min(u_point_size.x / divisor, u_point_size.z), u_point_size.y);
        }

        vec4 color = has_colors != 0 ? vec4(a_color.rgb, has_alphas != 0 ? a_color.a : diffuse.a) : diffuse;
        v_color = v_back_color = color;
        if (lit_by_vertex != 0) {
            Surface surface = Surface(color.rgb, color.rgb * emissive.w, specular.rgb, specular.w);
            v_color.rgb = emissive.rgb + all_light(surface, n, eye);
            v_back_color.rgb = emissive.rgb + all_light(surface, -n, eye);
        }
        v_eye = eye;
        v_normal = n;
        v_texcoord = texcoord(eye, n);
        v_fog_depth = a_fog_depth;
        v_diffuse = a_diffuse;
        v_emissive = a_emissive;
        v_specular = a_specular;
        v_opacity = a_opacity;
        v_line_end = u_viewport.xy + (gl_Position.xy / gl_Position.w * 0.5 + 0.5) * u_viewport.zw;
    }
);

static const char texturing[] = VR_GLSL(
    uniform sampler2D u_images[UNIT_COUNT];
    uniform mat3 u_texture_matrix, u_combiner_matrices[MOST_COMBINERS];
    uniform ivec4 u_combiner_modes[MOST_COMBINERS];
    uniform vec4 u_combiner_factor;
    uniform vec2 u_map_strengths;

    vec2 place(mat3 matrix)
    {
        return (matrix * vec3(sprites != 0 ? vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y) : v_texcoord, 1)).xy;
    }

    vec4 map(sampler2D image, int kind)
    {
        return (maps >> kind & 1) != 0 ? texture(image, place(u_texture_matrix)) : vec4(1);
    }

    /* Textures hold sRGB, and a physical material is lit in linear light. */
    vec3 as_light(vec3 texel)
    {
        return physical != 0 ? pow(texel, vec3(2.2)) : texel;
    }

    vec4 combine(int mode, vec4 a, vec4 b, float diffuse_alpha, vec4 below)
    {
        switch (mode) {
        case COMBINER_REPLACE: case COMBINER_SELECTARG1: return a;
        case COMBINER_SELECTARG2: return b;
        case COMBINER_OFF: return below;
        case COMBINER_MODULATE2X: return 2.0 * a * b;
        case COMBINER_MODULATE4X: return 4.0 * a * b;
        case COMBINER_ADD: return a + b;
        case COMBINER_ADDSIGNED: return a + b - 0.5;
        case COMBINER_ADDSIGNED2X: return 2.0 * (a + b - 0.5);
        case COMBINER_SUBTRACT: return a - b;
        case COMBINER_ADDSMOOTH: return a + b - a * b;
        case COMBINER_BLENDDIFFUSEALPHA: return mix(b, a, diffuse_alpha);
        case COMBINER_BLENDTEXTUREALPHA: return mix(b, a, a.a);
        case COMBINER_BLENDFACTORALPHA: return mix(b, a, u_combiner_factor.a);
        case COMBINER_BLENDCURRENTALPHA: return mix(b, a, below.a);
        case COMBINER_MODULATEALPHA_ADDCOLOR: return a + a.a * b;
        case COMBINER_MODULATEINVALPHA_ADDCOLOR: return a + (1.0 - a.a) * b;
        case COMBINER_MODULATEINVCOLOR_ADDALPHA: return (1.0 - a) * b + a.a;
        case COMBINER_DOTPRODUCT3: return vec4(4.0 * dot(a.rgb - 0.5, b.rgb - 0.5));
        default: return a * b;
        }
    }

    vec4 add_combiner(sampler2D image, int combiner, vec4 diffuse, vec4 below)
    {
        if (combiner >= combiners)
            return below;
        ivec4 modes = u_combiner_modes[combiner];
        vec4 a = texture(image, place(u_combiner_matrices[combiner]));
        vec4 b = modes.z == FROM_DIFFUSE ? diffuse
               : modes.z == FROM_SPECULAR ? vec4(specular.rgb, 1)
               : modes.z == FROM_FACTOR ? u_combiner_factor : below;
        vec4 result = clamp(vec4(combine(modes.x, a, b, diffuse.a, below).rgb,
                                 combine(modes.y, a, b, diffuse.a, below).a), 0.0, 1.0);
        return modes.w == COMPLEMENT ? vec4(1.0 - result.rgb, result.a)
             : modes.w == ALPHA_REPLICATE ? result.aaaa : result;
    }

    vec4 with_textures(vec4 color)
    {
        if (textured != 0) {
            vec4 texel = texture(u_images[MAIN_UNIT], place(u_texture_matrix));
            return vec4(as_light(texel.rgb) * (replaces_color != 0 ? vec3(1) : color.rgb),
                        texel.a * (replaces_alpha != 0 ? 1.0 : color.a));
        }
        vec4 result = add_combiner(u_images[COMBINER_UNITS], 0, color, color);
        result = add_combiner(u_images[COMBINER_UNITS + 1], 1, color, result);
        result = add_combiner(u_images[COMBINER_UNITS + 2], 2, color, result);
        return add_combiner(u_images[COMBINER_UNITS + 3], 3, color, result);
    }

    /* The tangents come from how the position and the texture coordinates change across the screen. */
    vec3 with_normal_map(vec3 n)
    {
        vec2 uv = place(u_texture_matrix);
        vec3 across = cross(dFdy(v_eye), n), up = cross(n, dFdx(v_eye));
        vec3 s = across * dFdx(uv.x) + up * dFdy(uv.x), t = across * dFdx(uv.y) + up * dFdy(uv.y);
        vec3 bump = map(u_images[MAP_UNITS + NORMAL_MAP], NORMAL_MAP).xyz * 2.0 - 1.0;
        s *= inversesqrt(max(dot(s, s), 1e-36));
        t *= inversesqrt(max(dot(t, t), 1e-36));
        return normalize((s * bump.x + t * bump.y) * u_map_strengths.x + n * bump.z);
    }
);

static const char fragment[] = VR_GLSL(
    uniform vec4 u_fog;
    uniform bool u_fog_is_exponential;
    uniform float u_alpha_cutoff;
    uniform ivec2 u_hatch;
    uniform vec3 u_hatch_color;
    uniform int u_dashes, u_plane_count;
    out vec4 result;

    vec3 shade(vec3 color)
    {
        vec3 n = normalize(has_normals != 0 ? v_normal : cross(dFdx(v_eye), dFdy(v_eye)));
        if (has_normals != 0 && two_sided != 0 && !gl_FrontFacing)
            n = -n;
        if ((maps >> NORMAL_MAP & 1) != 0)
            n = with_normal_map(n);

        Surface surface = Surface(color, color * emissive.w * map(u_images[MAP_UNITS + AMBIENT_MAP], AMBIENT_MAP).rgb,
                                  specular.rgb * map(u_images[MAP_UNITS + SPECULAR_MAP], SPECULAR_MAP).rgb,
                                  specular.w * map(u_images[MAP_UNITS + SHININESS_MAP], SHININESS_MAP).a);
        if (physical != 0) {
            vec2 finish = specular.xy * map(u_images[MAP_UNITS + METALLIC_ROUGHNESS_MAP], METALLIC_ROUGHNESS_MAP).bg;
            surface = Surface(color * (1.0 - finish.x), color, mix(vec3(0.04), color, finish.x), finish.y);
        }
        vec3 light = all_light(surface, n, v_eye);
        if ((maps >> OCCLUSION_MAP & 1) != 0)
            light *= mix(1.0, map(u_images[MAP_UNITS + OCCLUSION_MAP], OCCLUSION_MAP).r, u_map_strengths.y);
        light += emissive.rgb * as_light(map(u_images[MAP_UNITS + EMISSIVE_MAP], EMISSIVE_MAP).rgb);
        return physical != 0 ? pow(max(light, 0.0), vec3(1.0 / 2.2)) : light;
    }

    vec3 with_fog(vec3 color)
    {
        float d = max(has_fog_depths != 0 ? v_fog_depth : length(v_eye), 0.0), left = u_fog.w - d;
        float clear = left <= 0.0 ? 0.0 : u_fog_is_exponential ? exp(-d / left) : left / u_fog.w;
        return mix(u_fog.rgb, clamp(color, 0.0, 1.0), clear);
    }

    bool is_on_hatch()
    {
        ivec2 p = ivec2(gl_FragCoord.xy);
        bvec4 on = equal(ivec4(p.y, p.x, p.x - p.y, p.x + p.y) & 7, ivec4(0));
        int style = u_hatch.x;
        return (on.x && (style == 1 || style == 5)) || (on.y && (style == 2 || style == 5)) ||
               (on.z && (style == 3 || style == 6)) || (on.w && (style == 4 || style == 6));
    }

    void main()
    {
        take_instance(mat3x4(0), v_diffuse, v_emissive, v_specular, v_opacity);
        vec4 color = has_colors != 0 || lit_by_vertex != 0 ? v_color : diffuse;
        if (lit_by_vertex != 0 && two_sided != 0 && !gl_FrontFacing)
            color = v_back_color;
        color = with_textures(color);
        if (lit != 0 && lit_by_vertex == 0)
            color.rgb = shade(color.rgb);

        if (masked != 0 && color.a < u_alpha_cutoff)
            discard;
        if (opaque != 0)
            color.a = 1.0;
        if (only_solid_parts != 0 && color.a < 0.99)
            discard;
        if (dashed != 0 && (u_dashes >> (int(distance(gl_FragCoord.xy, v_line_end) * 0.5) & 15) & 1) != 0)
            discard;
        if (hatched != 0 && is_on_hatch())
            color.rgb = u_hatch_color;
        else if (hatched != 0 && u_hatch.y == 0)
            discard;
        for (int i = HARDWARE_PLANES; many_planes != 0 && i < u_plane_count; i++) {
            if (dot(u_planes[i], vec4(v_eye, 1)) < 0.0)
                discard;
        }
        if (fogged != 0)
            color.rgb = with_fog(color.rgb);
        result = only_depth != 0 ? vec4(0) : vec4(color.rgb, blended != 0 ? color.a * opacity : 1.0);
    }
);
/* clang-format on */

const char *const vr_shape_vertex_shader[] = {shared, lighting, vertex, NULL};
const char *const vr_shape_fragment_shader[] = {shared, lighting, texturing, fragment, NULL};
