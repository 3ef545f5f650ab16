/* One side of a background's cube. */
uniform sampler2D u_image;
in vec2 v_texcoord;
out vec4 result;
void main()
{
    result = texture(u_image, v_texcoord);
}
