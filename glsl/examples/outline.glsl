// The back faces of a slightly larger hull. List it after another material: material = ["toon", "ink"].
Properties {
    _OutlineColor ("Outline colour", Color) = (0, 0, 0, 1)
    _OutlineWidth ("Width", Range(0, 0.2)) = 0.03
}
Cull Front
Displacement abs(_OutlineWidth)

struct v2f {
    vec4 pos;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex.xyz + v.normal * _OutlineWidth);
    return o;
}

vec4 frag(v2f i) {
    return vec4(_OutlineColor.rgb, 1);
}
