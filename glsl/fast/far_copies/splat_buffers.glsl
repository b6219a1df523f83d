// How splats are stored between the shaders that draw them and the one that gathers them.
#include "samples.glsl"

layout(push_constant) uniform Splats {
    vec2 splatRange;                // the nearest and farthest depth at which a splat can be
    uint weighsByArea;
};

// An area splat adds its colour x this x the 32nds of the pixel that it covers, in 16 bits.
const float AREA_COLOR_SCALE = 31.0;

// A sample is 14 bits of nearness above 18 of colour, so atomicMax is a depth test. Under perspective
// the steps are logarithmic, each a fraction of the width of a pixel at its depth.
const float NEARNESS_STEPS = 16382.0;

float warpDepth(float depth) {
    return engine.perspective > 0.0 ? log2(max(depth, 1e-9)) : depth;
}

// Rounds towards the camera, so that a splat wins against the ground that it stands on.
uint packNearness(float depth) {
    float near = warpDepth(splatRange.x), far = warpDepth(splatRange.y);
    return 1 + uint(ceil(saturate((far - warpDepth(depth)) / (far - near)) * NEARNESS_STEPS));
}

float unpackNearness(uint nearness) {
    float warped = mix(warpDepth(splatRange.y), warpDepth(splatRange.x), (nearness - 1) / NEARNESS_STEPS);
    return engine.perspective > 0.0 ? exp2(warped) : warped;
}

// Six bits are too few for linear light, so that is stored as its square root.
uint packSample(uint nearness, vec3 color, float dither) {
    color = saturate(color);
    uvec3 bits = uvec3((unity_ColorSpaceIsLinear > 0.0 ? sqrt(color) : color) * 63.0 + dither);
    return nearness << 18 | bits.r << 12 | bits.g << 6 | bits.b;
}

vec3 sampleColor(uint bits) {
    vec3 color = vec3(uvec3(bits >> 12, bits >> 6, bits) & 63) / 63.0;
    return unity_ColorSpaceIsLinear > 0.0 ? color * color : color;
}
