// Textured diffuse light, per pixel: 2_WallDiffuse.
Properties {
    _MainColor ("Main colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
}
Cull Off

struct v2f {
    vec4 pos;
    vec2 uv;
    vec3 worldNormal;
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = TRANSFORM_TEX(v.uv, _MainTex);
    o.worldNormal = UnityObjectToWorldNormal(v.normal);
    return o;
}

vec4 frag(v2f i) {
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _MainColor.rgb * _CopyTint;
    float facing = dot(normalize(i.worldNormal), _WorldSpaceLightPos0.xyz);
    vec3 diffuse = _LightColor0.rgb * max(0.0, shade(facing, SHADOW_ATTENUATION(i)));
    return vec4(albedo * (UNITY_LIGHTMODEL_AMBIENT.rgb + diffuse), 1);
}
