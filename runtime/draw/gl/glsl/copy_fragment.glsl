/* Copies a picture of the target's size, pixel for pixel. */
uniform sampler2D u_image;
out vec4 result;
void main()
{
    result = texelFetch(u_image, ivec2(gl_FragCoord.xy), 0);
}
