// What the stages that bake an impostor share. VARYING is `out` in bake.vert and `in` after it.
#include "fast/far_copies/impostor.glsl"

layout(set = 3, binding = 0) readonly buffer Impostors { Impostor impostors[]; };

layout(push_constant) uniform Bake {
    uint impostor;
    uint lighting;                  // 0 bakes the shape, 1 the lightmap
} bake;

layout(location = 0) VARYING vec3 cellAndDepth;
layout(location = 1) flat VARYING uvec3 cellPartAndCopy;
layout(location = 2) VARYING vec3 bakedNormal;
layout(location = 3) VARYING vec3 debugValue;
layout(location = 4) VARYING v2f interpolated;

// Places the made-up copy that stands for every real one near its yaw and height.
void placeSample(uint part, uint variant) {
    Impostor impostor = impostors[bake.impostor];
    uvec3 bins = bake.lighting != 0 ? variantBins(impostor, variant) : uvec3(0);
    float yaw = bake.lighting != 0 ? impostor.yaws.x + impostor.yaws.y * bins.x : 0.0;
    vec3 position = vec3(0, impostor.heights.x + impostor.heights.y * bins.z - impostor.center.y * impostor.scale, 0);
    placeObject(Instance(position, impostor.scale, ivec2(0), yaw, 0), part, position);
    relativeToClip = mat4(1);
    _CopyTint = impostor.tintLow * _MaterialTint.rgb;
    _CopyBump = impostor.bump;
}
