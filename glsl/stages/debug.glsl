// The debug views, in the order of DebugView in src/render/settings.rs.
// The choice is a specialisation constant, so the ordinary pipelines hold none of this.
#include "shadows.glsl"

layout(constant_id = 0) const uint DEBUG_VIEW = 0;
const uint SHADED = 0, NORMALS = 1, TANGENT_LIGHT = 2, UVS = 3, SHADOW = 4, CASCADES = 5, LOD = 7, OVERDRAW = 8, ADDITIVE = 99;

// Red, yellow, green, cyan and on round the wheel.
vec3 rainbow(float step) {
    return 0.15 + 0.85 * saturate(abs(mod(step + vec3(0, 4, 2), 6.0) - 3.0) - 1.0);
}

vec3 debugVertex(appdata v, uint level) {
    vec3 normal = UnityObjectToWorldNormal(v.normal);
    float light = 0.7 + 0.3 * dot(normal, _WorldSpaceLightPos0.xyz);
    if (DEBUG_VIEW == NORMALS) return normal;
    if (DEBUG_VIEW == TANGENT_LIGHT) return worldToTangent(v) * _WorldSpaceLightPos0.xyz;
    if (DEBUG_VIEW == UVS) return vec3(v.uv, 0);
    if (DEBUG_VIEW == LOD) return light * (level == SPLAT_LEVEL ? vec3(1) : rainbow(level));
    return vec3(light);
}

vec3 debugColor(vec3 value, float shadow, float distance) {
    if (DEBUG_VIEW == OVERDRAW) return vec3(0.25, 0.1, 0.04);
    if (DEBUG_VIEW == NORMALS) value = 0.5 + 0.5 * normalize(value);
    if (DEBUG_VIEW == TANGENT_LIGHT) value = 0.5 + 0.5 * value;
    if (DEBUG_VIEW == UVS) value = fract(value);
    if (DEBUG_VIEW == SHADOW) value = vec3(shadow);
    int cascade = cascadeAt(distance);
    if (DEBUG_VIEW == CASCADES && cascade < 4) value *= rainbow(cascade) * (0.5 + 0.5 * shadow);
    return decodeColor(value);
}
