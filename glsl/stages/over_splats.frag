#version 460
// Splats are not in the depth buffer, so a transparent surface is drawn a second time, onto the
// splat layer, wherever it is in front of that. This works for any blend mode.
#include "forward.glsl"

layout(set = 1, binding = 6) readonly buffer SplatCover { uvec2 splatCover[]; };

void main() {
    shadePixel();
    // The layer has more range than the 8-bit target, which clamps before it blends.
    SV_Target = saturate(SV_Target);
    uvec2 cover = splatCover[uint(gl_FragCoord.y) * uint(_ScreenParams.x) + uint(gl_FragCoord.x)];
    if (cover.x == 0 || gl_FragCoord.z <= uintBitsToFloat(cover.y)) discard;
}
