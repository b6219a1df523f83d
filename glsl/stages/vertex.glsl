// The vertex buffer, and running the material's vert() on it.
#include "not_fragment.glsl"
#include "material.glsl"
#include "object.glsl"

// src/render/world/vertex.rs packs these.
layout(location = 0) in vec4 POSITION_AND_PART;
layout(location = 1) in uvec4 UV_NORMAL_TANGENT;
layout(location = 2) in vec4 COLOR;
#define PART uint(POSITION_AND_PART.w)

vec3 viewDirection() {
    return -engine.cameraForward;
}

vec3 fromOctahedral(uint bits) {
    vec2 square = unpackSnorm2x16(bits);
    float z = 1.0 - abs(square.x) - abs(square.y);
    return normalize(vec3(square + min(z, 0.0) * (2.0 * step(0.0, square) - 1.0), z));
}

appdata readVertex() {
    uvec4 bits = UV_NORMAL_TANGENT;
    vec4 tangent = vec4(fromOctahedral(bits.w), (bits.w & 1) != 0 ? -1 : 1);
    return appdata(vec4(POSITION_AND_PART.xyz, 1), fromOctahedral(bits.z), tangent, uintBitsToFloat(bits.xy), COLOR);
}
