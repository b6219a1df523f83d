// Lambert light, with holes where the texture's alpha is low. glTF's MASK materials use it.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
}
Queue AlphaTest
Cull Off

#include "diffuse.glsl"

v2f vert(appdata v) {
    return diffuseVertex(v);
}

vec4 frag(v2f i) {
    vec4 albedo = tex2D(_MainTex, i.uv) * _Color;
    clip(albedo.a - _Cutoff);
    return vec4(albedo.rgb * _CopyTint * diffuseLight(i, SHADOW_ATTENUATION(i)), 1);
}
