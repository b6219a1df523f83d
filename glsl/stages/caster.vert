#version 460
// The shadow-caster pass: the material's own vert(), seen from the sun.
#include "draw.glsl"
#include "shadows.glsl"

// Otherwise there is no fragment stage, and only the position matters.
layout(constant_id = 0) const bool DISCARDS = false;

void main() {
    placeCopy(draw.view);
    appdata v = readVertex();
    v2f o = vert(v);
    float texelSize = 1.0 / engine.views[draw.view].pixelsPerUnit;
    gl_Position = o.pos + relativeToClip * vec4(shadowCasterOffset(UnityObjectToWorldNormal(v.normal), texelSize), 0);
    if (DISCARDS) {
        interpolated = o;
        sunSpace = vec3(0, 0, 1);
        debugValue = vec3(0);
    }
}
