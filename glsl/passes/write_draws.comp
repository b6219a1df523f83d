#version 460
// One thread for each indirect draw. The bands run from large to small, so near copies are drawn first.
#include "cull.glsl"
#define TALLY_ACCESS readonly
#include "tally.glsl"

layout(local_size_x = 64) in;

// The triangles of one model that share a material.
struct Piece {
    uvec2 indices[BANDS];           // the first and the count
    int firstVertex;
    uint unused;
};

// A piece has a draw for each of its levels of detail or, if it has fewer copies than levels, for each copy.
struct DrawSlot {
    uvec2 tally;
    uint piece;
    uint firstBand;
    uint endBand;
    uint onlyCopy;                  // all ones in a draw for a level
};

struct VkDrawIndexedIndirectCommand {
    uint indexCount;
    uint instanceCount;
    uint firstIndex;
    int vertexOffset;
    uint firstInstance;
};

layout(set = 0, binding = 5) readonly buffer Pieces { Piece pieces[]; };
layout(set = 2, binding = 5) readonly buffer Verdicts { uint verdicts[]; };
layout(set = 2, binding = 7) readonly buffer DrawSlots { DrawSlot slots[]; };
layout(set = 2, binding = 8) writeonly buffer Draws { VkDrawIndexedIndirectCommand draws[]; };

void main() {
    if (gl_GlobalInvocationID.x >= cull.drawCount) return;
    DrawSlot slot = slots[gl_GlobalInvocationID.x];
    uint verdict = 0;
    if (slot.onlyCopy != ~0u) {
        verdict = verdicts[slot.onlyCopy];
        slot.firstBand = min(verdict >> 8, BANDS - 1);
        slot.endBand = slot.firstBand + 1;
    }
    uint first = tallyBefore(slot.tally.x + slot.firstBand * slot.tally.y);
    uint count = tallyBefore(slot.tally.x + slot.endBand * slot.tally.y) - first;
    // The verdict is stale if the whole cluster was dropped, but then the count is 0 anyway.
    if (slot.onlyCopy != ~0u) count = min(count, uint(verdict >> 8 != CULLED));

    uvec2 indices = pieces[slot.piece].indices[slot.firstBand];
    draws[gl_GlobalInvocationID.x] = VkDrawIndexedIndirectCommand(
        indices.y, count, indices.x, pieces[slot.piece].firstVertex, count > 0 ? first + (verdict & 0xff) : 0);
}
