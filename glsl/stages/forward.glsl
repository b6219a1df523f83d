// The forward base pass: the material's frag(), with shadows and fog.
#include "fragment.glsl"
#include "debug.glsl"
#include "fog.glsl"

layout(location = 0) out vec4 SV_Target;

float shadowAttenuation() {
    return (copyFactors.x & 1) != 0 ? softShadow(sunSpace) : 1.0;
}

void shadePixel() {
    vec4 color = runMaterial();
    if (DEBUG_VIEW == SHADED || DEBUG_VIEW == ADDITIVE) SV_Target = vec4(applyFog(color.rgb, DEBUG_VIEW == ADDITIVE ? vec3(0) : unity_FogColor.rgb, length(sunSpace)), color.a);
    else SV_Target = vec4(debugColor(debugValue, shadowAttenuation(), length(sunSpace)), 1);
}
