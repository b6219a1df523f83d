// The forward pass's attachments. A shader that includes this is compiled twice, with and without MULTISAMPLED.
#ifdef MULTISAMPLED
layout(set = 1, binding = 0) uniform sampler2DMS colorAttachment;
layout(set = 1, binding = 1) uniform sampler2DMS depthAttachment;
#define SAMPLES(attachment) textureSamples(attachment)
#else
// texelFetch's last argument, the sample, is then always 0, and means the mip level.
layout(set = 1, binding = 0) uniform sampler2D colorAttachment;
layout(set = 1, binding = 1) uniform sampler2D depthAttachment;
#define SAMPLES(attachment) 1
#endif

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
    int count = SAMPLES(depthAttachment);
    vec2 firstSample = count == 1 ? vec2(0) : count == 2 ? vec2(4, 4) : count == 4 ? vec2(-2, -6) : vec2(1, -3);
    return vec3(slope, depth - dot(slope, firstSample / 16.0));
}
