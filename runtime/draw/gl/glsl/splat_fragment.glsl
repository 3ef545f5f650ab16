/* Copies points that were rasterized on the processor. A texel is a depth's bits and a packed colour. */
uniform usampler2D u_image;
uniform vec2 u_corner;
out vec4 result;
void main()
{
    uvec2 splat = texelFetch(u_image, ivec2(gl_FragCoord.xy - u_corner), 0).xy;
    if (splat.y == 0u)
        discard;
    gl_FragDepth = uintBitsToFloat(splat.x);
    result = vec4(uvec4(splat.y) >> uvec4(24, 16, 8, 0) & 255u) / 255.0;
}
