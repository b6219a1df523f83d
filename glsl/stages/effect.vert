#version 460
// An image effect's vertex stage. As in Unity's Graphics.Blit, the screen is a square whose positions and UVs both
// run from 0 to 1.
#include "not_fragment.glsl"
#include "material.glsl"
#define VARYING out
#include "backdrop.glsl"

void main() {
    const vec2 corners[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    vec2 corner = corners[gl_VertexIndex];
    placeBackdrop();
    backdropRay = engine.cameraForward + engine.perspective * mat3(engine.clipToRelative) * vec3((2.0 * corner - 1.0) * vec2(1, -1), 0);
    v2f o = vert(makeAppdata(vec4(corner, 0, 1), vec3(0, 0, -1), vec4(1, 0, 0, -1), corner, vec4(1)));
    gl_Position = o.pos;
    interpolated = o;
}
