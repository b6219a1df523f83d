#version 460
// Runs the real frag() in sun and in shadow, at the least and the greatest tint. A splat blends between the four.
// Holes belong to the shape, so here every texel keeps its colour.
#define discard
#include "lighting.glsl"
#define Shade4PointLights(position, normal) vec3(0)
#include "material.glsl"
#include "object.glsl"
#include "debug.glsl"
#define VARYING in
#include "bake.glsl"

layout(location = 0) out uvec4 looks;

float bakedShadow;
vec3 bakedView;

float shadowAttenuation() {
    return receivesShadows ? bakedShadow : 1.0;
}

vec3 viewDirection() {
    return bakedView;
}

uint look(float shadow, vec3 tint) {
    bakedShadow = shadow;
    _CopyTint = tint * _MaterialTint.rgb;
    return packLook(DEBUG_VIEW == SHADED ? frag(interpolated).rgb : debugColor(debugValue, shadowAttenuation(), 1e30));
}

void main() {
    Impostor impostor = impostors[models[bake.model].impostor];
    placeSample(cellPartAndCopy.y, cellPartAndCopy.z);
    bakedView = eyeOfBin(variantBins(impostor, cellPartAndCopy.z).y);
    float dark = 1.0 - engine.shadowStrength;
    looks.xy = uvec2(look(1.0, impostor.tintLow), look(1.0, impostor.tintHigh));
    looks.zw = uvec2(look(dark, impostor.tintLow), look(dark, impostor.tintHigh));
}
