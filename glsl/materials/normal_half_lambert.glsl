// A normal map under half-Lambert light, in tangent space: chicai/nor, the village's shader.
Properties {
    _MainTex ("Main texture", 2D) = "white"
    _NormalTex ("Normal map", 2D) = "bump"
    _AoTu ("Bump strength", Float) = 1
}

struct v2f {
    vec4 pos;
    vec4 uv;        // xy for the colour, zw for the normal map
    vec3 lightDir;  // in tangent space
};

v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv.xy = TRANSFORM_TEX(v.uv, _MainTex);
    o.uv.zw = TRANSFORM_TEX(v.uv, _NormalTex);
    TANGENT_SPACE_ROTATION;
    o.lightDir = rotation * _WorldSpaceLightPos0.xyz;
    return o;
}

vec4 frag(v2f i) {
    vec3 normal = UnpackScaleNormal(tex2D(_NormalTex, i.uv.zw), _AoTu * _CopyBump);
    vec3 albedo = tex2D(_MainTex, i.uv.xy).rgb * _CopyTint;
    float halfLambert = shade(dot(normal, i.lightDir), SHADOW_ATTENUATION(i)) * 0.5 + 0.5;
    return vec4(_LightColor0.rgb * albedo * halfLambert + UNITY_LIGHTMODEL_AMBIENT.rgb, 1);
}
