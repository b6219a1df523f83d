// The start of forward.frag and caster.frag: running the material's frag().
#include "material.glsl"
#include "object.glsl"
#define VARYING in
#include "varyings.glsl"

vec3 viewDirection() {
    return directionToCamera(sunSpace * mat3(engine.relativeToSun));
}

vec4 runMaterial() {
    // This costs nothing unless frag() reads the object's matrices.
    placeObject(instances[copyAndPart.x], copyAndPart.y, engine.views[CAMERA].position);
    relativeToClip = engine.views[CAMERA].relativeToClip;
    vec4 factors = vec4(unpackHalf2x16(copyFactors.x & ~1u), unpackHalf2x16(copyFactors.y));
    _CopyBump = factors.x;
    _CopyTint = factors.yzw;
    v2f i = interpolated;
    i.pos = gl_FragCoord;
    return frag(i);
}
