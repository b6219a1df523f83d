// One copy of a prefab, or one separate object: an entry in the instance buffer.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL
#include "frame.glsl"

struct Instance {
    vec3 position;                  // from the scene's origin
    float scale;
    ivec2 tintAndBump;
    float yaw;
    uint part;                      // added to each vertex's row in meshTransforms
};

mat3 yawRotation(float yaw) {
    float c = cos(yaw), s = sin(yaw);
    return mat3(c, 0, -s, 0, 1, 0, s, 0, c);
}

// The tint, ready to multiply by, and the bump strength.
vec4 factorsOf(Instance instance) {
    ivec2 halves = instance.tintAndBump;
    vec4 factors = vec4(ivec4(halves.x << 16, halves.x, halves.y << 16, halves.y) >> 16) / FIXED_POINT_ONE;
    return vec4(decodeColor(factors.rgb), factors.a);
}

#endif
