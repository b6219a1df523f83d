// Lambert light and a glow, seen only through a `portal` with the same _Place.
Properties {
    _Place ("Stencil value", Range(1, 255)) = 1
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
}
Queue Transparent-40
CastShadows Off
Stencil { Ref [_Place]  Comp Equal }

#include "diffuse.glsl"

v2f vert(appdata v) {
    return diffuseVertex(v);
}

vec4 frag(v2f i) {
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb * _CopyTint;
    // This world's shadows do not fall there.
    return vec4(albedo * diffuseLight(i, 1.0) + _EmissionColor.rgb, 1);
}
