// How splats are stored between the shaders that draw them and the one that gathers them.
#include "frame.glsl"

// Where each pixel's four samples lie: the places of 4x MSAA.
const vec4 SAMPLE_X = vec4(0.375, 0.875, 0.125, 0.625);
const vec4 SAMPLE_Y = vec4(0.125, 0.375, 0.625, 0.875);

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
    float near = warpDepth(engine.splatRange.x), far = warpDepth(engine.splatRange.y);
    return 1 + uint(ceil(saturate((far - warpDepth(depth)) / (far - near)) * NEARNESS_STEPS));
}

float unpackNearness(uint nearness) {
    float warped = mix(warpDepth(engine.splatRange.y), warpDepth(engine.splatRange.x), (nearness - 1) / NEARNESS_STEPS);
    return engine.perspective > 0.0 ? exp2(warped) : warped;
}

float asInDepthBuffer(float depth) {
    return engine.depthFromDistance.x + engine.depthFromDistance.y * (engine.perspective > 0.0 ? 1.0 / depth : depth);
}

// How much deeper a level sheet is at `pixel + offset`, if it is at `depth` at `pixel`. A transparent surface has
// one depth for the whole pixel, and the ones that pass close over far copies are water and the like.
float alongLevel(vec2 pixel, vec2 offset, float depth) {
    vec2 heightPerPixel = 2.0 * vec2(engine.clipToRelative[0].y, engine.clipToRelative[1].y) / _ScreenParams.xy;
    float spread = mix(1.0, depth, engine.perspective), most = 8.0 * spread / engine.views[CAMERA].pixelsPerUnit;
    float rayHeight = engine.cameraForward.y + engine.perspective * dot(heightPerPixel, pixel + offset - 0.5 * _ScreenParams.xy);
    return clamp(-dot(heightPerPixel, offset) * spread * rayHeight / max(rayHeight * rayHeight, 1e-12), -most, most);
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
