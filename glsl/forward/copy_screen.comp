#version 460
// Copies the picture so far into a texture, for a GrabPass or an image effect. It averages each pixel's samples, and
// puts the bottom row first, so that UV (0, 0) is the bottom left as it is for any texture.
#include "attachments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform ATTACHMENT source;
layout(set = 1, binding = 1, rgba16f) writeonly uniform image2D copy;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(copy);
    if (any(greaterThanEqual(pixel, size))) return;
    imageStore(copy, ivec2(pixel.x, size.y - 1 - pixel.y), meanOfSamples(source, pixel));
}
