// Lambert light on the mesh's own vertex colours. Model files that have them use it.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
}

struct v2f {
    vec4 pos;
    vec2 uv;
    vec3 worldNormal;
    vec3 color;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = TRANSFORM_TEX(v.uv, _MainTex);
    o.worldNormal = UnityObjectToWorldNormal(v.normal);
    o.color = v.color.rgb;
    return o;
}

vec4 frag(v2f i) {
    vec3 normal = Unity_SafeNormalize(i.worldNormal);
    float sun = max(0.0, dot(normal, _WorldSpaceLightPos0.xyz)) * SHADOW_ATTENUATION(i);
    // Under MSAA a pixel's centre can lie outside a sliver of a triangle, where its colours run past their range.
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * decodeColor(saturate(i.color)) * _Color.rgb * _CopyTint;
    return vec4(albedo * (ShadeSH9(normal) + _LightColor0.rgb * sun), 1);
}
