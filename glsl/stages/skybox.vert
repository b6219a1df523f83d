#version 460
// A skybox's vertex stage. The mesh is a unit sphere around the camera, so each position is also a direction.
#include "not_fragment.glsl"
#include "material.glsl"
#define VARYING out
#include "backdrop.glsl"

void main() {
    const ivec2 corners[6] = {{0, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}};
    int cell = gl_VertexIndex / 6, columns = 2 * int(SKYBOX_ROWS);
    ivec2 corner = ivec2(cell % columns, cell / columns) + corners[gl_VertexIndex % 6];
    vec2 uv = vec2(corner) / vec2(columns, SKYBOX_ROWS);
    // The seam and the poles must come out exactly alike from every cell, or they would crack.
    float longitude = 2.0 * PI * (corner.x % columns) / columns, latitude = PI * (uv.y - 0.5);
    float radius = corner.y % int(SKYBOX_ROWS) == 0 ? 0.0 : cos(latitude);
    vec3 direction = vec3(-cos(longitude) * radius, sin(latitude), -sin(longitude) * radius);

    placeBackdrop();
    backdropRay = direction;
    v2f o = vert(makeAppdata(vec4(direction, 1), -direction, vec4(sin(longitude), 0, -cos(longitude), 1), uv, vec4(1)));
    // On the far plane, which with reversed Z is 0.
    gl_Position = vec4(o.pos.xy, 0, o.pos.w);
    interpolated = o;
}
