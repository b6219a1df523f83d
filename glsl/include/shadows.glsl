// Reading and writing the four cascades. "Sun space" is relative to the camera and turned to face the sun.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL
#include "frame.glsl"

layout(set = 0, binding = 2) uniform sampler2DArrayShadow _ShadowMapTexture;

const float SHADOW_TEXEL = 1.0 / 2048.0;

// The cascades are spheres around the camera. 4 means beyond the last.
int cascadeAt(float distance) {
    return int(dot(step(engine.cascadeEnds, vec4(distance)), vec4(1)));
}

// The map scrolls with the camera and its sampler repeats, so UVs past 1 are expected.
vec4 shadowCoordinates(vec3 sunSpace, int cascade) {
    vec4 lookup = engine.cascadeLookup[cascade];
    vec3 place = lookup.xyz + sunSpace * vec3(1, 1, -engine.shadowDepthPerUv) * lookup.w;
    return vec4(place.xy, cascade, place.z);
}

float fadeShadow(float lit, float distance) {
    return mix(1.0, lit, engine.shadowStrength * saturate(5.0 - 5.0 * distance / engine.cascadeEnds.w));
}

// Four bilinear comparisons, half a texel to each side, weigh 3 x 3 texels as a tent.
float softShadow(vec3 sunSpace) {
    float distance = length(sunSpace);
    if (distance >= engine.cascadeEnds.w) return 1.0;
    vec4 place = shadowCoordinates(sunSpace, cascadeAt(distance));
    place.xy -= 0.5 * SHADOW_TEXEL;
    float lit = texture(_ShadowMapTexture, place)
        + textureOffset(_ShadowMapTexture, place, ivec2(1, 0))
        + textureOffset(_ShadowMapTexture, place, ivec2(0, 1))
        + textureOffset(_ShadowMapTexture, place, ivec2(1, 1));
    return fadeShadow(0.25 * lit, distance);
}

// One comparison, for things too small to show a soft edge.
float hardShadow(vec3 sunSpace) {
    float distance = length(sunSpace);
    if (distance >= engine.cascadeEnds.w) return 1.0;
    return fadeShadow(texture(_ShadowMapTexture, shadowCoordinates(sunSpace, cascadeAt(distance))), distance);
}

// How far to move a caster so that it does not shadow itself: UnityClipSpaceShadowCasterPos and
// UnityApplyLinearShadowBias in one. The more a face slants from the sun, the more depth a texel of it spans.
vec3 shadowCasterOffset(vec3 normal, float texelSize) {
    float cosine = dot(normal, _WorldSpaceLightPos0.xyz);
    float sine = sqrt(saturate(1.0 - cosine * cosine));
    return -texelSize * (engine.casterBias.x * sine * normal + engine.casterBias.y * _WorldSpaceLightPos0.xyz);
}

#endif
