#version 460
// One thread for each cluster. If it has copies too small for meshes, it gets workgroups of one of the two shaders
// that draw splats.
#include "fast/culling/cull.glsl"
#include "fast/culling/occlusion.glsl"
#include "impostor.glsl"
#include "splat_buffers.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 4) readonly buffer Impostors { Impostor impostors[]; };
layout(set = 1, binding = 5) readonly buffer Silhouettes { vec4 silhouettes[]; };
// Two indirect dispatches, whose fourth number counts the spare workgroups that are taken.
layout(set = 1, binding = 6) buffer Dispatches { uvec4 sampledDispatch; uvec4 areaDispatch; };
// For each workgroup: its cluster, which of that cluster's workgroups it is, and how many more there are.
layout(set = 1, binding = 7) writeonly buffer SampledWork { uint sampledWork[]; };
layout(set = 1, binding = 8) writeonly buffer AreaWork { uint areaWork[]; };

const float PIXELS_PER_THREAD = 8.0;
const float LARGEST_AREA_SPLAT = 2.5;
const float MOST_CROWDING = 0.8;

// The copies' summed area on the screen, over the cluster's. Past 1, they must be hiding each other.
float crowding(Cluster cluster, uint index, Box box) {
    vec3 toEye = directionToCamera(box.center);
    uint view = nearestView(anglesOf(toEye), 0.5);
    vec2 extent = impostorView(impostors[index], view, 0.0).extent;
    float copy = silhouettes[index * VIEWS + view].z * 4.0 * extent.x * extent.y;
    // n copies in a row span only n - 1 gaps.
    vec3 size = (cluster.high - cluster.low) * (8.0 / 7.0);
    float room = dot(abs(toEye), size.yzx * size.zxy) / cluster.scalesSquared;
    // Seen down the length of a deep scatter, even sparse clusters hide one another.
    return copy / max(min(room, dot(abs(toEye), impostors[index].room.xyz)), 1e-20);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= clusters.length()) return;
    Cluster cluster = clusters[index];
    Prototype prototype = prototypes[cluster.prototype];
    Box box = boxOf(cluster, prototype);
    vec2 pixels = pixelsOf(cluster, prototype, box);
    if (!isTooSmallForMeshes(prototype, pixels.x) || !inView(box) || occluded(box)) return;

    // Weighing by area is smooth at any size, but knows nothing of one copy hiding another. Sampling does.
    bool isTiny = weighsByArea != 0 && pixels.y <= LARGEST_AREA_SPLAT;
    if (isTiny && crowding(cluster, prototype.impostor, box) <= MOST_CROWDING) {
        areaWork[atomicAdd(areaDispatch.x, 1)] = index;
        return;
    }
    // A thread with a long loop would keep the whole GPU waiting, so large splats are shared out.
    float size = min(pixels.y, prototype.smallestMeshPixels);
    uint others = uint(size * size / PIXELS_PER_THREAD);
    if (others > 0 && atomicAdd(sampledDispatch.w, others) + others > SPARE_WORKGROUPS) others = 0;
    uint first = atomicAdd(sampledDispatch.x, others + 1);
    for (uint share = 0; share <= others; share++) sampledWork[first + share] = index | share << 16 | others << 24;
}
