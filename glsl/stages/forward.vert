#version 460
// The forward base pass: the material's vert(), plus what shadows and fog need.
#include "draw.glsl"
#include "debug.glsl"

// Layers of materials on one mesh need exactly the same depths from their different pipelines.
invariant gl_Position;

void main() {
    uint level = placeCopy(CAMERA);
    v2f o = vert(readVertex());
    gl_Position = o.pos;
    interpolated = o;

    // Going back from clip space finds where the vertex ended up, however vert() moved it.
    sunSpace = (engine.clipToSun * gl_Position).xyz;
    // A simplified surface may lie just inside its own caster, so it looks for shadows a pixel nearer the sun.
    if (level > 0) sunSpace.z -= gl_Position.w / engine.views[CAMERA].pixelsPerUnit;
    debugValue = DEBUG_VIEW == SHADED ? vec3(0) : debugVertex(readVertex(), level);
}
