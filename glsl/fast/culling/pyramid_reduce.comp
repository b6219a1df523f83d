#version 460
// Each further level keeps the farthest of four texels in the level below.
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0, r32f) readonly uniform image2D below;
layout(set = 1, binding = 1, r32f) writeonly uniform image2D level;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(level)))) return;
    float farthest = 1.0;
    for (int i = 0; i < 4; i++) farthest = min(farthest, imageLoad(below, 2 * texel + ivec2(i % 2, i / 2)).r);
    imageStore(level, texel, vec4(farthest));
}
