// PigShader after its vertices have moved, shared by inflate and inflate_painted.
struct v2f {
    vec4 pos;
    vec2 uv;
    vec3 worldNormal;
    float worldY;
    vec3 vertexLight;
};

v2f pigVertex(appdata v) {
    v2f o;
    vec3 worldPos = UnityObjectToWorldPos(v.vertex);
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = TRANSFORM_TEX(v.uv, _MainTex);
    o.worldNormal = UnityObjectToWorldNormal(v.normal);
    o.worldY = worldPos.y;
    o.vertexLight = ShadeSH9(o.worldNormal) + Shade4PointLights(worldPos, o.worldNormal);
    return o;
}

vec4 frag(v2f i) {
    float shadow = SHADOW_ATTENUATION(i);
    vec3 albedo = tex2D(_MainTex, i.uv).rgb * _CopyTint;
    float diffuse = max(0.0, dot(normalize(i.worldNormal), _WorldSpaceLightPos0.xyz)) * 0.5 + _Gloss;
    vec3 color = diffuse * albedo * shadow + UNITY_LIGHTMODEL_AMBIENT.rgb + _VertexLight * albedo * i.vertexLight;
    vec3 heightTint = mix(_DepthColor.rgb, _Color.rgb, sin(i.worldY / 100.0));
    return vec4(color * heightTint * shadow, 1);
}
