// Everything that a material may call. Each stage includes it before the material's own code.
#ifndef UNITY_GLSL
#define UNITY_GLSL
#include "transforms.glsl"
#include "textures.glsl"
#include "lighting.glsl"

// For frag() only. The stage that calls frag() says what they mean there.
float shadowAttenuation();
vec3 viewDirection();               // the unit vector from the surface to the camera, in world space
#define SHADOW_ATTENUATION(i) shadowAttenuation()

void clip(float x) {
    if (x < 0.0) discard;
}

#define _SinTime sin(_Time.y * vec4(0.125, 0.25, 0.5, 1))
#define _CosTime cos(_Time.y * vec4(0.125, 0.25, 0.5, 1))
#define texcoord uv
#ifdef MORE_UVS
#define uv1 uv
#define uv2 uv
#define uv3 uv
#endif
#define lerp mix
#define frac fract
#define mul(a, b) ((a) * (b))

#endif
