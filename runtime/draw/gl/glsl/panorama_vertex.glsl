/* One side of a background's cube, as a strip. The columns of u_side are its right, its up and its middle. */
uniform mat3 u_to_screen, u_side;
out vec2 v_texcoord;
void main()
{
    v_texcoord = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec3 point = u_to_screen * u_side * vec3(v_texcoord * 2.0 - 1.0, 1);
    gl_Position = vec4(point.xy, point.z - 0.01, point.z);
}
