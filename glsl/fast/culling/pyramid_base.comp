#version 460
// The depth pyramid's first level: the farthest depth in each 4 x 4 pixels. With reversed Z, that is the least.
// The pyramid is padded so that every level halves exactly; the padding repeats the picture's edge.
#include "fast/constants.glsl"
#include "fast/depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0, r32f) writeonly uniform image2D level;

const int SIDE = int(PYRAMID_TEXEL_PIXELS);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float farthest = 1.0;
    for (int index = 0; index < SAMPLES(depthAttachment); index++)
        for (int i = 0; i < SIDE * SIDE; i++)
            farthest = min(farthest, depthAt(SIDE * texel + ivec2(i % SIDE, i / SIDE), index));
    imageStore(level, texel, vec4(farthest));
}
