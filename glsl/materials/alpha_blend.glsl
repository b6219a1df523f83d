// One translucent colour: LJL/07_Aphla.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _AphlaScale ("Opacity", Range(0, 1)) = 0.5
}
Queue Transparent
ZWrite Off
Blend SrcAlpha OneMinusSrcAlpha

struct v2f {
    vec4 pos;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    return o;
}

vec4 frag(v2f i) {
    return vec4(_Color.rgb * _CopyTint, _Color.a * _AphlaScale);
}
