// The counterparts of Unity's per-vertex lighting.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL
#include "frame.glsl"

// A sky-to-ground gradient is the same all the way round, so six of its nine harmonics are zero.
// The other three make a quadratic in y.
vec3 ShadeSH9(vec3 normal) {
    return max(unity_SH[0].rgb + normal.y * (unity_SH[1].rgb + normal.y * unity_SH[2].rgb), 0.0);
}

vec3 Shade4PointLights(vec3 position, vec3 normal) {
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++) {
        vec3 toLight = unity_LightPosition[i].xyz - position;
        float distanceSquared = max(dot(toLight, toLight), 1e-12);
        float facing = max(0.0, dot(normal, toLight) * inversesqrt(distanceSquared));
        sum += unity_LightColor[i].rgb * facing / (1.0 + distanceSquared * unity_LightPosition[i].w);
    }
    return sum;
}

// A shadow removes only the light that a surface faces, so a half-Lambert back side keeps its shape.
float shade(float facing, float shadow) {
    return min(facing, shadow * facing);
}

#endif
