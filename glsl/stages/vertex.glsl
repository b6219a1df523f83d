// The vertex buffer, and running the material's vert() on it.
#include "not_fragment.glsl"
#include "material.glsl"
#include "object.glsl"

layout(location = 0) in vec3 POSITION;
layout(location = 1) in vec3 NORMAL;
layout(location = 2) in vec4 TANGENT;
layout(location = 3) in vec2 TEXCOORD0;
layout(location = 4) in vec4 COLOR;
layout(location = 5) in uint PART;

vec3 viewDirection() {
    return -engine.cameraForward;
}

appdata readVertex() {
    return appdata(vec4(POSITION, 1), NORMAL, TANGENT, TEXCOORD0, COLOR);
}
