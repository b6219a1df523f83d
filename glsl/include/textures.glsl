// The counterparts of Unity's texture helpers.
#ifndef TEXTURES_GLSL
#define TEXTURES_GLSL
#include "transforms.glsl"

#define tex2D texture
#define tex2Dlod(name, place) textureLod(name, (place).xy, (place).w)
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)

// Unity packs x into alpha and sets red to 1, while an ordinary map has alpha 1: red x alpha reads both.
vec3 UnpackNormal(vec4 texel) {
    vec2 xy = vec2(texel.r * texel.a, texel.g) * 2.0 - 1.0;
    return vec3(xy, sqrt(1.0 - saturate(dot(xy, xy))));
}

vec3 UnpackScaleNormal(vec4 texel, float strength) {
    vec3 normal = UnpackNormal(texel);
    // At strength 0 a texel that lies flat on its side would have no length left.
    return normalize(vec3(normal.xy * strength, max(normal.z, 1e-6)));
}

// Reads the top mip level, and never wraps around, whatever the texture's own settings.
vec4 tex2Dramp(sampler2D ramp, vec2 uv) {
    vec2 halfTexel = 0.5 / vec2(textureSize(ramp, 0));
    return textureLod(ramp, clamp(uv, halfTexel, 1.0 - halfTexel), 0.0);
}

#endif
