// Lambert light, plus a highlight where the normal points halfway between the sun and the camera.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _Specular ("Highlight colour", Color) = (1, 1, 1, 1)
    _Shininess ("Highlight tightness", Range(1, 256)) = 40
}

#include "diffuse.glsl"

v2f vert(appdata v) {
    return diffuseVertex(v);
}

vec4 frag(v2f i) {
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb * _CopyTint;
    vec3 normal = normalize(i.worldNormal);
    vec3 halfway = Unity_SafeNormalize(_WorldSpaceLightPos0.xyz + viewDirection());
    float shadow = SHADOW_ATTENUATION(i);
    float highlight = pow(max(0.0, dot(normal, halfway)), _Shininess) * step(0.0, dot(normal, _WorldSpaceLightPos0.xyz));
    return vec4(albedo * diffuseLight(i, shadow) + _LightColor0.rgb * _Specular.rgb * highlight * shadow, 1);
}
