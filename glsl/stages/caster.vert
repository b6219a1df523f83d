#version 460
// The shadow-caster pass: the material's own vert(), seen from a light, or from the camera for the depth texture.
#include "not_fragment.glsl"
#include "material.glsl"
#include "run_vert.glsl"

// Otherwise there is no fragment stage, and only the position matters.
layout(constant_id = RUNS_FRAG_ID) const bool RUNS_FRAG = false;

// How far to move a caster so that it does not shadow itself: UnityClipSpaceShadowCasterPos and
// UnityApplyLinearShadowBias in one. The more a face slants from the light, the more depth a texel of it spans.
vec3 shadowCasterOffset(vec3 normal, vec3 toLight, float texelSize) {
    float cosine = dot(normal, toLight);
    float sine = sqrt(saturate(1.0 - cosine * cosine));
    return -texelSize * (draw.casterBias.x * sine * normal + draw.casterBias.y * toLight);
}

void main() {
    v2f o = runVert();
    appdata v = readVertex();
    vec3 normal = UnityObjectToWorldNormal(v.normal), toLight = draw.toLight.xyz;
    if (draw.toLight.w > 0.0) toLight = -Unity_SafeNormalize((objectToRelative * v.vertex).xyz);
    vec3 offset = shadowCasterOffset(normal, toLight, abs(o.pos.w) / draw.pixelsPerUnit);
    gl_Position = o.pos + relativeToClip * vec4(offset, 0);
    if (RUNS_FRAG) {
        interpolated = o;
        sunSpace = vec3(0, 0, 1);
        extraValue = mat3(UNITY_MATRIX_V) * normal;
    }
}
