// Lambert light, plus a glow where the surface turns away from the camera.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _RimColor ("Rim colour", Color) = (0.4, 0.8, 1, 1)
    _RimPower ("Rim tightness", Range(0.5, 8)) = 3
}

#include "diffuse.glsl"

v2f vert(appdata v) {
    return diffuseVertex(v);
}

vec4 frag(v2f i) {
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb * _CopyTint;
    float rim = 1.0 - saturate(dot(normalize(i.worldNormal), viewDirection()));
    return vec4(albedo * diffuseLight(i, SHADOW_ATTENUATION(i)) + _RimColor.rgb * pow(rim, _RimPower), 1);
}
