#version 460
// One thread for each cluster: drop it, or put it on the lists of those that will look at its copies.
#include "cull.glsl"
#include "impostor.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 9) readonly buffer Silhouettes { vec4 silhouettes[]; };
layout(set = 2, binding = 3) buffer Dispatches { uvec4 dispatches[3]; };
layout(set = 2, binding = 4) writeonly buffer Lists { uint lists[]; };

const float PIXELS_PER_THREAD = 8.0;
const float LARGEST_AREA_SPLAT = 2.5;
const float MOST_CROWDING = 0.8;

void append(uint list, uint others) {
    // The unused fourth number counts the spare workgroups that are taken.
    if (others > 0 && atomicAdd(dispatches[list].w, others) + others > SPARE_WORKGROUPS) others = 0;
    uint first = list * cull.clusterCount + atomicAdd(dispatches[list].x, others + 1);
    for (uint share = 0; share <= others; share++) lists[first + share] = packEntry(gl_GlobalInvocationID.x, share, others);
}

// The copies' summed area on the screen, over the cluster's. Past 1, they must be hiding each other.
float crowding(Cluster cluster, Model model, Box box) {
    vec3 toEye = directionToCamera(box.center);
    uint view = nearestView(anglesOf(toEye), 0.5);
    vec2 extent = impostorView(model, view, 0.0).extent;
    float copy = silhouettes[model.impostor * VIEWS + view].z * 4.0 * extent.x * extent.y;
    // n copies in a row span only n - 1 gaps.
    vec3 size = (cluster.high - cluster.low) * (8.0 / 7.0);
    float room = dot(abs(toEye), size.yzx * size.zxy) / cluster.scalesSquared;
    // Seen down the length of a deep scatter, even sparse clusters hide one another.
    return copy / max(min(room, dot(abs(toEye), impostors[model.impostor].room.xyz)), 1e-20);
}

void main() {
    if (gl_GlobalInvocationID.x >= cull.clusterCount) return;
    Cluster cluster = clusters[gl_GlobalInvocationID.x];
    Model model = models[cluster.model];

    // Room for the model at any yaw and at any of the cluster's scales.
    vec3 middle = vec3(0, model.center.y, 0), reach = model.cylinder.xyx + length(model.center.xz) * vec3(1, 0, 1);
    vec3 low = min((middle - reach) * cluster.scales.x, (middle - reach) * cluster.scales.y);
    vec3 high = max((middle + reach) * cluster.scales.x, (middle + reach) * cluster.scales.y);
    low += cluster.low - engine.views[cull.view].position;
    high += cluster.high - engine.views[cull.view].position;
    Box box = Box(0.5 * (low + high), 0.5 * (high - low));

    // Bounds on the size of any copy inside, a little wide so that rounding cannot lose one.
    float depth = dot(depthRow(), vec4(box.center, 1)), depthExtent = dot(abs(depthRow().xyz), box.extent);
    float largest = 1.01 * pixelsAcross(model.radius * cluster.scales.y, depth - depthExtent);
    float smallest = 0.99 * pixelsAcross(model.radius * cluster.scales.x, depth + depthExtent);
    if (largest <= cull.sizes.x || smallest > cull.sizes.y || !inView(box) || occluded(box)) return;

    if (!isSplat(model, box, largest)) append(MESHES, 0);
    if (smallest < model.splatPixels * cull.splats) {
        // Weighing by area is smooth at any size, but knows nothing of one copy hiding another. Sampling does.
        bool sparse = cull.areaSplats != 0 && largest <= LARGEST_AREA_SPLAT && crowding(cluster, model, box) <= MOST_CROWDING;
        // A thread with a long loop would keep the whole GPU waiting.
        float size = min(largest, model.splatPixels);
        if (sparse) append(AREA_SPLATS, 0);
        else append(SAMPLED_SPLATS, uint(size * size / PIXELS_PER_THREAD));
    }
}
