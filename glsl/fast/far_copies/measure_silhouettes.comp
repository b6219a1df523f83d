#version 460
// For each view of each impostor's shape: the centroid of what is covered, and its share of the tile.
#include "impostor.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 0) uniform usampler2DArray shapes;
layout(set = 1, binding = 1) writeonly buffer Silhouettes { vec4 silhouettes[]; };

void main() {
    uint view = gl_GlobalInvocationID.x, impostor = gl_GlobalInvocationID.y;
    vec3 sum = vec3(0);
    for (uint i = 0; i < TILE * TILE; i++) {
        uvec2 texel = uvec2(i % TILE, i / TILE);
        bool covered = texelFetch(shapes, ivec3(tileCorner(view) + texel, impostor), 0).r != 0;
        sum += float(covered) * vec3(2.0 * (texel + 0.5) / TILE - 1.0, 1);
    }
    silhouettes[impostor * VIEWS + view] = vec4(sum.xy / max(sum.z, 1.0), sum.z / (TILE * TILE), 0);
}
