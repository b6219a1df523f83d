#version 460
// Makes the finished picture: lays the splats over each sample, averages the samples, and encodes them.
#include "frame.glsl"
#include "attachments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 6) readonly buffer SplatCover { uvec2 splatCover[]; };
layout(set = 1, binding = 7) uniform sampler2D splatLayer;
layout(set = 1, binding = 8, rgba8) writeonly uniform image2D picture;
layout(push_constant) uniform Resolve { uint hasSplats; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(_ScreenParams.xy)))) return;
    uint cover = 0;
    if (hasSplats != 0) cover = splatCover[pixel.y * uint(_ScreenParams.x) + pixel.x].x;
    vec3 splat = vec3(0);
    if (cover != 0) splat = saturate(texelFetch(splatLayer, pixel, 0).rgb);

    vec4 shares = unpackUnorm4x8(cover);
    int count = SAMPLES(colorAttachment);
    vec3 color = vec3(0);
    for (int i = 0; i < count; i++) {
        float share = count == 1 ? dot(shares, vec4(0.25)) : count == 2 ? 0.5 * (shares[i % 2] + shares[i % 2 + 2]) : shares[i % 4];
        color += mix(texelFetch(colorAttachment, pixel, i).rgb, splat, share) / count;
    }
    imageStore(picture, pixel, vec4(unity_ColorSpaceIsLinear > 0.0 ? LinearToGammaSpace(color) : color, 1));
}
