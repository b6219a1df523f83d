// The debug views. The choice is a specialisation constant, so the ordinary pipelines hold none of this.
#include "shadows.glsl"

layout(constant_id = DEBUG_VIEW_ID) const uint DEBUG_VIEW = DEBUG_SHADED;
// For what is not a mesh.
const uint NO_LEVEL = ~0u;

// Red, yellow, green, cyan and on round the wheel.
vec3 rainbow(float step) {
    return 0.15 + 0.85 * saturate(abs(mod(step + vec3(0, 4, 2), 6.0) - 3.0) - 1.0);
}

vec3 debugVertex(appdata v, uint level) {
    vec3 normal = UnityObjectToWorldNormal(v.normal);
    float light = 0.7 + 0.3 * dot(normal, _WorldSpaceLightPos0.xyz);
    if (DEBUG_VIEW == DEBUG_NORMALS) return normal;
    if (DEBUG_VIEW == DEBUG_TANGENT_LIGHT) return worldToTangent(v) * _WorldSpaceLightPos0.xyz;
    if (DEBUG_VIEW == DEBUG_UVS) return vec3(v.uv, 0);
    if (DEBUG_VIEW == DEBUG_LOD) return light * (level == NO_LEVEL ? vec3(1) : rainbow(level));
    return vec3(light);
}

vec3 debugColor(vec3 value, float shadow, float distance) {
    if (DEBUG_VIEW == DEBUG_OVERDRAW) return vec3(0.25, 0.1, 0.04);
    if (DEBUG_VIEW == DEBUG_NORMALS) value = 0.5 + 0.5 * normalize(value);
    if (DEBUG_VIEW == DEBUG_TANGENT_LIGHT) value = 0.5 + 0.5 * value;
    if (DEBUG_VIEW == DEBUG_UVS) value = fract(value);
    if (DEBUG_VIEW == DEBUG_SHADOW) value = vec3(shadow);
    int cascade = cascadeAt(distance);
    if (DEBUG_VIEW == DEBUG_CASCADES && cascade < CASCADE_COUNT) value *= rainbow(cascade) * (0.5 + 0.5 * shadow);
    return decodeColor(value);
}
