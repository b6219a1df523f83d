#version 460
// Runs the real frag() in sun and in shadow, at the least and the greatest tint. A splat blends between the four.
// Holes belong to the shape, so here every texel keeps its colour.
#define discard
#define DEMOTE
#define WITHOUT_VERTEX_LIGHTS 1
// An unfolded triangle faces nowhere, so its normal says which side the eye sees.
bool facesEye;
#define gl_FrontFacing facesEye
#include "stages/material.glsl"
#include "stages/object.glsl"
#include "stages/debug.glsl"
#define VARYING in
#include "bake.glsl"

layout(location = 0) out uvec4 looks;

float bakedShadow;
vec3 bakedView;

float shadowAttenuation() {
    return receivesShadows ? bakedShadow : 1.0;
}

float lightAttenuation() {
    return shadowAttenuation();
}

vec3 viewDirection() {
    return bakedView;
}

uint look(float shadow, vec3 tint) {
    bakedShadow = shadow;
    _CopyTint = tint * _MaterialTint.rgb;
    return packLook(DEBUG_VIEW == DEBUG_SHADED ? frag(interpolated).rgb : debugColor(debugValue, shadowAttenuation(), 1e30));
}

void main() {
    Impostor impostor = impostors[bake.impostor];
    placeSample(cellPartAndCopy.y, cellPartAndCopy.z);
    bakedView = eyeOfBin(variantBins(impostor, cellPartAndCopy.z).y);
    facesEye = dot(bakedNormal, bakedView) >= 0.0;
    float dark = 1.0 - engine.shadowStrength;
    looks.xy = uvec2(look(1.0, impostor.tintLow), look(1.0, impostor.tintHigh));
    looks.zw = uvec2(look(dark, impostor.tintLow), look(dark, impostor.tintHigh));
}
