#version 460
// The vertex stage of a forward pass: the material's vert(), plus what shadows and fog need.
#include "not_fragment.glsl"
#include "material.glsl"
#include "run_vert.glsl"
#include "debug.glsl"

// Passes over one mesh need exactly the same depths from their different pipelines.
invariant gl_Position;

void main() {
    v2f o = runVert();
    gl_Position = o.pos;
    interpolated = o;

    // Going back from clip space finds where the vertex ended up, however vert() moved it.
    sunSpace = (engine.clipToSun * gl_Position).xyz;
    // A simplified surface may lie just inside its own caster, so it looks for shadows a pixel nearer the sun.
    if (levelOfDetail > 0) sunSpace.z -= gl_Position.w / draw.pixelsPerUnit;
    extraValue = DEBUG_VIEW == DEBUG_SHADED ? vec3(0) : debugVertex(readVertex(), levelOfDetail);
}
