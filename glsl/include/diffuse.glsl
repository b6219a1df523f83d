// The plain vertex stage and the Lambert light that most of the examples start from.
struct v2f {
    vec4 pos;
    vec2 uv;
    vec3 worldNormal;
};

v2f diffuseVertex(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = TRANSFORM_TEX(v.uv, _MainTex);
    o.worldNormal = UnityObjectToWorldNormal(v.normal);
    return o;
}

vec3 diffuseLight(v2f i, float shadow) {
    vec3 normal = normalize(i.worldNormal);
    return ShadeSH9(normal) + _LightColor0.rgb * max(0.0, dot(normal, _WorldSpaceLightPos0.xyz)) * shadow;
}
