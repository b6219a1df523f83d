// A normal map under Lambert light, in tangent space: LJL/06-Normal.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _NormalTex ("Normal map", 2D) = "bump"
    _BumpScale ("Bump strength", Float) = 1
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
    vec3 normal = UnpackScaleNormal(tex2D(_NormalTex, i.uv.zw), _BumpScale * _CopyBump);
    vec3 albedo = tex2D(_MainTex, i.uv.xy).rgb * _Color.rgb * _CopyTint;
    // The original takes the sun's colour for its ambient light too.
    vec3 ambient = _LightColor0.rgb * albedo;
    vec3 diffuse = _LightColor0.rgb * albedo * max(0.0, shade(dot(normal, i.lightDir), SHADOW_ATTENUATION(i)));
    return vec4(ambient + diffuse, 1);
}
