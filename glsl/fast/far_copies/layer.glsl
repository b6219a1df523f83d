// Reads the layer that gather_splats.comp makes.
#include "frame.glsl"

// For each pixel: how much of each of four samples the splats cover, in a byte each, and their depth.
layout(set = 1, binding = 0) readonly buffer SplatCover { uvec2 splatCover[]; };

uvec2 coverAt(ivec2 pixel) {
    return splatCover[pixel.y * uint(_ScreenParams.x) + pixel.x];
}

// The same for an attachment with `count` samples. Sample i has number i % 4.
vec4 sampleShares(uint cover, uint count) {
    vec4 shares = unpackUnorm4x8(cover);
    if (count < 4) shares = 0.5 * (shares + shares.zwxy);
    if (count < 2) shares = 0.5 * (shares + shares.yxwz);
    return shares;
}

// A depth buffer cannot hold part of a sample. This rounds shares to all or nothing, and is right on average.
vec4 roundedShares(vec4 shares, ivec2 pixel, uint count) {
    // The R2 sequence spreads its thresholds evenly over any patch of pixels.
    float threshold = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403)));
    return vec4(greaterThan(shares, 0.002 + 0.996 * fract(threshold + vec4(0, 1, 2, 3) / min(count, 4))));
}
