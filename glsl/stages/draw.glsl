// The start of forward.vert and caster.vert: find the copy that is being drawn, and place it.
#include "vertex.glsl"
#define VARYING out
#include "varyings.glsl"

layout(set = 2, binding = 1) readonly buffer Visible { uint visible[]; };

layout(push_constant) uniform Draw {
    uint view;
    uint culled;                    // 0 draws every copy in order, with no list
} draw;

// Returns the copy's level of detail.
uint placeCopy(uint view) {
    uint entry = gl_InstanceIndex;
    if (draw.culled != 0) entry = visible[entry];
    uint copy = bitfieldExtract(entry, 0, LEVEL_SHIFT);
    placeObject(instances[copy], PART, engine.views[view].position);
    relativeToClip = engine.views[view].relativeToClip;
    copyFactors = uvec2(packHalf2x16(vec2(_CopyBump, _CopyTint.r)) & ~1u | uint(receivesShadows), packHalf2x16(_CopyTint.gb));
    copyAndPart = uvec2(copy, PART);
    return entry >> LEVEL_SHIFT;
}
