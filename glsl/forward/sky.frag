#version 460
// The built-in sky, for the camera or for one face of the reflection cube.
#include "sky.glsl"

layout(push_constant) uniform SkyRays { mat4 ndcToRay; };
layout(location = 0) in vec2 ndc;
layout(location = 0) out vec4 SV_Target;

void main() {
    SV_Target = vec4(skyColor(mat3(ndcToRay) * vec3(ndc, 1)), 1);
}
