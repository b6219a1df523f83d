#version 460
// Puts the splats into the depth texture, whose bottom row is first.
#include "layer.glsl"

layout(location = 0) in vec2 ndc;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, _ScreenParams.y - gl_FragCoord.y);
    uvec2 cover = coverAt(pixel);
    if (roundedShares(sampleShares(cover.x, 1), pixel, 1).x == 0.0) discard;
    gl_FragDepth = saturate(uintBitsToFloat(cover.y));
}
