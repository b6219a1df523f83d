#version 460
// Makes the finished picture: puts the sky in each empty sample and the splats over it, averages the
// samples, and encodes them.
#include "sky.glsl"
#include "attachments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 6) readonly buffer SplatCover { uvec2 splatCover[]; };
layout(set = 1, binding = 7) uniform sampler2D splatLayer;
layout(set = 1, binding = 8, rgba8) writeonly uniform image2D picture;
layout(push_constant) uniform Resolve {
    ivec4 painted;                  // the rectangle where the attachment already holds the sky
    uint hasSplats;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(_ScreenParams.xy)))) return;
    uint cover = 0;
    if (hasSplats != 0) cover = splatCover[pixel.y * uint(_ScreenParams.x) + pixel.x].x;
    vec3 splat = vec3(0);
    if (cover != 0) splat = saturate(texelFetch(splatLayer, pixel, 0).rgb);

    int count = SAMPLES(colorAttachment);
    bool isPainted = all(greaterThanEqual(pixel, painted.xy)) && all(lessThan(pixel, painted.zw));
    vec4 shares = unpackUnorm4x8(cover);
    if (count < 4) shares = 0.5 * (shares + shares.zwxy);
    if (count < 2) shares = 0.5 * (shares + shares.yxwz);
    vec3 color = vec3(0);
    float skyShare = 0.0;
    for (int i = 0; i < count; i++) {
        float uncovered = (1.0 - shares[i % 4]) / count;
        color += splat * shares[i % 4] / count;
        if (isPainted || depthAt(pixel, i) > 0.0) color += uncovered * texelFetch(colorAttachment, pixel, i).rgb;
        else skyShare += uncovered;
    }
    if (skyShare > 0.0) color += skyShare * backdrop(2.0 * (pixel + 0.5) / _ScreenParams.xy - 1.0);
    imageStore(picture, pixel, vec4(unity_ColorSpaceIsLinear > 0.0 ? LinearToGammaSpace(color) : color, 1));
}
