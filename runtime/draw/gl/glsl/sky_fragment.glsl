/* Looks the colour up by the angle from straight up. The ramp is a square whose side is a power of two. */
uniform sampler2D u_image;
in vec3 v_direction;
out vec4 result;
void main()
{
    int side = textureSize(u_image, 0).x, size = side * side;
    int at =
        clamp(int(atan(length(v_direction.xz), v_direction.y) / radians(180.0) * float(size)), 0, size - 1);
    result = texelFetch(u_image, ivec2(at & (side - 1), at / side), 0);
}
