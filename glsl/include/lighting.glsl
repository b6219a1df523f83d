// The counterparts of Unity's per-vertex lighting.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL
#include "frame.glsl"

// A sky-to-ground gradient is the same all the way round, so six of its nine harmonics are zero.
// The other three make a quadratic in y.
vec3 ShadeSH9(vec3 normal) {
    return max(unity_SH[0].rgb + normal.y * (unity_SH[1].rgb + normal.y * unity_SH[2].rgb), 0.0);
}

// Unity's fit to the falloff of a real lamp. It never quite reaches 0.
float lightFalloff(SceneLight light, float distanceSquared) {
    return 1.0 / (1.0 + 25.0 * distanceSquared / (light.range * light.range));
}

// 1 inside a spot's cone, fading over the outer fifth of its radius. 1 for other lights.
float coneAttenuation(SceneLight light, vec3 fromLight) {
    if (light.kind != SPOT_LIGHT) return 1.0;
    float along = dot(fromLight, light.forward);
    float across = length(fromLight - along * light.forward);
    return 1.0 - smoothstep(0.8, 1.0, across / max(along * light.coneTangent, 1e-12));
}

// Which of the scene's lights is the object's strongest, second strongest and so on. The stage defines it.
uint strongestLight(uint rank);

vec3 Shade4PointLights(vec3 position, vec3 normal) {
    vec3 sum = vec3(0);
// A shader with a ForwardAdd pass gets all the lights per pixel instead.
#ifndef WITHOUT_VERTEX_LIGHTS
    for (uint rank = 0; rank < min(engine.lightCount, VERTEX_LIGHT_COUNT); rank++) {
        SceneLight light = sceneLights[strongestLight(rank)];
        if (light.kind == DIRECTIONAL_LIGHT) {
            sum += light.color * max(0.0, dot(normal, -light.forward));
            continue;
        }
        vec3 toLight = engine.origin + light.position - position;
        float distanceSquared = max(dot(toLight, toLight), 1e-12);
        float facing = max(0.0, dot(normal, toLight) * inversesqrt(distanceSquared));
        sum += light.color * facing * lightFalloff(light, distanceSquared) * coneAttenuation(light, -toLight);
    }
#endif
    return sum;
}

// A shadow removes only the light that a surface faces, so a half-Lambert back side keeps its shape.
float shade(float facing, float shadow) {
    return min(facing, shadow * facing);
}

#endif
