#version 460
// Writes each surviving copy into its place in the list that the vertex shaders read.
#include "cull.glsl"
#define TALLY_ACCESS readonly
#include "tally.glsl"

layout(local_size_x = 64) in;
layout(set = 2, binding = 1) writeonly buffer Visible { uint visible[]; };
layout(set = 2, binding = 4) readonly buffer Lists { uint lists[]; };
layout(set = 2, binding = 5) readonly buffer Verdicts { uint verdicts[]; };

void main() {
    Cluster cluster = clusters[lists[MESHES * cull.clusterCount + gl_WorkGroupID.x]];
    if (gl_LocalInvocationID.x >= cluster.count) return;
    uint copy = cluster.first + gl_LocalInvocationID.x;
    uint band = verdicts[copy] >> 8, rank = verdicts[copy] & 0xff;
    if (band == CULLED) return;
    uint place = tallyBefore(cluster.tally.x + band * cluster.tally.y) + rank;
    visible[place] = copy | levelOf(models[cluster.model], band) << LEVEL_SHIFT;
}
