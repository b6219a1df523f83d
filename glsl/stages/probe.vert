#version 460
// Never runs. It feeds the material from inputs that are named for what they stand for, and
// src/shader/traits.rs follows the optimised code to see which of them reach each output.
layout(set = 2, binding = 0) uniform Probe {
    vec4 probePosition;
    vec4 probeTangent;
    vec4 probeSurface;
    vec3 probeNormal;
    mat4 probeObjectToRelative;
    mat4 probeRelativeToClip;
    mat3 probeOrientation;
    vec2 probeGround;
    float probeHeight;
    float probeCamera;
    vec3 probeView;
    vec3 probePointLights;
    vec4 probeFactors;
    float probeShadow;
    float probeDiscard;
};

float discarded = 0.0;
#define discard discarded = probeDiscard
#define SCREEN_DEPENDENT probeCamera
#define FACING probeView.x
#include "not_fragment.glsl"
#include "prelude.glsl"
#ifndef WITHOUT_VERTEX_LIGHTS
#define Shade4PointLights(position, normal) (probePointLights * (normal))
#endif
#include "material.glsl"

layout(location = 0) out vec4 outPosition;
layout(location = 1) out vec4 outColor;
layout(location = 2) out float outDiscard;
layout(location = 3) out v2f outVaryings;

vec3 viewDirection() {
    return probeView;
}

float shadowAttenuation() {
    return probeShadow;
}

float lightAttenuation() {
    return probeShadow;
}

uint strongestLight(uint rank) {
    return rank;
}

SceneLight currentLight() {
    return sceneLights[0];
}

void main() {
    objectToWorldLinear = objectToWorldNormal = probeOrientation;
    objectPosition = vec3(probeGround.x, probeHeight, probeGround.y);
    objectToRelative = probeObjectToRelative;
    relativeToClip = probeRelativeToClip;
    relativeOrigin = probeRelativeToClip[3].xyz;
    unity_WorldTransformParams = vec4(probeOrientation[0].x);
    _CopyTint = probeFactors.rgb;
    _CopyBump = probeFactors.a;

    v2f o = vert(makeAppdata(probePosition, probeNormal, probeTangent, probeSurface.xy, probeSurface));
    outPosition = o.pos;
    o.pos = vec4(0);
    outVaryings = o;
    o.pos = gl_FragCoord;
#ifndef WITHOUT_FRAG
    outColor = frag(o);
#endif
    outDiscard = discarded;
}
