// Lambert light, blended by the texture's alpha. glTF's textured BLEND materials use it.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
}
Queue Transparent
ZWrite Off
Blend SrcAlpha OneMinusSrcAlpha

#include "diffuse.glsl"

v2f vert(appdata v) {
    return diffuseVertex(v);
}

vec4 frag(v2f i) {
    vec4 albedo = tex2D(_MainTex, i.uv) * _Color;
    // Otherwise the clear parts would cast a shadow.
    clip(albedo.a - 0.004);
    return vec4(albedo.rgb * _CopyTint * diffuseLight(i, SHADOW_ATTENUATION(i)), albedo.a);
}
