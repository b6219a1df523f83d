// A texture with no light: the second step of 2_WallDiffuse.
Properties {
    _MainTex ("Main texture", 2D) = "white"
}
Cull Off

struct v2f {
    vec4 pos;
    vec2 uv;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = TRANSFORM_TEX(v.uv, _MainTex);
    return o;
}

vec4 frag(v2f i) {
    return vec4(tex2D(_MainTex, i.uv).rgb * _CopyTint, 1);
}
