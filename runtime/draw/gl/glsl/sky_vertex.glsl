/* One triangle over the whole viewport, with the direction that is seen at each point. */
uniform mat3 u_to_screen;
out vec3 v_direction;
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
    v_direction = inverse(u_to_screen) * gl_Position.xyw;
}
