// Everything that a material may call. Each stage includes it before the material's own code.
#ifndef UNITY_GLSL
#define UNITY_GLSL
#include "transforms.glsl"
#include "textures.glsl"
#include "lighting.glsl"

// For frag() only. The stage that calls frag() says what they mean there.
float shadowAttenuation();          // the shadow of this pass's light: 1 in the light, and less in shadow
float lightAttenuation();           // the same, times the light's falloff and cone
vec3 viewDirection();               // the unit vector from the surface to the camera, in world space
#define SHADOW_ATTENUATION(i) shadowAttenuation()
#define LIGHT_ATTENUATION(i) lightAttenuation()
#define UNITY_LIGHT_ATTENUATION(name, i, worldPos) float name = lightAttenuation()

// In a ForwardAdd pass, Unity's names for the sun stand for the light that is being drawn.
#ifdef UNITY_PASS_FORWARDADD
SceneLight currentLight();
#define _LightColor0 vec4(currentLight().color, 1)
#ifdef DIRECTIONAL
#define _WorldSpaceLightPos0 vec4(-currentLight().forward, 0)
#else
#define _WorldSpaceLightPos0 vec4(engine.origin + currentLight().position, 1)
#endif
#endif

// As in HLSL, the pixel is dropped but goes on running, so that its neighbours' derivatives stay valid.
void clip(float x) {
    if (x < 0.0) DEMOTE;
}

#define _SinTime sin(_Time.y * vec4(0.125, 0.25, 0.5, 1))
#define _CosTime cos(_Time.y * vec4(0.125, 0.25, 0.5, 1))
#define texcoord uv
#ifdef MORE_UVS
#define texcoord1 uv1
#define texcoord2 uv2
#define texcoord3 uv3
#endif
#define lerp mix
#define frac fract
#define mul(a, b) ((a) * (b))

#endif
