#version 460
// Makes the finished picture: averages each pixel's samples, and encodes them.
#include "frame.glsl"
#include "attachments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform ATTACHMENT source;
layout(set = 1, binding = 1, rgba8) writeonly uniform image2D picture;
layout(push_constant) uniform Resolve { uint isBottomRowFirst; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture);
    if (any(greaterThanEqual(pixel, size))) return;
    vec3 color = meanOfSamples(source, isBottomRowFirst != 0 ? ivec2(pixel.x, size.y - 1 - pixel.y) : pixel).rgb;
    imageStore(picture, pixel, vec4(unity_ColorSpaceIsLinear > 0.0 ? LinearToGammaSpace(color) : color, 1));
}
