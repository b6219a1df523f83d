#version 460
// Puts the splats into the colour and depth buffers, for whatever is drawn after them.
// Drawn once for each sample, it gives each its own depth, so that a surface just over a splat covers all of it.
#include "layer.glsl"
#include "samples.glsl"
#include "fast/sample_offset.glsl"

layout(set = 1, binding = 1) uniform sampler2D splatLayer;
layout(push_constant) uniform Composite {
    uint sampleCount;
    uint onlySample;                // or sampleCount, for all of them at once
    float farthestLater;            // the depth of the farthest thing that is still to be drawn
};
layout(location = 0) in vec2 ndc;
layout(location = 0) out vec4 SV_Target;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec2 cover = coverAt(pixel);
    if (cover.x == 0) discard;
    float depth = uintBitsToFloat(cover.y);
    vec4 shares = sampleShares(cover.x, sampleCount);
    // If nothing can come behind the splat, it may blend with what is there, and hide it all the same.
    if (depth >= farthestLater) shares = roundedShares(shares, pixel, sampleCount);

    int mask = 0;
    float covered = 0.0;
    for (uint index = 0; index < sampleCount; index++) {
        if (shares[index % 4] == 0.0 || onlySample != sampleCount && onlySample != index) continue;
        mask |= 1 << index;
        covered += shares[index % 4];
    }
    if (mask == 0) discard;
    if (onlySample < sampleCount) {
        vec2 curve = engine.depthFromDistance, offset = sampleOffset(onlySample, sampleCount);
        float eyeDepth = engine.perspective > 0.0 ? curve.y / (depth - curve.x) : (depth - curve.x) / curve.y;
        depth = asInDepthBuffer(eyeDepth + alongLevel(gl_FragCoord.xy, offset, eyeDepth));
    }
    gl_SampleMask[0] = mask;
    gl_FragDepth = saturate(depth);
    SV_Target = vec4(saturate(texelFetch(splatLayer, pixel, 0).rgb), covered / bitCount(mask));
}
