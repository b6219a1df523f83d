// Burns away and grows back. The holes show in the shadow too.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _Amount ("Burnt away", Range(0, 1)) = 0.4
    _Swing ("Change over time", Range(0, 1)) = 0.25
    _Grain ("Holes across the UVs", Range(1, 40)) = 10
    _EdgeColor ("Edge colour", Color) = (1, 0.45, 0.1, 1)
    _EdgeWidth ("Edge width", Range(0.001, 0.3)) = 0.08
}
Cull Off

#include "noise.glsl"
#include "diffuse.glsl"

v2f vert(appdata v) {
    return diffuseVertex(v);
}

vec4 frag(v2f i) {
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb * _CopyTint;
    float left = smoothNoise(i.uv * _Grain) - (_Amount + _Swing * sin(_Time.y));
    clip(left);
    return vec4(mix(_EdgeColor.rgb, albedo * diffuseLight(i, SHADOW_ATTENUATION(i)), saturate(left / _EdgeWidth)), 1);
}
