#version 460
// For each view, yaw and height of an impostor: the average of the lightmap texels that are seen.
#include "impostor.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 4) readonly buffer Impostors { Impostor impostors[]; };
layout(set = 1, binding = 0) uniform usampler2DArray shapes;
layout(set = 1, binding = 1) uniform usampler2D lightmap;
layout(set = 1, binding = 2) writeonly buffer Averages { uvec4 averages[]; };
layout(push_constant) uniform Average { uint index; } average;

const uint ENOUGH_TEXELS = 32;

// The screen clips each texel at white before the eye averages them. Two tints inside the range show that
// better than its ends do; the line through them gives the ends back.
mat2x3 asSeen(uint low, uint high) {
    vec3 a = saturate(mix(unpackLook(low), unpackLook(high), 0.25)), b = saturate(mix(unpackLook(low), unpackLook(high), 0.75));
    return mat2x3(mix(a, b, -0.5), mix(a, b, 1.5));
}

void main() {
    Impostor impostor = impostors[average.index];
    uint view = gl_GlobalInvocationID.x;
    uvec2 place = gl_GlobalInvocationID.yz;
    uint index = averageIndex(impostor, place, view);
    vec2 angles = anglesOf(impostorView(impostor, view, impostor.yaws.x + impostor.yaws.y * place.x).axes[2]);

    mat4x3 sum = mat4x3(0);
    uint seen = 0, start = uint(noise(index).x * TILE * TILE);
    // An odd stride visits every texel once, and this one keeps the first few well apart. Stopping only
    // after whole rounds keeps the sample even.
    for (uint i = 0; i < TILE * TILE && (seen < ENOUGH_TEXELS || i % 64 != 0); i++) {
        uint texel = (start + 397 * i) % (TILE * TILE);
        uint shape = texelFetch(shapes, ivec3(tileCorner(view) + uvec2(texel % TILE, texel / TILE), average.index), 0).r;
        if (shape == 0) continue;
        uint variant = variantOf(impostor, place, eyeBin(impostor, angles, noise(i).xy));
        uvec4 looks = texelFetch(lightmap, ivec2(variantCorner(impostor, variant) + shapeTexel(shape)), 0);
        mat2x3 lit = asSeen(looks.x, looks.y), shadowed = asSeen(looks.z, looks.w);
        sum += mat4x3(lit[0], lit[1], shadowed[0], shadowed[1]);
        seen++;
    }
    sum /= max(seen, 1);
    averages[index] = uvec4(packLook(sum[0]), packLook(sum[1]), packLook(sum[2]), packLook(sum[3]));
}
