// Finds the copy that is being drawn, places it, and runs the material's vert().
#define VARYING out
#include "draw.glsl"
#include "vertex.glsl"

// Set where vert() was found to project each vertex and do no more.
layout(constant_id = KEEPS_VERTICES_ID) const bool KEEPS_VERTICES = false;

uint levelOfDetail;

v2f runVert() {
    uint entry = gl_InstanceIndex;
    if (draw.isListed != 0) entry = instanceList[entry];
    levelOfDetail = entry >> LEVEL_SHIFT;
    placeCopy(bitfieldExtract(entry, 0, int(LEVEL_SHIFT)), PART);
    uint bumpAndRed = packHalf2x16(vec2(_CopyBump, _CopyTint.r));
    copyFactors = uvec2(bumpAndRed & ~1u | uint(receivesShadows), packHalf2x16(_CopyTint.gb));
    copyAndPart = uvec2(currentCopy, PART);

    v2f o = vert(readVertex());
    // UNITY_MATRIX_MVP and the other routes to clip space each round differently, and two layers on one mesh would
    // fight for depth. So they all get the one result.
    if (KEEPS_VERTICES) {
        vec4 usual = UnityObjectToClipPos(readVertex().vertex);
        if (all(lessThanEqual(abs(o.pos - usual), vec4(1e-3 * (abs(usual.w) + 1.0))))) o.pos = usual;
    }
    return o;
}
