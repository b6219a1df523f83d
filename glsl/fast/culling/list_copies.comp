#version 460
// Writes each surviving copy into its place in the list that the vertex shaders read.
#include "fast/prototype.glsl"

layout(local_size_x = CLUSTER_SIZE) in;
layout(set = 1, binding = 0) readonly buffer Prototypes { Prototype prototypes[]; };
layout(set = 1, binding = 1) readonly buffer Clusters { Cluster clusters[]; };
layout(set = 1, binding = 2) readonly buffer Survivors { uint survivors[]; };
layout(set = 1, binding = 3) readonly buffer Ranks { uint ranks[]; };
layout(set = 1, binding = 4) readonly buffer Counters { uint counters[]; };
layout(set = 1, binding = 5) writeonly buffer Visible { uint visible[]; };
#include "prefix_sums.glsl"

void main() {
    Cluster cluster = clusters[survivors[gl_WorkGroupID.x]];
    if (gl_LocalInvocationID.x >= cluster.count) return;
    uint copy = cluster.first + gl_LocalInvocationID.x;
    uint sizeClass = classOf(ranks[copy]);
    if (sizeClass == CULLED) return;
    uint place = sumBefore(cluster.firstCounter + sizeClass * cluster.counterStride) + rankOf(ranks[copy]);
    visible[place] = copy | levelOf(prototypes[cluster.prototype], sizeClass) << LEVEL_SHIFT;
}
