// Numbers from 0 up to 1, and unit vectors, in channels of 8 bits.
#ifndef PACKING_GLSL
#define PACKING_GLSL

// Each channel is one digit in base 255, and the last keeps what is left over.
vec2 EncodeFloatRG(float value) {
    float scaled = 255.0 * fract(value);
    return vec2(floor(scaled) / 255.0, fract(scaled));
}

float DecodeFloatRG(vec2 digits) {
    return digits.x + digits.y / 255.0;
}

vec4 EncodeFloatRGBA(float value) {
    vec2 first = EncodeFloatRG(value), second = EncodeFloatRG(first.y);
    return vec4(first.x, second.x, EncodeFloatRG(second.y));
}

float DecodeFloatRGBA(vec4 digits) {
    return DecodeFloatRG(vec2(digits.x, DecodeFloatRG(vec2(digits.y, DecodeFloatRG(digits.zw)))));
}

// The stereographic projection from -Z, shrunk to leave room for normals that face a little away from the camera.
const float STEREO_REACH = 1.7777;

vec2 EncodeViewNormalStereo(vec3 normal) {
    return 0.5 + 0.5 * normal.xy / (STEREO_REACH * max(1.0 + normal.z, 1e-6));
}

vec3 DecodeViewNormalStereo(vec4 texel) {
    vec2 onPlane = STEREO_REACH * (2.0 * texel.xy - 1.0);
    float radiusSquared = dot(onPlane, onPlane);
    return vec3(2.0 * onPlane, 1.0 - radiusSquared) / (1.0 + radiusSquared);
}

vec4 EncodeDepthNormal(float depth, vec3 normal) {
    return vec4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}

#endif
