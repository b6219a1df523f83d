#version 460
// One workgroup for each cluster and one thread for each copy: drop it, or give it a band and a rank in that band.
#include "cull.glsl"
#define TALLY_ACCESS
#include "tally.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 11) buffer Counts { uint counts[]; };
layout(set = 2, binding = 4) readonly buffer Lists { uint lists[]; };
layout(set = 2, binding = 5) writeonly buffer Verdicts { uint verdicts[]; };

// One bit for each copy.
shared uint members[BANDS][2];

void addToTally(uint index, uint count) {
    for (uint node = index + 1; node < tally.length(); node += node & -node) atomicAdd(tally[node], count);
}

uint bandOf(Instance instance, Model model) {
    Box box = boxOf(instance, model, cull.view);
    float pixels = pixelsOf(instance, model, box);
    bool inPhase = pixels > cull.sizes.x && pixels <= cull.sizes.y;
    if (!inPhase || isSplat(model, box, pixels) || !inView(box) || occluded(box)) return CULLED;
    float steps = ceil(log2(pixels / SMALLEST_BAND_PIXELS) / log2(BAND_RATIO));
    return cull.detail * (BANDS - 1 - uint(clamp(steps, 0.0, BANDS - 1.0)));
}

void main() {
    Cluster cluster = clusters[lists[MESHES * cull.clusterCount + gl_WorkGroupID.x]];
    Model model = models[cluster.model];
    uint lane = gl_LocalInvocationID.x, word = lane / 32, bit = 1u << lane % 32;
    if (lane < BANDS) members[lane] = uint[](0, 0);
    barrier();

    uint band = CULLED;
    if (lane < cluster.count) band = bandOf(instances[cluster.first + lane], model);
    if (band != CULLED) atomicOr(members[band][word], bit);
    barrier();

    uint rank = 0;
    if (band != CULLED) rank = bitCount(members[band][word] & (bit - 1)) + word * bitCount(members[band][0]);
    if (lane < cluster.count) verdicts[cluster.first + lane] = packVerdict(band, rank);

    uint count = lane < BANDS ? bitCount(members[lane][0]) + bitCount(members[lane][1]) : 0;
    if (count == 0) return;
    addToTally(cluster.tally.x + lane * cluster.tally.y, count);
    if (engine.countCopies != 0 && cull.view == CULLING_CAMERA) atomicAdd(counts[levelOf(model, lane)], count);
}
