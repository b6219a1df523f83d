// The depth buffer, as compute shaders read it.
#include "frame.glsl"
#include "sample_offset.glsl"
#include "forward/attachments.glsl"

layout(set = 1, binding = 15) uniform ATTACHMENT depthAttachment;

float depthAt(ivec2 pixel, int index) {
    return texelFetch(depthAttachment, clamp(pixel, ivec2(0), ivec2(_ScreenParams.xy) - 1), index).r;
}

// Of the steps to the two neighbours, the smaller is the one that stays on the same surface.
float slopeAlong(ivec2 pixel, ivec2 step, float depth) {
    float before = depth - depthAt(pixel - step, 0), after = depthAt(pixel + step, 0) - depth;
    return abs(before) < abs(after) ? before : after;
}

// Far ground can span hundreds of units within one pixel, so its depth must be found at the exact place.
// This is the depth at the pixel's centre in z, and its change for each pixel in x and y.
vec3 surfaceAt(ivec2 pixel) {
    float depth = depthAt(pixel, 0);
    vec2 slope = vec2(slopeAlong(pixel, ivec2(1, 0), depth), slopeAlong(pixel, ivec2(0, 1), depth));
    return vec3(slope, depth - dot(slope, sampleOffset(0, SAMPLES(depthAttachment))));
}
