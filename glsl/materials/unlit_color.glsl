// One flat colour: the first step of 2_WallDiffuse.
Properties {
    _MainColor ("Main colour", Color) = (1, 1, 1, 1)
}
Cull Off

struct v2f {
    vec4 pos;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    return o;
}

vec4 frag(v2f i) {
    return vec4(_MainColor.rgb * _CopyTint, 1);
}
