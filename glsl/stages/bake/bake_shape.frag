#version 460
// Records which lightmap texel is seen here, and how near it is.
#extension GL_EXT_demote_to_helper_invocation : enable
#define WITHOUT_VERTEX_LIGHTS 1
#include "stages/material.glsl"
#include "stages/object.glsl"
#define VARYING in
#include "bake.glsl"

layout(location = 0) out uint shape;

#include "stages/unshadowed.glsl"

vec3 viewDirection() {
    return vec3(0, 1, 0);
}

void main() {
    placeSample(cellPartAndCopy.y, 0);
    frag(interpolated);             // only so that it may discard
    uvec2 cell = uvec2(cellPartAndCopy.x & 0xffff, cellPartAndCopy.x >> 16);
    shape = packShape(cell + uvec2(max(cellAndDepth.xy, 0.0)), cellAndDepth.z);
}
