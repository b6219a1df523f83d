#version 460
// The depth pyramid's first level: the farthest depth in each 4 x 4 pixels. With reversed Z, that is the least.
// The pyramid is padded so that every level halves exactly; the padding repeats the picture's edge.
#include "frame.glsl"
#include "attachments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 1, r32f) writeonly uniform image2D level;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float farthest = 1.0;
    for (int index = 0; index < SAMPLES(depthAttachment); index++)
        for (int i = 0; i < 16; i++)
            farthest = min(farthest, depthAt(4 * texel + ivec2(i % 4, i / 4), index));
    imageStore(level, texel, vec4(farthest));
}
