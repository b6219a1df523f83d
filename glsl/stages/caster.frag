#version 460
#extension GL_EXT_demote_to_helper_invocation : enable
// Runs frag() only to let it discard or write depth, so that holes show in the shadow.
// With DEPTH_NORMALS, it also writes _CameraDepthNormalsTexture.
#include "material.glsl"
#include "run_frag.glsl"
#include "unshadowed.glsl"

layout(constant_id = ALPHA_TO_MASK_ID) const bool ALPHA_TO_MASK = false;

#ifdef DEPTH_NORMALS
layout(location = 0) out vec4 SV_Target;

// As Unity packs them: the view-space normal projected stereographically, and the depth over `far` in two bytes.
vec4 packDepthNormal(vec3 normal, float bufferDepth) {
    vec2 curve = engine.depthFromDistance;
    float eyeDepth = engine.perspective > 0.0 ? curve.y / (bufferDepth - curve.x) : (bufferDepth - curve.x) / curve.y;
    float steps = 255.0 * min(eyeDepth * _ProjectionParams.w, 1.0);
    return vec4(normal.xy / (max(normal.z + 1.0, 1e-6) * 1.7777) * 0.5 + 0.5, floor(steps) / 255.0, fract(steps));
}
#endif

void main() {
    float alpha = runFrag().a;
    // With one sample to a pixel, coverage is all or nothing.
    if (ALPHA_TO_MASK && alpha < 0.5) discard;
#ifdef DEPTH_NORMALS
    SV_Target = packDepthNormal(Unity_SafeNormalize(gl_FrontFacing ? extraValue : -extraValue), gl_FragCoord.z);
#endif
}
